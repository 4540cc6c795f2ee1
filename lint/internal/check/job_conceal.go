package check

import (
	"bytes"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/locate"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// conceal adds the snippets, and takes secrets and random names out of a finding.
func (c *checker) conceal(finding *model.Finding, o *outcome) error {
	if o.secrets == nil {
		var tried []string
		for _, setting := range o.scenario.last().settings {
			tried = append(tried, setting.Value)
		}
		o.secrets = new(locate.SecretsOf(o.renders(), o.plan.Items(), tried))
	}
	secrets := o.secrets
	masks, err := c.randomNames(o)
	if err != nil {
		return err
	}
	texts := []*string{&finding.Message, &finding.Fix, &finding.Symptom}
	names := []*string{&finding.Object.Name}
	locations := []*model.Location{&finding.Location, &finding.Value.Location}
	for _, list := range [][]string{finding.Assumes, finding.Steps} {
		for i := range list {
			texts = append(texts, &list[i])
		}
	}
	for i := range finding.Related {
		names = append(names, &finding.Related[i].Object.Name)
	}
	for i := range finding.Causes {
		locations = append(locations, &finding.Causes[i].Location)
	}
	for _, text := range texts {
		*text = masks.Replace(secrets.Redact(*text))
	}
	for _, name := range names {
		*name = masks.Replace(*name)
	}
	for _, location := range locations {
		if content, offset := o.text(location.File, location.Line); content != nil {
			location.Snippet = secrets.Snippet(content, location.Line-offset)
		}
	}
	return nil
}

// text returns the content that holds a line of a file, and the number of the file's lines before it.
func (o *outcome) text(path string, line int) (content []byte, offset int) {
	for _, step := range o.steps {
		d := step.deployment
		files := []model.File{d.Manifests}
		if d.overrides != nil {
			files = append(files, d.overrides.Files()...)
		}
		// After a fault it is not known which values feed a Secret, so no line of values is shown.
		if len(step.faults) > 0 && !strings.Contains("/"+path, "/templates/") && !strings.HasSuffix(path, "Chart.yaml") {
			files = files[:1]
		} else if d.chart.Chart != nil {
			files = append(files, model.File{Path: path, Data: d.chart.Text(path)})
		}
		for _, file := range files {
			if file.Path == path && !file.Synthetic && line > file.LineOffset && line <= file.LineOffset+bytes.Count(file.Data, []byte("\n"))+1 && len(file.Data) > 0 {
				return file.Data, file.LineOffset
			}
		}
	}
	return nil, 0
}

// randomNames replaces each name that differs between two seeds with one that hides the part that does.
func (c *checker) randomNames(o *outcome) (*strings.Replacer, error) {
	var pairs []string
	for _, step := range o.steps {
		if step.rendered == nil || !step.rendered.DrawsAtRandom() {
			continue
		}
		again, err := c.redraw(step.rendered)
		if err != nil {
			return nil, err
		}
		for _, file := range step.Files {
			other, _ := again.File(file.Name)
			documents, _ := c.parser.Parse(other.Text, o.helm)
			for i := range min(len(documents), len(file.Documents)) {
				if name := file.Documents[i].Name; name != documents[i].Name && name != "" {
					pairs = append(pairs, name, mask(name, documents[i].Name))
				}
			}
		}
	}
	return strings.NewReplacer(pairs...), nil
}

// mask hides the words of a name that another drawing of it does not share.
func mask(name, other string) string {
	words, others := strings.Split(name, "-"), strings.Split(other, "-")
	for i, word := range words {
		if i >= len(others) || word != others[i] {
			words[i] = strings.Repeat("*", len(word))
		}
	}
	return strings.Join(words, "-")
}
