package lint

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/locate"
	"github.com/chartguard/chartguard/lint/internal/matrix"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/plan"
)

// report turns the ledger's entries into findings, once Helm's engine has confirmed them.
func (c *checker) report() error {
	firstAt := map[sharedLine]int{}
	for _, e := range c.ledger.entries {
		stands, err := c.confirm(e)
		if err != nil {
			return err
		}
		if !stands {
			continue
		}
		sourced := c.describe(e)
		finding := &sourced.Finding
		if c.joinsEarlier(sourced, e.hit.Key, firstAt) {
			continue
		}
		if finding.When.Helm = e.releases; e.releases == nil {
			if finding.When.Helm, finding.Causes, err = c.releasesOf(e); err != nil {
				return err
			}
		}
		if err := c.conceal(finding, e.outcome); err != nil {
			return err
		}
		c.result.Findings = append(c.result.Findings, sourced)
	}
	return nil
}

// sharedLine is a line of a template that writes the same fault into several objects.
type sharedLine struct {
	rule, release, key string
	severity           model.Severity
	latent             bool
	location           Location
}

// joinsEarlier makes a finding a related object of the first that has the same cause on the same line, if there is one.
func (c *checker) joinsEarlier(sourced model.Sourced, key string, firstAt map[sharedLine]int) bool {
	f := sourced.Finding
	if f.Location.Line == 0 || f.Object.Kind == "" {
		return false
	}
	line := sharedLine{f.Rule, f.Release, key, f.Severity, f.Latent, f.Location}
	if f.Latent {
		line.key = ""
	}
	at, known := firstAt[line]
	if !known {
		firstAt[line] = len(c.result.Findings)
		return false
	}
	first := &c.result.Findings[at].Finding
	if first.Object != f.Object {
		first.Related = append(first.Related, Related{Object: f.Object, Location: Location{File: sourced.Template}, Note: sameFault})
	}
	return true
}

const sameFault = "has the same fault"

func (c *checker) describe(e *entry) model.Sourced {
	o, h := e.outcome, e.hit
	step := o.steps[h.step]
	finding := Finding{
		Rule: h.Rule, Severity: h.Severity, Latent: e.latent, Message: h.Message, Fix: h.Fix, Symptom: *h.Symptom,
		Assumes: slices.Clone(h.Assumes), Steps: slices.Clone(h.Steps), Chart: step.deployment.label(), Release: step.Release.Name,
		Location: Location{File: cmp.Or(h.Place.File, step.deployment.label()), Line: h.Place.Line},
		When:     When{ValueSets: e.valueSets}, Fingerprint: h.identity.Fingerprint(),
	}
	if step.Release.Deployer == model.Kubectl {
		finding.Release, finding.When.ValueSets = "", nil
	}
	if probe := o.scenario.probe; e.latent {
		finding.When.Set = matrix.Arguments(step.deployment.settings)
		if probe != nil {
			finding.When.ReleaseName = probe.ReleaseName
		}
	}
	template, key := finding.Location.File, model.Path(nil)
	if h.Value != "" {
		key = model.ParseKey(h.Value)
	}
	if h.item != nil {
		var behind model.Path
		template, finding.Object = h.item.File.Path, objectOf(h.item)
		if finding.Location, behind = c.locator.Field(step.rendered, h.item, h.FieldPath()); key == nil {
			key = behind
		}
		if knob := locate.Knob(step.rendered, h.item.File, h.Knob); h.Knob != "" && knob != "" {
			finding.Fix += " The chart sets that under " + knob + "."
		}
	}
	if key != nil && step.rendered != nil {
		finding.Value = c.locator.Value(step.rendered.Prepared, key)
	}
	for _, related := range h.Related {
		if item := o.plan.Item(related.Object.ID); item != nil {
			finding.Related = append(finding.Related, c.related(o, item, model.Path{"kind"}, related.Note))
		}
	}
	for _, other := range e.others {
		finding.Related = append(finding.Related, c.related(o, other.item, other.FieldPath(), sameFault))
	}
	return model.Sourced{Finding: finding, Template: template}
}

func objectOf(item *plan.Item) Object {
	return Object{Kind: item.Kind, Namespace: item.Namespace, Name: item.Name}
}

func (c *checker) related(o *outcome, item *plan.Item, path model.Path, note string) Related {
	location, _ := c.locator.Field(o.steps[item.Step].rendered, item, path)
	return Related{Object: objectOf(item), Location: location, Note: note}
}

// conceal adds the snippets, and takes secrets and random names out of a finding.
func (c *checker) conceal(finding *Finding, o *outcome) error {
	if o.rendering.secrets == nil {
		o.rendering.secrets = new(locate.SecretsOf(o.renders(), o.plan.Items()))
	}
	secrets := o.rendering.secrets
	masks, err := c.randomNames(o)
	if err != nil {
		return err
	}
	texts := []*string{&finding.Message, &finding.Fix, &finding.Symptom}
	names := []*string{&finding.Object.Name}
	locations := []*Location{&finding.Location, &finding.Value.Location}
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
