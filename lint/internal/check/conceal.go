package check

import (
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/locate"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// concealers makes one concealer for each rendered case.
type concealers struct {
	evaluator *evaluate.Evaluator
	base      *evaluate.Result
	// known is keyed on the last step: results that share it share all steps.
	known map[*evaluate.Step]*concealer
}

func (c concealers) conceal(sourced *model.Sourced, m *merged) error {
	own, err := c.of(m.result)
	declared := own
	if m.latent && err == nil {
		declared, err = c.of(c.base)
	}
	if err == nil {
		own.apply(sourced, declared.secrets, stepsOf(m))
	}
	return err
}

// stepsOf returns the steps whose files a finding may point at, its own first.
func stepsOf(m *merged) []*evaluate.Step {
	steps := []*evaluate.Step{m.result.Steps[m.Step]}
	if m.Item != nil {
		steps = append(steps, m.result.Steps[m.Item.RenderedAt])
	}
	return steps
}

func (c concealers) of(r *evaluate.Result) (_ *concealer, err error) {
	last := r.Steps[len(r.Steps)-1]
	if c.known[last] == nil {
		c.known[last], err = newConcealer(c.evaluator, r)
	}
	return c.known[last], err
}

// concealer keeps the secrets and the random names of one result out of its findings.
type concealer struct {
	secrets locate.Secrets
	masks   *strings.Replacer
}

func newConcealer(e *evaluate.Evaluator, r *evaluate.Result) (*concealer, error) {
	var tried []string
	for _, assignment := range r.Case.Last().Assignments {
		tried = append(tried, assignment.Texts()...)
	}
	secrets := locate.SecretsOf(r.Renders(), r.Cluster.Items(), tried)
	var pairs []string
	for _, step := range r.Steps {
		drawings, err := e.Drawings(step, r.Helm)
		if err != nil {
			return nil, err
		}
		for _, d := range drawings {
			if d[0].Name != d[1].Name && d[0].Name != "" {
				pairs = append(pairs, d[0].Name, locate.MaskRandom(d[0].Name, d[1].Name))
			}
		}
	}
	return &concealer{secrets, strings.NewReplacer(pairs...)}, nil
}

// apply also adds the snippets, since it alone knows which lines may be shown. The secrets of the declared
// case count too: an explored one may not render the Secret, and takes what it tried for public.
func (c *concealer) apply(sourced *model.Sourced, declared locate.Secrets, steps []*evaluate.Step) {
	finding := &sourced.Finding
	texts := []*string{&finding.Message, &finding.Fix, &finding.Symptom}
	finding.Value.Key = declared.RedactLong(finding.Value.Key)
	for _, arguments := range [][]string{finding.When.Set, finding.When.SetJSON} {
		for i, argument := range arguments {
			arguments[i] = declared.RedactLong(argument)
		}
	}
	names := []*string{&finding.Object.Name}
	locations := []*model.Location{&finding.Location, &finding.Value.Location, &sourced.Editable}
	for _, list := range [][]string{finding.Assumes, finding.Steps} {
		for i := range list {
			texts = append(texts, &list[i])
		}
	}
	for i := range finding.Related {
		names, texts = append(names, &finding.Related[i].Object.Name), append(texts, &finding.Related[i].Note)
	}
	for i := range finding.Causes {
		locations, texts = append(locations, &finding.Causes[i].Location), append(texts, &finding.Causes[i].Message)
	}
	for _, text := range texts {
		// A short secret that is also a name in the finding's key is the chart's own word there.
		parts := []string{*text}
		if strings.Contains(finding.Value.Key, ".") {
			parts = strings.Split(*text, finding.Value.Key)
		}
		for i, part := range parts {
			parts[i] = declared.RedactLong(c.secrets.Redact(part))
		}
		*text = c.masks.Replace(strings.Join(parts, finding.Value.Key))
	}
	for _, name := range names {
		*name = c.masks.Replace(*name)
	}
	for _, location := range locations {
		if content, line := textAt(*location, steps); content != nil {
			if snippet := c.secrets.Snippet(content, line); declared.RedactLong(snippet) == snippet {
				location.Snippet = snippet
			}
		}
	}
}

// textAt returns the content that holds a line of a file, and that line's number in it.
func textAt(at model.Location, steps []*evaluate.Step) (content []byte, line int) {
	path := at.File
	for _, step := range steps {
		release := step.Source
		files := slices.Concat(release.Manifests, release.PostRenderers)
		plain := len(files)
		if release.Overrides != nil {
			files = append(files, release.Overrides.Files()...)
		}
		// After a fault it is not known which values feed a Secret, so no line of values is shown.
		if len(step.Faults) > 0 && !strings.Contains("/"+path, "/templates/") && !strings.HasSuffix(path, "Chart.yaml") {
			files = files[:plain]
		} else if release.Loaded.Chart != nil {
			files = append(files, model.File{Path: path, Data: release.Loaded.Text(path)})
		}
		for _, file := range files {
			if own := file.LineFor(at); own > 0 && file.OriginOf(own).Verbatim {
				return file.Data, own
			}
		}
	}
	return nil, 0
}
