package render

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"
	"sigs.k8s.io/yaml"

	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// instance is one use of a storedChart in a render, under its name or alias. Two aliases make two instances.
type instance struct {
	name     string
	stored   *storedChart
	defaults map[string]any
	children []*instance
	// listed holds the dependencies in Chart.yaml that are enabled, under their aliases.
	listed []*chart.Dependency
}

// newInstance returns a chart with all its subcharts, before aliases and conditions are applied.
func (c *coalescer) newInstance(sc *storedChart, name string) (*instance, error) {
	defaults, err := c.defaultsOf(sc)
	if err != nil {
		return nil, err
	}
	if !c.helm.Has(helmver.DefaultsKept) {
		defaults = model.CopyMap(defaults)
	}
	inst := &instance{name: name, stored: sc, defaults: defaults}
	for _, child := range sc.children {
		inner, err := c.newInstance(child, child.chart.Name())
		if err != nil {
			return nil, err
		}
		inst.children = append(inst.children, inner)
	}
	return inst, nil
}

func (c *coalescer) defaultsOf(sc *storedChart) (map[string]any, error) {
	type parseResult struct {
		values map[string]any
		fault  *model.InputError
	}
	var traits helmver.Traits
	if len(sc.values.Data) > 0 && c.has(helmver.JSONNumbers) {
		traits = helmver.JSONNumbers
	} else if sc.valuesReadDifferently && c.has(helmver.MultiDocumentValues) {
		traits = helmver.MultiDocumentValues
	} else {
		return sc.chart.Values, nil
	}
	known, ok := sc.defaults.Load(traits)
	if !ok {
		var read parseResult
		if traits == helmver.MultiDocumentValues {
			read.values, read.fault = values.Parse(sc.values, true)
		} else if err := decodeWithNumbers(sc.values.Data, &read.values); err != nil {
			read.fault = values.Explain(sc.values, err)
		}
		known, _ = sc.defaults.LoadOrStore(traits, read)
	}
	if fault := known.(parseResult).fault; fault != nil {
		return nil, fault
	}
	return known.(parseResult).values, nil
}

func decodeWithNumbers(data []byte, into *map[string]any) error {
	asJSON, err := yaml.YAMLToJSON(data)
	if err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(asJSON))
	decoder.UseNumber()
	return decoder.Decode(into)
}

// enableDependencies gives the subcharts their aliases, and drops those that a condition or a tag disables.
// prefix leads from the top of given to the instance's own values.
func (c *coalescer) enableDependencies(inst *instance, given map[string]any, prefix model.Path) error {
	entries := inst.stored.chart.Metadata.Dependencies
	if entries == nil {
		return nil
	}
	c.noted |= helmver.DefaultsKept
	if err := c.applyAliases(inst); err != nil {
		return err
	}
	// Conditions are read from values that have been coalesced once for that purpose alone.
	seen := c.readOnly.copy(given)
	if inst.stored.hasConditions || !c.helm.Has(helmver.DefaultsKept) {
		// Old versions change the defaults as they go, so there every key counts.
		if c.helm.Has(helmver.DefaultsKept) {
			c.only = c.switchNames
		}
		err := c.coalesce(inst, seen, nullsErase)
		if c.only = nil; err != nil {
			return err
		}
	}
	for _, entry := range entries {
		renamed := *entry
		renamed.Name, renamed.Enabled = cmp.Or(entry.Alias, entry.Name), true
		if isEnabled(entry, seen, prefix) {
			inst.listed = append(inst.listed, &renamed)
		} else {
			inst.children = slices.DeleteFunc(inst.children, func(child *instance) bool { return child.name == renamed.Name })
		}
	}
	for _, child := range inst.children {
		if err := c.enableDependencies(child, seen, prefix.With(child.name)); err != nil {
			return err
		}
	}
	return nil
}

// applyAliases puts the subcharts that Chart.yaml does not list first, and then one for each listed dependency.
func (c *coalescer) applyAliases(inst *instance) error {
	dependencyCharts := inst.stored.dependencyCharts
	inst.children = slices.DeleteFunc(inst.children, func(child *instance) bool { return slices.Contains(dependencyCharts, child.stored) })
	for i, entry := range inst.stored.chart.Metadata.Dependencies {
		if dependencyCharts[i] == nil {
			continue
		}
		if slices.Index(dependencyCharts, dependencyCharts[i]) < i && len(dependencyCharts[i].children) > 0 {
			c.has(helmver.AliasesCopied)
		}
		child, err := c.newInstance(dependencyCharts[i], cmp.Or(entry.Alias, entry.Name))
		if err != nil {
			return err
		}
		inst.children = append(inst.children, child)
	}
	return nil
}

// resolveDependencies finds the subchart, if any, that matches the name and version of each dependency in Chart.yaml.
func (sc *storedChart) resolveDependencies() {
	for _, entry := range sc.chart.Metadata.Dependencies {
		var match *storedChart
		for _, child := range sc.children {
			if match == nil && child.chart.Name() == entry.Name && chartutil.IsCompatibleRange(entry.Version, child.chart.Metadata.Version) {
				match = child
			}
		}
		sc.dependencyCharts = append(sc.dependencyCharts, match)
		sc.hasConditions = sc.hasConditions || entry.Condition != "" || len(entry.Tags) > 0
	}
	sc.hasConditions = sc.hasConditions || slices.ContainsFunc(sc.children, func(child *storedChart) bool { return child.hasConditions })
}

// switchNames lists the names of the keys that lead to a subchart, a condition or a tag.
func (sc *storedChart) switchNames() map[string]bool {
	names := map[string]bool{"global": true, "tags": true}
	sc.walk(func(sc *storedChart) {
		names[sc.chart.Name()] = true
		for _, entry := range sc.chart.Metadata.Dependencies {
			for _, name := range slices.Concat(append(conditionsOf(entry, nil), entry.Tags, model.Path{entry.Alias})...) {
				names[name] = true
			}
		}
	})
	return names
}

// isEnabled lets the first condition that is a boolean decide, and else the tags.
func isEnabled(entry *chart.Dependency, values map[string]any, prefix model.Path) bool {
	for _, condition := range conditionsOf(entry, prefix) {
		value, _ := condition.Lookup(values)
		if on, isBool := value.(bool); isBool {
			return on
		}
	}
	on := true
	for _, tag := range entry.Tags {
		switch value, _ := (model.Path{"tags", tag}).Lookup(values); value {
		case true:
			return true
		case false:
			on = false
		}
	}
	return on
}

func conditionsOf(entry *chart.Dependency, prefix model.Path) []model.Path {
	var conditions []model.Path
	for condition := range strings.SplitSeq(strings.TrimSpace(entry.Condition), ",") {
		if condition != "" {
			conditions = append(conditions, prefix.With(strings.Split(condition, ".")...))
		}
	}
	return conditions
}

// importValues replaces the defaults of each chart that lists dependencies
// with its coalesced defaults, and adds what it imports from its subcharts.
func (c *coalescer) importValues(inst *instance) error {
	for _, child := range inst.children {
		if err := c.importValues(child); err != nil {
			return err
		}
	}
	if len(inst.listed) == 0 {
		return nil
	}
	mode := nullMode(c.helm.Has(helmver.DefaultsKept))
	own := map[string]any{}
	if err := c.coalesce(inst, own, mode); err != nil {
		return err
	}
	// Among imports the first wins. Whether the parent's own values beat them depends on the Helm version.
	stronger, weaker := map[string]any{}, map[string]any{}
	for _, entry := range inst.listed {
		for _, rule := range entry.ImportValues {
			switch table, exported := importedTable(own, entry.Name, rule); {
			case table == nil:
			case exported && c.has(helmver.ExportsWin), !exported && c.has(helmver.ImportsWin):
				c.fill(stronger, table, mode)
			default:
				c.fill(weaker, table, mode)
			}
		}
	}
	if len(weaker) > 0 {
		c.fill(own, weaker, mode)
	}
	if len(stronger) > 0 {
		c.fill(stronger, own, mode)
		own = stronger
	}
	inst.defaults = own
	return nil
}

// importedTable returns what one rule of import-values adds to the top of the parent's values.
func importedTable(values map[string]any, subchart string, rule any) (table map[string]any, exported bool) {
	from, to := "", "."
	switch rule := rule.(type) {
	case string:
		from, exported = "exports."+rule, true
	case map[string]any:
		from, to = fmt.Sprint(rule["child"]), fmt.Sprint(rule["parent"])
	}
	found, _ := model.Path{subchart}.With(strings.Split(from, ".")...).Lookup(values)
	if table, _ = found.(map[string]any); table == nil {
		return nil, false
	}
	table = model.CopyMap(table)
	if to != "." {
		for _, key := range slices.Backward(strings.Split(to, ".")) {
			table = map[string]any{key: table}
		}
	}
	return table, exported
}

// signature names the instances of a tree. Trees with the same signature have the same templates.
func (inst *instance) signature() string {
	var text strings.Builder
	text.WriteString(inst.name + "(")
	for _, entry := range inst.listed {
		text.WriteString(entry.Name + ",")
	}
	for _, child := range inst.children {
		text.WriteString(child.signature())
	}
	return text.String() + ")"
}

func (inst *instance) walk(prefix model.Path, visit func(inst *instance, prefix model.Path)) {
	visit(inst, prefix)
	for _, child := range inst.children {
		child.walk(prefix.With(child.name), visit)
	}
}
