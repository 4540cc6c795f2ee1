package kustomize

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// Overlay is what a deployer adds to a folder's kustomization, as a part of File says it.
type Overlay struct {
	File       model.File    `yaml:"-" json:"-"`
	Namespace  string        `yaml:"namespace"`
	NamePrefix string        `yaml:"namePrefix"`
	NameSuffix string        `yaml:"nameSuffix"`
	Components []string      `yaml:"components"`
	Images     []types.Image `yaml:"images"`
	Patches    []Patch       `yaml:"patches"`
	// IgnoreMissingComponents leaves out those that do not exist.
	IgnoreMissingComponents bool `yaml:"ignoreMissingComponents"`
	// CommonMetadata holds the labels and annotations that Flux gives each object, and none of its pods.
	CommonMetadata yaml.Node `yaml:"commonMetadata"`
	Edits          Edits     `yaml:"-"`
	// Ignore holds the rules by which Flux's source leaves files out, besides those of .sourceignore files.
	Ignore string `yaml:"-"`
	// IsConfined is set if a kustomization may read no file above its own folder, which is kustomize's default.
	IsConfined bool `yaml:"-"`
}

// Edits are what Argo CD adds with `kustomize edit`.
type Edits struct {
	Images   []string `yaml:"images"`
	Replicas []struct {
		Name  string      `yaml:"name"`
		Count json.Number `yaml:"count"`
	} `yaml:"replicas"`
	CommonLabels          map[string]string `yaml:"commonLabels"`
	LabelWithoutSelector  bool              `yaml:"labelWithoutSelector"`
	LabelIncludeTemplates bool              `yaml:"labelIncludeTemplates"`
	CommonAnnotations     map[string]string `yaml:"commonAnnotations"`
}

// Patch is a strategic merge patch or a JSON patch, as a text or in a file.
type Patch struct {
	Text    yaml.Node       `yaml:"patch"`
	Path    string          `yaml:"path,omitempty"`
	Target  *types.Selector `yaml:"target,omitempty"`
	Options map[string]bool `yaml:"options,omitempty"`
}

func (o Overlay) addTo(k *types.Kustomization) {
	k.Namespace, k.NamePrefix, k.NameSuffix = cmp.Or(o.Namespace, k.Namespace), cmp.Or(o.NamePrefix, k.NamePrefix), cmp.Or(o.NameSuffix, k.NameSuffix)
	for _, image := range o.Images {
		// Flux keeps the name, or the tag and the digest, that an entry for the same image has.
		own := imageEntry(k, image.Name)
		if own.NewName = cmp.Or(image.NewName, own.NewName); image.NewTag+image.Digest != "" {
			own.NewTag, own.Digest = image.NewTag, image.Digest
		}
	}
	for _, patch := range o.Patches {
		options := &types.PatchArgs{AllowNameChange: patch.Options["allowNameChange"], AllowKindChange: patch.Options["allowKindChange"]}
		k.Patches = append(k.Patches, types.Patch{Patch: patch.Text.Value, Path: patch.Path, Target: patch.Target, Options: options})
	}
	var metadata map[string]any
	if o.CommonMetadata.Kind == yaml.MappingNode && o.CommonMetadata.Decode(&metadata) == nil {
		// A null would delete the labels that an object has.
		maps.DeleteFunc(metadata, func(key string, value any) bool { return value == nil || key != "labels" && key != "annotations" })
		metadata["name"] = "any"
		text, _ := json.Marshal(map[string]any{"kind": "Any", "metadata": metadata}) // The library refuses an empty patch.
		k.Patches = append(k.Patches, types.Patch{Patch: string(text), Target: &types.Selector{}})
	}
	o.Edits.addTo(k)
}

// changes returns what the overlay writes into objects.
func (o Overlay) changes() (changes []change) {
	for _, patch := range o.Patches {
		changes = append(changes, changesOf(parse(yamlpos.Text(o.File, &patch.Text)), patch.Target)...)
	}
	if metadata := o.CommonMetadata; metadata.Kind == yaml.MappingNode {
		changes = append(changes, change{Source: yamlpos.Source{File: o.File, Root: yamlpos.Nest([]string{"metadata"}, &metadata, metadata.Line)}})
	}
	return changes
}

func (e Edits) addTo(k *types.Kustomization) {
	for _, argument := range e.Images {
		name, replacement, isRenamed := strings.Cut(argument, "=")
		var image types.Image
		if image.Name, image.NewTag, image.Digest = splitImage(cmp.Or(replacement, name)); isRenamed {
			image.Name, image.NewName = name, image.Name
		}
		// A star keeps what the entry has.
		own := imageEntry(k, image.Name)
		image.NewName, image.NewTag = strings.Replace(image.NewName, "*", own.NewName, 1), strings.Replace(image.NewTag, "*", own.NewTag, 1)
		*own = image
	}
	for _, replicas := range e.Replicas {
		count, _ := replicas.Count.Int64()
		k.Replicas = append(slices.DeleteFunc(k.Replicas, func(own types.Replica) bool { return own.Name == replicas.Name }), types.Replica{Name: replicas.Name, Count: count})
	}
	if len(e.CommonLabels) > 0 {
		k.Labels = append(k.Labels, types.Label{Pairs: e.CommonLabels, IncludeSelectors: !e.LabelWithoutSelector, IncludeTemplates: e.LabelIncludeTemplates})
	}
	if len(e.CommonAnnotations) > 0 {
		k.CommonAnnotations = maps.Collect(maps.All(k.CommonAnnotations))
		maps.Copy(k.CommonAnnotations, e.CommonAnnotations)
	}
}

// splitImage takes NAME:TAG@DIGEST apart. A colon before the last slash belongs to a registry's port.
func splitImage(reference string) (name, tag, digest string) {
	name, digest, _ = strings.Cut(reference, "@")
	if colon := strings.LastIndex(name, ":"); colon > strings.LastIndex(name, "/") {
		name, tag = name[:colon], name[colon+1:]
	}
	return name, tag, digest
}

// imageEntry returns a kustomization's entry for an image, and adds it if there is none.
func imageEntry(k *types.Kustomization, name string) *types.Image {
	at := slices.IndexFunc(k.Images, func(own types.Image) bool { return own.Name == name })
	if at < 0 {
		at, k.Images = len(k.Images), append(k.Images, types.Image{Name: name})
	}
	return &k.Images[at]
}

// identity differs for overlays that give other objects, or other origins.
func (o Overlay) identity() string {
	var k types.Kustomization
	o.addTo(&k)
	text, _ := yaml.Marshal(k)
	for _, patch := range o.Patches {
		text = fmt.Append(text, o.File.Locate(patch.Text.Line))
	}
	if !o.CommonMetadata.IsZero() {
		text = fmt.Append(text, o.File.Locate(o.CommonMetadata.Line))
	}
	return fmt.Sprint(string(text), o.Components, o.IgnoreMissingComponents, o.Ignore, o.IsConfined)
}
