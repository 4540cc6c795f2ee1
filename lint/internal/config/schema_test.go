package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"sigs.k8s.io/yaml"

	"github.com/chartguard/chartguard/lint/internal/testfiles"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

const (
	docs       = "../../../docs/"
	schemaFile = docs + "chartguard.schema.json"
)

type schema struct {
	Properties           map[string]*schema
	AdditionalProperties json.RawMessage
	Items                *schema
	AnyOf, AllOf         []*schema
	Ref                  string `json:"$ref"`
	Definitions          map[string]*schema
	Enum, Examples       []json.RawMessage
}

// TestSchemaAgreesWithTheCode asks the reader, at each map of the schema, which keys it knows,
// and gives it each value that the schema lists.
func TestSchemaAgreesWithTheCode(t *testing.T) {
	data, err := os.ReadFile(schemaFile)
	testfiles.Must(t, err)
	var root schema
	testfiles.Must(t, json.Unmarshal(data, &root))
	missingKey := regexp.MustCompile(`is required here$`)

	var visit func(s *schema, frame string)
	visit = func(s *schema, frame string) {
		if s == nil {
			return
		}
		for _, value := range slices.Concat(s.Enum, s.Examples) {
			if _, err := parse(workspace.New(testfiles.View(t)), "c", fmt.Appendf(nil, frame, value)); err != nil && !missingKey.MatchString(err.Error()) {
				t.Errorf("%s: %v", frame, err)
			}
		}
		if s.Properties != nil {
			_, err := parse(workspace.New(testfiles.View(t)), "c", fmt.Appendf(nil, frame, "{unheard: 1}"))
			unknown, ok := errors.AsType[*UnknownError](err)
			if want := slices.Sorted(maps.Keys(s.Properties)); !ok || !slices.Equal(unknown.Valid, want) {
				t.Errorf("%s: the schema has %v, the code says %#v", frame, want, err)
			}
		}
		for key, property := range s.Properties {
			visit(property, fmt.Sprintf(frame, "{"+key+": %s}"))
		}
		var entry schema
		if json.Unmarshal(s.AdditionalProperties, &entry) == nil {
			visit(&entry, fmt.Sprintf(frame, "{name: %s}"))
		}
		visit(s.Items, fmt.Sprintf(frame, "[%s]"))
		for _, part := range slices.Concat(s.AnyOf, s.AllOf, []*schema{root.Definitions[path.Base(s.Ref)]}) {
			visit(part, frame)
		}
	}
	visit(&root, "%s")
}

func TestDocumentedConfigsAreValid(t *testing.T) {
	compiled, err := jsonschema.NewCompiler().Compile(schemaFile)
	testfiles.Must(t, err)
	configs := []string{sample}
	for _, page := range []string{"configuration.md", "deployers.md"} {
		text, err := os.ReadFile(docs + page)
		testfiles.Must(t, err)
		for _, block := range regexp.MustCompile("(?s)```yaml\r?\n(# \\.chartguard\\.yaml.*?)```").FindAllSubmatch(text, -1) {
			configs = append(configs, string(block[1]))
		}
	}
	if len(configs) < 3 {
		t.Fatal("the manual's examples were not found")
	}
	for _, text := range configs {
		_, err := parse(workspace.New(testfiles.View(t)), "c", []byte(text))
		testfiles.Must(t, err)
		var document any
		testfiles.Must(t, yaml.Unmarshal([]byte(text), &document))
		testfiles.Must(t, compiled.Validate(document))
	}
}
