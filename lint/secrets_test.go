package lint

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

const secretObject = "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\n"

func TestAWordThatOnlyEqualsASecretIsNotBlanked(t *testing.T) {
	t.Parallel()
	for message, files := range map[string]testfiles.Files{
		`no template "shop.fullName"`: {"values.yaml": "password: shop", "templates/a.yaml": secretObject + `stringData: {a: {{ .Values.password }}, b: {{ include "shop.fullName" . }}}`},
		"spec.template.spec.containers[0].ports[0].containerPort 70000 is invalid": {
			"values.yaml": "password: invalid\ntoken: containers", "templates/a.yaml": proxy + "          ports: [{containerPort: 70000}]\n          args: [{{ .Values.password }}, {{ .Values.token }}]",
		},
		`"pass"`: {"values.yaml": "secret: shop-db\nsecretKey: pass", "templates/a.yaml": strings.Replace(secretObject, "s}", "shop-db}", 1) + "stringData: {a: b}\n---\n" + proxy +
			"          env: [{name: A, valueFrom: {secretKeyRef: {name: {{ .Values.secret }}, key: {{ .Values.secretKey }}}}}]"},
		// The twin takes the other branch, and so has no such fault.
		".Values.swift.url": {"values.yaml": "storage: swift", "templates/a.yaml": secretObject + `{{ if eq .Values.storage "swift" }}{{ .Values.swift.url }}{{ end }}`},
	} {
		report := asJSON(t, lintChart(t, files, Request{AllowIncomplete: new(true)}))
		if !strings.Contains(report, strings.ReplaceAll(message, `"`, `\"`)) || strings.Contains(report, "redacted") {
			t.Errorf("want %s in %s", message, report)
		}
	}
}

func TestASecretWhoseContentIsAtFaultIsHidden(t *testing.T) {
	t.Parallel()
	report := lintChart(t, testfiles.Files{
		"values.yaml": "password: hunter2", "templates/a.yaml": `{{ if hasPrefix "hunt" .Values.password }}{{ fail (print .Values.password " is too weak") }}{{ end }}`,
	}, Request{Values: Values{Set: []string{"a=b"}}})
	want(t, strings.HasSuffix(only(t, report, "values/refused").Message, "[redacted] is too weak"), "true")
}

func TestWhatATemplateLooksUpInASecretIsHidden(t *testing.T) {
	t.Parallel()
	testfiles.Make(t, testfiles.Files{
		"cluster.yaml": secretObject + "stringData: {a: made-up-word}", "c/Chart.yaml": chartFile,
		"c/templates/a.yaml": proxy + `          imagePullPolicy: {{ (lookup "v1" "Secret" .Release.Namespace "s").data.a | b64dec | upper }}`,
	})
	request := Request{Paths: []string{"c"}, Existing: []string{"cluster.yaml"}}
	input, err := inspectIn(t, request)
	testfiles.Must(t, err)
	all := asJSON(t, runQuickly(t, request)) + string(input)
	want(t, fmt.Sprint(strings.Contains(all, `\"[redacted]\"`), strings.Contains(all, "MADE-UP")), "true false")
}

func TestInspectHidesSecretsUnlessAsked(t *testing.T) {
	t.Parallel()
	testfiles.Make(t, testfiles.Files{
		"c/Chart.yaml": chartFile, "c/values.yaml": "{word: made-up-word, level: verbose, existingSecret: own-secret}",
		"c/templates/a.yaml": secretObject + `stringData: {config: "log {{ .Values.level }}\nuse {{ .Values.word }}"}`,
		"c/templates/b.yaml": fmt.Sprintf(configMap, "a", "{{ .Values.level }}"),
	})
	for shows, expected := range map[bool]string{false: "false true true", true: "true true true"} {
		input, err := inspectIn(t, Request{Paths: []string{"c"}, ShowSecrets: shows})
		testfiles.Must(t, err)
		has := func(text string) bool { return strings.Contains(string(input), text) }
		want(t, fmt.Sprint(has("made-up-word"), has(`"level": "verbose"`), has("own-secret")), expected)
	}
}

func TestAVariableThatIsACredentialStaysOneUnderAnotherKey(t *testing.T) {
	t.Parallel()
	root := func(token string) string {
		return fluxKustomization("root", "path: prod") + fluxKustomization("apps", "path: apps, postBuild: {substitute: {API_TOKEN: "+token+"}}")
	}
	change(t, testfiles.Files{
		"prod/root.yaml": root("made-up-1"), "apps/shop.yaml": helmRelease("shop", "c", "  values: {motto: 'use ${API_TOKEN}'}"),
		"c/Chart.yaml": chartFile, "c/templates/a.yaml": fmt.Sprintf(configMap, "a", "{{ .Values.motto | upper }}"),
	}, testfiles.Files{"prod/root.yaml": root("made-up-2")})
	diff, err := diffIn(t, Request{ChangedSince: "main"})
	testfiles.Must(t, err)
	if text := string(diff); strings.Contains(strings.ToLower(text), "made-up") || !strings.Contains(text, "USE (hidden, changed)") {
		t.Errorf("got %s", text)
	}
}

func TestALoginInAURLReachesNoReportAndNoError(t *testing.T) {
	t.Parallel()
	testfiles.Make(t, testfiles.Files{"a.yaml": application("shop", "source: {repoURL: 'https://made-up-word@example.com/a?sig=made-up-word', chart: db, targetRevision: 1.0.0}")})
	report, err := runIn(t, Request{})
	input, _ := inspectIn(t, Request{})
	if all := fmt.Sprint(asJSON(t, report), err, string(input)); strings.Contains(all, "made-up") || !strings.Contains(all, "example.com/a") {
		t.Errorf("got %s", all)
	}
	testfiles.WantError(t, err, ErrIncomplete.Error())
}
