package argo

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// MayConfigure reports whether a file may hold one of the settings of Argo CD's own that the reader asks about.
func MayConfigure(text []byte) bool {
	return slices.ContainsFunc([]string{"kustomize.buildOptions", "kustomize build", "ConfigManagementPlugin", "globalProjects", "git.file.globbing"}, func(word string) bool {
		return bytes.Contains(text, []byte(word))
	})
}

// isConfigured reports whether the repository's settings for Argo CD have a text.
func (r *reader) isConfigured(near, text string) bool {
	return slices.ContainsFunc(r.Settings(near), func(file model.File) bool { return deployer.Says(file, text) })
}

// confinesKustomize reports whether the repository shows Argo CD's options for kustomize, and those leave it to read
// no file above a kustomization.
func (r *reader) confinesKustomize(near string) bool {
	return r.isConfigured(near, "kustomize.buildOptions") && !r.isConfigured(near, "LoadRestrictionsNone")
}

// onlyKustomize matches a command that builds the source's folder, perhaps with Helm, and does nothing else.
var onlyKustomize = lazy.Regexp(`^((/bin/)?(ba)?sh -c )?kustomize build( (\.|--enable-helm(=true)?|--load-restrictor[ =]\w+))*$`)

// onlyBuilds reports whether the repository defines a plugin of some name as one that only runs kustomize.
func (r *reader) onlyBuilds(near, plugin string) (found bool) {
	var visit func(node *yaml.Node, key string)
	visit = func(node *yaml.Node, key string) {
		spec := node
		if yamlpos.Field(node, "kind").Value == "ConfigManagementPlugin" {
			spec = yamlpos.Field(node, "spec")
		}
		name := cmp.Or(yamlpos.Field(node, "metadata", "name").Value, yamlpos.Field(node, "name").Value, key)
		if version := yamlpos.Field(spec, "version").Value; plugin == name || plugin == name+"-"+version {
			words := slices.Concat(yamlpos.Scalars(yamlpos.Field(spec, "generate", "command")), yamlpos.Scalars(yamlpos.Field(spec, "generate", "args")))
			found = found || yamlpos.Field(spec, "init").IsZero() && onlyKustomize().MatchString(strings.Join(strings.Fields(strings.Join(words, " ")), " "))
		}
		// A ConfigMap has the definition as a text.
		if strings.Contains(node.Value, "generate:") && strings.Contains(node.Value, "\n") {
			inner, _ := yamlpos.Documents("", []byte(node.Value))
			node = &yaml.Node{Kind: yaml.SequenceNode, Content: slices.DeleteFunc(inner, func(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode })}
		}
		for i, child := range node.Content {
			if node.Kind == yaml.SequenceNode {
				visit(child, "")
			} else if i%2 == 1 {
				visit(child, node.Content[i-1].Value)
			}
		}
	}
	for _, file := range r.Settings(near) {
		documents, _ := yamlpos.Documents(file.Path, file.Data) // A template defines no plugin that can be read.
		visit(&yaml.Node{Kind: yaml.SequenceNode, Content: documents}, "")
	}
	return found && plugin != ""
}

// optionsOf returns sync options, each written as NAME=VALUE, as a map.
func optionsOf(options []string) *yaml.Node {
	entries := &yaml.Node{Kind: yaml.MappingNode}
	for _, option := range options {
		if name, value, _ := strings.Cut(strings.TrimSpace(option), "="); name != "" {
			entries.Content = append(entries.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: name}, &yaml.Node{Kind: yaml.ScalarNode, Value: value})
		}
	}
	return entries
}

// audit holds some objects against Argo CD's formats. Applications and sets are audited when they are read.
func (r *reader) audit(by *deployer.Release, objects []deployer.Object) {
	r.AuditKinds(objects, application, applicationSet, Project)
	for _, o := range objects {
		annotations := o.Get("metadata", "annotations")
		if !Project.Has(o) && !slices.ContainsFunc(annotations.Content, func(key *yaml.Node) bool { return strings.HasPrefix(key.Value, annotationPrefix) }) {
			continue
		}
		own := by.Mark()
		own.At, own.Title = o.At(o.Root), o.Title()
		own.AccountOptions(annotationFormat, annotationPrefix, annotations)
		own.AccountOptions(optionFormat, "", optionsOf(strings.Split(yamlpos.Field(annotations, annotationPrefix+"sync-options").Value, ",")))
		if Project.Has(o) {
			r.Audit(own, projectFormat, o)
		}
		if own.NotModelled != by.NotModelled {
			r.Add(own)
		}
	}
}

// addProjects gives each release the kinds that its project allows, if the tree has that project.
func (r *reader) addProjects() {
	for _, d := range r.Releases {
		name, hasProject := r.projects[d]
		if !hasProject {
			continue
		}
		project, found := r.Find(&deployer.Release{}, Project.Name, "", name)
		// A global project adds what it allows to others.
		if !found || r.isConfigured(d.At.File, "globalProjects") {
			continue
		}
		patterns := func(key string) (all []model.KindPattern) {
			for _, entry := range project.Get("spec", key).Content {
				field := func(key string) string { return yamlpos.Field(entry, key).Value }
				all = append(all, model.KindPattern{Group: field("group"), Kind: field("kind"), Name: field("name")})
			}
			return all
		}
		d.DeclaredBy(project.Source)
		d.Project = &model.Project{
			Name: name, ClusterAllowed: patterns("clusterResourceWhitelist"), ClusterDenied: patterns("clusterResourceBlacklist"),
			NamespacedAllowed: patterns("namespaceResourceWhitelist"), NamespacedDenied: patterns("namespaceResourceBlacklist"),
		}
	}
}

// jqStep matches the start of a path of jq's: a key, or any item of a list.
var jqStep = lazy.Regexp(`^(?:\.([\w-]+)|\.?\["([^"]*)"\]|\."([^"]*)"|\.?\[\d*\])\??`)

// ignoredFieldsOf returns the fields of an Application's ignoreDifferences. Of an expression of jq's it takes the path
// at its start, which holds all that the expression selects.
func ignoredFieldsOf(o deployer.Object) (all []model.IgnoredFields) {
	for _, entry := range o.Get("spec", "ignoreDifferences").Content {
		field := func(key string) string { return yamlpos.Field(entry, key).Value }
		ignored := model.IgnoredFields{KindPattern: model.KindPattern{Group: field("group"), Kind: field("kind"), Name: field("name")}, Namespace: field("namespace")}
		for _, pointer := range yamlpos.Scalars(yamlpos.Field(entry, "jsonPointers")) {
			ignored.Paths = append(ignored.Paths, model.ParsePointer(pointer))
		}
		for _, expression := range yamlpos.Scalars(yamlpos.Field(entry, "jqPathExpressions")) {
			var path model.Path
			for step := jqStep().FindStringSubmatch(expression); step != nil; step = jqStep().FindStringSubmatch(expression) {
				path, expression = append(path, cmp.Or(step[1], step[2], step[3], "*")), expression[len(step[0]):]
			}
			ignored.Paths = append(ignored.Paths, path)
		}
		all = append(all, ignored)
	}
	return all
}
