package evaluate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/locate"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/reuse"
)

// sharedSteps keeps the renders of deployers' releases, for all clusters and Helm versions under which they hold.
type sharedSteps struct {
	mutex sync.Mutex
	known map[stepKey][]knownStep
}

type stepKey struct {
	digest, assignments string
	kube                kube.Version
	replaces            *render.Chart
}

type knownStep struct {
	*Step
	helm   helmver.Version
	noted  helmver.Traits
	kube   kube.Version
	learnt learnt
}

// learnt is what the templates of a step have learnt of their cluster. None of their lookups has found anything.
type learnt struct {
	Seed uint64
	// CustomAPIs are those that they were given. They have asked for AskedAPIs, or else read the whole list.
	CustomAPIs, AskedAPIs []string
	ReadsAllAPIs          bool
	Lookups               []emulator.Query
}

func learntBy(step *Step) (l learnt) {
	if step.Rendered == nil {
		return l
	}
	l = learnt{Seed: step.Rendered.Request.Seed, CustomAPIs: step.Rendered.Request.CustomAPIs, Lookups: step.lookups}
	for _, output := range slices.Concat(step.Rendered.Outputs, step.Rendered.Failed, step.Rendered.Unfinished) {
		l.AskedAPIs, l.ReadsAllAPIs = append(l.AskedAPIs, output.AskedAPIs()...), l.ReadsAllAPIs || output.ReadsAllAPIs()
	}
	l.AskedAPIs = slices.Compact(slices.Sorted(slices.Values(l.AskedAPIs)))
	return l
}

// holdsFor reports whether they would learn the same with another request.
func (l learnt) holdsFor(request render.Request) bool {
	return request.Seed == l.Seed && emulator.AnswerAlike(l.CustomAPIs, request.CustomAPIs, l.AskedAPIs, l.ReadsAllAPIs) &&
		!slices.ContainsFunc(l.Lookups, func(q emulator.Query) bool { return request.Lookup != nil && len(request.Lookup(q)) > 0 })
}

// sharedStep returns the step of a release after those of r, from an earlier render if that still holds.
func (e *Evaluator) sharedStep(r *rendering, release *Release, engine renderer) (*Step, error) {
	if at := slices.IndexFunc(r.Steps[:min(r.source.Installed, len(r.Steps))], func(s *Step) bool { return release.Change == model.Removed && s.Release.Is(&release.Release) }); at >= 0 {
		// An uninstall renders nothing: it works from what Helm has stored.
		step := *r.Steps[at]
		step.Release, step.Source, step.Faults = release.Release, release, nil
		return &step, nil
	}
	if release.Stored != nil {
		if step := e.storedStep(r, release); step != nil {
			return step, nil
		}
		var err error
		if release, err = release.loaded(); err != nil {
			return nil, err
		}
	}
	if release.Digest == "" || release.reusesValues() && release.Change != "" || e.needsHelmsEngine(r.helm) || reuse.IsOff() {
		return e.newStep(r, release, engine, nil)
	}
	key := stepKey{release.Digest, fmt.Sprint(release.Assignments), r.source.Kube, release.Replaces}
	e.shared.mutex.Lock()
	candidates := e.shared.known[key]
	e.shared.mutex.Unlock()
	for _, known := range candidates {
		step := *known.Step
		if step.Release, step.Source = release.Release, release; r.helm.Agrees(known.helm, known.noted) && e.stillHolds(r, &step, known.learnt) {
			r.noted |= known.noted
			return &step, nil
		}
	}
	before := r.noted
	r.noted = 0
	step, err := e.newStep(r, release, engine, nil)
	if err == nil && !step.hasFound {
		e.shared.mutex.Lock()
		e.shared.known[key] = append(e.shared.known[key], knownStep{step, r.helm, r.noted, r.source.Kube, learntBy(step)})
		e.shared.mutex.Unlock()
	}
	r.noted |= before
	return step, err
}

// stillHolds reports whether a step's templates would learn the same of the cluster after the steps of r.
func (e *Evaluator) stillHolds(r *rendering, step *Step, earlier learnt) bool {
	if step.Rendered == nil {
		return true
	}
	step.Upgrade = false
	return earlier.holdsFor(e.requestFor(r, step))
}

// recording returns a lookup that notes its queries in the step. lookUp may be nil.
func (s *Step) recording(lookUp func(emulator.Query) map[string]any) func(emulator.Query) map[string]any {
	return func(q emulator.Query) (answer map[string]any) {
		if s.lookups = append(s.lookups, q); lookUp != nil {
			answer = lookUp(q)
		}
		s.hasFound = s.hasFound || len(answer) > 0
		return answer
	}
}

// RenderAhead renders each release of a deployer's stack by itself, on all cores. Most render the same among the others.
func (e *Evaluator) RenderAhead(c *Case, helms []helmver.Version) error {
	if !c.Concurrent {
		return nil
	}
	// What is running comes first, since its upgrade builds on it.
	return cmp.Or(
		InParallel(c.Installed, func(i int) error { return e.renderAlone(c, i, helms) }),
		InParallel(len(c.Releases)-c.Installed, func(i int) error { return e.renderAlone(c, c.Installed+i, helms) }),
	)
}

func (e *Evaluator) renderAlone(c *Case, index int, helms []helmver.Version) error {
	if release := c.Releases[index]; release.Digest == "" || release.Change == model.Removed {
		return nil
	}
	if stored := c.Releases[index].Stored; stored != nil {
		for _, text := range stored.Texts {
			e.options.Parser.ParsePiece(manifest.Piece{Text: text})
		}
		return nil
	}
	alone := c.Narrow([]int{index})
	alone.FollowUp = false
	err := e.SupplyPlaceholders(alone, helms[len(helms)-1])
	c.Releases[index].Assignments = alone.Last().Assignments
	for i := 0; err == nil && i < len(helms); i++ {
		var r *rendering
		if r, err = e.render(alone, helms[i]); err == nil && index >= c.Installed {
			e.review(alone, r.Steps[len(r.Steps)-1])
		}
	}
	return err
}

// Forget readies the evaluator for another job, whose result must not depend on the jobs before it. It keeps only the
// renders of the releases with some digests, and what Helm's engine has said of those.
func (e *Evaluator) Forget(but map[string]bool) {
	maps.DeleteFunc(e.shared.known, func(key stepKey, _ []knownStep) bool { return !but[key.digest] })
	isKept := map[*render.Rendered]bool{}
	for _, steps := range e.shared.known {
		for _, step := range steps {
			isKept[step.Rendered] = true
		}
	}
	maps.DeleteFunc(e.confirmed, func(key confirmation, _ bool) bool { return !isKept[key.rendered] })
	clear(e.confirmedOutputs)
	clear(e.confirmedCharts)
	clear(e.distrusted)
	e.involved.Clear()
	e.Locator = locate.Locator{}
}
