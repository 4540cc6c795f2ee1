package chart

import (
	"net/url"
	"path/filepath"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// CachePath returns the file in which chartguard's cache keeps one version, tag or digest of a chart.
func CachePath(ref model.ChartRef, version string) (string, error) {
	folder, err := cacheFolderOf(ref)
	return filepath.Join(folder, fileName(version)+archiveSuffix), err
}

// cacheFolderOf has the repository in its path, since charts of one name differ from one repository to the next.
func cacheFolderOf(ref model.ChartRef) (string, error) {
	cache, err := workspace.CacheFolder()
	return filepath.Join(cache, "charts", fileName(strings.TrimRight(ref.Address(), "/")), fileName(ref.Name)), err
}

// fileName makes one harmless file name of any text. url.QueryUnescape undoes it.
func fileName(text string) string {
	name := url.QueryEscape(text)
	if strings.HasPrefix(name, ".") {
		return "%2E" + name[1:]
	}
	return name
}
