// Package foreign recognises the files of the tools that deploy charts and have no reader here. It does not work out
// their releases. It says only that a file declares some, and which other files those would read, so that a change to
// either is not taken for a harmless one.
package foreign

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/workspace"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// Deployment is what one file declares.
type Deployment struct {
	// What says, as a sentence for people, what the file is.
	File, What string
	// Content is the same for files that declare the same.
	Content string
	// Reads holds absolute patterns for the files and folders that it names.
	Reads []string
}

// chartKey matches the keys by which tools name a chart or its values.
var chartKey = lazy.Regexp(`^(chart|chartName|chartRef|chartPath|helm|helmCharts?|valuesContent)$`)

var mentionsChart = lazy.Regexp(`\b(chart(Name|Ref|Path)?|helm(Charts?)?|valuesContent)["']?:`)

// MayDeclare spares most files a parse.
func MayDeclare(file model.File) bool {
	has := func(word string) bool { return bytes.Contains(file.Data, []byte(word)) }
	return has("apiVersion") && (has("chart") || has("helm") || has("valuesContent")) && mentionsChart().Match(file.Data)
}

// Find returns the deployments that some files declare.
func Find(files workspace.Workspace, candidates []model.File) (found []Deployment) {
	for _, file := range candidates {
		if deployment := readYAML(files, file); deployment.What != "" {
			found = append(found, deployment)
		}
	}
	return found
}

func readYAML(files workspace.Workspace, file model.File) Deployment {
	deployment, folder := Deployment{File: file.Path}, files.Abs(path.Dir(file.Path))
	objects, _ := deployer.ParseObjects(file) // A file that does not parse declares nothing.
	var declaring []*yaml.Node
	for _, o := range objects {
		if isUnknownDeployers(o) && hasChartKey(o.Root, 0) {
			deployment.What, declaring = fmt.Sprintf("its %s deploys a chart", o.Title()), append(declaring, o.Root)
			deployment.Reads = append(deployment.Reads, NamedPaths(files, folder, yamlpos.Scalars(o.Root))...)
		}
	}
	deployment.Content = yamlpos.Digest(declaring...)
	return deployment
}

// followedGroups are those whose objects have a reader.
var followedGroups = []string{
	"helm.toolkit.fluxcd.io", "kustomize.toolkit.fluxcd.io", "source.toolkit.fluxcd.io", "fluxcd.controlplane.io",
	"argoproj.io", "kustomize.config.k8s.io",
}

func isUnknownDeployers(o deployer.Object) bool {
	return o.Kind != "" && strings.Contains(o.APIVersion, "/") && !o.IsBuiltIn() && !slices.Contains(followedGroups, kube.Group(o.APIVersion))
}

// hasChartKey looks in an object's settings. Its labels and selectors often have a key "chart" too.
func hasChartKey(node *yaml.Node, depth int) bool {
	const deepest = 6
	for i, child := range node.Content {
		key := ""
		if node.Kind == yaml.MappingNode && i%2 == 1 {
			key = node.Content[i-1].Value
		}
		isLabels := key == "metadata" || strings.HasSuffix(strings.ToLower(key), "labels") || strings.HasSuffix(strings.ToLower(key), "selector")
		if chartKey().MatchString(key) || !isLabels && depth < deepest && hasChartKey(child, depth+1) {
			return true
		}
	}
	return false
}

var dataEnding = lazy.Regexp(`\.(ya?ml|json|tf?tpl|tpl|tmpl)$`)

// NamedPaths returns a pattern for each text that may be the path of a file or a folder of the repository.
func NamedPaths(files workspace.Workspace, folder string, texts []string) (patterns []string) {
	root := files.RepositoryOf(folder).Root
	for _, text := range texts {
		text, isPath := deployer.AsPathPattern(text)
		if isPath && (strings.Contains(text, "/") || dataEnding().MatchString(text)) && strings.Trim(text, "./*") != "" {
			patterns = append(patterns, path.Join(folder, text))
			if strings.Contains(path.Clean(text), "/") && workspace.Contains(root, path.Join(root, text)) {
				patterns = append(patterns, path.Join(root, text))
			}
		}
	}
	return patterns
}
