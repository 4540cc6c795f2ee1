package fleet

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// cluster is the plainest one that some customization selects. The repository does not list the real ones.
type cluster struct {
	title, name, group  string
	labels, groupLabels map[string]string
}

func (b *bundle) customizations() []*yaml.Node {
	return slices.Concat(yamlpos.Field(b.Root, "targetCustomizations").Content, yamlpos.Field(b.Root, "targets").Content)
}

func isOff(customization *yaml.Node) bool {
	return deployer.Setting(yamlpos.Field(customization, "doNotDeploy")) == "true"
}

// clustersOf returns a cluster for each distinct selector under which a bundle is deployed, and one that none selects.
func clustersOf(bundles []*bundle) (all []cluster) {
	for _, b := range bundles {
		for _, own := range b.customizations() {
			c := cluster{
				name: yamlpos.Field(own, "clusterName").Value, group: yamlpos.Field(own, "clusterGroup").Value,
				labels: labelsFor(yamlpos.Field(own, "clusterSelector")), groupLabels: labelsFor(yamlpos.Field(own, "clusterGroupSelector")),
			}
			if isOff(own) || !c.isSelectedBy(own) || slices.ContainsFunc(all, c.equals) {
				continue
			}
			c.title = cmp.Or(yamlpos.Field(own, "name").Value, c.name, c.group, "target")
			if slices.ContainsFunc(all, func(other cluster) bool { return other.title == c.title }) {
				c.title = fmt.Sprintf("%s of %s", c.title, b.name)
			}
			all = append(all, c)
		}
	}
	if len(all) == 0 {
		return []cluster{{}}
	} else if !slices.ContainsFunc(all, cluster{}.equals) {
		all = append(all, cluster{title: "other clusters"})
	}
	return all
}

func (c cluster) equals(other cluster) bool {
	return c.name == other.name && c.group == other.group && maps.Equal(c.labels, other.labels) && maps.Equal(c.groupLabels, other.groupLabels)
}

// labelsFor returns the fewest labels that a selector takes.
func labelsFor(selector *yaml.Node) map[string]string {
	labels := map[string]string{}
	for key, value := range yamlpos.Entries(yamlpos.Field(selector, "matchLabels")) {
		labels[key.Value] = value.Value
	}
	for _, term := range yamlpos.Field(selector, "matchExpressions").Content {
		if operator := yamlpos.Field(term, "operator").Value; operator == "In" || operator == "Exists" {
			labels[yamlpos.Field(term, "key").Value] = append(yamlpos.Scalars(yamlpos.Field(term, "values")), model.UnknownText)[0]
		}
	}
	return labels
}

func selects(selector *yaml.Node, labels map[string]string) bool {
	for key, value := range yamlpos.Entries(yamlpos.Field(selector, "matchLabels")) {
		if labels[key.Value] != value.Value {
			return false
		}
	}
	return !slices.ContainsFunc(yamlpos.Field(selector, "matchExpressions").Content, func(term *yaml.Node) bool {
		value, exists := labels[yamlpos.Field(term, "key").Value]
		isIn := exists && slices.Contains(yamlpos.Scalars(yamlpos.Field(term, "values")), value)
		return !map[string]bool{"In": isIn, "NotIn": !isIn, "Exists": exists, "DoesNotExist": !exists}[yamlpos.Field(term, "operator").Value]
	})
}

// isSelectedBy reports whether the cluster meets all criteria of a customization. One without any selects nothing.
func (c cluster) isSelectedBy(customization *yaml.Node) bool {
	name, group := yamlpos.Field(customization, "clusterName").Value, yamlpos.Field(customization, "clusterGroup").Value
	byLabels, byGroup := yamlpos.Field(customization, "clusterSelector"), yamlpos.Field(customization, "clusterGroupSelector")
	hasCriteria := name+group != "" || byLabels.Kind == yaml.MappingNode || byGroup.Kind == yaml.MappingNode
	return hasCriteria && cmp.Or(name, c.name) == c.name && cmp.Or(group, c.group) == c.group && selects(byLabels, c.labels) && selects(byGroup, c.groupLabels)
}

// optionsFor returns the bundle's options on a cluster, or nil if it is not deployed there.
func (b *bundle) optionsFor(c cluster) options {
	own := options{b.Root}
	for _, customization := range b.customizations() {
		if !c.isSelectedBy(customization) {
			continue
		}
		if isOff(customization) {
			return nil
		}
		if own = append(own, customization); yamlpos.Field(b.Root, "targetCustomizationMode").Value != "AllMatches" {
			break
		}
	}
	return own
}
