package evaluate

import (
	"slices"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
)

// emulateAndVerify renders with the emulator and then with Helm's own engine, which has the last word.
func (e *Evaluator) emulateAndVerify(prepared *render.Prepared, request render.Request) (*render.Rendered, error) {
	emulated, err := e.emulate(prepared, request)
	if err != nil {
		return nil, err
	}
	verified, _, err := e.verify(emulated)
	return verified, err
}

// verify has Helm's engine repeat a render of the emulator, and returns the render with Helm's corrections.
// What the two agree on keeps the emulator's text, whose random fields are repeatable.
func (e *Evaluator) verify(emulated *render.Rendered) (verified *render.Rendered, agreed bool, err error) {
	// Helm's engine is spared the key functions, and so cannot repeat their faults.
	if len(emulated.Faults) > 0 && emulator.HasStandIn(emulated.Faults[0].Expression) {
		return emulated, true, nil
	}
	e.renders.Add(1)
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
			if again, err = e.redraw(emulated); err != nil {
				return nil, false, err
			}
		}
		other, _ := again.File(file.Name)
		if found && (own.Text == file.Text || e.sameButForChance(own, other, file, emulated.Request.Helm)) {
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
func (e *Evaluator) redraw(rendered *render.Rendered) (*render.Rendered, error) {
	request := rendered.Request
	request.Seed++
	return rendered.Prepared.Render(request, render.Emulate)
}

func sameFaults(emulated, truth []render.Fault) bool {
	if len(emulated) == 0 || len(truth) == 0 {
		return false
	}
	a, b := emulated[0], truth[0]
	// Helm's engine cannot know that a newer version would parse the template.
	if a.Kind == model.FaultTooNew {
		a.Kind = model.FaultSyntax
	}
	return a.Kind.Deliberate() && b.Kind.Deliberate() || a.Kind == b.Kind && (a.Template == b.Template || a.Location.File == b.Location.File)
}

// sameButForChance compares Helm's file with the emulator's, leaving out the fields that differ between two of its seeds.
func (e *Evaluator) sameButForChance(emulated, again, truth render.File, helm helmver.Version) bool {
	bodies := func(file render.File) any {
		documents, _ := e.options.Parser.Parse(file.Text, helm)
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
