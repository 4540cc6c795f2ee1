package workspace

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// CacheFolder returns the folder of chartguard's cache, which need not exist.
func CacheFolder() (string, error) {
	if folder := os.Getenv("CHARTGUARD_CACHE"); folder != "" {
		return Abs(folder), nil
	}
	folder, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("there is no folder for the cache; name one in CHARTGUARD_CACHE: %w", err)
	}
	return filepath.Join(folder, "chartguard"), nil
}

// Store puts a file into the cache whole or not at all, also if another run stores it at the same time.
func Store(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	partial, err := os.CreateTemp(filepath.Dir(path), ".partial-")
	if err != nil {
		return err
	}
	_, err = partial.Write(data)
	if err = errors.Join(err, partial.Sync(), partial.Close()); err == nil {
		err = os.Rename(partial.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(partial.Name()))
	}
	return nil
}
