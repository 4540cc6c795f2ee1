package apiserver

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

const widgetSchema = `{type: object, required: [size], x-kubernetes-validations: [{rule: self.size <= self.most, message: too large}], properties: {
    size: {type: integer}, most: {type: integer, default: 5}, colour: {type: string, enum: [red, blue]},
    zone: {type: string, maxLength: 9, x-kubernetes-validations: [{rule: self == oldSelf, message: cannot move}]},
    token: {type: string, pattern: '^x'}, free: {type: object, x-kubernetes-preserve-unknown-fields: true}}}`

func widget(spec string) string { return object("example.com/v1", "Widget", "spec: {"+spec+"}") }

func TestACustomResourceMustFitItsDefinition(t *testing.T) {
	crd := parse(t, widgetCRD(widgetSchema))
	if got := server.Create(crd, nil); len(got) > 0 {
		t.Fatalf("the CRD gives %+v", got)
	}
	for spec, want := range map[string]string{
		"size: 5, free: {any: 1}": "",
		"size: 6":                 "invalid-value spec",
		"size: big":               "wrong-type spec.size",
		"colour: red":             "invalid-value spec.size",
		"size: 1, colour: green":  "invalid-value spec.colour",
		"size: 1, color: red":     "unknown-field spec.color",
		"size: 1, colour: null":   "null-field spec.colour",
		"size: 1, token: hunter2": "invalid-value spec.token",
	} {
		violations := server.Create(parse(t, widget(spec)), crd)
		if got := summary(violations); got != want || len(violations) > 0 && strings.Contains(violations[0].Detail, "hunter2") {
			t.Errorf("%s: got %+v, want %s", spec, violations, want)
		}
	}
	refusal := server.Update(parse(t, widget("size: 1, zone: a")), parse(t, widget("size: 2, zone: b")), crd, Patch)
	if len(refusal.Changes) != 1 || refusal.Changes[0].At.Field() != "spec.zone" || refusal.Changes[0].Detail != "cannot move" {
		t.Errorf("the update gives %+v", refusal)
	}
}

func TestWellKnownKindsAreCheckedWithoutTheirDefinition(t *testing.T) {
	for text, want := range map[string]string{
		object("monitoring.coreos.com/v1", "ServiceMonitor", "spec: {endpoints: [{port: web, interval: 30s}]}"): "",
		object("monitoring.coreos.com/v1", "ServiceMonitor", "spec: {endpoints: [{interval: 30}]}"):             "wrong-type spec.endpoints[0].interval",
		object("gateway.networking.k8s.io/v1", "HTTPRoute", "spec: {hostname: a}"):                              "unknown-field spec.hostname",
		widget("anything: 1"): "",
	} {
		violations := server.Create(parse(t, text), nil)
		if got := summary(violations); got != want || strings.HasPrefix(want, "unknown") && violations[0].Assumes == "" {
			t.Errorf("%s: got %+v, want %s", text, violations, want)
		}
	}
}

func TestPublishersNameTheRequiredReleases(t *testing.T) {
	required, err := os.ReadFile("../../../go.mod")
	if err != nil {
		t.Fatal(err)
	}
	for group, module := range map[string]string{"monitoring.coreos.com": "apis/monitoring", "gateway.networking.k8s.io": "gateway-api"} {
		if release := regexp.MustCompile(module + ` v(\d+\.\d+)`).FindSubmatch(required)[1]; !strings.HasSuffix(publishers[group], " "+string(release)) {
			t.Errorf("go.mod has %s, and messages say %s", release, publishers[group])
		}
	}
}

func TestARepeatedPartOfASchemaIsJudgedAsInItsPlace(t *testing.T) {
	const (
		good = "{type: object, properties: {name: {type: string}}}"
		bad  = "{type: object, properties: {name: {type: text}}}"
	)
	twice := func(first, second string) string {
		return "{type: object, properties: {a: " + first + ", b: " + second + "}}"
	}
	around := func(more string) string { return "{type: object, properties: {part: " + good + "}, " + more + "}" }
	for schema, valid := range map[string]bool{
		twice(good, good): true,
		twice(good, bad):  false,
		twice(bad, bad):   false,
		twice(good, around("x-kubernetes-validations: [{rule: has(self.part.name)}]")):                                                       true,
		twice(good, around("default: {part: {name: 1}}")):                                                                                    false,
		twice(good, "{type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [part], items: "+around("required: [part]")+"}"): false,
	} {
		if violations := server.Create(parse(t, widgetCRD(schema)), nil); (len(violations) == 0) != valid {
			t.Errorf("%s: got %+v", schema, violations)
		}
	}
}

func TestAnUnusedPartStillCountsWhereItMatters(t *testing.T) {
	const part = "{type: object, properties: {size: {type: integer}}"
	for spec, refused := range map[string]bool{
		"properties: {disk: " + part + "}}":                                                        false,
		"required: [disk], properties: {disk: " + part + "}}":                                      true,
		"x-kubernetes-validations: [{rule: has(self.disk)}], properties: {disk: " + part + "}}":    true,
		"x-kubernetes-validations: [{rule: '!has(self.disk)'}], properties: {disk: " + part + "}}": false,
		"required: [disk], properties: {disk: " + part + ", default: {size: 1}}}":                  false,
	} {
		crd := parse(t, widgetCRD("{type: object, "+spec+"}"))
		if found := server.Create(parse(t, object("example.com/v1", "Widget", "spec: {}")), crd); len(found) > 0 != refused {
			t.Errorf("%s: got %+v", spec, found)
		}
	}
}
