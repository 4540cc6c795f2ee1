package helmfile

import (
	"go.yaml.in/yaml/v3"

	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/textfile"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// scope is an environment with the values that a state's templates get, in layers from the weakest.
type scope struct {
	name, kubeContext        string
	defaults, own, overrides map[string]any
	// selectors choose among the releases of a file that another lists.
	selectors []string
	// isPartial is set if some of them are not known.
	isPartial bool
}

func (s scope) values() map[string]any {
	return model.Overlay(model.Overlay(s.defaults, s.own), s.overrides)
}

// state is a state file with its layers and bases merged.
type state struct {
	*reader
	fields
	scope scope
	// folder is the one that the paths in its file start from.
	file, folder string
	// defined holds the names of its environments.
	defined map[string]bool
}

// isBuilt reports whether it is the output of `helmfile build`, in which all is resolved.
func (s *state) isBuilt() bool { return s.text("filepath") != "" }

func (s *state) resolve(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(s.Files.Real(s.folder), name)
}

// isOptional reports whether a file that a release or an environment names may be missing.
func (s *state) isOptional(own fields) bool {
	return !slices.Contains([]string{"", "Error"}, cmp.Or(own.text("missingFileHandler"), s.text("missingFileHandler")))
}

// doubt marks an error as one that unknown values may have caused, if the state has any.
func (s *state) doubt(err error) error {
	if _, isLimit := errors.AsType[*model.LimitError](err); err != nil && !isLimit && (s.scope.isPartial || strings.Contains(err.Error(), model.UnknownText)) {
		return doubtful{err}
	}
	return err
}

// builtFrom is the comment with which `helmfile build` begins each state.
var builtFrom = lazy.Regexp(`(?m)^#  Source: (.+)\n\s*filepath:`)

// statesOf returns at least one state. The documents of a file are layers of one, but each that `helmfile build`
// prints is a whole one.
func (r *reader) statesOf(whole *deployer.Release, file model.File, env scope) ([]*state, error) {
	file.Data = bytes.ReplaceAll([]byte(textfile.Decode(file.Data)), []byte("\r\n"), []byte("\n"))
	start := func() *state {
		return &state{reader: r, fields: fields{}, scope: env, file: file.Path, folder: filepath.Dir(file.Path), defined: map[string]bool{}}
	}
	origins := builtFrom().FindAllSubmatch(file.Data, -1)
	if len(origins) == 0 {
		s := start()
		var err error
		s.fields, err = s.load(whole, file, 0)
		return []*state{s}, err
	}
	documents, err := yamlpos.Documents(file.Path, file.Data)
	states := []*state{start()}
	for i := 0; err == nil && i < len(documents); i++ {
		s := start()
		if s.fields, err = fieldsOf(yamlpos.Source{File: file, Root: documents[i]}); i < len(origins) && r.Files.Has(string(origins[i][1])) {
			s.folder = filepath.Dir(string(origins[i][1]))
		}
		err, states = cmp.Or(err, deployer.Decode(file, s.last("renderedvalues").Root, &s.scope.own)), append(states, s)
	}
	return states, err
}

// load reads a file part by part. Each is rendered with the values of those before it, and replaces their lists.
func (s *state) load(whole *deployer.Release, file model.File, depth int) (fields, error) {
	all, lines := fields{}, 0
	if isForV0(file) {
		s.isBeforeV1 = true
		whole.Note("it was read as helmfile 0.x does; from version 1 on, a template's name must end in .gotmpl")
	}
	for text := range bytes.SplitSeq(file.Data, []byte("\n---\n")) {
		part, err := s.loadPart(whole, file.Part(text, lines), depth)
		if err != nil {
			return all, err
		}
		all.override(part)
		lines += bytes.Count(text, []byte("\n")) + 2
	}
	return all, nil
}

func (s *state) loadPart(whole *deployer.Release, part model.File, depth int) (_ fields, err error) {
	// helmfile 0.x reads a part twice, so that its templates get the environment which it defines itself.
	if blocks := environmentBlock().FindAll(part.Data, -1); s.isBeforeV1 && len(blocks) > 0 && releasesKey().Match(part.Data) {
		_, _ = s.loadPart(whole, model.File{Path: part.Path, Data: bytes.Join(blocks, nil), Synthetic: true}, depth) // The second reading says what is wrong.
	}
	if strings.HasSuffix(part.Path, ".gotmpl") || s.isBeforeV1 {
		var usesUnknown bool
		part, usesUnknown, err = s.render(whole, part, s.folder, s.data(nil))
		if s.scope.isPartial = s.scope.isPartial || usesUnknown; err != nil {
			return nil, err
		}
	}
	documents, err := documentsOf(part)
	if err != nil {
		return nil, err
	}
	own, err := fieldsOf(documents...)
	if err != nil {
		return nil, err
	}
	s.checkKeys(whole, documents, own)
	layered := fields{}
	for _, base := range own.list("bases") {
		f, err := s.loadBase(whole, base.Root.Value, depth)
		if err != nil {
			return nil, deployer.At(placeOf(base), err)
		}
		layered.add(f)
	}
	layered.add(own)
	return layered, s.loadEnvironment(whole, layered)
}

var (
	// escapedAction matches an action that only prints another, for a second rendering to run.
	escapedAction    = lazy.Regexp("\\{\\{-? *[`\"][^`\"]*\\{\\{")
	environmentBlock = lazy.Regexp(`(?m)^(environments|bases|values):.*\n([ #-].*\n|\n)*`)
	releasesKey      = lazy.Regexp(`(?m)^(releases|helmfiles):`)
)

// isForV0 reports whether a file can only be meant as a template, although its name does not say so.
func isForV0(file model.File) bool {
	if strings.HasSuffix(file.Path, ".gotmpl") || !deployer.Says(file, "{{") {
		return false
	}
	documents, err := yamlpos.Documents("", file.Data)
	var values any
	return err != nil || escapedAction().Match(file.Data) || slices.ContainsFunc(documents, func(root *yaml.Node) bool { return root.Decode(&values) != nil })
}

// checkKeys holds a part of a file against helmfile's formats. A release's own keys are checked if it is installed.
func (s *state) checkKeys(whole *deployer.Release, documents []yamlpos.Source, own fields) {
	for _, document := range documents {
		if document.File.Synthetic {
			return
		}
		s.account(whole, stateFormat, document)
	}
	accountEach := func(key string, format *deployer.Format) {
		for _, layer := range own[key] {
			for _, value := range yamlpos.Entries(layer.Root) {
				s.account(whole, format, yamlpos.Source{File: layer.File, Root: value})
			}
		}
	}
	accountEach("environments", environmentFormat)
	accountEach("templates", releaseFormat)
	if len(own["environments"]) > 0 && len(own["releases"]) > 0 && !s.isBeforeV1 && len(documents) == 1 {
		s.Report(model.Flaw{
			Kind: model.FaultDeclaration, At: placeOf(own.last("releases")), Subject: whole.Title,
			Cause: "from version 1 on, helmfile refuses environments and releases in one part of a file; put a line with --- between them",
		})
	}
}

func (s *state) loadBase(whole *deployer.Release, name string, depth int) (fields, error) {
	if isRemote(name) {
		s.scope.isPartial = true
		s.Unknown(whole, "the base %s, which is not in this repository", model.ChartRef{Repository: strings.TrimPrefix(name, "git::")}.Address()).
			DeclaredBy(yamlpos.Source{Root: &yaml.Node{Kind: yaml.ScalarNode, Value: name}})
		return nil, nil
	}
	if depth > 0 {
		return nil, errors.New("a base may have no bases of its own")
	}
	file, err := s.ReadNamed(whole, s.resolve(name))
	if err != nil {
		return nil, err
	}
	s.AddInput(file.Path)
	file.Data = bytes.ReplaceAll([]byte(textfile.Decode(file.Data)), []byte("\r\n"), []byte("\n"))
	return s.load(whole, file, depth+1)
}

// documentsOf parses a text, and names the line of the user's file at a fault.
func documentsOf(file model.File) ([]yamlpos.Source, error) {
	roots, err := yamlpos.Documents("", file.Data)
	if err != nil {
		var line int
		_, cause, _ := strings.Cut(err.Error(), ": ")
		_, _ = fmt.Sscanf(err.Error(), ":%d", &line) // Some faults have no line.
		return nil, &model.InputError{Location: file.Locate(line), Cause: cause}
	}
	documents := make([]yamlpos.Source, len(roots))
	for i, root := range roots {
		documents[i] = yamlpos.Source{File: file, Root: root}
	}
	return documents, nil
}

// loadEnvironment adds the values that a part gives its own environment and all of them.
func (s *state) loadEnvironment(whole *deployer.Release, part fields) error {
	for _, layer := range part["environments"] {
		for i := 0; i < len(layer.Root.Content); i += 2 {
			s.defined[layer.Root.Content[i].Value], s.environments[layer.Root.Content[i].Value] = true, true
		}
	}
	environment := part.inner("environments").inner(s.scope.name)
	s.scope.kubeContext = cmp.Or(s.scope.kubeContext, environment.text("kubeContext"))
	isRequired := !s.isOptional(environment) && part.text("missingFileHandler") == ""
	entries := environment.list("values")
	if environment.text("mergeStrategy") == "fallback" {
		slices.Reverse(entries)
	}
	own, err := s.readValues(whole, entries, isRequired)
	if err != nil {
		return err
	}
	// A file of secrets shows its keys, and its values are known to be encrypted.
	secrets, err := s.readValues(whole, environment.list("secrets"), true)
	s.scope.own, s.scope.isPartial = model.Overlay(model.Overlay(s.scope.own, own), secrets), s.scope.isPartial || err != nil || len(secrets) > 0
	defaults, err := s.readValues(whole, part.list("values"), true)
	s.scope.defaults = model.Overlay(s.scope.defaults, defaults)
	s.MayFillIn(s.scope.values())
	s.MayFillInSecrets(secrets)
	return err
}

// readValues merges a list of files and maps with values for the state's templates.
func (s *state) readValues(whole *deployer.Release, entries []yamlpos.Source, isRequired bool) (merged map[string]any, err error) {
	for _, entry := range entries {
		var files []model.File
		switch name := entry.Root.Value; {
		case name == "":
			files = make([]model.File, 1)
			files[0], err = s.Inline(entry.File, entry.Root)
		case isRemote(name) || strings.HasSuffix(name, ".hcl"):
			s.scope.isPartial = true
		default:
			data := s.data(nil)
			data.Values = model.Overlay(data.Values, merged)
			var usesUnknown bool
			files, usesUnknown, err = s.readMatching(whole, name, data)
			s.scope.isPartial = s.scope.isPartial || usesUnknown
		}
		if err != nil && (isRequired || !errors.Is(err, fs.ErrNotExist)) {
			return nil, deployer.At(placeOf(entry), err)
		}
		for _, file := range files {
			var parsed map[string]any
			documents, err := documentsOf(file)
			if len(documents) > 0 {
				err = deployer.Decode(file, documents[0].Root, &parsed)
			}
			if err != nil {
				return nil, err
			}
			merged = model.Overlay(merged, parsed)
		}
	}
	return merged, nil
}

// readMatching reads the files that match a pattern, and renders those that are templates.
func (s *state) readMatching(d *deployer.Release, pattern string, data templateData) (files []model.File, usesUnknown bool, err error) {
	for _, path := range s.Matching(d, s.resolve(pattern)) {
		file, err := s.ReadNamed(d, path)
		if s.AddInput(file.Path); err == nil && strings.HasSuffix(path, ".gotmpl") {
			var uses bool
			file.Data = []byte(textfile.Decode(file.Data))
			file, uses, err = s.renderValues(d, file, filepath.Dir(path), data)
			usesUnknown = usesUnknown || uses
		}
		if err != nil {
			return nil, usesUnknown, err
		}
		files = append(files, file)
	}
	return files, usesUnknown, nil
}
