package render

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// schema is a values.schema.json, compiled without reading anything else.
type schema struct {
	compiled *jsonschema.Schema
	err      error
	// externalRefs lists the references that were left out.
	externalRefs []string
}

const schemaURL = "file:///values.schema.json"

// offlineLoader refuses every reference that leaves the schema.
type offlineLoader struct{ asked *bool }

func (o offlineLoader) Load(string) (any, error) {
	*o.asked = true
	return nil, errors.New("not fetched")
}

func compileSchema(text []byte, modern bool) *schema {
	document, err := decodeSchema(text, modern)
	if err != nil {
		return &schema{err: err}
	}
	top, _ := document.(map[string]any)
	draft, _ := top["$schema"].(string)
	if !modern && !strings.Contains(draft, "draft-0") {
		delete(top, "$schema")
	}
	s := &schema{}
	if s.compile(document, modern) {
		if _, known := top["$schema"]; known && !strings.Contains(draft, "//json-schema.org/") {
			s.externalRefs = append(s.externalRefs, draft)
			delete(top, "$schema")
		}
		s.dropExternalRefs(document)
		slices.Sort(s.externalRefs)
		s.externalRefs = slices.Compact(s.externalRefs)
		if s.compile(document, modern) {
			s.err = nil
		}
	}
	if !modern {
		// The older library took schemas that break their own draft, so that is no refusal.
		s.err = nil
	}
	return s
}

// decodeSchema returns an error for a file that Helm refuses before it looks at any keyword.
func decodeSchema(text []byte, modern bool) (any, error) {
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, errors.New("values.schema.json is empty; write {} in it, or delete the file")
	}
	var first json.RawMessage
	if !modern && json.NewDecoder(bytes.NewReader(text)).Decode(&first) == nil {
		// The older library ignores whatever follows the first JSON value.
		text = first
	}
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		return nil, err
	}
	switch document.(type) {
	case map[string]any, bool:
		return document, nil
	}
	return nil, errors.New("values.schema.json must hold a JSON object, such as {}")
}

// compile reports whether the document refers to another one.
func (s *schema) compile(document any, modern bool) (hasExternalRefs bool) {
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(offlineLoader{&hasExternalRefs})
	if !modern {
		compiler.DefaultDraft(jsonschema.Draft7)
		compiler.AssertFormat()
	}
	if s.err = compiler.AddResource(schemaURL, document); s.err == nil {
		s.compiled, s.err = compiler.Compile(schemaURL)
	}
	return hasExternalRefs
}

func (s *schema) dropExternalRefs(node any) {
	switch node := node.(type) {
	case map[string]any:
		if reference, ok := node["$ref"].(string); ok && !strings.HasPrefix(reference, "#") {
			address, _, _ := strings.Cut(reference, "#")
			s.externalRefs = append(s.externalRefs, address)
			delete(node, "$ref")
		}
		for _, inner := range node {
			s.dropExternalRefs(inner)
		}
	case []any:
		for _, inner := range node {
			s.dropExternalRefs(inner)
		}
	}
}

// hasSchema reports whether the chart has a values.schema.json, even an empty one.
func (sc *storedChart) hasSchema() bool { return sc.paths["values.schema.json"] != "" }

func (p *Prepared) schemaOf(inst *instance) *schema {
	if p.Helm.Has(helmver.ModernSchema) {
		return inst.stored.schemas[1]()
	}
	return inst.stored.schemas[0]()
}

func (p *Prepared) validate() {
	p.root.walk(nil, func(inst *instance, prefix model.Path) {
		if !inst.stored.hasSchema() {
			return
		}
		p.Noted |= helmver.ModernSchema
		s, file := p.schemaOf(inst), inst.stored.paths["values.schema.json"]
		for _, address := range s.externalRefs {
			p.Unchecked = append(p.Unchecked, fmt.Sprintf("%s refers to %s, which is not read: values are not checked against it", file, address))
		}
		if s.err != nil {
			cause, _, _ := strings.Cut(s.err.Error(), "\n")
			p.Faults = append(p.Faults, Fault{Kind: model.FaultBadSchema, Location: model.Location{File: file}, Cause: cause, Symptom: schemaSymptom})
		} else if s.compiled == nil {
			p.Unchecked = append(p.Unchecked, fmt.Sprintf("%s could not be applied as Helm %s reads it", file, p.Helm))
		}
		own, _ := prefix.Lookup(p.Values)
		var violation *jsonschema.ValidationError
		if s.compiled != nil && errors.As(s.compiled.Validate(own), &violation) {
			faults := p.schemaFaults(violation, prefix, file)
			slices.SortFunc(faults, func(a, b Fault) int { return strings.Compare(a.Cause, b.Cause) })
			p.Faults = append(p.Faults, faults...)
		}
	})
}

const schemaSymptom = "values don't meet the specifications of the schema(s)"

var english = message.NewPrinter(language.English)

func (p *Prepared) schemaFaults(violation *jsonschema.ValidationError, prefix model.Path, file string) []Fault {
	var faults []Fault
	add := func(key model.Path, cause string, placeholder any) {
		value, _ := key.Lookup(p.Values)
		faults = append(faults, Fault{
			Kind: model.FaultSchema, Location: model.Location{File: file}, Symptom: schemaSymptom,
			Cause: cmp.Or(key.Field(), "the top of the values") + " " + cause, Value: key,
			Unset: value == nil || value == "" || placeholder == nil && cause == noAlternativeMatches, Placeholder: placeholder,
		})
	}
	key := prefix.With(violation.InstanceLocation...)
	// The library's own words are used only where they quote no value, which could be a secret.
	switch fault := violation.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		for _, cause := range violation.Causes {
			faults = append(faults, p.schemaFaults(cause, prefix, file)...)
		}
	case *kind.Required:
		for _, name := range fault.Missing {
			add(key.With(name), "is required", Placeholder(key.With(name)))
		}
	case *kind.AdditionalProperties:
		for _, name := range fault.Properties {
			add(key.With(name), "is not a key that the schema allows", nil)
		}
	case *kind.Enum:
		add(key, "must be one of "+fmt.Sprint(fault.Want), values.AsSet(firstSet(fault.Want)))
	case *kind.Pattern:
		add(key, "must match "+fault.Want, placeholderText)
	case *kind.Format:
		add(key, "must be a valid "+fault.Want, nil)
	case *kind.AnyOf, *kind.OneOf:
		add(key, noAlternativeMatches, nil)
	case *kind.Type:
		add(key, "breaks the schema: "+fault.LocalizedString(english), placeholdersByType[fault.Want[0]])
	case *kind.MinLength:
		add(key, "breaks the schema: "+fault.LocalizedString(english), placeholderText)
	default:
		add(key, "breaks the schema: "+fault.LocalizedString(english), nil)
	}
	return faults
}

var placeholdersByType = map[string]any{"string": placeholderText, "integer": int64(1), "number": int64(1), "boolean": false}

const noAlternativeMatches = "does not meet one of the schema's alternatives"

// firstSet returns the first of an enum's values that is not empty, or nil.
func firstSet(choices []any) any {
	for _, choice := range choices {
		if !values.IsEmpty(choice) {
			return choice
		}
	}
	return nil
}

// Schemas joins the schemas of the chart and of its subcharts, to tell whether another version has the same.
func (c *Chart) Schemas() string {
	var all strings.Builder
	c.root.walk(func(sc *storedChart) { all.Write(sc.chart.Schema) })
	return all.String()
}
