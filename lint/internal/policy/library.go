package policy

import (
	"io/fs"
	"path"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/textfile"
	"github.com/chartguard/chartguard/policies"
)

// library is the built-in rules. Their METADATA says how each is run, so that none is parsed before it is needed:
// `each: [LIST]` for a rule that judges each item by itself, or `reads: [PART]` for one that sees whole lists.
// With `kinds: [KIND]`, it gets only those objects, and with `only_with: [KIND]` it runs only if one of those is there.
type library struct {
	sources []*source
	groups  []itemRules
	whole   []wholeRule
}

// source is a built-in Rego file.
type source struct {
	// id is empty for a file of lib/.
	id, path, text     string
	each, reads, kinds []string
	// module is the file without its comments, parsed. The compiler works on a copy.
	module   func() (*ast.Module, error)
	describe func() (model.Rule, error)
	// program is the rule with the helpers that it uses.
	program func() (*program, error)
	trigger func() *trigger
}

// itemRules are the rules that judge each item of one list.
type itemRules struct {
	list string
	// field is the list's index in facts.Input.
	field int
	kinds []string
	rules []*source
}

var builtIn = sync.OnceValue(func() *library { return newLibrary(policies.Files) })

func newLibrary(files fs.FS) *library {
	l := &library{}
	// The pattern is valid and the files are embedded, so neither call can fail.
	paths, _ := fs.Glob(files, "*/*.rego")
	for _, name := range paths {
		if !strings.HasSuffix(name, "_test.rego") {
			data, _ := fs.ReadFile(files, name)
			l.sources = append(l.sources, newSource(name, textfile.Decode(data)))
		}
	}
	slices.SortStableFunc(l.sources, func(a, b *source) int { return strings.Compare(a.id, b.id) })
	for field := range reflect.TypeFor[facts.Input]().Fields() {
		l.addGroups(field.Tag.Get("json"), field.Index[0])
	}
	for _, s := range l.sources {
		s.program = sync.OnceValues(func() (*program, error) {
			compiled, err := l.compile(func(other *source) bool { return other == s }, false)
			if err == nil {
				compiled.isLenient = slices.Contains(slices.Concat(s.each, s.reads), ObjectsPart)
			}
			return compiled, err
		})
		if len(s.reads) > 0 {
			l.whole = append(l.whole, wholeRule{id: s.id, reads: s.reads, kinds: s.kinds, onlyWith: metadataList(s.text, "only_with"), program: s.program, trigger: s.trigger})
		}
	}
	return l
}

func newSource(name, text string) *source {
	s := &source{path: name, text: text, each: metadataList(text, "each"), reads: metadataList(text, "reads"), kinds: metadataList(text, "kinds")}
	if path.Dir(name) != "lib" {
		s.id = strings.TrimSuffix(name, ".rego")
		s.trigger = sync.OnceValue(func() *trigger { return triggerOf(s.id, text) })
	}
	s.module = sync.OnceValues(func() (*ast.Module, error) { return parse(s.path, withoutComments(text), false) })
	s.describe = sync.OnceValues(func() (model.Rule, error) {
		// The METADATA ends at the package, and the rest is slow to parse.
		above, below, _ := strings.Cut(text, "\npackage ")
		name, _, _ := strings.Cut(below, "\n")
		module, err := parse(s.path, above+"\npackage "+name, true)
		if err != nil {
			return model.Rule{}, err
		}
		return describe(module)
	})
	return s
}

// metadataList reads a list under custom that is written on one line.
func metadataList(text, key string) []string {
	_, rest, _ := strings.Cut(text, "\n#   "+key+": [")
	list, _, _ := strings.Cut(rest, "]")
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' || r == '"' })
}

// addGroups adds the rules that judge each item of a list, in one group for each choice of kinds.
func (l *library) addGroups(list string, field int) {
	for _, s := range l.sources {
		if !slices.Contains(s.each, list) {
			continue
		}
		at := slices.IndexFunc(l.groups, func(group itemRules) bool { return group.list == list && slices.Equal(group.kinds, s.kinds) })
		if at < 0 {
			at, l.groups = len(l.groups), append(l.groups, itemRules{list: list, field: field, kinds: s.kinds})
		}
		l.groups[at].rules = append(l.groups[at].rules, s)
	}
}

// find returns a rule's file, or nil.
func (l *library) find(id string) *source {
	if at := slices.IndexFunc(l.sources, func(s *source) bool { return s.id == id }); at >= 0 {
		return l.sources[at]
	}
	return nil
}

// withoutComments keeps the other lines in their places.
func withoutComments(text string) string {
	var kept strings.Builder
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "#") {
			line = "\n"
		}
		kept.WriteString(line)
	}
	return kept.String()
}

// compile compiles the wanted rules with the files of lib/ that they import.
func (l *library) compile(wanted func(*source) bool, strict bool) (*program, error) {
	modules := map[string]*ast.Module{}
	pending := slices.DeleteFunc(slices.Clone(l.sources), func(s *source) bool { return s.id == "" || !wanted(s) })
	for ; len(pending) > 0; pending = pending[1:] {
		s := pending[0]
		if modules[s.path] != nil {
			continue
		}
		var err error
		if modules[s.path], err = s.module(); err != nil {
			return nil, err
		}
		for _, lib := range l.sources {
			if lib.id == "" && strings.Contains(s.text, "import data.chartguard.lib."+strings.TrimSuffix(path.Base(lib.path), ".rego")+"\n") {
				pending = append(pending, lib)
			}
		}
	}
	return compile(withoutUnusedHelpers(modules), strict)
}

// withoutUnusedHelpers leaves out each helper of lib/ whose name no rule has, nor any helper that one uses.
func withoutUnusedHelpers(modules map[string]*ast.Module) map[string]*ast.Module {
	used, named := map[string]bool{}, map[string][]*ast.Rule{}
	var use func(rule *ast.Rule)
	use = func(rule *ast.Rule) {
		ast.WalkTerms(rule, func(term *ast.Term) bool {
			var name string
			switch word := term.Value.(type) {
			case ast.Var:
				name = string(word)
			case ast.String:
				name = string(word)
			}
			if helpers := named[name]; helpers != nil && !used[name] {
				used[name] = true
				for _, helper := range helpers {
					use(helper)
				}
			}
			return false
		})
	}
	var rules []*ast.Rule
	for _, module := range modules {
		if idOf(module) != "" {
			rules = append(rules, module.Rules...)
			continue
		}
		for _, helper := range module.Rules {
			named[helper.Head.Name.String()] = append(named[helper.Head.Name.String()], helper)
		}
	}
	for _, rule := range rules {
		use(rule)
	}
	for file, module := range modules {
		if idOf(module) == "" {
			kept := *module
			kept.Rules = slices.DeleteFunc(slices.Clone(module.Rules), func(helper *ast.Rule) bool { return !used[helper.Head.Name.String()] })
			modules[file] = &kept
		}
	}
	return modules
}
