package chart

import (
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// archivesIn lists the versions of a chart in a folder on disk. Helm 3 names what it downloads NAME-VERSION.tgz.
func archivesIn(folder, name string) []candidate {
	var archives []candidate
	entries, _ := workspace.Disk.ReadDir(folder)
	for _, entry := range entries {
		if path := filepath.Join(folder, entry.Name()); strings.HasPrefix(entry.Name(), name+"-") && IsArchiveName(path) {
			archives = append(archives, candidate{infoAt(workspace.Disk, path), path})
		}
	}
	return named(archives, name)
}

// helmContents lists the charts that Helm 4 has downloaded, which it keeps as XX/DIGEST.chart.
func helmContents() []candidate {
	top := workspace.HelmContentCache()
	var charts []candidate
	folders, _ := workspace.Disk.ReadDir(top)
	for _, folder := range folders {
		entries, _ := workspace.Disk.ReadDir(filepath.Join(top, folder.Name()))
		for _, entry := range entries {
			if path := filepath.Join(top, folder.Name(), entry.Name()); filepath.Ext(path) == ".chart" {
				charts = append(charts, candidate{infoAt(workspace.Disk, path), path})
			}
		}
	}
	return charts
}

// helmAliases maps the names that `helm repo add` has given to their URLs.
func helmAliases() map[string]string {
	var file struct {
		Repositories []struct{ Name, URL string }
	}
	data, _ := workspace.Disk.ReadRegular(workspace.HelmRepositoryConfig(), model.Limits{}.WithDefaults().FileSize)
	aliases := map[string]string{}
	if yaml.Unmarshal(data, &file) == nil {
		for _, repository := range file.Repositories {
			aliases[repository.Name] = repository.URL
		}
	}
	return aliases
}
