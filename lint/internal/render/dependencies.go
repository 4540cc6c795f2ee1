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

// unit is a part under the name that its parent gives it, in one render.
type unit struct {
	name     string
	part     *part
	defaults map[string]any
	children []*unit
	// listed holds the entries of Chart.yaml that are switched on, under their aliases.
	listed []*chart.Dependency
}

// newUnit returns a part with its subcharts, none of them yet renamed or switched off.
func (c *coalescer) newUnit(p *part, name string) (*unit, error) {
	defaults, err := c.defaultsOf(p)
	if err != nil {
		return nil, err
	}
	if !c.helm.Has(helmver.DefaultsKept) {
		defaults = model.CopyMap(defaults)
	}
	u := &unit{name: name, part: p, defaults: defaults}
	for _, child := range p.children {
		inner, err := c.newUnit(child, child.chart.Name())
		if err != nil {
			return nil, err
		}
		u.children = append(u.children, inner)
	}
	return u, nil
}

func (c *coalescer) defaultsOf(p *part) (map[string]any, error) {
	type reading struct {
		values map[string]any
		fault  *model.InputError
	}
	var traits helmver.Traits
	if len(p.values.Data) > 0 && c.has(helmver.JSONNumbers) {
		traits = helmver.JSONNumbers
	} else if p.valuesReadDifferently && c.has(helmver.MultiDocumentValues) {
		traits = helmver.MultiDocumentValues
	} else {
		return p.chart.Values, nil
	}
	known, ok := p.defaults.Load(traits)
	if !ok {
		var read reading
		if traits == helmver.MultiDocumentValues {
			read.values, read.fault = values.Parse(p.values, true)
		} else if err := decodeWithNumbers(p.values.Data, &read.values); err != nil {
			read.fault = values.Explain(p.values, err)
		}
		known, _ = p.defaults.LoadOrStore(traits, read)
	}
	if fault := known.(reading).fault; fault != nil {
		return nil, fault
	}
	return known.(reading).values, nil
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

// switchDependencies gives the subcharts their aliases, and drops those that the values switch off.
// prefix leads from the top of given to the unit's own values.
func (c *coalescer) switchDependencies(u *unit, given map[string]any, prefix model.Path) error {
	entries := u.part.chart.Metadata.Dependencies
	if entries == nil {
		return nil
	}
	c.noted |= helmver.DefaultsKept
	if err := c.applyAliases(u); err != nil {
		return err
	}
	// Conditions are read from values that have been coalesced once for that purpose alone.
	seen := c.frozen.copy(given)
	if u.part.hasSwitches || !c.helm.Has(helmver.DefaultsKept) {
		if err := c.coalesce(u, seen, nullsErase); err != nil {
			return err
		}
	}
	for _, entry := range entries {
		renamed := *entry
		renamed.Name, renamed.Enabled = cmp.Or(entry.Alias, entry.Name), true
		if isSwitchedOn(entry, seen, prefix) {
			u.listed = append(u.listed, &renamed)
		} else {
			u.children = slices.DeleteFunc(u.children, func(child *unit) bool { return child.name == renamed.Name })
		}
	}
	for _, child := range u.children {
		if err := c.switchDependencies(child, seen, prefix.With(child.name)); err != nil {
			return err
		}
	}
	return nil
}

// applyAliases puts the subcharts that no entry claims first, and then one for each entry.
func (c *coalescer) applyAliases(u *unit) error {
	claimed := u.part.claimed
	u.children = slices.DeleteFunc(u.children, func(child *unit) bool { return slices.Contains(claimed, child.part) })
	for i, entry := range u.part.chart.Metadata.Dependencies {
		if claimed[i] == nil {
			continue
		}
		if slices.Index(claimed, claimed[i]) < i && len(claimed[i].children) > 0 {
			c.has(helmver.AliasesCopied)
		}
		child, err := c.newUnit(claimed[i], cmp.Or(entry.Alias, entry.Name))
		if err != nil {
			return err
		}
		u.children = append(u.children, child)
	}
	return nil
}

// resolveEntries finds the subchart, if any, that each entry of Chart.yaml means.
func (p *part) resolveEntries() {
	for _, entry := range p.chart.Metadata.Dependencies {
		var meant *part
		for _, child := range p.children {
			if meant == nil && child.chart.Name() == entry.Name && chartutil.IsCompatibleRange(entry.Version, child.chart.Metadata.Version) {
				meant = child
			}
		}
		p.claimed = append(p.claimed, meant)
		p.hasSwitches = p.hasSwitches || entry.Condition != "" || len(entry.Tags) > 0
	}
	p.hasSwitches = p.hasSwitches || slices.ContainsFunc(p.children, func(child *part) bool { return child.hasSwitches })
}

// isSwitchedOn lets the first condition that is a boolean decide, and else the tags.
func isSwitchedOn(entry *chart.Dependency, values map[string]any, prefix model.Path) bool {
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
func (c *coalescer) importValues(u *unit) error {
	for _, child := range u.children {
		if err := c.importValues(child); err != nil {
			return err
		}
	}
	if len(u.listed) == 0 {
		return nil
	}
	mode := nulls(c.helm.Has(helmver.DefaultsKept))
	own := map[string]any{}
	if err := c.coalesce(u, own, mode); err != nil {
		return err
	}
	// Among imports the first wins. Whether the parent's own values beat them depends on the Helm version.
	stronger, weaker := map[string]any{}, map[string]any{}
	for _, entry := range u.listed {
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
	u.defaults = own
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

// signature names the units of a tree. Trees with the same signature have the same templates.
func (u *unit) signature() string {
	var text strings.Builder
	text.WriteString(u.name + "(")
	for _, entry := range u.listed {
		text.WriteString(entry.Name + ",")
	}
	for _, child := range u.children {
		text.WriteString(child.signature())
	}
	return text.String() + ")"
}

func (u *unit) walk(prefix model.Path, visit func(u *unit, prefix model.Path)) {
	visit(u, prefix)
	for _, child := range u.children {
		child.walk(prefix.With(child.name), visit)
	}
}
