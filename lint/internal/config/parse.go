package config

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/textfile"
	"github.com/chartguard/chartguard/lint/internal/workspace"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

const formatVersion = "1"

func parse(files workspace.Workspace, file string, data []byte) (*Config, error) {
	folder := filepath.Dir(file)
	config := &Config{Path: files.Display(file), files: files, repository: files.RepositoryOf(folder)}
	documents, err := yamlpos.Documents(config.Path, []byte(textfile.Decode(data)))
	switch {
	case err != nil:
		return nil, err
	case len(documents) == 0:
		return config, nil
	case len(documents) > 1:
		return nil, config.Blame(documents[1].Line, errors.New("a config is one YAML document, and this is a second"))
	}
	r := &reader{config: config, folder: folder}
	if r.root(documents[0]); r.err != nil {
		return nil, r.err
	}
	config.digests = map[string]string{}
	for pair := range slices.Chunk(documents[0].Content, 2) {
		config.digests[pair[0].Value] = yamlpos.Digest(pair[len(pair)-1])
	}
	return config, nil
}

// DifferingKeys returns, sorted, the keys at the top of two configs that have other values, or that only one has.
func DifferingKeys(a, b *Config) (keys []string) {
	for _, key := range slices.Concat(slices.Collect(maps.Keys(a.digests)), slices.Collect(maps.Keys(b.digests))) {
		if a.digests[key] != b.digests[key] {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

func (r *reader) root(node *yaml.Node) {
	c := r.config
	r.object(node, fields{
		"$schema":         r.scalar("text", anyText),
		"version":         r.scalar("a number", checkVersion),
		"helm":            r.texts(&c.Helm, checkHelm),
		"kubeVersion":     r.texts(&c.KubeVersions, checkKubeVersion),
		"apiVersions":     r.texts(&c.APIVersions, anyText),
		"cluster":         r.cluster,
		"limits":          r.limits,
		"charts":          r.each(r.chart),
		"stacks":          func(node *yaml.Node) { r.entries(node, r.stack) },
		"files":           r.paths(&c.Files),
		"exclude":         r.listOfPaths(&c.Exclude, r.filter),
		"localCharts":     func(node *yaml.Node) { r.entries(node, r.localChart) },
		"rules":           func(node *yaml.Node) { r.entries(node, r.level) },
		"ignore":          r.each(r.ignore),
		"allowIncomplete": r.optionalTruth(&c.AllowIncomplete),
		"majorMayBreak":   r.optionalTruth(&c.MajorMayBreak),
		"baseline":        r.path(&c.Baseline),
		"policies":        r.paths(&c.Policies),
	}.with(r.releaseOptions("releaseName", &c.Options)).with(r.exploration(&c.Exploration)))
}

func checkVersion(version string) error {
	if version != formatVersion {
		return fmt.Errorf("this chartguard reads version %s of the config, not %q", formatVersion, version)
	}
	return nil
}

func checkHelm(version string) error {
	_, _, err := helmver.Parse([]string{version})
	return err
}

func checkKubeVersion(version string) error {
	_, err := kube.ParseVersions(version)
	return err
}

func checkAssignment(text string) error {
	if !strings.Contains(text, "=") && !strings.HasPrefix(text, "{") {
		return fmt.Errorf("expected key=value, found %.80q", text)
	}
	return nil
}

func (r *reader) releaseOptions(nameKey string, d *ReleaseOptions) fields {
	known := fields{
		nameKey:     r.text(&d.ReleaseName, CheckReleaseName),
		"namespace": r.text(&d.Namespace, CheckNamespace),
		"wait": r.scalar("true, false or legacy", func(text string) error {
			if value, ok := truths[strings.ToLower(text)]; ok {
				text = strconv.FormatBool(value)
			}
			d.Wait = model.Wait(text)
			return CheckChoice("way of waiting", d.Wait, Waits)
		}),
		"waitForJobs": r.optionalTruth(&d.WaitForJobs),
	}
	for name, flag := range model.HelmFlagNames() {
		known[name] = r.truth(func(on bool) {
			if d.Flags == nil {
				d.Flags = model.HelmFlags{}
			}
			d.Flags[flag] = on
		})
	}
	return known
}

func (r *reader) exploration(e *Exploration) fields {
	return fields{"explore": r.optionalTruth(&e.Explore), "budget": r.count(&e.Budget)}
}

func (r *reader) values(v *Values) fields {
	return fields{
		"values":     r.paths(&v.Files),
		"set":        r.texts(&v.Set, checkAssignment),
		"setString":  r.texts(&v.SetString, checkAssignment),
		"setJSON":    r.texts(&v.SetJSON, checkAssignment),
		"setLiteral": r.texts(&v.SetLiteral, checkAssignment),
	}
}

func (r *reader) cluster(node *yaml.Node) {
	cluster := &r.config.Cluster
	r.object(node, fields{
		"nodes":          r.count(&cluster.Nodes),
		"existing":       r.paths(&r.config.Existing),
		"storageBinding": choice(r, "storage binding", &cluster.StorageBinding, Bindings),
		"loadBalancer": r.truth(func(present bool) {
			if cluster.LoadBalancer = model.Absent; present {
				cluster.LoadBalancer = model.Present
			}
		}),
	})
}

func (r *reader) limits(node *yaml.Node) {
	limits := &r.config.Limits
	r.object(node, fields{
		"timeout":      r.duration(&limits.Timeout),
		"memory":       r.size(&limits.Memory),
		"fileSize":     r.size(&limits.FileSize),
		"chartSize":    r.size(&limits.ChartSize),
		"renderedSize": r.size(&limits.RenderedSize),
	})
}

func (r *reader) chart(node *yaml.Node) {
	var chart Chart
	if opened := r.open(node); opened != nil && opened.Kind == yaml.ScalarNode {
		r.path(&chart.Path)(node)
	} else {
		r.object(node, fields{
			"path":        r.path(&chart.Path),
			"upgradeFrom": r.path(&chart.UpgradeFrom),
			"valueSets":   r.valueSets(&chart.ValueSets),
		}.with(r.releaseOptions("releaseName", &chart.Options)).with(r.exploration(&chart.Exploration)), "path")
	}
	r.config.Charts = append(r.config.Charts, chart)
}

// valueSets reads a map of named sets, or else patterns for files that each are one.
func (r *reader) valueSets(sets *[]ValueSet) setter {
	return func(node *yaml.Node) {
		if opened := r.open(node); opened != nil && opened.Kind != yaml.MappingNode {
			var patterns []Path
			r.paths(&patterns)(node)
			for _, pattern := range patterns {
				*sets = append(*sets, ValueSet{Each: pattern})
			}
			return
		}
		r.entries(node, func(name, node *yaml.Node) {
			set := ValueSet{Name: name.Value}
			r.object(node, r.values(&set.Values).with(fields{"each": r.path(&set.Each)}))
			*sets = append(*sets, set)
		})
	}
}

func (r *reader) stack(name, node *yaml.Node) {
	stack := Stack{Name: name.Value}
	r.each(func(node *yaml.Node) {
		var release Release
		known := fields{"chart": r.path(&release.Chart)}
		r.object(node, known.with(r.releaseOptions("release", &release.Options)).with(r.values(&release.Values)), "release", "chart")
		stack.Releases = append(stack.Releases, release)
	})(node)
	if len(stack.Releases) == 0 {
		r.fail(name, fmt.Errorf("stack %q has no releases", stack.Name))
	}
	r.config.Stacks = append(r.config.Stacks, stack)
}

func (r *reader) localChart(remote, node *yaml.Node) {
	var local Path
	if r.path(&local)(node); local.Name == "" {
		r.fail(remote, fmt.Errorf("%q needs the path of its local copy", remote.Value))
	}
	if r.config.LocalCharts == nil {
		r.config.LocalCharts = map[string]string{}
	}
	r.config.LocalCharts[remote.Value] = local.Name
}

func (r *reader) level(rule, node *yaml.Node) {
	level := Level{Rule: rule.Value, Line: rule.Line}
	r.scalar("a level", func(text string) error {
		// A tool that speaks YAML 1.1 rewrites off as false.
		if level.Severity = model.Severity(text); text == "false" {
			level.Severity = Off
		}
		return nil
	})(node)
	r.fail(rule, CheckChoice("level", level.Severity, levels))
	r.config.Levels = append(r.config.Levels, level)
}

func (r *reader) ignore(node *yaml.Node) {
	var ignore Ignore
	var chart Path
	r.object(node, fields{
		"rule": func(node *yaml.Node) {
			ignore.Line = node.Line
			r.text(&ignore.Rule, anyText)(node)
		},
		"chart":  r.filter(&chart),
		"key":    r.text(&ignore.Key, anyText),
		"reason": r.text(&ignore.Reason, anyText),
		"object": r.scalar("Kind/name", func(text string) error {
			var hasName bool
			ignore.Kind, ignore.Name, hasName = strings.Cut(text, "/")
			if _, err := path.Match(ignore.Name, ""); err != nil || !hasName || ignore.Kind == "" || ignore.Name == "" {
				return errMismatch
			}
			return nil
		}),
	}, "rule", "reason")
	ignore.Chart = chart.Name
	r.config.Ignores = append(r.config.Ignores, ignore)
}
