// Package kustomize builds folders with kustomize's own library, and says which line of which file wrote each
// field. The library sees only the repository, through a workspace, and is given no address to download or clone.
package kustomize

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/workspace"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// Builder builds folders. It is not safe for concurrent use.
type Builder struct {
	Files workspace.Workspace
	// FileSize bounds each file.
	FileSize int64
	// read holds each file by its real path, since many builds share their bases.
	read map[string]*document
	// built holds the outcome for each folder and overlay.
	built map[string]outcome
	marks marks
	// printed holds the text of each object by its digest, since most are the same on all clusters.
	printed map[[sha256.Size]byte][]byte
}

type outcome struct {
	Built
	err   error
	reads model.Reads
}

// Built is what a folder builds to.
type Built struct {
	Resources []Resource
	// Inputs are the files that were read, and the folders that were searched.
	Inputs []string
	// Bases are the files and folders that its kustomizations list, also those that an error has kept it from reading.
	Bases []string
	// Unknown is what was left out since the repository does not have it: remote bases, and what plugins make.
	Unknown []Unbuilt
	// Unapplied are the patches that no object has taken, if there is such a part. They may be meant for that.
	Unapplied []yamlpos.Source
	// Charts are the entries of helmCharts, which are left to the caller to render.
	Charts []Chart
	// Strays are the files of YAML that hold no objects, in a folder that is built without a kustomization.
	Strays []string
	// Unconfined is kustomize's error if the folder builds only without the overlay's IsConfined.
	Unconfined string
}

// Unbuilt is a part of a build that was left out.
type Unbuilt struct {
	// What names it for people, and Entry is the entry of a kustomization that asks for it, or the plugin's configuration.
	What  string
	Entry yamlpos.Source
}

// Resource is one object.
type Resource struct {
	// Text is the object as Flux prints it before it replaces variables: with sorted keys, and no needless quotes.
	Text []byte
	// Sources are its base and the patches that may have changed it.
	Sources []yamlpos.Source
}

// Build builds a folder. Without a kustomization it takes all manifests below the folder, as Flux does.
// With an error, Inputs and Unknown still say how far it got.
func (b *Builder) Build(folder string, overlay Overlay) (Built, error) {
	if b.read == nil {
		b.read, b.built, b.printed = map[string]*document{}, map[string]outcome{}, map[[sha256.Size]byte][]byte{}
	}
	folder = b.Files.Real(folder)
	key := folder + "\x00" + overlay.identity()
	known, isKnown := b.built[key]
	if !isKnown {
		known.reads = b.Files.During(func() {
			known.Built, known.err = b.buildAnyway(folder, overlay)
			if known.err != nil && overlay.IsConfined {
				cause := known.err.Error()
				overlay.IsConfined = false
				known.Built, known.err = b.buildAnyway(folder, overlay)
				known.Unconfined = cause
			}
		})
		b.built[key] = known
	}
	b.Files.Replay(known.reads)
	return known.Built, known.err
}

// buildAnyway lets patches miss their targets, if the build fails and has left something out.
func (b *Builder) buildAnyway(folder string, overlay Overlay) (Built, error) {
	built, err := b.build(folder, overlay, false)
	if err != nil && len(built.Unknown)+len(built.Charts) > 0 {
		return b.build(folder, overlay, true)
	}
	return built, err
}

func (b *Builder) build(folder string, overlay Overlay, lenient bool) (Built, error) {
	files := &repositoryFiles{
		FileSystem: filesys.MakeFsInMemory(), Builder: b, repository: b.Files.RepositoryOf(folder),
		top: folder, overlay: overlay, lenient: lenient, layers: map[string]*layer{}, resources: map[string]bool{},
	}
	resources, err := run(files, folder, overlay.IsConfined)
	if files.failure != nil {
		return files.Built, files.failure
	}
	if err != nil {
		return files.Built, errors.New(strings.ReplaceAll(causeOf(err), b.Files.Abs(".")+string(filepath.Separator), ""))
	}
	patches := files.patchesOf(folder, map[string]bool{})
	for _, resource := range resources.Resources() {
		mark, err := b.marks.take(resource)
		if err != nil {
			return files.Built, err
		}
		sources := files.sourcesOf(resource, mark, patches)
		digest := sha256.Sum256(appendNode(nil, resource.YNode()))
		if b.printed[digest] == nil {
			b.printed[digest], err = resource.AsYAML()
		}
		if err != nil {
			return files.Built, whyNoJSON(resource, sources[0])
		}
		files.Resources = append(files.Resources, Resource{b.printed[digest], sources})
	}
	files.findUnapplied(patches)
	files.describeCharts()
	return files.Built, nil
}

// whyNoJSON explains an object that kustomize cannot print.
func whyNoJSON(r *resource.Resource, source yamlpos.Source) error {
	fault := &model.InputError{Location: source.File.Locate(source.Root.Line), Cause: fmt.Sprintf("in %s %q, each key must be a text", r.GetKind(), r.GetName())}
	if repeats := yamlpos.TreeOf(source.Root).Repeats(); len(repeats) > 0 {
		fault.Location, fault.Cause = source.File.Locate(repeats[0].Line), fmt.Sprintf("in %s %q, %s is written twice", r.GetKind(), r.GetName(), repeats[0].Path.Field())
	}
	return fault
}

func appendNode(text []byte, node *yaml.Node) []byte {
	text = binary.AppendUvarint(binary.AppendUvarint(append(text, byte(node.Kind), byte(node.Style)), uint64(len(node.Content))), uint64(len(node.Value)))
	text = append(append(text, node.Value...), node.Tag...)
	for _, child := range node.Content {
		text = appendNode(text, child)
	}
	return text
}

// running is held for a build, since the library keeps its schemas in global variables.
var running sync.Mutex

func run(files filesys.FileSystem, folder string, isConfined bool) (resources resmap.ResMap, err error) {
	running.Lock()
	defer running.Unlock()
	// The library panics on some objects of the wrong shape, and Flux too recovers from that.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("kustomize cannot process an object: %v", cause)
		}
	}()
	options := &krusty.Options{LoadRestrictions: types.LoadRestrictionsNone, PluginConfig: types.DisabledPluginConfig()}
	if isConfined {
		options.LoadRestrictions = types.LoadRestrictionsRootOnly
	}
	return krusty.MakeKustomizer(options).Run(files, folder)
}

// preamble is what the library puts before an error for each folder that it has entered.
var preamble = lazy.Regexp(`^.*(recursed accumulation of path '[^']*'|accumulating components?): `)

// causeOf shortens an error of the library to its cause.
func causeOf(err error) string {
	cause, _, _ := strings.Cut(err.Error(), "\n")
	return strings.TrimPrefix(preamble().ReplaceAllString(cause, ""), "accumulating resources: ")
}
