package foreign

import (
	"bytes"
	"path"
	"strings"

	"github.com/BurntSushi/toml"
	"go.yaml.in/yaml/v3"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/workspace"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// A file that is no Kubernetes object does not say which tool it is for. But every tool has to be told what
// `helm install` is told, so a release is known by its shape: a map that names a chart, and says where or how to install it.

var (
	chartSetting = lazy.Regexp(`chart[_-]?(ref|name|path|url)?["']?\s*[:=]`)

	// These match keys in lower case, without _ and -.
	namesChart      = lazy.Regexp(`^(helm|remote)?chart(ref|name|path|url)?$`)
	namesRepository = lazy.Regexp(`^(helm|chart)?repo(sitory)?(url|opts)?$`)
	namesTarget     = lazy.Regexp(`^(helm|release|target)?namespace$|^(helm)?releasename$`)
	namesValues     = lazy.Regexp(`^(helm|chart|release)?(values|values?files?)$`)
	namesHelm       = lazy.Regexp(`(^|\.)helm(release|chart)?$`)

	keySeparators = strings.NewReplacer("_", "", "-", "")
)

// MayHaveShape spares most files a parse. A pattern that ignores case would be much slower.
func MayHaveShape(text []byte) bool { return chartSetting().Match(bytes.ToLower(text)) }

// FindByShape returns the deployment of a file of YAML, JSON or TOML in which some map has the shape of a release.
func FindByShape(files workspace.Workspace, file model.File) (deployment Deployment, isFound bool) {
	deployment = Deployment{File: file.Path, What: "it seems to declare a release for another tool"}
	var declaring []*yaml.Node
	for _, document := range documentsOf(file) {
		isObject := !yamlpos.Field(document, "apiVersion").IsZero() && !yamlpos.Field(document, "kind").IsZero()
		if isObject {
			continue
		}
		for _, release := range releasesIn(document, "") {
			// Nothing says which other parts of the document bear on the release.
			declaring = append(declaring, document)
			deployment.Reads = append(deployment.Reads, NamedPaths(files, files.Abs(path.Dir(file.Path)), yamlpos.Scalars(release))...)
		}
	}
	deployment.Content = yamlpos.Digest(declaring...)
	return deployment, len(declaring) > 0
}

// documentsOf returns none for a file that does not parse.
func documentsOf(file model.File) []*yaml.Node {
	if path.Ext(file.Path) != ".toml" {
		documents, _ := yamlpos.Documents(file.Path, file.Data)
		return documents
	}
	var table map[string]any
	var document yaml.Node
	if toml.Unmarshal(file.Data, &table) != nil || document.Encode(table) != nil {
		return nil
	}
	return []*yaml.Node{&document}
}

// releasesIn returns the maps with the shape of a release at and below the value of a key.
func releasesIn(node *yaml.Node, key string) (releases []*yaml.Node) {
	if isRelease(node, key) {
		return []*yaml.Node{node}
	}
	for i, child := range node.Content {
		if node.Kind != yaml.MappingNode {
			releases = append(releases, releasesIn(child, key)...)
		} else if i%2 == 1 {
			releases = append(releases, releasesIn(child, plainKey(node.Content[i-1]))...)
		}
	}
	return releases
}

func plainKey(key *yaml.Node) string { return keySeparators.Replace(strings.ToLower(key.Value)) }

// isRelease reports whether the value of a key has the shape of a release. A chart and its source alone are also what a
// job has that publishes it, a path and values what one has that lints it, and a bare name and a namespace are labels.
func isRelease(node *yaml.Node, key string) bool {
	var chart string
	var hasRepository, hasTarget, hasValues bool
	for own, value := range yamlpos.Entries(node) {
		name := plainKey(own)
		if namesChart().MatchString(name) {
			chart += value.Value + yamlpos.Field(value, "name").Value + yamlpos.Field(value, "path").Value
		}
		hasRepository = hasRepository || namesRepository().MatchString(name)
		hasTarget = hasTarget || namesTarget().MatchString(name)
		hasValues = hasValues || namesValues().MatchString(name)
	}
	chart = deployer.AsPattern(chart)
	if chart == "" || strings.Contains(chart, " ") {
		return false
	}
	isHelms := hasRepository || namesHelm().MatchString(key)
	return isHelms && (hasTarget || hasValues) || strings.Contains(chart, "/") && hasTarget
}
