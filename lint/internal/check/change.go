package check

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/compare"
	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// printChange writes what a change does to the manifests, under the newest declared Helm and Kubernetes.
func (s *session) printChange(cases []*evaluate.Case) error {
	var page compare.Page
	// The installs of a chart that was there before are those of new users.
	isUpgraded := slices.ContainsFunc(cases, func(c *evaluate.Case) bool { return c.Installed > 0 })
	for _, c := range cases {
		if c.Kube != cases[0].Kube || isUpgraded && c.Installed == 0 {
			continue
		}
		c.FollowUp = false
		if err := cmp.Or(s.RenderAhead(c, s.helms[len(s.helms)-1:]), s.SupplyPlaceholders(c, s.newestHelm())); err != nil {
			return err
		}
		r, err := s.Evaluate(c, s.newestHelm())
		if err != nil {
			return err
		}
		for _, run := range r.Cluster.Runs()[c.Installed:] {
			if err := s.addRelease(&page, r, run.Index); err != nil {
				return err
			}
		}
	}
	s.result.Output = page.Bytes()
	return nil
}

func (s *session) addRelease(page *compare.Page, r *evaluate.Result, index int) error {
	step := r.Steps[index]
	title := fmt.Sprintf("%s with %s", step.Source.Label(), r.Case.ValueSet)
	switch release := step.Release; {
	case s.job.Stack:
		if title = release.Namespace + "/" + release.Name; s.job.ClusterName != "" {
			title += " on " + s.job.ClusterName
		}
	case release.IsPlain():
		title = step.Source.Label()
	}
	var earlier *evaluate.Step
	if at := slices.IndexFunc(r.Steps[:index], func(other *evaluate.Step) bool { return other.Release.Is(&step.Release) }); at >= 0 {
		earlier = r.Steps[at]
	}
	for _, side := range []*evaluate.Step{step, earlier} {
		switch {
		case side == nil || isJudged(side):
		case side == step && len(step.Faults) > 0 && !step.FailsOnUnknownValue() && !r.NeedsValues() && (earlier == nil || len(earlier.Faults) == 0):
			s.result.Refusal = cmp.Or(s.result.Refusal, title+": "+refusalOf(step.Rendered, step.Faults))
			return nil
		default:
			s.result.LeaveIncomplete(model.SkipNotRendered, title, "it does not fully render on both sides; lint says why")
			return nil
		}
	}
	return page.AddRelease(s.Evaluator, r, title, earlier, index)
}
