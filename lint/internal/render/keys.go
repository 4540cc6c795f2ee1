package render

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// indexMentions sets up, for each chart, the search for keys in all text that can read its values:
// its own templates, those of its ancestors and its library charts, and the values that are passed to tpl.
func (c *Chart) indexMentions(sc *storedChart, ancestors []*storedChart) {
	readers := append(slices.Clone(ancestors), sc)
	sc.mentions = sync.OnceValue(func() *emulator.Mentions {
		sources := slices.Clone(readers)
		sc.walk(func(inner *storedChart) {
			if inner.isLibrary() {
				sources = append(sources, inner)
			}
		})
		return c.mentionsOf(sources)
	})
	for _, child := range sc.children {
		c.indexMentions(child, readers)
	}
	if ancestors == nil {
		c.mentions = sync.OnceValue(func() *emulator.Mentions {
			var all []*storedChart
			sc.walk(func(inner *storedChart) { all = append(all, inner) })
			return c.mentionsOf(all)
		})
	}
}

func (c *Chart) mentionsOf(charts []*storedChart) *emulator.Mentions {
	var texts []string
	for _, sc := range charts {
		for _, template := range sc.templates {
			texts = append(texts, template.Text)
		}
		texts = append(texts, TemplateTexts(sc.chart.Values)...)
		for _, content := range sc.files {
			if bytes.Contains(content, []byte(".Values")) {
				texts = append(texts, string(content))
			}
		}
	}
	return c.library.Mentions(texts)
}

// TemplateTexts lists the strings of some values that could read other values.
func TemplateTexts(values map[string]any) []string {
	var texts []string
	model.Walk(values, func(_ model.Path, value any) {
		if text, isText := value.(string); isText && strings.Contains(text, ".Values") {
			texts = append(texts, text)
		}
	})
	return texts
}

// owner returns the enabled chart or subchart to which a key belongs, and the key within its values.
func (p *Prepared) owner(key model.Path) (*instance, model.Path) {
	inst := p.root
	for len(key) > 1 {
		at := slices.IndexFunc(inst.children, func(child *instance) bool { return child.name == key[0] })
		if at < 0 {
			break
		}
		inst, key = inst.children[at], key[1:]
	}
	return inst, key
}

func parentName(key model.Path) string {
	if len(key) < 2 {
		return "Values"
	}
	return key[len(key)-2]
}

// Mentioned reports whether some template could read a key under some values.
func (p *Prepared) Mentioned(key model.Path) bool {
	inst, within := p.owner(key)
	name, mentions := key[len(key)-1], inst.stored.mentions()
	if slices.Contains(key, "global") {
		mentions = p.Chart.mentions()
	}
	return mentions.Has(parentName(within), name) || mentions.Has(parentName(key), name) ||
		p.Chart.library.Mentions(TemplateTexts(p.Given)).Has(parentName(within), name)
}

// OnlyHashesValues reports whether a checksum is the templates' only use of the values as a whole.
func (p *Prepared) OnlyHashesValues() bool { return p.Chart.mentions().OnlyHashesValues() }

// MentionedBeside lists the siblings of a key that templates read.
func (p *Prepared) MentionedBeside(key model.Path) []string {
	inst, within := p.owner(key)
	return inst.stored.mentions().Below(parentName(within))
}

// DefaultsFile is a values.yaml with the place of its chart's values among all.
type DefaultsFile struct {
	File   model.File
	Prefix model.Path
	Values map[string]any
}

// DefaultsFiles lists the values.yaml of the chart and of its enabled subcharts, highest precedence first.
func (p *Prepared) DefaultsFiles() []DefaultsFile {
	if p.root == nil {
		return []DefaultsFile{{File: p.Chart.root.values, Values: p.Chart.root.chart.Values}}
	}
	var files []DefaultsFile
	p.root.walk(nil, func(inst *instance, prefix model.Path) {
		files = append(files, DefaultsFile{inst.stored.values, prefix, inst.stored.chart.Values})
	})
	return files
}

// Default returns what the chart or a subchart gives a key.
func (p *Prepared) Default(key model.Path) (value any, found bool) {
	for _, file := range p.DefaultsFiles() {
		if within, inside := key.Below(file.Prefix); inside {
			if value, found = within.Lookup(file.Values); found {
				return value, true
			}
		}
	}
	return nil, false
}

// Subchart is an entry under dependencies, or a subchart that no entry lists.
type Subchart struct {
	// Prefix is the key of its values, and Name what it is called without an alias.
	Prefix  model.Path
	Name    string
	Enabled bool
	Library bool
	// Switches are the keys of its conditions and tags.
	Switches []model.Path
	// Imported is set if its parent imports some of its values.
	Imported bool
}

// Subcharts lists those of the enabled charts, whether or not they are enabled or vendored themselves.
func (p *Prepared) Subcharts() []Subchart {
	var subcharts []Subchart
	p.root.walk(nil, func(inst *instance, prefix model.Path) {
		listed := map[string]bool{}
		for i, entry := range inst.stored.chart.Metadata.Dependencies {
			name := cmp.Or(entry.Alias, entry.Name)
			listed[name] = true
			subchart := Subchart{Prefix: prefix.With(name), Name: entry.Name, Switches: conditionsOf(entry, prefix), Imported: len(entry.ImportValues) > 0}
			if match := inst.stored.dependencyCharts[i]; match != nil {
				subchart.Library = match.isLibrary()
			}
			subchart.Enabled = slices.ContainsFunc(inst.children, func(child *instance) bool { return child.name == name })
			for _, tag := range entry.Tags {
				subchart.Switches = append(subchart.Switches, model.Path{"tags", tag})
			}
			subcharts = append(subcharts, subchart)
		}
		for _, child := range inst.children {
			if !listed[child.name] {
				subcharts = append(subcharts, Subchart{Prefix: prefix.With(child.name), Name: child.name, Enabled: true})
			}
		}
	})
	return subcharts
}
