package deployer

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/chartguard/chartguard/lint/internal/deployer/kustomize"
	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// Tree is all that one tool deploys from one starting point.
type Tree struct {
	*Reader
	Tool model.Tool
	// Root is the file or folder that it starts from, and Environment the variant of it, if there are several.
	Root, Environment string
	// IsNamed is set if the user named the root, and IsCluster if no other tree shares its cluster.
	IsNamed, IsCluster bool
	// IsBootstrapped is set if the root deploys itself.
	IsBootstrapped bool
	// Entry is the file that another tree would read if it held this one.
	Entry string
	// IsClosed is set if a release can depend only on what the tool's files declare, and IsTop if those are all in the tree.
	IsClosed, IsTop bool
	// Helm is the major version of the tool's own Helm, if the tree shows it.
	Helm     string
	Releases []*Release
	// Inputs holds the files, folders and charts that were read from the root on.
	Inputs map[string]bool
	// Failure is a limit that was hit, or a fault in a file that the user named.
	Failure error
	objects []Object
	byName  map[string][]Object
	// ownersOf holds the tool's objects that lead to each object, by its root node.
	ownersOf map[*yaml.Node][]model.Owner
	// defined holds the kinds of its CRDs.
	defined map[Kind]bool
	flaws   []model.Flaw
	reads   model.Reads
	// ownRepositories holds the names of the git repositories that have turned out to be this one.
	ownRepositories map[string]bool
}

// NewTree returns a tree without releases.
func (r *Reader) NewTree(tool model.Tool, root string) *Tree {
	return &Tree{
		Reader: r, Tool: tool, Root: root, Entry: root, Inputs: map[string]bool{}, reads: model.Reads{},
		byName: map[string][]Object{}, ownersOf: map[*yaml.Node][]model.Owner{}, defined: map[Kind]bool{}, ownRepositories: map[string]bool{},
	}
}

// Add records a release, which the caller may go on to fill in.
func (t *Tree) Add(d *Release) *Release {
	t.Releases = append(t.Releases, d)
	return d
}

// AddInput records that a file, a folder or a chart was read.
func (t *Tree) AddInput(path string) { t.Inputs[path], t.AllInputs[path] = true, true }

// Know adds objects that releases may refer to.
func (t *Tree) Know(objects []Object) {
	t.objects = append(t.objects, objects...)
	for _, o := range objects {
		if t.byName[o.Name] = append(t.byName[o.Name], o); o.Kind == "CustomResourceDefinition" {
			t.defined[Kind{o.Get("spec", "group").Value, o.Get("spec", "names", "kind").Value}] = true
		}
	}
}

// Objects returns all that the tree knows.
func (t *Tree) Objects() []Object { return t.objects }

// Find returns the object that a release refers to, from the tree or else from the files that the user named.
func (t *Tree) Find(d *Release, kind, namespace, name string) (o Object, found bool) {
	o, found = t.findOwn(kind, namespace, name)
	if !found {
		o, found = t.findGiven(d.At.File, kind, namespace, name)
	}
	if found {
		d.DeclaredBy(o.Source)
	}
	return o, found
}

func (t *Tree) findOwn(kind, namespace, name string) (Object, bool) {
	for _, o := range slices.Backward(t.byName[name]) {
		if o.isNamed(kind, namespace, name) {
			return o, true
		}
	}
	return Object{}, false
}

// Mentions reports whether some object, values or named file has a text other than in a comment. A tool's own
// settings come in many shapes.
func (t *Tree) Mentions(text string) bool {
	has := func(file model.File) bool { return Says(file, text) }
	return slices.ContainsFunc(t.Given, has) ||
		slices.ContainsFunc(t.objects, func(o Object) bool { return o.Kind != "CustomResourceDefinition" && has(o.File) }) ||
		slices.ContainsFunc(t.Releases, func(d *Release) bool { return slices.ContainsFunc(d.Values.Files, has) })
}

// Says reports whether a file has a text other than in a comment.
func Says(file model.File, text string) bool {
	return bytes.Contains(file.Data, []byte(text)) && bytes.Contains(comment().ReplaceAll(file.Data, nil), []byte(text))
}

var comment = lazy.Regexp(`(?m)(^|[ \t])#.*$`)

// Fail leaves a release out, for a fault in what declares it. That is a finding or, in a file that the user named, an error.
func (t *Tree) Fail(d *Release, err error) {
	flaw := model.Flaw{Kind: model.FaultDeclaration, Tool: t.Tool, At: d.At, Subject: d.Title, Cause: err.Error()}
	if placed, ok := errors.AsType[*model.InputError](err); ok {
		flaw.At, flaw.Cause = placed.Location, placed.Cause
	}
	d.Omit("%s", flaw.Cause)
	d.kind = Faulty
	_, isLimit := errors.AsType[*model.LimitError](err)
	if isLimit || slices.ContainsFunc(t.Given, func(file model.File) bool { return file.Path == d.At.File && file.Path == flaw.At.File }) && d.Kind != "" {
		t.Failure = cmp.Or[error](t.Failure, &model.InputError{Location: flaw.At, Cause: fmt.Sprintf("%s: %s", flaw.Subject, flaw.Cause)})
	}
	// A cluster's root is built to find its Kustomization, and then again for that one, which is the better subject.
	t.flaws = slices.DeleteFunc(t.flaws, func(known model.Flaw) bool {
		return known.Tool == "" && known.At == flaw.At && known.Cause == flaw.Cause
	})
	t.flaws = append(t.flaws, flaw)
}

// Unknown records that something deploys objects which the repository cannot show, and returns that part.
func (t *Tree) Unknown(by *Release, format string, arguments ...any) *Release {
	part := t.Add(by.Mark())
	part.Omit(format, arguments...)
	return part
}

// Build runs kustomize for something that is deployed from a folder, and reports whether that worked.
// mustBuild is false if the folder is only likely to be the right one.
func (t *Tree) Build(by *Release, folder string, overlay kustomize.Overlay, mustBuild bool) (built kustomize.Built, ok bool) {
	t.At(folder)
	var err error
	t.Track(by, func() { built, err = t.Kustomize.Build(folder, overlay) })
	for _, input := range append([]string{t.Files.Display(folder)}, built.Inputs...) {
		t.AddInput(input)
	}
	if err == nil {
		t.addUnbuilt(by, built)
		return built, true
	}
	failed := t.Add(by.Mark())
	failed.FedBy(append([]string{t.Files.Real(folder)}, built.Bases...)...)
	_, isLimit := errors.AsType[*model.LimitError](err)
	// A fault that has its line in a file is not due to a part that is missing.
	_, hasPlace := errors.AsType[*model.InputError](err)
	if isLimit || mustBuild && (hasPlace || len(built.Unknown) == 0) {
		t.Fail(failed, fmt.Errorf("kustomize cannot build %s: %w", t.Files.Display(folder), err))
	} else {
		failed.GiveUp("kustomize cannot build %s from what is here: %v", t.Files.Display(folder), err)
	}
	return built, false
}

// addUnbuilt records each part that a build has left out. Only its own entry and the patches that may be meant for
// it describe it, so that a change to the rest of the build is checked as usual.
func (t *Tree) addUnbuilt(by *Release, built kustomize.Built) {
	for _, unbuilt := range built.Unknown {
		part := t.Unknown(by, "the part of it that comes from %s", unbuilt.What)
		part.Restart(append([]yamlpos.Source{unbuilt.Entry}, built.Unapplied...)...)
		// A plugin's configuration names its files from its own folder.
		folder := t.Files.Abs(filepath.Dir(unbuilt.Entry.File.Path))
		for _, text := range yamlpos.Scalars(unbuilt.Entry.Root) {
			if name := filepath.Join(folder, text); !strings.Contains(text, "://") && name != folder && t.Files.Has(name) {
				part.FedBy(name)
			}
		}
	}
}

// Made returns the object of a text that a tool has made of some sources.
func Made(text []byte, sources []yamlpos.Source) (Object, error) {
	source, err := yamlpos.Made(text, sources)
	return NewObject(source), err
}

// At gives an error the place that it is about, unless it is a limit or has one.
func At(at model.Location, err error) error {
	_, isLimit := errors.AsType[*model.LimitError](err)
	if _, hasPlace := errors.AsType[*model.InputError](err); isLimit || hasPlace || err == nil {
		return err
	}
	return &model.InputError{Location: at, Cause: err.Error()}
}

// ObjectOf returns the object of a build's resource. Clusters share those that no patch has touched.
func (r *Reader) ObjectOf(resource kustomize.Resource) Object {
	key := builtObject{&resource.Text[0], resource.Sources[0].Root}
	o, isKnown := r.built[key]
	if !isKnown || len(resource.Sources) > 1 {
		o, _ = Made(resource.Text, resource.Sources) // Kustomize has printed the text, so it parses.
	}
	if len(resource.Sources) == 1 {
		r.built[key] = o
	}
	return o
}

type builtObject struct {
	text *byte
	base *yaml.Node
}

// ObjectsIn returns the objects of a build.
func (r *Reader) ObjectsIn(built kustomize.Built) []Object {
	var objects []Object
	for _, resource := range built.Resources {
		objects = append(objects, r.ObjectOf(resource))
	}
	return objects
}

// IsWhole reports whether no part of the tree is unknown that could declare a release.
func (t *Tree) IsWhole() bool {
	return t.IsClosed && !slices.ContainsFunc(t.Releases, func(d *Release) bool { return d.Omitted && d.ID == "" })
}

// Flaws lists what the tree declares and cannot deploy.
func (t *Tree) Flaws() []model.Flaw { return t.flaws }

// MarkValuesIncomplete says that the tree was read without some values, so that what is wrong with it may be due to that.
func (t *Tree) MarkValuesIncomplete(lacking string) {
	t.flaws, t.IsClosed = nil, false
	for _, d := range t.Releases {
		if d.HasChart() {
			d.LackValues("%s", lacking)
		}
		d.isGuess = true
	}
}
