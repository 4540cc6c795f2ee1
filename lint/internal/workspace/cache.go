package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"helm.sh/helm/v3/pkg/helmpath"
)

// CacheFolder returns the folder of chartguard's cache, which need not exist.
func CacheFolder() (string, error) {
	if folder := os.Getenv("CHARTGUARD_CACHE"); folder != "" {
		return filepath.Abs(folder)
	}
	folder, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("there is no folder for the cache; name one in CHARTGUARD_CACHE: %w", err)
	}
	return filepath.Join(folder, "chartguard"), nil
}

// Store puts a file into the cache whole or not at all, also if another run stores it at the same time.
func Store(path string, data []byte) error { return store(path, data, (*os.File).Sync) }

// StoreLoosely is Store for a file whose reader notices if a crash of the system has damaged it.
func StoreLoosely(path string, data []byte) error {
	return store(path, data, func(*os.File) error { return nil })
}

// Trim deletes the oldest files of a folder of the cache, until the rest have no more than some bytes.
func Trim(folder string, size int64) {
	entries, _ := os.ReadDir(folder) // A folder that cannot be read has nothing to delete.
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, file := range files {
		if size -= file.Size(); size < 0 {
			_ = os.Remove(filepath.Join(folder, file.Name())) // Another run may have been quicker.
		}
	}
}

func store(path string, data []byte, settle func(*os.File) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	partial, err := os.CreateTemp(filepath.Dir(path), ".partial-")
	if err != nil {
		return err
	}
	_, err = partial.Write(data)
	if err = errors.Join(err, settle(partial), partial.Close()); err == nil {
		err = os.Rename(partial.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(partial.Name()))
	}
	return nil
}

// HelmRepositoryCache returns the folder in which Helm 3 keeps the charts that it downloads.
func HelmRepositoryCache() string {
	return helmSetting("HELM_REPOSITORY_CACHE", helmpath.CachePath("repository"))
}

// HelmContentCache returns the folder in which Helm 4 keeps the charts that it downloads.
func HelmContentCache() string {
	return helmSetting("HELM_CONTENT_CACHE", helmpath.CachePath("content"))
}

// HelmRepositoryConfig returns the file that `helm repo add` writes.
func HelmRepositoryConfig() string {
	return helmSetting("HELM_REPOSITORY_CONFIG", helmpath.ConfigPath("repositories.yaml"))
}

// helmSetting returns the absolute path that a variable names, or else a default. The environment is the process's, and
// so is the folder from which its paths start.
func helmSetting(variable, standard string) string {
	path, _ := filepath.Abs(cmp.Or(os.Getenv(variable), standard)) // Without a working folder there is no such file.
	return path
}
