package policy

import (
	"encoding/json"
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

var update = flag.Bool("update", false, "rewrite policies/input.schema.json and triggers.json")

type jsonSchema struct {
	Draft       string                 `json:"$schema,omitempty"`
	Ref         string                 `json:"$ref,omitempty"`
	Description string                 `json:"description,omitempty"`
	Type        string                 `json:"type,omitempty"`
	Items       *jsonSchema            `json:"items,omitempty"`
	Properties  map[string]*jsonSchema `json:"properties,omitempty"`
	Definitions map[string]*jsonSchema `json:"definitions,omitempty"`
}

// factComments returns the comments of package facts, by "Type" and "Type.Field".
func factComments(t *testing.T) map[string]string {
	paths, err := filepath.Glob("../facts/*.go")
	if err != nil {
		t.Fatal(err)
	}
	var declarations []ast.Decl
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		declarations = append(declarations, file.Decls...)
	}
	comments := map[string]string{}
	oneLine := func(group *ast.CommentGroup) string { return strings.Join(strings.Fields(group.Text()), " ") }
	for _, declaration := range declarations {
		if declared, ok := declaration.(*ast.GenDecl); ok && declared.Tok == token.TYPE {
			spec := declared.Specs[0].(*ast.TypeSpec)
			comments[spec.Name.Name] = oneLine(declared.Doc)
			for _, field := range spec.Type.(*ast.StructType).Fields.List {
				comments[spec.Name.Name+"."+field.Names[0].Name] = oneLine(field.Doc)
			}
		}
	}
	return comments
}

func schemaOf(t reflect.Type, comments map[string]string, definitions map[string]*jsonSchema) *jsonSchema {
	switch t.Kind() {
	case reflect.Slice:
		return &jsonSchema{Type: "array", Items: schemaOf(t.Elem(), comments, definitions)}
	case reflect.Struct:
		defined := &jsonSchema{Type: "object", Description: comments[t.Name()], Properties: map[string]*jsonSchema{}}
		for field := range t.Fields() {
			property := schemaOf(field.Type, comments, definitions)
			property.Description = comments[t.Name()+"."+field.Name]
			defined.Properties[field.Tag.Get("json")] = property
		}
		definitions[t.Name()] = defined
		return &jsonSchema{Ref: "#/definitions/" + t.Name()}
	}
	return &jsonSchema{Type: map[reflect.Kind]string{reflect.String: "string", reflect.Bool: "boolean", reflect.Int: "integer", reflect.Map: "object"}[t.Kind()]}
}

func TestTheInputSchemaIsFresh(t *testing.T) {
	const path = "../../../policies/input.schema.json"
	definitions := map[string]*jsonSchema{}
	schemaOf(reflect.TypeFor[facts.Input](), factComments(t), definitions)
	top := definitions["Input"]
	delete(definitions, "Input")
	top.Draft, top.Definitions = "http://json-schema.org/draft-07/schema#", definitions
	want, err := json.MarshalIndent(top, "", "  ")
	testfiles.Must(t, err)
	if want = append(want, '\n'); *update {
		testfiles.Must(t, os.WriteFile(path, want, 0o644))
	}
	if got, err := os.ReadFile(path); err != nil || string(got) != string(want) {
		t.Errorf("%s is stale (%v): run this test with -update", path, err)
	}
}
