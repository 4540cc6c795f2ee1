package render

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/manual"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/outline"
	"github.com/chartguard/chartguard/lint/internal/textfile"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// part is the chart or a subchart at its place among the values, whether or not it is enabled.
type part struct {
	stored *storedChart
	prefix model.Path
	// condition is the key that enables it, if one does.
	condition model.Path
	// isForeign is set if it, or a chart above it, comes from a repository, and so is somebody else's to mend.
	isForeign bool
	children  []part
}

func newPart(p part) part {
	listed := map[*storedChart]bool{}
	for i, entry := range p.stored.chart.Metadata.Dependencies {
		if child := p.stored.dependencyCharts[i]; child != nil {
			listed[child] = true
			p.children = append(p.children, newPart(part{
				stored: child, prefix: p.prefix.With(cmp.Or(entry.Alias, entry.Name)), isForeign: p.isForeign || !isLocal(entry.Repository),
				condition: append(conditionsOf(entry, p.prefix), nil)[0],
			}))
		}
	}
	for _, child := range p.stored.children {
		if !listed[child] {
			// A copy in another version than the entry asks for is still from that entry's repository.
			isForeign := p.isForeign
			for _, entry := range p.stored.chart.Metadata.Dependencies {
				isForeign = isForeign || entry.Name == child.chart.Name() && !isLocal(entry.Repository)
			}
			p.children = append(p.children, newPart(part{stored: child, prefix: p.prefix.With(child.chart.Name()), isForeign: isForeign}))
		}
	}
	return p
}

func isLocal(repository string) bool {
	return repository == "" || strings.HasPrefix(repository, "file:")
}

// all lists a part and those below it, parents first.
func (p part) all() []part {
	parts := []part{p}
	for _, child := range p.children {
		parts = append(parts, child.all()...)
	}
	return parts
}

func (p part) forOutline(withForeign bool) outline.Chart {
	chart := outline.Chart{Templates: p.stored.templates, Switch: p.condition, OnlyHelpers: p.stored.isLibrary() || p.isForeign && !withForeign}
	if len(p.prefix) > 0 {
		chart.Name = p.prefix[len(p.prefix)-1]
	}
	if !chart.OnlyHelpers {
		chart.Texts = templateTexts(p.stored.chart.Values)
		for _, name := range slices.Sorted(maps.Keys(p.stored.files)) {
			if content := p.stored.files[name]; bytes.Contains(content, []byte(".Values")) && !strings.HasSuffix(name, ".md") && !strings.HasSuffix(name, ".md.gotmpl") {
				chart.Texts = append(chart.Texts, string(content))
			}
		}
	}
	for _, child := range p.children {
		chart.Children = append(chart.Children, child.forOutline(withForeign))
	}
	return chart
}

// templateTexts lists the strings of some values that could read other values.
func templateTexts(values map[string]any) []string {
	var texts []string
	model.Walk(values, func(_ model.Path, value any) {
		if text, isText := value.(string); isText && strings.Contains(text, ".Values") {
			texts = append(texts, text)
		}
	})
	slices.Sort(texts)
	return texts
}

// prepareOutlines sets up what is read only when it is first needed.
func (c *Chart) prepareOutlines() {
	top := newPart(part{stored: c.root})
	c.parts, c.ownFiles = top.all(), map[string]bool{}
	for _, p := range c.parts {
		for _, template := range p.stored.templates {
			c.ownFiles[template.Path] = !p.isForeign
		}
	}
	c.Outline = sync.OnceValue(func() *outline.Outline { return outline.Read(c.library, top.forOutline(false)) })
	c.wholeOutline, c.Vocabulary = c.Outline, sync.OnceValue(c.readVocabulary)
	if slices.ContainsFunc(c.parts, func(p part) bool { return p.isForeign && !p.stored.isLibrary() }) {
		c.wholeOutline = sync.OnceValue(func() *outline.Outline { return outline.Read(c.library, top.forOutline(true)) })
	}
	c.ReadmeWithPrerequisites = sync.OnceValue(func() string {
		if readme := c.Readme().Data; prerequisite().Match(readme) {
			return string(readme)
		}
		return ""
	})
	// The files of ci/ are value sets of their own.
	c.Examples = sync.OnceValue(func() []Example {
		return slices.Concat(readExamples(c.CIValues, false), readExamples(c.Chart.Examples, true))
	})
	c.Manual = sync.OnceValue(func() *manual.Manual {
		var sources []manual.Source
		for _, p := range c.parts {
			if p.isForeign || p.stored.isLibrary() {
				continue
			}
			source := manual.Source{
				Prefix: p.prefix, Values: p.stored.chart.Values,
				ValuesText: textfile.Decode(p.stored.values.Data), Readme: textfile.Decode(p.stored.files["README.md"]),
			}
			if len(p.prefix) == 0 {
				source.Tested = c.exampleValues
			}
			if p.stored.hasSchema() {
				source.Schema = p.stored.schemas[1]().compiled
			}
			sources = append(sources, source)
		}
		return manual.Read(c.Outline().Values, sources)
	})
}

var prerequisite = lazy.Regexp(`(?i)prerequisite|before (you )?install|must (already )?be (installed|deployed)|first install|install\w* .* first`)

func (c *Chart) exampleValues() (trees []map[string]any) {
	for _, example := range c.Examples() {
		trees = append(trees, example.Values)
	}
	return trees
}

// Readme returns the chart's own README.md, which may be empty.
func (c *Chart) Readme() model.File {
	return model.File{Path: c.root.paths["README.md"], Data: c.root.files["README.md"]}
}

// IsForeignKey reports whether a key belongs to a subchart that comes from a repository.
func (c *Chart) IsForeignKey(key model.Path) bool {
	return slices.ContainsFunc(c.parts, func(p part) bool {
		_, below := key.Below(p.prefix)
		return below && p.isForeign
	})
}

// IsForeignFile reports whether a file, by the path to report, is of such a subchart. A library has no objects of
// its own, and what it does is its caller's doing.
func (c *Chart) IsForeignFile(path string) bool {
	return slices.ContainsFunc(c.parts, func(p part) bool {
		return p.isForeign && !p.stored.isLibrary() && strings.HasPrefix(path, strings.TrimSuffix(p.stored.paths["Chart.yaml"], "Chart.yaml"))
	})
}

// NamesKey reports whether the values.yaml of the chart, or of one of its own subcharts, has a key.
func (c *Chart) NamesKey(key model.Path) bool {
	return slices.ContainsFunc(c.parts, func(p part) bool {
		within, below := key.Below(p.prefix)
		_, found := within.Lookup(p.stored.chart.Values)
		return !p.isForeign && below && found || slices.Equal(p.condition, key) && !c.IsForeignKey(p.prefix[:len(p.prefix)-1])
	})
}

// OutlineFor returns an outline that has all templates which can see a key.
func (c *Chart) OutlineFor(key model.Path) *outline.Outline {
	if c.IsForeignKey(key) || slices.Contains(key, "global") {
		return c.wholeOutline()
	}
	return c.Outline()
}

// MayRead reports whether some template, or a text among the given values, could read a key under some values.
func (p *Prepared) MayRead(key model.Path) bool {
	if p.Chart.OutlineFor(key).Values.MayRead(key) {
		return true
	}
	// Which chart runs such a text is not known, so its name is enough.
	return slices.ContainsFunc(p.givenTemplates(), func(text string) bool { return strings.Contains(text, key[len(key)-1]) })
}

// ValuesWithDisabled returns the coalesced values, with the defaults of the chart's own disabled subcharts too.
func (p *Prepared) ValuesWithDisabled() map[string]any {
	tree := p.Values
	for _, sub := range p.Chart.parts[1:] {
		given, _ := sub.prefix.Lookup(tree)
		if entries, _ := given.(map[string]any); !sub.isForeign && entries["global"] == nil {
			tree = values.Assignment{Path: sub.prefix, Value: sub.stored.chart.Values}.Apply(tree)
			tree = values.Assignment{Path: sub.prefix, Value: entries}.Apply(tree)
		}
	}
	return tree
}

// HasObjectsAt reports whether the chart or subchart whose values are at a key is no library.
func (c *Chart) HasObjectsAt(prefix model.Path) bool {
	return slices.ContainsFunc(c.parts, func(p part) bool { return slices.Equal(p.prefix, prefix) && !p.stored.isLibrary() })
}

// LibraryMentions reports whether a library among the chart's dependencies reads a key at the top of the values.
func (c *Chart) LibraryMentions(name string) bool {
	return slices.ContainsFunc(c.parts, func(p part) bool {
		return p.stored.isLibrary() && slices.ContainsFunc(p.stored.templates, func(t emulator.Template) bool { return strings.Contains(t.Text, ".Values."+name) })
	})
}

// IsLibraryFile reports whether a template is of a library.
func (c *Chart) IsLibraryFile(path string) bool {
	return slices.ContainsFunc(c.parts, func(p part) bool {
		return p.stored.isLibrary() && slices.ContainsFunc(p.stored.templates, func(t emulator.Template) bool { return t.Path == path })
	})
}

// Mentions reports whether a text stands in one of the templates.
func (c *Chart) Mentions(text string) bool {
	return slices.ContainsFunc(c.Templates(), func(t emulator.Template) bool { return strings.Contains(t.Text, text) })
}

// IsOwnFile reports whether a template is of the chart or of one of its own subcharts, which may be a library.
func (c *Chart) IsOwnFile(path string) bool {
	return c.ownFiles[path]
}
