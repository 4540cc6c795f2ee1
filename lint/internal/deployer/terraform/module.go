package terraform

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/json"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/textfile"
)

// library parses each module of a repository once.
type library struct {
	*deployer.Reader
	modules map[string]*module
	// variables holds each tfvars file that was parsed.
	variables map[string]*variablesFile
	// sources holds the text of each file that was parsed.
	sources map[string][]byte
}

func newLibrary(shared *deployer.Reader) *library {
	return &library{Reader: shared, modules: map[string]*module{}, variables: map[string]*variablesFile{}, sources: map[string][]byte{}}
}

// module is the source files of one folder.
type module struct {
	folder string
	files  []string
	reads  model.Reads
	// blocks holds variables, outputs, calls and resources by the names under which others refer to them: var.port,
	// output.port, module.shop, helm_release.shop. order has those names as they are written.
	blocks map[string]*hclsyntax.Block
	order  []string
	locals hclsyntax.Attributes
	moves  []*hclsyntax.Block
	// hasRelease is set if it may have a helm_release, and isConfigured if it has a provider or a backend.
	hasRelease, isConfigured bool
	// configuresHelm is set if one of those providers is Helm's.
	configuresHelm bool
	// unread are its files in JSON, and fault says why another does not parse.
	unread []model.File
	fault  error
}

func (l *library) module(folder string) *module {
	if l.modules[folder] != nil {
		return l.modules[folder]
	}
	m := &module{folder: folder, blocks: map[string]*hclsyntax.Block{}, locals: hclsyntax.Attributes{}}
	l.modules[folder] = m
	l.At(folder)
	m.reads = l.Files.During(func() {
		var overrides []string
		for _, name := range l.Files.Glob(path.Join(folder, "*.{tf,tofu}{,.json}")) {
			// OpenTofu takes a .tofu file in place of its namesake.
			if name = l.Files.Display(name); path.Ext(name) == ".tf" && l.Files.Has(strings.TrimSuffix(name, "tf")+"tofu") {
				continue
			}
			if stem, _, _ := strings.Cut(path.Base(name), "."); strings.HasSuffix("_"+stem, "_override") {
				overrides = append(overrides, name)
			} else {
				m.files = append(m.files, name)
			}
		}
		m.files = append(m.files, overrides...)
		for _, name := range m.files {
			m.fault = cmp.Or(m.fault, l.addFile(m, name))
		}
	})
	return m
}

// read returns a file of the repository as text.
func (l *library) read(name string) (model.File, error) {
	file := model.File{Path: l.Files.Display(name)}
	if !l.Files.RepositoryOf(".").Holds(name) && !l.Files.RepositoryOf(path.Dir(name)).Holds(name) {
		return file, fmt.Errorf("%s leads out of the repository", file.Path)
	}
	data, err := l.Files.ReadRegular(file.Path, l.Limits.FileSize)
	file.Data = []byte(textfile.Decode(data))
	l.sources[file.Path] = file.Data
	return file, err
}

func (l *library) sourceOf(span hcl.Range) string {
	return string(span.SliceBytes(l.sources[span.Filename]))
}

func (l *library) addFile(m *module, name string) error {
	file, err := l.read(name)
	if err != nil {
		return deployer.At(model.Location{File: name}, err)
	}
	m.hasRelease = m.hasRelease || MayDeclare(name, file.Data)
	if path.Ext(name) == ".json" {
		m.unread = append(m.unread, file)
		return nil
	}
	parsed, faults := hclsyntax.ParseConfig(file.Data, name, hcl.InitialPos)
	body := parsed.Body.(*hclsyntax.Body)
	if !faults.HasErrors() {
		tolerateUnknowns(body, file.Data)
	}
	for _, block := range body.Blocks {
		m.add(block)
	}
	return errorOf(faults)
}

func (m *module) add(block *hclsyntax.Block) {
	name := strings.Join(block.Labels, ".")
	switch block.Type {
	case "locals":
		maps.Copy(m.locals, block.Body.Attributes)
	case "moved":
		m.moves = append(m.moves, block)
	case "provider":
		m.isConfigured, m.configuresHelm = true, m.configuresHelm || name == "helm"
	case "terraform":
		m.isConfigured = m.isConfigured || len(blocksOf(block.Body, "backend"))+len(blocksOf(block.Body, "cloud")) > 0
	case "variable":
		m.declare("var."+name, block)
	case "resource":
		m.declare(name, block)
	case "output", "module", "data":
		m.declare(block.Type+"."+name, block)
	}
}

// declare adds a block. A second one of its name comes from an override file, and replaces the arguments and the kinds of block that it has.
func (m *module) declare(name string, block *hclsyntax.Block) {
	if first := m.blocks[name]; first != nil {
		maps.Copy(first.Body.Attributes, block.Body.Attributes)
		isReplaced := func(inner *hclsyntax.Block) bool { return len(blocksOf(block.Body, inner.Type)) > 0 }
		first.Body.Blocks = append(slices.DeleteFunc(first.Body.Blocks, isReplaced), block.Body.Blocks...)
	} else {
		m.blocks[name], m.order = block, append(m.order, name)
	}
}

func blocksOf(body *hclsyntax.Body, kind string) []*hclsyntax.Block {
	return slices.DeleteFunc(slices.Clone(body.Blocks), func(block *hclsyntax.Block) bool { return block.Type != kind })
}

// calledBy returns the module that a block calls, or nil if that is not in the repository.
func (l *library) calledBy(m *module, call *hclsyntax.Block) *module {
	source := call.Body.Attributes["source"]
	if call.Type != "module" || source == nil {
		return nil
	}
	value, _ := source.Expr.Value(nil)
	name, _ := textOf(value)
	folder := path.Join(m.folder, name)
	if !strings.HasPrefix(name, ".") || !l.Files.RepositoryOf(m.folder).Holds(folder) || !l.Files.IsFolder(folder) {
		return nil
	}
	return l.module(l.Files.Display(folder))
}

// reachedFrom returns the module of a folder, and then all that it leads to.
func (l *library) reachedFrom(folder string) []*module {
	reached := []*module{l.module(folder)}
	for i := 0; i < len(reached); i++ {
		for _, name := range reached[i].order {
			if called := l.calledBy(reached[i], reached[i].blocks[name]); called != nil && !slices.Contains(reached, called) {
				reached = append(reached, called)
			}
		}
	}
	return reached
}

// variablesFile is a parsed tfvars file.
type variablesFile struct {
	settings hcl.Attributes
	fault    error
	reads    model.Reads
}

// variablesIn returns the settings of a tfvars file, which it parses once.
func (l *library) variablesIn(name string) (hcl.Attributes, error) {
	file := l.variables[name]
	if file == nil {
		file = &variablesFile{}
		file.reads = l.Files.During(func() { file.settings, file.fault = l.parseVariables(name) })
		l.variables[name] = file
	}
	l.Files.Replay(file.reads)
	return file.settings, file.fault
}

func (l *library) parseVariables(name string) (hcl.Attributes, error) {
	file, err := l.read(name)
	if err != nil {
		return nil, deployer.At(model.Location{File: name}, err)
	}
	if len(bytes.TrimSpace(file.Data)) == 0 {
		return nil, nil
	}
	parsed, faults := hclsyntax.ParseConfig(file.Data, name, hcl.InitialPos)
	if path.Ext(name) == ".json" {
		parsed, faults = json.Parse(file.Data, name)
	}
	settings, more := parsed.Body.JustAttributes()
	return settings, errorOf(append(faults, more...))
}

// errorOf returns the first of some faults with its place. It leaves out their details, which may quote a secret.
func errorOf(faults hcl.Diagnostics) error {
	if !faults.HasErrors() {
		return nil
	}
	summary := faults[0].Summary
	return &model.InputError{Location: placeOf(*cmp.Or(faults[0].Subject, &hcl.Range{})), Cause: "it is not valid HCL: " + strings.ToLower(summary[:1]) + summary[1:]}
}

func placeOf(span hcl.Range) model.Location {
	return model.Location{File: span.Filename, Line: span.Start.Line}
}
