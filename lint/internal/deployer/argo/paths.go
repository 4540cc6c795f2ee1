package argo

import (
	"path"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// pathsIn returns patterns for what Argo CD would read in this repository for an object that cannot be followed here:
// the paths of its sources and generators, and its values files.
func (r *reader) pathsIn(o deployer.Object) (patterns []string) {
	var visit func(node *yaml.Node, url string)
	visit = func(node *yaml.Node, url string) {
		if own := yamlpos.Field(node, "repoURL").Value; own != "" {
			url = own
		}
		folder := yamlpos.Field(node, "path").Value
		if url != "" && folder != "" {
			patterns = append(patterns, r.MissingFolders(o.File.Path, url, folder)...)
			if _, root := r.FolderInGit(o.File.Path, url, "."); root != "" && path.Clean(folder) == "." {
				patterns = append(patterns, root)
			}
		}
		for _, file := range yamlpos.Field(node, "helm", "valueFiles").Content {
			if _, lent, _ := strings.Cut(file.Value, "/"); strings.HasPrefix(file.Value, "$") || strings.HasPrefix(file.Value, "/") {
				patterns = append(patterns, r.MissingFolders(o.File.Path, "", lent)...)
			} else if folder != "" {
				patterns = append(patterns, r.MissingFolders(o.File.Path, url, path.Join(folder, file.Value))...)
			}
		}
		for _, child := range node.Content {
			visit(child, url)
		}
	}
	visit(o.Get("spec"), "")
	return patterns
}
