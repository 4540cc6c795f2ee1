package conceal

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/policy"
	"github.com/chartguard/chartguard/lint/internal/secret"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// Object is an object of a step, with the twins that tell what is secret in it and what is random.
type Object struct {
	*manifest.Object
	File     *timeline.File
	Document manifest.Document
	// ShownName has its random words masked.
	ShownName      string
	Decoy, Drawing secret.Twin
}

// Objects lists those of the last of some steps, with its CRDs first.
func (c *Concealer) Objects(steps []*evaluate.Step, helm helmver.Version) (objects []*Object, err error) {
	s, err := c.stepAt(steps, helm)
	if err != nil {
		return nil, err
	}
	drawings, err := c.redrawn(s.own, helm)
	eachObject(s.own.CRDs, func(file *timeline.File, document manifest.Document, o *manifest.Object) {
		decoy := o.Body
		if !o.Is("CustomResourceDefinition") {
			decoy, _ = s.WithDecoys(o.Body)
		}
		objects = append(objects, &Object{o, file, document, o.Name, secret.Twin{Value: decoy}, secret.Twin{Value: o.Body}})
	})
	eachObject(s.own.Files, func(file *timeline.File, document manifest.Document, o *manifest.Object) {
		object := &Object{o, file, document, o.Name, twinIn(s.decoys, o), secret.Twin{Value: o.Body}}
		if drawn := drawings[o]; drawn != nil {
			object.ShownName, object.Drawing.Value = maskRandom(o.Name, drawn.Name), drawn.Body
		}
		objects = append(objects, object)
	})
	return objects, err
}

// Secrets returns the secret parts of the [secret.Text] of one of the object's scalars. decoy is that scalar's twin.
func (o *Object) Secrets(path model.Path, scalar any, decoy secret.Twin) []secret.Span {
	switch text := secret.Text(scalar); {
	case text == "" || isName(path):
		return nil
	case o.Is("Secret") && (path[0] == "data" || path[0] == "stringData"):
		return []secret.Span{{End: len(text)}}
	}
	return decoy.Differences(scalar)
}

// Input returns, as JSON, what the rules get for a case with some steps, without its secrets.
func (c *Concealer) Input(source *evaluate.Case, helm helmver.Version, own []*evaluate.Step) ([]byte, error) {
	var err error
	steps, twins := make([]*step, len(own)), make([]*evaluate.Step, len(own))
	for i := range own {
		if steps[i], err = c.stepAt(own[:i+1], helm); err != nil {
			return nil, err
		}
		twins[i] = steps[i].twin
	}
	var inputs [2]any
	for i, side := range [][]*evaluate.Step{own, twins} {
		if inputs[i], err = policy.Plain(c.evaluator.Input(source, helm, side)); err != nil {
			return nil, err
		}
	}
	text, err := json.MarshalIndent(hider{steps: steps, mark: secret.Hidden}.inTree(inputs[0], secret.Twin{Value: inputs[1]}, nil), "", "  ")
	return append(text, '\n'), err
}

// inTree hides the secrets of a part of the rules' input.
func (h hider) inTree(tree any, twin secret.Twin, path model.Path) any {
	switch tree := tree.(type) {
	case map[string]any:
		shown, twins := make(map[string]any, len(tree)), twin.Entries(tree)
		for i, key := range model.SortedKeys(tree) {
			name := key
			if twins[key].HasOtherKey {
				name = fmt.Sprint(h.mark, " ", i+1)
			}
			shown[name] = h.inTree(tree[key], twins[key], path.With(key))
		}
		return shown
	case []any:
		shown := make([]any, len(tree))
		for i, inner := range twin.Items(tree) {
			shown[i] = h.inTree(tree[i], inner, path.At(i))
		}
		return shown
	case string, json.Number:
		text, body := fmt.Sprint(tree), slices.Index(path, "body")
		twinText, hasTwin := twin.Value.(string)
		if number, isNumber := twin.Value.(json.Number); isNumber {
			twinText, hasTwin = number.String(), true
		}
		// The facts may well differ in their counts and their moments, and only the values and the bodies hold users' numbers.
		_, isNumber := tree.(json.Number)
		if body >= 0 && isName(path[body+1:]) || isNumber && body < 0 && !slices.Contains(path, "values") {
			return tree
		}
		shown := h.alone(text)
		if hasTwin || body >= 0 {
			shown = h.beside(text, twinText)
		}
		if shown != text {
			return shown
		}
	}
	return tree
}
