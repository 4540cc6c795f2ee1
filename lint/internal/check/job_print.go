package check

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pmezard/go-difflib/difflib"

	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/locate"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/policy"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/values"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// printInput writes what the rules get for a scenario under the newest declared Helm.
func (c *checker) printInput(s *scenario) error {
	if err := c.supplyPlaceholders(s); err != nil {
		return err
	}
	if err := c.checkEmulator(s); err != nil {
		return err
	}
	helm := c.helms[len(c.helms)-1]
	r, err := c.render(s, helm)
	if err != nil {
		return err
	}
	for _, step := range r.steps {
		if step.Declared && len(step.faults) > 0 {
			c.result.Refusal = refusalOf(step.rendered, step.faults)
			return nil
		}
	}
	_, input := c.establish(s, r, helm)
	c.result.Output, err = policy.Describe(input)
	return err
}

func refusalOf(rendered *render.Rendered, faults []render.Fault) string {
	lines := make([]string, len(faults))
	for i, fault := range faults {
		lines[i] = (&model.InputError{Location: fault.Location, Cause: fault.Cause}).Error()
	}
	return locate.SecretsOf([]*render.Rendered{rendered}, nil, nil).Redact(strings.Join(lines, "\n"))
}

// printed is what `helm template` gives: its text, or why it refuses.
type printed struct {
	helm          helmver.Version
	text, refusal string
	rendered      *render.Rendered
}

// printManifests writes what `helm template` would or, with a second release, what differs under that.
func (c *checker) printManifests() error {
	chart, err := c.load(workspace.Disk, c.job.Releases[0].Chart)
	switch {
	case err != nil:
		return err
	case chart.fault != nil:
		c.result.Refusal = refusalOf(nil, []render.Fault{*chart.fault})
		return nil
	case chart.IsLibrary():
		c.result.Refusal = "library charts are not installable"
		return nil
	case chart.MissingDependencyError() != nil:
		c.result.Refusal = chart.MissingDependencyError().Error() + "; fetch them with: helm dependency build " + chart.Path
		return nil
	}
	overrides, err := values.New(c.job.ValueSets[0].Values)
	if err != nil {
		return err
	}
	if c.job.Render.Diff != "" {
		return c.printDiff(chart.Chart, overrides)
	}
	// The emulator goes first even for a current release: it alone can stop a chart that runs away.
	result, err := c.template(chart.Chart, overrides, c.helms[0], render.Emulate)
	if err == nil && c.helms[0].Current() {
		result, err = c.template(chart.Chart, overrides, c.helms[0], render.RunHelm)
	}
	c.result.Output, c.result.Refusal = []byte(result.text), result.refusal
	return err
}

// template renders as `helm template` does, which asks no cluster for its capabilities.
func (c *checker) template(chart *render.Chart, overrides *values.Overrides, helm helmver.Version, engine render.Engine) (result printed, err error) {
	cluster := render.Cluster{Version: kube.Version{Minor: helm.Kube}}
	if c.job.KubeVersion != "" {
		if cluster.Version, err = kube.ParseVersion(c.job.KubeVersion); err != nil {
			return result, err
		}
		if helm.Has(helmver.KubeSuffixDropped) {
			cluster.Version.Suffix = ""
		}
	}
	cluster.APIVersions = slices.Concat(kube.KnownToClient(helm.Client), c.job.APIVersions)
	cluster.ID = fmt.Sprint(cluster.Version, helm.Client)
	release := c.job.Releases[0]
	result.helm = helm
	result.rendered, err = chart.Prepare(overrides, helm).Render(render.Request{
		Helm: helm, Name: release.Name, Namespace: release.Namespace, Revision: 1, IsUpgrade: c.job.Render.IsUpgrade, Cluster: cluster, At: c.at,
	}, engine)
	if err != nil {
		return result, err
	}
	if faults := result.rendered.Faults; len(faults) > 0 {
		result.refusal = refusalOf(result.rendered, faults)
		return result, nil
	}
	var crds []manifest.Source
	if c.job.Render.IncludeCRDs {
		crds = sourcesOf(result.rendered.CRDs)
	}
	if result.text, err = c.parser.Print(crds, sourcesOf(result.rendered.Files), helm); err != nil {
		result.refusal = err.Error()
	}
	return result, nil
}

func sourcesOf(files []render.File) []manifest.Source {
	sources := make([]manifest.Source, len(files))
	for i, file := range files {
		sources[i] = manifest.Source{Name: file.Name, Text: file.Text}
	}
	return sources
}

// printDiff compares two releases, and then changes one thing at a time to learn what matters.
func (c *checker) printDiff(chart *render.Chart, overrides *values.Overrides) error {
	others, _, err := helmver.Parse([]string{c.job.Render.Diff})
	if err != nil {
		return err
	}
	if len(others) != 1 {
		return errors.New("--diff takes one Helm version")
	}
	under := func(helm helmver.Version) (printed, error) { return c.template(chart, overrides, helm, render.Emulate) }
	from, err := under(c.helms[0])
	if err != nil {
		return err
	}
	to, err := under(others[0])
	if err != nil {
		return err
	}
	var report strings.Builder
	if from.comparable() == to.comparable() {
		if c.result.Refusal = to.refusal; to.refusal == "" {
			c.result.Output = fmt.Appendf(nil, "# Helm %s and %s render the same manifests.\n", from.helm, to.helm)
		}
		return nil
	}
	for _, change := range changesBetween(from, to) {
		changed, err := under(change.helm)
		if err != nil {
			return err
		}
		if changed.comparable() != from.comparable() {
			fmt.Fprintf(&report, "# Cause: %s\n", change.words)
		}
	}
	err = difflib.WriteUnifiedDiff(&report, difflib.UnifiedDiff{
		A: difflib.SplitLines(from.comparable()), FromFile: "Helm " + from.helm.String(),
		B: difflib.SplitLines(to.comparable()), ToFile: "Helm " + to.helm.String(), Context: 3,
	})
	c.result.Output = []byte(report.String())
	return err
}

var blankBeforeSeparator = regexp.MustCompile(`\s*\n---\n`)

// comparable is the text without the blank lines between documents, which change nothing.
func (p printed) comparable() string {
	if p.refusal != "" {
		return "Error: " + p.refusal
	}
	return strings.TrimSpace(blankBeforeSeparator.ReplaceAllString(p.text, "\n---\n"))
}

// singleChange is a release that differs from another in one respect.
type singleChange struct {
	helm  helmver.Version
	words string
}

func changesBetween(from, to printed) []singleChange {
	var changes []singleChange
	for trait := range (from.helm.Traits ^ to.helm.Traits).Each() {
		changed, cause := from.helm, causeOf(trait, "", to.rendered, from.rendered)
		if changed.Traits ^= trait; cause.Location.File != "" {
			cause.Message += fmt.Sprintf(" (%s:%d)", cause.Location.File, cause.Location.Line)
		}
		changes = append(changes, singleChange{changed, cause.Message})
	}
	defaults, version := from.helm, to.helm
	defaults.Kube, defaults.Client = to.helm.Kube, to.helm.Client
	version.Kube, version.Client, version.Traits = from.helm.Kube, from.helm.Client, from.helm.Traits
	return append(changes,
		singleChange{defaults, fmt.Sprintf("without a cluster, Helm %s offers the capabilities of Kubernetes 1.%d, and %s those of 1.%d", from.helm, from.helm.Kube, to.helm, to.helm.Kube)},
		singleChange{version, "the chart reads .Capabilities.HelmVersion"})
}
