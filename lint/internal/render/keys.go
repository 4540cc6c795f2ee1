package render

import (
	"cmp"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// DefaultsFile is a values.yaml with the place of its chart's values among all.
type DefaultsFile struct {
	File   model.File
	Prefix model.Path
	Values map[string]any
}

// DefaultsFiles lists the values.yaml of the chart and of its enabled subcharts, highest precedence first.
func (p *Prepared) DefaultsFiles() []DefaultsFile { return p.defaultsFiles() }

func (p *Prepared) listDefaultsFiles() []DefaultsFile {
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
