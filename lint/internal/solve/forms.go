package solve

import (
	"slices"

	"github.com/chartguard/chartguard/lint/internal/manual"
	"github.com/chartguard/chartguard/lint/internal/outline"
	"github.com/chartguard/chartguard/lint/internal/values"
)

func named(name string) any { return map[string]any{"name": name} }

const yamlText = "first: one\nsecond: two"

var (
	listForms   = []any{[]any{"first", "second"}, []any{named("first"), named("second")}, []any{yamlText}}
	mapForms    = []any{map[string]any{"first": "one", "second": "two"}, map[string]any{"first": named("one"), "second": named("two")}}
	scalarForms = []any{"example", int64(1), "1.2.3", yamlText, "- name: first"}
)

// OtherForms returns the values of other types that a key's author may have had in mind instead of a tried one.
// isSound is set if the tried one has the documented shape and suits its field, so that another must be faultless to
// be better.
func (s *Solver) OtherForms(a values.Assignment) (forms []any, isSound bool) {
	key, given := s.Outline.Values.Find(a.Path), manual.ShapeOf(a.Value)
	documented := s.Manual.Of(key).Shape
	number, isWhole := a.Value.(int64)
	switch {
	case a.Origin == values.OtherForm:
		return nil, true
	case isWhole && a.Origin == values.Typed && documented != manual.Number:
		return []any{float64(number), "example"}, false
	case isWhole && a.Origin != values.Guessed:
		return []any{float64(number)}, false // That is what a values file gives.
	case a.Origin == values.Offered, a.Origin == values.Example, a.Origin == values.Typed && isScalar(given):
		return nil, true
	case a.Origin == values.Typed && given == documented && LandsIn(key, FieldNamedBy(key.Name)):
		return nil, true
	case a.Origin == values.Typed && given == documented:
		return map[manual.Shape][]any{manual.List: listForms, manual.Map: mapForms}[given], true
	case documented == manual.List:
		return listForms, false
	case documented == manual.Map && a.Origin == values.Guessed && key.Has(outline.AsText):
		return slices.Concat(listForms, mapForms, []any{yamlText}), false
	case documented == manual.Map:
		return slices.Concat(listForms, mapForms), false
	case documented == manual.Text && isScalar(given):
		return slices.Concat(scalarForms, mapForms[:1]), false
	}
	return slices.Concat(scalarForms, listForms, mapForms), a.Origin == values.Typed
}
