package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/chart"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// lacksInputFor reports whether the template that has just gone wrong may have needed what was not seen.
func (r *Rendered) lacksInputFor(failure *emulator.Error) bool {
	return r.Prepared.Chart.isCausedByMissingDependency(failure) ||
		r.Request.ReadsUnknown != nil && len(r.Outputs) > 0 && r.Request.ReadsUnknown(r.Outputs[len(r.Outputs)-1])
}

// isCausedByMissingDependency reports whether a fault is what an unvendored dependency would cause.
func (c *Chart) isCausedByMissingDependency(failure *emulator.Error) bool {
	missing := c.Unvendored()
	return len(missing) > 0 && (isMissingDefine(failure.Cause) || strings.Contains(failure.Expression, "Subcharts") || strings.Contains(failure.Expression, ".global") ||
		slices.ContainsFunc(c.unvendoredKeys(), func(key string) bool { return strings.Contains(failure.Expression, key) }))
}

func (c *Chart) unvendoredKeys() []string {
	var keys []string
	c.root.walk(func(sc *storedChart) {
		for _, entry := range sc.chart.Metadata.Dependencies {
			if slices.Contains(sc.unvendored(), entry.Name) {
				keys = append(keys, cmp.Or(entry.Alias, entry.Name))
			}
		}
	})
	return keys
}

// Unvendored names the dependencies that the chart or a subchart lists but does not hold.
func (c *Chart) Unvendored() []string {
	var missing []string
	c.root.walk(func(sc *storedChart) { missing = append(missing, sc.unvendored()...) })
	slices.Sort(missing)
	return slices.Compact(missing)
}

func (sc *storedChart) unvendored() []string {
	var missing []string
	for _, dependency := range sc.chart.Metadata.Dependencies {
		if !slices.ContainsFunc(sc.children, func(child *storedChart) bool { return child.chart.Name() == dependency.Name }) {
			missing = append(missing, dependency.Name)
		}
	}
	return missing
}

// MissingDependencyError is Helm's refusal of a chart whose own dependencies are not all vendored, or nil.
func (c *Chart) MissingDependencyError() error {
	if missing := c.root.unvendored(); len(missing) > 0 {
		return fmt.Errorf("found in Chart.yaml, but missing in charts/ directory: %s", strings.Join(missing, ", "))
	}
	return nil
}

// MissingDependencies lists the dependencies that the enabled charts name and do not hold.
// Enabled says whether the values would switch one on.
func (p *Prepared) MissingDependencies() []Subchart {
	if p.set == nil {
		return nil
	}
	var missing []Subchart
	p.root.walk(nil, func(inst *instance, prefix model.Path) {
		names := inst.stored.unvendored()
		for _, entry := range inst.stored.chart.Metadata.Dependencies {
			if key := cmp.Or(entry.Alias, entry.Name); slices.Contains(names, entry.Name) {
				enabled := slices.ContainsFunc(inst.listed, func(listed *chart.Dependency) bool { return listed.Name == key })
				missing = append(missing, Subchart{Prefix: prefix.With(key), Name: entry.Name, Enabled: enabled, Imported: len(entry.ImportValues) > 0})
			}
		}
	})
	return missing
}

// StaleDependency is one of which charts/ holds only a version that Chart.yaml does not ask for.
// Helm uses it all the same, but without its alias, its condition and its imports.
type StaleDependency struct {
	// Key is its alias or its name.
	Name, Key, Wanted, Vendored string
}

func (s StaleDependency) String() string {
	return fmt.Sprintf("charts/ holds version %s of %s, but the chart asks for %s", s.Vendored, s.Name, s.Wanted)
}

// StaleDependencies lists those of the chart itself.
func (c *Chart) StaleDependencies() []StaleDependency {
	var stale []StaleDependency
	for i, entry := range c.root.chart.Metadata.Dependencies {
		at := slices.IndexFunc(c.root.children, func(child *storedChart) bool { return child.chart.Name() == entry.Name })
		if at >= 0 && c.root.dependencyCharts[i] == nil && entry.Version != "" {
			stale = append(stale, StaleDependency{entry.Name, cmp.Or(entry.Alias, entry.Name), entry.Version, c.root.children[at].chart.Metadata.Version})
		}
	}
	return stale
}

// blameStaleDependency adds the likely cause to a template's fault, if that has to do with a stale dependency.
func (c *Chart) blameStaleDependency(fault Fault, failure *emulator.Error) Fault {
	for _, stale := range c.StaleDependencies() {
		if failure.Kind == emulator.Execution && (isMissingDefine(failure.Cause) || strings.Contains(failure.HelmText, stale.Name) || strings.Contains(failure.HelmText, stale.Key)) {
			fault.Cause += fmt.Sprintf(" (%s; run: helm dependency update %s)", stale, c.Path)
			break
		}
	}
	return fault
}

// OwnTemplates lists the paths of the templates that are not a subchart's.
func (c *Chart) OwnTemplates() []string {
	paths := make([]string, len(c.root.templates))
	for i, template := range c.root.templates {
		paths[i] = template.Path
	}
	return paths
}
