package terraform

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"go.yaml.in/yaml/v3"

	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// fileOf returns a text that an expression has given, as a file whose lines lead to where they are written.
func (p *planner) fileOf(text string, r *result) model.File {
	if file, isFiles := p.texts[text]; isFiles {
		return file
	}
	span := r.expression.Range()
	if _, isTemplate := r.expression.(*hclsyntax.TemplateExpr); isTemplate {
		return aligned(text, model.File{Path: span.Filename, Data: span.SliceBytes(p.sources[span.Filename]), LineOffset: span.Start.Line - 1})
	}
	file := model.File{Path: span.Filename, Data: []byte(text), Origins: []model.Origin{{From: 1, File: span.Filename, Line: span.Start.Line}}}
	documents, _ := yamlpos.Documents(file.Path, file.Data) // Checking the release says what is wrong with the text.
	written := leavesBehind(r)
	var visit func(node *yaml.Node, path model.Path, line int)
	visit = func(node *yaml.Node, path model.Path, line int) {
		if at := written.placeOf(path, node.Value, placeOf(span)); line >= file.Origins[len(file.Origins)-1].From {
			file.Origins = append(file.Origins, model.Origin{From: line, File: at.File, Line: at.Line})
		}
		for key, value := range yamlpos.Entries(node) {
			visit(value, append(slices.Clip(path), key.Value), key.Line)
		}
		for index := 0; node.Kind == yaml.SequenceNode && index < len(node.Content); index++ {
			visit(node.Content[index], append(slices.Clip(path), strconv.Itoa(index)), node.Content[index].Line)
		}
	}
	if len(documents) > 0 {
		visit(documents[0], nil, 1)
	}
	return file
}

// leaf is a key or an item as the source has it. Its text is empty unless it is a constant.
type leaf struct {
	path model.Path
	text string
	at   model.Location
}

type leaves []leaf

// leavesBehind returns those of a result's expression, and then those of the variables and locals that it uses.
func leavesBehind(r *result) (all leaves) {
	for used := range r.behind() {
		if used.expression != nil {
			all.add(used.expression, model.Path{used.key})
		}
	}
	return all
}

func (l *leaves) add(expression hcl.Expression, path model.Path) {
	own := leaf{path: path, at: placeOf(expression.Range())}
	pairs, _ := hcl.ExprMap(expression)
	items, _ := hcl.ExprList(expression)
	if pairs == nil && items == nil {
		if value, faults := expression.Value(nil); !faults.HasErrors() {
			own.text, _ = textOf(value)
		}
	}
	*l = append(*l, own)
	for _, pair := range pairs {
		key, _ := pair.Key.Value(nil)
		name, _ := textOf(key)
		l.add(pair.Value, append(slices.Clip(path), name))
	}
	for index, item := range items {
		l.add(item, append(slices.Clip(path), strconv.Itoa(index)))
	}
	var parts []hclsyntax.Expression
	switch expression := expression.(type) {
	case *hclsyntax.FunctionCallExpr:
		parts = expression.Args
	case *hclsyntax.ConditionalExpr:
		parts = []hclsyntax.Expression{expression.TrueResult, expression.FalseResult}
	case *hclsyntax.ParenthesesExpr:
		parts = []hclsyntax.Expression{expression.Expression}
	case *hclsyntax.ForExpr:
		parts = []hclsyntax.Expression{expression.ValExpr}
	}
	for _, part := range parts {
		l.add(part, path)
	}
}

// placeOf returns the line that most likely wrote a value: the one with its text under the most of its keys, or else
// with its keys alone.
func (l leaves) placeOf(path model.Path, text string, otherwise model.Location) model.Location {
	best := 0
	for _, candidate := range l {
		shared := 0
		for shared < min(len(path), len(candidate.path)) && path[len(path)-1-shared] == candidate.path[len(candidate.path)-1-shared] {
			shared++
		}
		rank := 2 * shared
		if text != "" && candidate.text == text {
			rank++
		} else if candidate.text != "" {
			continue
		}
		if rank > best {
			best, otherwise = rank, candidate.at
		}
	}
	return otherwise
}

var templateSequence = lazy.Regexp(`[$%]\{.*\}`)

// aligned gives each line of a text the line of the template that it fits. It looks from the last one on, and then
// backwards, as a loop goes.
func aligned(text string, template model.File) model.File {
	file := model.File{Path: template.Path, Data: []byte(text)}
	written, last := strings.Split(string(template.Data), "\n"), -1
	for number, line := range strings.Split(text, "\n") {
		fits := func(source string) bool {
			fixed, made := templateSequence().Split(strings.TrimSpace(source), 2), strings.TrimSpace(line)
			return made != "" && (made == fixed[0] || len(fixed) == 2 && fixed[0]+fixed[1] != "" && strings.HasPrefix(made, fixed[0]) && strings.HasSuffix(made, fixed[1]))
		}
		if ahead := slices.IndexFunc(written[last+1:], fits); ahead >= 0 {
			last += 1 + ahead
		} else if behind := slices.IndexFunc(written, fits); behind >= 0 {
			last = behind
		}
		at := max(last, 0)
		file.Origins = append(file.Origins, model.Origin{From: number + 1, File: template.Path, Line: template.LineOffset + at + 1, Verbatim: written[at] == line})
	}
	return file
}
