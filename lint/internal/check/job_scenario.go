package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/matrix"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/review"
	"github.com/chartguard/chartguard/lint/internal/triage"
	"github.com/chartguard/chartguard/lint/internal/values"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// scenario is a case without its Helm. One goroutine at a time may use it.
type scenario struct {
	// name is that of the declared value set.
	name        string
	deployments []deployment
	// followUp adds the upgrade that follows some day.
	followUp bool
	// given counts the leading deployments that are taken as installed, and not judged.
	given int
	scope review.Scope
	// weighed is set if the size of its releases is checked, which is too slow to do for every value set.
	weighed bool
	// probe is how an explored scenario differs from the first declared one, or nil.
	probe *matrix.Probe

	renderings []*rendering
	outcomes   []*outcome
}

// deployment is a release with its chart and its values.
type deployment struct {
	model.Release
	chart     loadedChart
	overrides *values.Overrides
	// settings come on top of overrides: placeholders, and what exploring tries.
	settings []matrix.Setting
	// lenient is set if values may be missing for want of a user, so that placeholders stand in.
	lenient bool
}

// label is the path by which findings name the deployment's chart or file.
func (d *deployment) label() string { return cmp.Or(d.Chart, d.Manifests.Path) }

func (d *deployment) guessed() bool {
	return slices.ContainsFunc(d.settings, func(s matrix.Setting) bool { return s.Guessed })
}

func (s *scenario) last() *deployment { return &s.deployments[len(s.deployments)-1] }

// fresh returns the same scenario with nothing rendered yet.
func (s *scenario) fresh() *scenario {
	copied := *s
	copied.deployments, copied.renderings, copied.outcomes = slices.Clone(s.deployments), nil, nil
	return &copied
}

// with returns the scenario with a probe's changes.
func (s *scenario) with(probe matrix.Probe) *scenario {
	probed := s.fresh()
	probed.probe, probed.scope, probed.weighed = &probe, review.Templates, false
	d := probed.last()
	d.settings, d.Name = slices.Concat(d.settings, probe.Settings), cmp.Or(probe.ReleaseName, d.Name)
	return probed
}

// declare returns the scenarios that the job declares.
func (c *checker) declare() ([]*scenario, error) {
	if c.job.Stack || c.job.Releases[0].Deployer == model.Kubectl {
		return c.declareStack()
	}
	release := c.job.Releases[0]
	own, checkable, err := c.deploymentOf(release)
	if err != nil || !checkable {
		return nil, err
	}
	c.result.Summary.Charts = 1
	if own.chart.fault != nil {
		return []*scenario{{name: matrix.Defaults, deployments: []deployment{own}}}, nil
	}
	var previous loadedChart
	earlier := workspace.Disk
	if c.job.UpgradeRevision != nil {
		if earlier, err = workspace.At(c.ctx, *c.job.UpgradeRevision); err != nil {
			return nil, err
		}
		defer earlier.Close()
	}
	if c.job.UpgradeFrom != "" {
		if previous, err = c.load(earlier, c.job.UpgradeFrom); err != nil {
			return nil, err
		}
	}
	var scenarios []*scenario
	for i, set := range matrix.Declared(c.job.ValueSets, own.chart.Chart.Chart) {
		if own.overrides, err = values.New(set.Values); err != nil {
			return nil, err
		}
		own.lenient = len(c.job.ValueSets) == 0 && i == 0
		plain := &scenario{name: set.Name, deployments: []deployment{own}, followUp: true, scope: review.Given}
		if i == 0 {
			plain.scope, plain.weighed = review.Defaults, true
		}
		scenarios = append(scenarios, plain)
		c.result.Summary.ValueSets++
		if c.job.UpgradeFrom != "" {
			old := own
			old.Chart, old.chart = earlier.Label(c.job.UpgradeFrom), previous
			scenarios = append(scenarios, &scenario{name: set.Name, deployments: []deployment{old, own}, given: 1})
		}
	}
	return scenarios, nil
}

func (c *checker) declareStack() ([]*scenario, error) {
	stack := &scenario{name: c.job.Name, scope: review.Given, weighed: true}
	counted := map[string]bool{}
	// positions maps the index of each release that can be checked to that of its deployment.
	positions := map[int]int{}
	for index, release := range c.job.Releases {
		d, checkable, err := c.deploymentOf(release)
		if err != nil {
			return nil, err
		}
		if !checkable {
			continue
		}
		d.After = nil
		for _, earlier := range release.After {
			if position, kept := positions[earlier]; kept {
				d.After = append(d.After, position)
			}
		}
		positions[index], counted[d.label()] = len(stack.deployments), true
		stack.deployments = append(stack.deployments, d)
	}
	if len(stack.deployments) == 0 {
		return nil, nil
	}
	c.result.Summary.Charts, c.result.Summary.ValueSets = len(counted), 1
	return []*scenario{stack}, nil
}

func (c *checker) deploymentOf(release model.Release) (d deployment, checkable bool, err error) {
	d = deployment{Release: release, lenient: release.PartialValues}
	if release.Deployer == model.Kubectl {
		file := release.Manifests
		c.result.Directives = append(c.result.Directives, triage.Directives(file.Path, file.Data)...)
		for _, document := range c.parseManifests(file)[0].Documents {
			if document.Fault != "" || slices.ContainsFunc(document.Objects, func(o *manifest.Object) bool { return o.Kind != "" || o.APIVersion != "" }) {
				return d, true, nil
			}
		}
		c.skip(file.Path, "it holds no Kubernetes object")
		return d, false, nil
	}
	if d.overrides, err = values.New(release.Values); err != nil {
		return d, false, err
	}
	if d.chart, err = c.load(workspace.Disk, release.Chart); err != nil {
		return d, false, err
	}
	if d.chart.fault == nil && d.chart.IsLibrary() {
		c.skip(d.label(), "%s is a library chart, which renders nothing by itself", d.chart.Name())
		return d, false, nil
	}
	return d, true, nil
}

// maxPlaceholderRounds bounds the renders that are spent on getting past `required`.
const maxPlaceholderRounds = 20

// supplyPlaceholders gives the lenient deployments the values that their charts insist on.
func (c *checker) supplyPlaceholders(s *scenario) error {
	for round := 0; round < maxPlaceholderRounds && slices.ContainsFunc(s.deployments, func(d deployment) bool { return d.lenient }); round++ {
		r, err := c.render(s, c.helms[len(c.helms)-1])
		if err != nil {
			return err
		}
		supplied := false
		for i := range s.deployments {
			if d := &s.deployments[i]; d.lenient && i < len(r.steps) {
				var changed bool
				d.settings, changed = matrix.Supply(d.settings, r.steps[i].wanted)
				supplied = supplied || changed
			}
		}
		if !supplied {
			break
		}
		s.renderings = nil
	}
	return nil
}

func (c *checker) notePlaceholders(s *scenario) {
	for _, d := range s.deployments {
		if len(d.settings) > 0 {
			c.skip(d.label(), "the chart needs values that were not given, and was checked with placeholders: --set %s", strings.Join(matrix.Arguments(d.settings), ","))
		}
	}
}
