// Package outline reads a chart's templates without running them, and says what they could do under any values:
// which keys they read and how, what must hold for each branch to run, and what is wrong wherever it runs.
//
// It follows values through variables, dicts and includes. Where it loses track of one, it takes all that lies
// below it as read, so it errs towards a key being used.
package outline

import (
	"path"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// Chart is a chart or a subchart, whether or not its values enable it.
type Chart struct {
	// Name is the key of its values in those of its parent.
	Name      string
	Templates []emulator.Template
	// Texts are those of its values and files that tpl might run.
	Texts []string
	// Switch is the key, from the top of all values, that enables it, if one does.
	Switch model.Path
	// OnlyHelpers is set if the chart is read only as far as others include its defines.
	OnlyHelpers bool
	Children    []Chart
}

// Outline is what has been read. It is read-only.
type Outline struct {
	// Values is the top of the keys that the templates read.
	Values   *Key
	Branches []Branch
	Refusals []Refusal
	Mistakes []Mistake
	// Files are the paths of the templates, in the order of the bits of Key.Files.
	Files []string
	// HashesValues is set if all the values go into a checksum, which does not count as using any of them.
	HashesValues bool
}

// Branch is one side of an if, a with or a range. One in a define is listed for each kind of argument that it gets.
type Branch struct {
	File string
	Node *parse.BranchNode
	Then bool
	When *Condition
}

// Refusal is a call of fail or required, with the condition under which it stops the render.
type Refusal struct {
	Site Site
	When *Condition
}

// Site is a place in a template. Its line is counted only when it is asked for.
type Site struct {
	template *emulator.Template
	position parse.Pos
}

// Location returns the site as the report has it. It is empty within a text for tpl.
func (s Site) Location() model.Location {
	if s.template == nil || s.template.Path == "" {
		return model.Location{}
	}
	return model.Location{File: s.template.Path, Line: 1 + strings.Count(s.template.Text[:s.position], "\n")}
}

// Line returns the text of the site's line.
func (s Site) Line() string {
	if s.template == nil {
		return ""
	}
	line, _, _ := strings.Cut(s.template.Text[strings.LastIndexByte(s.template.Text[:s.position], '\n')+1:], "\n")
	return line
}

// scope is a chart with its place among the values.
type scope struct {
	chart    *Chart
	values   *Key
	enabled  *Condition
	children map[string]*scope
	// added holds what templates have put into the chart's dot.
	added dict
}

// define is a named template.
type define struct {
	template *emulator.Template
	root     *parse.ListNode
	scope    *scope
	calls    map[string]*call
}

// Read outlines a chart and its subcharts.
func Read(library *emulator.Library, chart Chart) *Outline {
	r := &reader{Outline: &Outline{Values: &Key{}}, library: library, defines: map[string]*define{}, isNoted: map[Mistake]bool{}, steps: maxSteps}
	r.addScope(&chart, r.Values, always)
	var files []*call
	for _, s := range r.scopes {
		for i := range s.chart.Templates {
			if t := &s.chart.Templates[i]; !s.chart.OnlyHelpers && !strings.HasPrefix(path.Base(t.Name), "_") {
				files, r.Files = append(files, r.readFile(s, t, s.enabled)), append(r.Files, t.Path)
			}
		}
	}
	for i, file := range files {
		file.spread(i)
	}
	r.readUncalled()
	if r.steps < 0 {
		r.Values.Uses |= Whole
	}
	return r.Outline
}

func (r *reader) addScope(chart *Chart, values *Key, enabled *Condition) *scope {
	if len(chart.Switch) > 0 {
		key := r.Values
		for _, name := range chart.Switch {
			key = key.child(name)
		}
		key.Uses |= Tested | Enabling
		enabled = and(enabled, &Condition{Test: Enables, Key: key})
	}
	s := &scope{chart: chart, values: values, enabled: enabled, children: map[string]*scope{}}
	for i := range chart.Children {
		child := &chart.Children[i]
		key := values.child(child.Name)
		key.isSubchart = true
		s.children[child.Name] = r.addScope(child, key, enabled)
	}
	// As in Helm, a parent's define replaces its subchart's, and of two files the first by name wins.
	for i := len(chart.Templates) - 1; i >= 0; i-- {
		_, defines := r.library.Trees(chart.Templates[i].Text)
		for name, root := range defines {
			if r.defines[name] == nil || !parse.IsEmptyTree(root) {
				r.defines[name] = &define{template: &chart.Templates[i], root: root, scope: s, calls: map[string]*call{}}
			}
		}
	}
	r.scopes = append(r.scopes, s)
	return s
}

func (r *reader) readFile(s *scope, t *emulator.Template, when *Condition) *call {
	file := &call{entry: when}
	if root, _ := r.library.Trees(t.Text); root != nil {
		r.kind = ""
		r.run(file, t, root, value{{when: always, context: s}})
	}
	return file
}

// readUncalled reads the texts for tpl, and the defines that only such a text or another chart could include.
// Only the keys that they read count.
func (r *reader) readUncalled() {
	branches, refusals, mistakes := r.Branches, r.Refusals, r.Mistakes
	for _, s := range r.scopes {
		for _, text := range s.chart.Texts {
			r.readFile(s, &emulator.Template{Text: text}, unknown)
		}
	}
	for _, name := range r.defineNames() {
		if d := r.defines[name]; len(d.calls) == 0 && !d.scope.chart.OnlyHelpers && r.mayBeIncluded(name, d) {
			// A define that uses its dot as a whole is not meant for a chart's.
			uses := d.scope.values.Uses
			r.run(&call{entry: unknown}, d.template, d.root, value{{when: always, context: d.scope}})
			d.scope.values.Uses = uses
		}
	}
	r.Branches, r.Refusals, r.Mistakes = branches, refusals, mistakes
}

// mayBeIncluded reports whether a define that no template names may still run: by a computed name, from another chart,
// or from a value that a user writes for tpl.
func (r *reader) mayBeIncluded(name string, d *define) bool {
	top := r.scopes[len(r.scopes)-1]
	isHelpers := func(t emulator.Template) bool { return strings.HasPrefix(path.Base(t.Name), "_") }
	return r.computesNames || d.scope != top || !slices.ContainsFunc(top.chart.Templates, func(t emulator.Template) bool { return !isHelpers(t) }) ||
		slices.ContainsFunc(r.scopes, func(s *scope) bool {
			return s.chart.OnlyHelpers || slices.ContainsFunc(s.chart.Texts, func(text string) bool { return strings.Contains(text, name) })
		})
}
