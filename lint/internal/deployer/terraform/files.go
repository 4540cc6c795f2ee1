package terraform

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// resolve returns the absolute form of a path, which Terraform takes from the root module's folder.
func (p *planner) resolve(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(p.Files.Abs(p.root), name)
}

// pathOf returns the file that an argument names. It fails for one that is unknown, or lies outside the repository.
func (p *planner) pathOf(argument cty.Value) (name string, ok bool) {
	name, isKnown := textOf(argument)
	return p.resolve(name), isKnown && !strings.HasPrefix(name, "~") && p.MayRead(p.whole, p.resolve(name))
}

// readNamed returns the file that an argument names. It has no path if that cannot be known here.
func (p *planner) readNamed(argument cty.Value) (model.File, error) {
	name, ok := p.pathOf(argument)
	if !ok {
		if pattern := strings.ReplaceAll(name, model.UnknownText, "*"); argument.IsKnown() && pattern != name {
			p.current.named = append(p.current.named, pattern)
		}
		return model.File{}, nil
	}
	file, err := p.read(name)
	p.tree.AddInput(file.Path)
	p.whole.Reads(file.Path)
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("there is no file %s", file.Path)
	}
	if err != nil && argument.IsMarked() {
		err = errors.New("the file that a sensitive value names cannot be read")
	}
	if err != nil {
		return file, sureFault{err}
	}
	return file, nil
}

func (p *planner) file(arguments []cty.Value) (cty.Value, error) {
	file, err := p.readNamed(arguments[0])
	if err != nil || file.Path == "" {
		return cty.UnknownVal(cty.String), err
	}
	text := cty.StringVal(string(file.Data))
	p.texts[text.AsString()] = file
	return text, nil
}

func (p *planner) fileExists(arguments []cty.Value) (cty.Value, error) {
	if name, ok := p.pathOf(arguments[0]); ok {
		return cty.BoolVal(p.Files.Has(name)), nil
	}
	return cty.UnknownVal(cty.Bool), nil
}

func (p *planner) fileSet(arguments []cty.Value) (cty.Value, error) {
	folder, ok := p.pathOf(arguments[0])
	pattern, isKnown := textOf(arguments[1])
	if !ok || !isKnown {
		return cty.DynamicVal, nil
	}
	var names []cty.Value
	for _, name := range p.Glob(p.whole, filepath.Join(folder, pattern)) {
		if !p.Files.IsFolder(name) {
			names = append(names, cty.StringVal(p.Files.RelativeTo(folder, name)))
		}
	}
	if len(names) == 0 {
		return cty.SetValEmpty(cty.String), nil
	}
	return cty.SetVal(names), nil
}

func (p *planner) templateFile(arguments []cty.Value) (cty.Value, error) {
	file, err := p.readNamed(arguments[0])
	if err != nil || file.Path == "" || !arguments[1].IsKnown() || p.templates > maxDepth {
		return cty.UnknownVal(cty.String), err
	}
	template, faults := hclsyntax.ParseTemplate(file.Data, file.Path, hcl.InitialPos)
	if faults.HasErrors() {
		return cty.NilVal, sureFault{errorOf(faults)}
	}
	context := &hcl.EvalContext{Variables: map[string]cty.Value{}, Functions: p.functions}
	for key, value := range entriesOf(arguments[1]) {
		name, _ := textOf(key)
		context.Variables[name] = value
	}
	for _, reference := range template.Variables() {
		if _, isGiven := context.Variables[reference.RootName()]; !isGiven {
			return cty.NilVal, sureFault{&model.InputError{
				Location: placeOf(reference.SourceRange()), Cause: fmt.Sprintf("the template reads %s, which templatefile does not give it", reference.RootName()),
			}}
		}
	}
	tolerateUnknowns(template, file.Data)
	p.addUnknownFunctions(template)
	p.templates++
	value, faults := template.Value(context)
	if p.templates--; faults.HasErrors() {
		if faults[0].Summary == "Unsupported attribute" && arguments[1].IsWhollyKnown() {
			return cty.NilVal, sureFault{&model.InputError{Location: placeOf(*faults[0].Subject), Cause: "the template reads an attribute that its value does not have"}}
		}
		return cty.UnknownVal(cty.String), nil
	}
	text, _ := textOf(value)
	p.texts[text] = aligned(text, file)
	return value, nil
}

var fileEnding = lazy.Regexp(`[\w*]\.\w+$`)

// pathsIn returns a pattern for each text in an expression that may name a file.
func (s *scope) pathsIn(expression hcl.Expression) (patterns []string) {
	_ = hclsyntax.VisitAll(expression.(hclsyntax.Node), func(node hclsyntax.Node) hcl.Diagnostics { // The visit has no faults.
		if _, isText := node.(*hclsyntax.TemplateExpr); isText {
			patterns = append(patterns, s.pathsAmong(strings.Trim(s.sourceOf(node.Range()), `"`))...)
		}
		return nil
	})
	return patterns
}

// pathsAmong returns a pattern for each source of a template that may name a file.
func (s *scope) pathsAmong(templates ...string) (patterns []string) {
	folders := strings.NewReplacer("${path.module}", s.Files.RelativeTo(s.root, s.module.folder), "${path.root}", ".", "${path.cwd}", ".")
	for _, template := range templates {
		if pattern, isPath := deployer.AsPathPattern(folders.Replace(template)); isPath && fileEnding().MatchString(pattern) {
			patterns = append(patterns, s.resolve(pattern))
		}
	}
	return patterns
}

// yamlAmong returns the patterns that name YAML, or a template of it.
func yamlAmong(patterns []string) []string {
	return slices.DeleteFunc(slices.Clone(patterns), func(pattern string) bool { return !strings.Contains(filepath.Base(pattern), ".y") })
}

// terragruntFiles returns the changed files of Terragrunt that lie in the root module or name it, and so may give it inputs.
func (p *planner) terragruntFiles() []string {
	root := p.resolve(".")
	isTerragrunts := func(name string) bool {
		return filepath.Ext(name) == ".hcl" && !strings.HasPrefix(filepath.Base(name), ".")
	}
	return p.SearchChanged(p.whole, isTerragrunts, func(file model.File) bool {
		isInRoot := filepath.Dir(p.Files.Abs(file.Path)) == root
		return bytes.Contains(file.Data, []byte("inputs")) && (isInRoot || bytes.Contains(file.Data, []byte(filepath.Base(root))))
	})
}
