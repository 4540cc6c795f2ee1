package check

import (
	"slices"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
)

// emulateAndVerify renders with the emulator and then with Helm's own engine, which has the last word.
func (c *checker) emulateAndVerify(prepared *render.Prepared, request render.Request) (*render.Rendered, error) {
	emulated, err := c.emulate(prepared, request)
	if err != nil {
		return nil, err
	}
	verified, _, err := c.verify(emulated)
	return verified, err
}

// verify has Helm's engine repeat a render of the emulator, and returns the render with Helm's corrections.
// What the two agree on keeps the emulator's text, whose random fields are repeatable.
func (c *checker) verify(emulated *render.Rendered) (verified *render.Rendered, agreed bool, err error) {
	// Helm's engine is spared the key functions, and so cannot repeat their faults.
	if len(emulated.Faults) > 0 && emulator.HasStandIn(emulated.Faults[0].Expression) {
		return emulated, true, nil
	}
	c.renders.Add(1)
	request := emulated.Request
	request.LeaveOut, request.MaxFaults = emulated.Skipped, 1
	truth, err := emulated.Prepared.Render(request, render.CheckWithHelm(emulated))
	if err != nil {
		return nil, false, err
	}
	truth.Outputs, truth.Failed, truth.Noted = emulated.Outputs, emulated.Failed, emulated.Noted
	if len(truth.Faults) > 0 || len(emulated.Faults) > 0 {
		if !sameFaults(emulated.Faults, truth.Faults) {
			return truth, false, nil
		}
		return emulated, true, nil
	}
	if only := emulated.Request.Only; only != nil {
		truth.Files = slices.DeleteFunc(truth.Files, func(file render.File) bool { return !only[file.Name] })
	}
	agreed = len(truth.Files) == len(emulated.Files)
	again := emulated
	for i, file := range truth.Files {
		own, found := emulated.File(file.Name)
		if found && own.Text != file.Text && again == emulated && emulated.DrawsAtRandom() {
			if again, err = c.redraw(emulated); err != nil {
				return nil, false, err
			}
		}
		other, _ := again.File(file.Name)
		if found && (own.Text == file.Text || c.sameButForChance(own, other, file, emulated.Request.Helm)) {
			truth.Files[i] = own
		} else {
			agreed = false
		}
	}
	if agreed {
		return emulated, true, nil
	}
	return truth, false, nil
}

// redraw renders again with other random draws.
func (c *checker) redraw(rendered *render.Rendered) (*render.Rendered, error) {
	request := rendered.Request
	request.Seed++
	return rendered.Prepared.Render(request, render.Emulate)
}

func sameFaults(emulated, truth []render.Fault) bool {
	if len(emulated) == 0 || len(truth) == 0 {
		return false
	}
	a, b := emulated[0], truth[0]
	// Helm's engine cannot know that a newer release would parse the template.
	if a.Kind == model.FaultTooNew {
		a.Kind = model.FaultSyntax
	}
	return a.Kind.Deliberate() && b.Kind.Deliberate() || a.Kind == b.Kind && (a.Template == b.Template || a.Location.File == b.Location.File)
}

// sameButForChance compares Helm's file with the emulator's, leaving out the fields that differ between two of its seeds.
func (c *checker) sameButForChance(emulated, again, truth render.File, helm helmver.Version) bool {
	bodies := func(file render.File) any {
		documents, _ := c.parser.Parse(file.Text, helm)
		all := []any{}
		for _, document := range documents {
			all = append(all, document.Fault)
			for _, object := range document.Objects {
				all = append(all, object.Body)
			}
		}
		return all
	}
	_, differs := manifest.FirstDifference(bodies(emulated), bodies(again), bodies(truth))
	return !differs
}

// checkEmulator has Helm's engines check the first render of each chart. If one disagrees,
// it is used for every render of its major version from then on.
func (c *checker) checkEmulator(s *scenario) error {
	var majors []int
	for _, helm := range c.helms {
		majors = append(majors, helm.Major)
	}
	for _, major := range slices.Compact(majors) {
		newest := helmver.Newest(major)
		r, err := c.render(s, newest)
		if err != nil {
			return err
		}
		for _, step := range r.steps {
			if !step.Declared || step.rendered == nil || c.distrusted[major] {
				continue
			}
			if _, err := c.confirmRender(step.rendered, newest, step.deployment.label()); err != nil {
				return err
			}
		}
		if c.distrusted[major] {
			s.renderings, s.outcomes = nil, nil
		}
	}
	return nil
}

type confirmation struct {
	rendered *render.Rendered
	major    int
}

// confirmRender reports whether Helm's engine agrees with a render, and says so in the report if it does not.
func (c *checker) confirmRender(rendered *render.Rendered, helm helmver.Version, chart string) (agreed bool, err error) {
	key := confirmation{rendered, helm.Major}
	if known, asked := c.confirmed.Load(key); asked {
		return known.(bool), nil
	}
	// A render may have been made for another release that agrees with this one.
	own := *rendered
	own.Request.Helm = helm
	if _, agreed, err = c.verify(&own); err != nil {
		return false, err
	}
	c.confirmed.Store(key, agreed)
	if !agreed {
		c.distrust(helm.Major, chart)
	}
	return agreed, nil
}

func (c *checker) distrust(major int, chart string) {
	c.distrusted[major] = true
	c.skip(chart, "Helm %d's engine renders the chart differently from the emulator, so it was used in its place; results for older releases may be inexact", major)
}

// confirm has Helm's engine repeat the renders behind a hit, and reports whether the hit stands.
func (c *checker) confirm(e *entry) (bool, error) {
	o := e.outcome
	if !o.helm.Current() || c.distrusted[o.helm.Major] && o.verified {
		return true, nil
	}
	for index, step := range o.steps {
		if index > e.hit.step {
			break
		}
		renders := []*render.Rendered{step.rendered}
		if index == e.hit.step && len(o.facts.Changes) > 0 {
			renders = append(renders, step.next)
		}
		for _, rendered := range renders {
			if rendered == nil {
				continue
			}
			agreed, err := c.confirmRender(rendered, o.helm, step.deployment.label())
			if err != nil {
				return false, err
			}
			if !agreed {
				return c.findAgain(e)
			}
		}
	}
	return true, nil
}

// findAgain judges an entry's scenario anew, now that Helm's engine renders it.
func (c *checker) findAgain(e *entry) (bool, error) {
	o, err := c.evaluate(e.outcome.scenario.fresh(), e.outcome.helm)
	if err != nil {
		return false, err
	}
	found := o.find(e.hit.identity)
	if found != nil {
		e.outcome, e.hit = o, *found
	}
	return found != nil, nil
}
