package deployer

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// Format lists every field of one of a tool's objects or files, by what chartguard makes of it. A field is a path with
// dots, in which lists do not appear. It stands for all that lies below it, and a.{b,c} is short for a.b and a.c.
// Tests compare each list with the tool's own types or schema.
type Format struct {
	// Kind is set if these are the fields of an object's spec. Name is the one for people.
	Kind Kind
	Name string
	// Followed are the fields that the reader acts on, and NoEffect those that cannot change whether a deployment works.
	Followed, NoEffect string
	// NotModelled holds the other fields, each with what is checked in its place.
	NotModelled map[string]string
	// OtherVersions are fields of the three lists that only older or newer versions of the tool have than the tests compare.
	OtherVersions string

	once sync.Once
	root *field
}

// field is a field of a format, with those below it.
type field struct {
	inner map[string]*field
	// instead is set for one that is not modelled.
	instead string
}

var alternatives = lazy.Regexp(`^(.*)\{([^{}]*)\}(.*)$`)

// Paths writes out the fields of a list.
func Paths(list string) (paths []string) {
	for path := range strings.FieldsSeq(list) {
		match := alternatives().FindStringSubmatch(path)
		if match == nil {
			paths = append(paths, path)
			continue
		}
		for name := range strings.SplitSeq(match[2], ",") {
			paths = append(paths, Paths(match[1]+name+match[3])...)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Below returns a list of fields as it stands below some others.
func Below(parents, list string) string {
	return parents + ".{" + strings.Join(Paths(list), ",") + "}"
}

// Fields returns all fields of the format.
func (f *Format) Fields() []string {
	return Paths(f.Followed + " " + f.NoEffect + " " + strings.Join(slices.Collect(maps.Keys(f.NotModelled)), " "))
}

func (f *Format) tree() *field {
	f.once.Do(func() {
		f.root = &field{}
		for _, path := range f.Fields() {
			f.root.at(path)
		}
		for list, instead := range f.NotModelled {
			for _, path := range Paths(list) {
				f.root.at(path).instead = instead
			}
		}
	})
	return f.root
}

// at returns the field at a path, and adds it if it is new.
func (f *field) at(path string) *field {
	for name := range strings.SplitSeq(path, ".") {
		if f.inner == nil {
			f.inner = map[string]*field{}
		}
		f.inner[name] = cmp.Or(f.inner[name], &field{})
		f = f.inner[name]
	}
	return f
}

// UnknownField is a field that its format lacks.
type UnknownField struct {
	Path string
	At   model.Location
	// Meant is the field that it is likely to stand for, or "".
	Meant string
}

// Account notes each field of a node that is in use and not modelled, and returns those that the format lacks.
func (d *Release) Account(format *Format, source yamlpos.Source) (unknown []UnknownField) {
	var visit func(node *yaml.Node, known *field, prefix string)
	visit = func(node *yaml.Node, known *field, prefix string) {
		for key, value := range yamlpos.Entries(node) {
			switch inner, path := known.inner[key.Value], prefix+key.Value; {
			case inner == nil:
				unknown = append(unknown, UnknownField{path, source.File.Locate(key.Line), format.meantBy(prefix, key.Value, known)})
				d.NotModelled += path + yamlpos.Digest(value)
			case inner.instead != "" && isInUse(value):
				d.noteUnmodelled(path, inner.instead, yamlpos.Digest(value))
			case inner.inner != nil && value.Kind == yaml.SequenceNode:
				for _, item := range value.Content {
					visit(item, inner, path+".")
				}
			case inner.inner != nil:
				visit(value, inner, path+".")
			}
		}
	}
	visit(source.Root, format.tree(), "")
	return unknown
}

// AccountOptions is Account for options and annotations, which come as a map of texts. It looks at the keys with a
// prefix. A tool passes over those that it does not know, so they count as not modelled.
func (d *Release) AccountOptions(format *Format, prefix string, options *yaml.Node) {
	for key, value := range yamlpos.Entries(options) {
		name, isTools := strings.CutPrefix(key.Value, prefix)
		known := format.tree().inner[name]
		if isTools && known == nil {
			known = &field{instead: "chartguard does not know it"}
			if meant := format.meantBy("", name, format.tree()); meant != "" {
				known.instead += "; did you mean " + meant + "?"
			}
		}
		if isTools && known.instead != "" && isInUse(value) {
			d.noteUnmodelled(key.Value, known.instead, value.Value)
		}
	}
}

// noteUnmodelled notes a field that is not modelled, and keeps its content to tell whether a change edits it.
func (d *Release) noteUnmodelled(path, instead, content string) {
	if d.unmodelled == nil {
		d.unmodelled = map[string]string{}
	}
	reason := path + " is not modelled: " + instead
	d.Note("%s", reason)
	d.NotModelled += path + content
	d.unmodelled[reason] += content
}

// isInUse reports whether a value asks for anything. A wildcard restricts nothing.
func isInUse(value *yaml.Node) bool {
	return slices.ContainsFunc(yamlpos.Scalars(value), func(text string) bool { return !slices.Contains([]string{"", "false", "null", "~", "*"}, text) })
}

// meantBy returns the field that an unknown key is likely to stand for: a sibling with a like name, or the nearest
// field that has its very name.
func (f *Format) meantBy(prefix, key string, parent *field) string {
	if sibling := model.Nearest(key, slices.Sorted(maps.Keys(parent.inner))); sibling != "" {
		return prefix + sibling
	}
	var meant string
	for _, path := range f.Fields() {
		names := strings.Split(path, ".")
		if at := slices.Index(names, key); at >= 0 && (meant == "" || at < strings.Count(meant, ".")) {
			meant = strings.Join(names[:at+1], ".")
		}
	}
	return meant
}
