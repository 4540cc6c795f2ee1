package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/compare"
	"github.com/chartguard/chartguard/lint/internal/conceal"
	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// changePass works out what a change does to the manifests, under the newest declared Helm and Kubernetes.
type changePass struct {
	*session
	options   compare.Options
	concealer *conceal.Concealer
	shown     *compare.Shown
	// coverage has the branches of both sides that were compared.
	coverage *emulator.Coverage
	// upgrade is the first of a lone chart that renders on both sides.
	upgrade *evaluate.Result
}

func (s *session) compareChange(cases []*evaluate.Case) error {
	p := &changePass{
		session: s, options: compare.Options{ShowsSecrets: s.job.ShowsSecrets, ShowsAllLines: s.job.ShowsAllLines},
		concealer: conceal.New(s.Evaluator, nil, false), shown: compare.NewShown(&s.Locator), coverage: emulator.NewCoverage(),
	}
	for _, c := range cases {
		if c.Kube != cases[0].Kube || isInstallCoveredByUpgrade(c, cases) {
			continue
		}
		c.FollowUp = false
		if err := cmp.Or(s.RenderAhead(c, s.helms[len(s.helms)-1:]), s.SupplyPlaceholders(c, s.newestHelm()), s.CheckEmulatorOnBothSides(c, s.newestHelm())); err != nil {
			return err
		}
		r, err := s.Evaluate(c, s.newestHelm())
		if err != nil {
			return err
		}
		for index := c.Installed; index < len(r.Steps); index++ {
			if err := p.addRelease(r, index); err != nil {
				return err
			}
		}
	}
	if p.upgrade == nil {
		return nil
	}
	return p.compareBehindToggles()
}

// isInstallCoveredByUpgrade reports whether a case installs a chart that was there before, with values that are no new deployment.
func isInstallCoveredByUpgrade(c *evaluate.Case, all []*evaluate.Case) bool {
	return c.Installed == 0 && slices.ContainsFunc(all, func(other *evaluate.Case) bool {
		return other.Installed > 0 && (other.ValueSet == c.ValueSet || c.ValueSet == model.DefaultsSet || strings.HasPrefix(c.ValueSet, model.CISetPrefix))
	})
}

func (p *changePass) addRelease(r *evaluate.Result, index int) error {
	steps, compared := r.Steps[:index+1], p.headOf(r, index)
	if isWhole, err := p.checkSides(r, steps, compared.FullTitle()); err != nil || !isWhole {
		return err
	}
	changes, err := compare.Changes(p.Evaluator, p.concealer, steps, r.Helm, p.options)
	if len(steps) == 2 && !p.job.Stack && steps[0].Rendered != nil {
		// A file of ci/ is nobody's deployment.
		compared.Latent = p.upgrade != nil && strings.HasPrefix(r.Case.ValueSet, model.CISetPrefix)
		p.upgrade = cmp.Or(p.upgrade, r)
		p.noteCovered(steps)
		changes = p.noteShown(changes, compared.Latent)
	}
	p.add(compared, r, index, changes)
	return err
}

// noteShown returns the changes that a section has. A latent one has only what no section before it had.
func (p *changePass) noteShown(changes []*compare.Change, isLatent bool) []*compare.Change {
	changes = slices.DeleteFunc(changes, func(c *compare.Change) bool { return isLatent && len(p.shown.Unseen(c)) == 0 })
	for _, change := range changes {
		p.shown.Add(change, isLatent)
	}
	return changes
}

func (p *changePass) add(section model.ComparedRelease, r *evaluate.Result, index int, changes []*compare.Change) {
	step, earlier := r.Steps[index], compare.Earlier(r.Steps[:index+1])
	isOwnChart := !step.Release.IsPlain() && p.job.Archives[step.Release.Chart] == ""
	if isOwnChart && (earlier < 0 || r.Steps[earlier].Source.Loaded.Chart != step.Source.Loaded.Chart) {
		for _, change := range changes {
			p.shown.NoteSites(change, step.Release.Chart)
		}
	}
	section.Objects = compare.Describe(r, index, changes, p.options)
	// Those of the declared values have been counted.
	for i := 0; section.Latent && i < len(section.Objects); i++ {
		section.Objects[i].RoutineLines = 0
	}
	if len(section.Objects) > 0 {
		p.result.Compared = append(p.result.Compared, section)
	}
}

func (p *changePass) noteCovered(steps []*evaluate.Step) {
	for _, step := range steps {
		for _, output := range step.Rendered.Outputs {
			p.coverage.Add(output)
		}
	}
}

// headOf names a step's release, and the versions of its chart.
func (p *changePass) headOf(r *evaluate.Result, index int) model.ComparedRelease {
	step := r.Steps[index]
	head := model.ComparedRelease{Name: step.Release.Name, Namespace: step.Release.Namespace}
	switch {
	case p.job.Stack:
		head.Title, head.Clusters = head.Namespace+"/"+head.Name, p.clusters()
	case step.Release.IsPlain():
		head = model.ComparedRelease{Title: step.Source.Label()}
	default:
		head.Title, head.ValueSets = step.Source.Label(), []string{r.Case.ValueSet}
	}
	if at := compare.Earlier(r.Steps[:index+1]); at >= 0 && r.Steps[at].Source.Loaded.Chart != nil {
		old := r.Steps[at].Source.Loaded.Describe()
		head.Chart, head.FromVersion = old.Name, old.Version
	}
	if step.Source.Loaded.Chart != nil && step.Release.Change != model.Removed {
		current := step.Source.Loaded.Describe()
		head.Chart, head.ToVersion = current.Name, current.Version
	}
	return head
}

// checkSides reports whether the last of some steps, and the one that it upgrades, can be compared. It says what cannot.
func (p *changePass) checkSides(r *evaluate.Result, steps []*evaluate.Step, title string) (bool, error) {
	step, sides := steps[len(steps)-1], steps[len(steps)-1:]
	if at := compare.Earlier(steps); at >= 0 {
		sides = []*evaluate.Step{steps[at], step}
	}
	isBroken := func(s *evaluate.Step) bool { return len(s.Faults) > 0 }
	switch {
	case isBroken(step) && !step.FailsOnUnknownValue() && !r.NeedsValues() && !slices.ContainsFunc(sides[:len(sides)-1], isBroken):
		refusal, err := conceal.Refusal(step.Rendered, step.Faults)
		p.result.Refusal = cmp.Or(p.result.Refusal, title+": "+refusal)
		p.result.Skip(model.SkipNotRendered, title, "Helm would refuse it: %s", refusal)
		return false, err
	case slices.ContainsFunc(sides, func(s *evaluate.Step) bool { return !isJudged(s) }):
		p.result.LeaveIncomplete(model.SkipNotRendered, title, "it does not fully render on both sides; lint says why")
		return false, nil
	}
	for _, side := range sides {
		if side.Rendered == nil {
			continue
		}
		if skipped := side.Rendered.Skipped; len(skipped) > 0 {
			p.result.Skip(model.SkipUnknownValues, title, "%s needs a dependency or a value that was not seen", skipped[0])
		}
		for _, missing := range side.Rendered.Prepared.MissingDependencies() {
			if missing.Enabled {
				p.result.Skip(model.SkipMissingDependency, title, "its dependency %s is not at hand; %s", missing.Name, dependencyCure(p.job, step.Source.Label()))
			}
		}
	}
	return true, nil
}
