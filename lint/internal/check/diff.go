package check

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pmezard/go-difflib/difflib"

	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/render"
)

// printDiff compares two versions, and then changes one thing at a time to learn what matters.
func (p printer) printDiff(helm helmver.Version) error {
	others, _, err := helmver.Parse([]string{p.job.Render.Diff})
	if err != nil {
		return err
	}
	if len(others) != 1 {
		return errors.New("--diff takes one Helm version")
	}
	under := func(helm helmver.Version) (printed, error) { return p.template(helm, render.Emulate) }
	from, err := under(helm)
	if err != nil {
		return err
	}
	to, err := under(others[0])
	if err != nil {
		return err
	}
	var report strings.Builder
	if from.comparable() == to.comparable() {
		if p.result.Refusal = to.refusal; to.refusal == "" {
			p.result.Output = fmt.Appendf(nil, "# Helm %s and %s render the same manifests.\n", from.helm, to.helm)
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
	p.result.Output = []byte(report.String())
	return err
}

var blankBeforeSeparator = lazy.Regexp(`\s*\n---\n`)

// comparable is the text without the blank lines between documents, which change nothing.
func (p printed) comparable() string {
	if p.refusal != "" {
		return "Error: " + p.refusal
	}
	return strings.TrimSpace(blankBeforeSeparator().ReplaceAllString(p.text, "\n---\n"))
}

// singleChange is a version that differs from another in one respect.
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
