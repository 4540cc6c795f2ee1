package render

import (
	"cmp"
	"fmt"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/Masterminds/semver/v3"
	"helm.sh/helm/v3/pkg/chart"
	"sigs.k8s.io/yaml"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/values"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

var (
	chartFolder  = lazy.Regexp(`^(charts/[^/_.][^/]*/)*$`)
	invalidField = lazy.Regexp(`chart\.metadata\.(\w+)`)
)

// repairMetadata is for a chart that the linked loader refuses. If older Helm versions accept it, each
// Chart.yaml in files is rewritten so that it loads, and the charts' original versions are returned by folder.
// Otherwise the error names the file that no version accepts.
func (c *Chart) repairMetadata(files []model.ChartFile) (map[string]string, *model.InputError) {
	versions := map[string]string{}
	for i, file := range files {
		folder, name := path.Split(file.Name)
		if !chartFolder().MatchString(folder) {
			continue
		}
		switch name {
		case "values.yaml":
			if _, fault := values.Parse(model.File{Path: file.Path, Data: file.Data}, false); fault != nil {
				return nil, fault
			}
		case "Chart.yaml", "requirements.yaml", "Chart.lock", "requirements.lock":
			var metadata chart.Metadata
			if err := yaml.Unmarshal(file.Data, &metadata); err != nil {
				line, cause := yamlpos.Fault(string(file.Data), err)
				return nil, &model.InputError{Location: model.Location{File: file.Path, Line: line}, Cause: cause}
			}
			if name == "Chart.yaml" {
				versions[folder] = metadata.Version
				repaired, fault := c.repairChartYAML(file.Path, &metadata)
				if fault != nil {
					return nil, fault
				}
				files[i].Data = repaired
			}
		}
	}
	return versions, nil
}

// repairChartYAML returns a Chart.yaml without the faults that only newer Helm versions refuse, and records those.
func (c *Chart) repairChartYAML(file string, metadata *chart.Metadata) ([]byte, *model.InputError) {
	metadata.APIVersion = cmp.Or(metadata.APIVersion, chart.APIVersionV1)
	if _, err := semver.NewVersion(metadata.Version); err != nil && metadata.Version != "" {
		c.addVersionFault(helmver.StrictChartVersion, file, "version", fmt.Sprintf("validation: chart.metadata.version %q is invalid", metadata.Version))
		metadata.Version = "0.0.0"
	}
	listed := map[string]bool{}
	metadata.Dependencies = slices.DeleteFunc(metadata.Dependencies, func(dependency *chart.Dependency) bool {
		if dependency == nil {
			return false
		}
		name := cmp.Or(dependency.Alias, dependency.Name)
		repeated := listed[name]
		if listed[name] = true; repeated {
			c.addVersionFault(helmver.UniqueDependencies, file, "dependencies", fmt.Sprintf("validation: more than one dependency with name or alias %q", name))
		}
		return repeated
	})
	err := metadata.Validate()
	if err == nil {
		var repaired []byte
		if repaired, err = yaml.Marshal(metadata); err == nil {
			return repaired, nil
		}
	}
	fault := &model.InputError{Location: model.Location{File: file}, Cause: err.Error()}
	if field := invalidField().FindStringSubmatch(err.Error()); field != nil {
		fault.Location = c.locate(file, field[1])
	}
	return nil, fault
}

// chartObject returns .Chart as a Helm version has it.
func chartObject(metadata *chart.Metadata, isRoot bool, helm helmver.Version) any {
	switch {
	case helm.Has(helmver.ChartIsMap):
		object := fieldsOf(reflect.ValueOf(metadata)).(map[string]any)
		object["IsRoot"] = isRoot
		return object
	case helm.Has(helmver.SubchartsObject):
		return struct {
			chart.Metadata
			IsRoot bool
		}{*metadata, isRoot}
	}
	return metadata
}

// fieldsOf turns structs into maps by their Go names, and slices into lists that are never nil.
func fieldsOf(value reflect.Value) any {
	switch value = reflect.Indirect(value); value.Kind() {
	case reflect.Invalid:
		return nil
	case reflect.Struct:
		fields := make(map[string]any, value.NumField()+1)
		for field, content := range value.Fields() {
			fields[field.Name] = fieldsOf(content)
		}
		return fields
	case reflect.Slice:
		items := make([]any, value.Len())
		for i := range items {
			items[i] = fieldsOf(value.Index(i))
		}
		return items
	}
	return value.Interface()
}

var lastNumber = lazy.Regexp(`^(v?\d+\.\d+\.|.*?)(\d+)(.*)$`)

// nextVersion raises the patch number of a version or, if it has none, its first number.
func nextVersion(version string) string {
	match := lastNumber().FindStringSubmatch(version)
	if match == nil {
		return version
	}
	number, _ := strconv.Atoi(match[2])
	return match[1] + strconv.Itoa(number+1) + match[3]
}

// versioned returns the metadata of the top chart with the version that a request asks for.
func (r Request) versioned(metadata *chart.Metadata) *chart.Metadata {
	if !r.NextVersion && r.BuildMetadata == "" {
		return metadata
	}
	changed := *metadata
	if r.NextVersion {
		changed.Version, changed.AppVersion = nextVersion(strings.TrimSpace(changed.Version)), nextVersion(changed.AppVersion)
	}
	if version, _, _ := strings.Cut(changed.Version, "+"); r.BuildMetadata != "" {
		changed.Version = strings.TrimPrefix(version, "v") + "+" + r.BuildMetadata
	}
	return &changed
}

// Describe returns the chart's Chart.yaml for the rules.
func (c *Chart) Describe() facts.Chart {
	m := c.root.chart.Metadata
	described := facts.Chart{
		Place: facts.Place{File: c.pathOf("Chart.yaml")}, APIVersion: m.APIVersion, Name: m.Name, Version: m.Version, AppVersion: m.AppVersion,
		KubeVersion: m.KubeVersion, Type: m.Type, Description: m.Description, Home: m.Home, Icon: m.Icon, Deprecated: m.Deprecated,
		Keywords: m.Keywords, Sources: m.Sources, Annotations: m.Annotations,
	}
	for _, maintainer := range m.Maintainers {
		described.Maintainers = append(described.Maintainers, facts.Maintainer(*maintainer))
	}
	for _, d := range m.Dependencies {
		described.Dependencies = append(described.Dependencies, facts.Dependency{
			Name: d.Name, Version: d.Version, Repository: d.Repository, Alias: d.Alias, Condition: d.Condition, Tags: d.Tags,
		})
	}
	return described
}
