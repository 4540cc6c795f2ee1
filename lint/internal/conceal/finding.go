package conceal

import (
	"path"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/policy"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/secret"
	"github.com/chartguard/chartguard/lint/internal/textfile"
	"github.com/chartguard/chartguard/lint/internal/values"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// Finding returns a finding of a result without the secrets and the random names in what its rule has said.
func (c *Concealer) Finding(r *evaluate.Result, f evaluate.Finding) (evaluate.Finding, error) {
	steps, err := c.stepsBehind(r, f)
	if err != nil {
		return f, err
	}
	said := *f.Finding
	said.Symptom, said.Assumes, said.Steps, said.Related = new(*said.Symptom), slices.Clone(said.Assumes), slices.Clone(said.Steps), slices.Clone(said.Related)
	h, texts := hider{steps: steps, mark: secret.Redacted, names: []string{f.Place.File, path.Base(f.Place.File)}}, textsOf(&said)
	if chart := r.Steps[f.Step].Source.Loaded.Chart; chart != nil && strings.Contains("/"+f.Place.File, "/templates/") {
		h.names = append(h.names, namesIn(f.Message+" "+*f.Symptom, chart.Text(f.Place.File))...)
		// A refusal that the template spells out is its author's text.
		for _, fault := range r.Steps[f.Step].Faults {
			if fault.Kind.Deliberate() && strings.Contains(string(chart.Text(f.Place.File)), `"`+fault.Cause+`"`) {
				h.names = append(h.names, fault.Cause)
			}
		}
	}
	if f.Object.Kind != "" {
		h.names = append(h.names, f.Object.Kind)
	}
	if strings.Contains(f.Value, ".") {
		h.names = append(h.names, f.Value)
	}
	if c.hasOwnRules || slices.ContainsFunc(texts, func(text *string) bool { return len(h.suspects(*text)) > 0 }) {
		twin, err := c.twinOf(r, f)
		if err != nil {
			return f, err
		}
		for i, text := range texts {
			if twin != nil && len(textsOf(twin)) == len(texts) {
				*text = h.beside(*text, *textsOf(twin)[i])
			} else {
				*text = h.alone(*text)
			}
		}
	}
	masks, err := c.masksOf(r)
	for _, text := range texts {
		*text = secret.WithoutLogins(masks.Replace(*text))
	}
	f.Finding = &said
	return f, err
}

// textsOf lists all that a rule can word.
func textsOf(f *policy.Finding) []*string {
	texts := []*string{&f.Message, &f.Fix, f.Symptom, &f.Value}
	for _, list := range [][]string{f.Assumes, f.Steps} {
		for i := range list {
			texts = append(texts, &list[i])
		}
	}
	for i := range f.Related {
		texts = append(texts, &f.Related[i].Note)
	}
	return texts
}

// stepsBehind returns the steps that a finding may quote, with its own first: those of its objects' releases. A user's
// rule may quote any.
func (c *Concealer) stepsBehind(r *evaluate.Result, f evaluate.Finding) ([]*step, error) {
	behind, indices := r.StepsBehind(f), []int{f.Step}
	for i, other := range r.Steps {
		if i != f.Step && (c.hasOwnRules || slices.ContainsFunc(behind, func(at int) bool { return r.Steps[at].Release.Is(&other.Release) })) {
			indices = append(indices, i)
		}
	}
	steps := make([]*step, len(indices))
	for i, index := range indices {
		var err error
		if steps[i], err = c.stepAt(r.Steps[:index+1], r.Helm); err != nil {
			return nil, err
		}
	}
	return steps, nil
}

// twinOf returns what a finding's rule says in its place with the decoys, or nil.
func (c *Concealer) twinOf(r *evaluate.Result, f evaluate.Finding) (*policy.Finding, error) {
	key := keyOf(r)
	if c.results[key] == nil {
		twins, err := c.twinSteps(r)
		if err != nil {
			return nil, err
		}
		if c.results[key], err = c.evaluator.EvaluateTwins(r.Case, r.Helm, twins); err != nil {
			return nil, err
		}
	}
	var best *policy.Finding
	bestScore := 0
	for _, other := range c.results[key].Findings {
		if other.Rule != f.Rule || other.Step != f.Step || other.Place != f.Place || (other.Item == nil) != (f.Item == nil) || len(other.Path) != len(f.Path) {
			continue
		}
		if f.Item != nil && (other.Item.File.Name != f.Item.File.Name || other.Item.Kind != f.Item.Kind) {
			continue
		}
		// Each of these may come from a secret itself.
		score := 1
		for _, isSame := range []bool{other.Key == f.Key, other.Object == f.Object, slices.Equal(other.Path, f.Path), other.Message == f.Message} {
			if isSame {
				score++
			}
		}
		if score > bestScore && len(strings.Fields(other.Message)) == len(strings.Fields(f.Message)) {
			best, bestScore = other.Finding, score
		}
	}
	return best, nil
}

// twinSteps returns the twin of each step of a result. One that is never quoted stays as it is.
func (c *Concealer) twinSteps(r *evaluate.Result) ([]*evaluate.Step, error) {
	twins := slices.Clone(r.Steps)
	for i := range twins {
		if c.isNeverQuoted(r, i) {
			continue
		}
		s, err := c.stepAt(r.Steps[:i+1], r.Helm)
		if err != nil {
			return nil, err
		}
		twins[i] = s.twin
	}
	return twins, nil
}

// Places adds to a finding the source lines that may be shown, and masks the random names of its objects.
func (c *Concealer) Places(sourced *model.Sourced, r *evaluate.Result, f evaluate.Finding) error {
	steps, err := c.stepsBehind(r, f)
	if err != nil {
		return err
	}
	masks, err := c.masksOf(r)
	finding := &sourced.Finding
	finding.Object.Name = masks.Replace(finding.Object.Name)
	for i, related := range finding.Related {
		finding.Related[i].Object.Name = masks.Replace(related.Object.Name)
	}
	locations := []*model.Location{&finding.Location, &finding.Value.Location, &sourced.Editable, &sourced.Blamed}
	for i := range finding.Causes {
		locations = append(locations, &finding.Causes[i].Location)
	}
	steps = slices.DeleteFunc(steps, func(s *step) bool { return !s.own.Release.Is(&r.Steps[f.Step].Release) })
	for _, location := range locations {
		location.Snippet = snippetAt(*location, steps)
	}
	if mended := finding.Repair; mended != nil {
		mended.IsPrivate = slices.ContainsFunc(mended.Edits, func(edit model.TextEdit) bool { return snippetAt(edit.Location(), steps) == "" })
	}
	if len(steps) > 0 && f.Item == nil {
		finding.Rendered = steps[0].aroundFault(f.Place)
	}
	return err
}

func snippetAt(at model.Location, steps []*step) string {
	for _, s := range steps {
		if content, line := textAt(at, s.own); content != nil {
			return s.snippet(content, line)
		}
	}
	return ""
}

// aroundFault returns the rendered lines with which a document stops being YAML, if that is the fault at a place. It
// leaves a line empty unless the twin has the same, and nothing else about it suggests a secret.
func (s *step) aroundFault(at facts.Place) (lines []model.RenderedLine) {
	const linesBefore = 2
	for _, fault := range s.own.Faults {
		file, document := s.own.DocumentOf(fault)
		if document == nil || s.own.Rendered == nil || fault.Location.File != at.File || fault.Location.Line != at.Line || yamlpos.Valid(document.Text) {
			continue
		}
		twin, _ := s.twin.Rendered.File(file.Name)
		last, twinLines := yamlpos.FirstInvalidLine(document.Text), strings.Split(textfile.Decode([]byte(twin.Text)), "\n")
		for line := max(last-linesBefore, 1); line <= last; line++ {
			text := s.snippet([]byte(document.Text), line)
			if !slices.ContainsFunc(twinLines, func(other string) bool { return strings.TrimSpace(other) == strings.TrimSpace(text) }) || writesSecret().MatchString(document.Text) {
				text = ""
			}
			lines = append(lines, model.RenderedLine{Line: document.Offset + line, Text: text})
		}
		break
	}
	return lines
}

// textAt returns the content that holds a line of a file, and that line's number in it.
func textAt(at model.Location, step *evaluate.Step) (content []byte, line int) {
	release := step.Source
	files := slices.Concat(release.Manifests, release.PostRenderers)
	// After a fault it is not known which values feed a Secret, so no line of values is shown.
	if len(step.Faults) == 0 || strings.Contains("/"+at.File, "/templates/") || strings.HasSuffix(at.File, "Chart.yaml") {
		if release.Overrides != nil {
			files = append(files, release.Overrides.Files()...)
		}
		if release.Loaded.Chart != nil {
			files = append(files, model.File{Path: at.File, Data: release.Loaded.Text(at.File)})
		}
	}
	for _, file := range files {
		if own := file.LineFor(at); own > 0 && file.OriginOf(own).Verbatim {
			return file.Data, own
		}
	}
	return nil, 0
}

// Reproducer returns the flags for some values that chartguard has added. Those that it has made up are written whole,
// so that they run. A secret that it has copied from the declared values is not.
func (c *Concealer) Reproducer(assignments []values.Assignment) (set, setJSON []string) {
	marks := secret.Values{}
	for value, decoy := range c.declared().secrets {
		marks[value] = secret.Hide(secret.Text(value.Scalar), secret.Twin{Value: decoy}.Differences(value.Scalar), secret.Redacted)
	}
	assignments = slices.Clone(assignments)
	for i, assignment := range assignments {
		name := nameOf(assignment.Path)
		assignments[i].Value = marks.Replace(map[string]any{name: assignment.Value})[name]
	}
	return values.Arguments(assignments)
}

// Refusal words the faults for which Helm would refuse a chart. rendered is nil if the chart does not load.
func Refusal(rendered *render.Rendered, faults []render.Fault) (string, error) {
	s, twin := &step{origins: newOrigins(model.Values{}), own: &evaluate.Step{Faults: faults}, twin: &evaluate.Step{Faults: faults}}, rendered
	if rendered != nil {
		var err error
		s.origins = originsOf(rendered, new(manifest.Parser))
		if twin, err = s.again(rendered, func(object map[string]any) map[string]any { return s.lookedUp(s.Finder, object) }); err != nil {
			return "", err
		}
		s.twin.Faults = twin.Faults
	}
	s.findLeaks()
	lines := make([]string, len(faults))
	for i, fault := range faults {
		h := hider{steps: []*step{s}, mark: secret.Redacted}
		if other, found := twinFault(fault, s.twin.Faults); found {
			fault.Cause = h.beside(fault.Cause, other.Cause)
		} else {
			h.names = namesIn(fault.Cause, rendered.Prepared.Chart.Text(fault.Location.File))
			fault.Cause = h.alone(fault.Cause)
		}
		lines[i] = (&model.InputError{Location: fault.Location, Cause: fault.Cause}).Error()
	}
	return strings.Join(lines, "\n"), nil
}
