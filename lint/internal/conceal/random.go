package conceal

import (
	"strings"

	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// What is drawn at random is no secret here, since no cluster will get the same. But it must not be shown as if one did.

// redrawn pairs a step's objects with those of another drawing. It returns nil if the step draws nothing.
func (c *Concealer) redrawn(own *evaluate.Step, helm helmver.Version) (map[*manifest.Object]*manifest.Object, error) {
	if own.Rendered == nil || !own.Rendered.DrawsAtRandom() {
		return nil, nil
	}
	twin, err := c.evaluator.Twin(own, helm, func(rendered *render.Rendered) (*render.Rendered, error) {
		request := rendered.Request
		request.Seed++
		return rendered.Prepared.Render(request, render.Emulate)
	})
	if err != nil {
		return nil, err
	}
	return twinsOf(own.Files, twin.Files), nil
}

// masksOf returns what masks the random names of a result's objects.
func (c *Concealer) masksOf(r *evaluate.Result) (*strings.Replacer, error) {
	pairs, isKnown := c.randomNames[keyOf(r)]
	for i := 0; !isKnown && i < len(r.Steps); i++ {
		if c.isNeverQuoted(r, i) {
			continue
		}
		twins, err := c.redrawn(r.Steps[i], r.Helm)
		if err != nil {
			return strings.NewReplacer(), err
		}
		eachObject(r.Steps[i].Files, func(_ *timeline.File, _ manifest.Document, o *manifest.Object) {
			if twin := twins[o]; twin != nil && twin.Name != o.Name && o.Name != "" {
				pairs = append(pairs, o.Name, maskRandom(o.Name, twin.Name))
			}
		})
	}
	c.randomNames[keyOf(r)] = pairs
	return strings.NewReplacer(pairs...), nil
}

// maskRandom hides the words of a name that another drawing of it does not share.
func maskRandom(name, other string) string {
	words, others := strings.Split(name, "-"), strings.Split(other, "-")
	for i, word := range words {
		if i >= len(others) || word != others[i] {
			words[i] = strings.Repeat("*", len(word))
		}
	}
	return strings.Join(words, "-")
}
