package conceal

import (
	"slices"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// mark ends the line whose snippet a case asks for.
const mark = "<<<"

// marked removes the mark from a text, and returns its line's number and text.
func marked(text string) (clean string, number int, line string) {
	lines := strings.Split(text, "\n")
	at := slices.IndexFunc(lines, func(line string) bool { return strings.HasSuffix(line, mark) })
	return strings.Replace(text, mark, "", 1), at + 1, strings.TrimSuffix(lines[at], mark)
}

func TestSnippetsOfValues(t *testing.T) {
	// The keys under "free" are read, so only their names and their form can hide them.
	texts := map[string]string{"values.yaml": "db: {}", "templates/a.yaml": "{{ $_ := list (toYaml .Values.free) .Values.name .Values.db.host }}"}
	for text, shown := range map[string]bool{
		"name: shop<<<":          true,
		"replicas: 2<<<":         true,
		"db:<<<\n  hots: abcdef": true,
		"db:\n  host: postgres://app@db:5432/shop<<<":                                  true,
		"free:\n  existingSecret: shop-db<<<":                                          true,
		"free:\n  secrets:\n    name: shop-db<<<":                                      true,
		"free:\n  usePassword: true<<<":                                                true,
		"free:\n- name: MODE\n  value: fast<<<\n- name: DB_PASSWORD\n  value: hunter2": true,
		"free:\n- name: DB_PASSWORD\n  value: hunter2\n- value: fast<<<\n  name: MODE": true,

		"wrod: hunter2<<<":                              false,
		"pin: 12345678<<<":                              false,
		"db: {host: a, wrod: hunter2}<<<":               false,
		"wrods:\n- hunter2<<<":                          false,
		"wrods: [hunter2]<<<":                           false,
		"free:\n  secretKey: hunter2<<<":                false,
		"free:\n  userPassword: hunter2<<<":             false,
		"free:\n  adminPasword: hunter2<<<":             false,
		"free:\n  API_TOEKN: hunter2<<<":                false,
		"free:\n  licenseKey: hunter2<<<":               false,
		"free: {tokn: hunter2, other: }<<<":             false,
		"free:\n  credentials:\n    db: hunter2<<<":     false,
		"free:\n  pasword:\n    hunter2<<<":             false,
		"free: |\n  login app hunter2<<<":               false,
		"free: [--db-password=hunter2]<<<":              false,
		"db:\n  host: postgres://app:pw@db/shop<<<":     false,
		"db:\n  host: app:pw@tcp(db)/shop<<<":           false,
		"free:\n- name: DB_PASS\n  value: hunter2<<<":   false,
		"free:\n- value: hunter2<<<\n  name: DB_PASS":   false,
		"free:\n- {name: DB_PASS, value: hunter2}<<<":   false,
		"free:\n- name: DB_PASS\n  value:\n    abcd<<<": false,
	} {
		text, number, want := marked(text)
		if !shown {
			want = ""
		}
		if got := stepOf(t, texts, text).snippet([]byte(text), number); got != want {
			t.Errorf("line %d of %q: got %q, want %q", number, text, got, want)
		}
	}
}

func TestSnippetsOfTemplates(t *testing.T) {
	for text, shown := range map[string]bool{
		"password: {{ .Values.password | quote }}<<<":               true,
		"url: pg://{{ .Values.user }}:{{ .Values.password }}@db<<<": true,
		"- name: DB_PASSWORD\n  value: {{ .Values.password }}<<<":   true,
		"- name: DB_PASSWORD<<<\n  value: hunter2":                  true,
		"secret:\n  secretName: tls<<<":                             true,
		"secret:\n  defaultMode: 644<<<":                            true,
		"topologyKey: kubernetes.io/hostname<<<":                    true,
		"args:\n- |\n  run --password $PASSWORD<<<":                 true,
		"kind: Secret\ndata: {}\nmetadata:\n  name: a<<<":           true,

		`password: {{ .Values.password | default "hunter2" }}<<<`: false,
		"- name: DB_PASSWORD\n{{- if .a }}\n  value: hunter2<<<":  false,
		"- name: DB_PASSWORD\n  value: |\n    hunter2<<<":         false,
		"args:\n- |\n  run --password hunter2<<<":                 false,
		"private.pem: |\n  name: abcdef<<<":                       false,
		"kind: Secret\ndata:\n  a: abcd<<<":                       false,
		"a: " + strings.Repeat("b", longestSnippet) + mark:        false,
	} {
		text, number, want := marked(text)
		if !shown {
			want = ""
		}
		if got := stepOf(t, nil, "").snippet([]byte(text), number); got != want {
			t.Errorf("line %d of %q: got %q, want %q", number, text, got, want)
		}
	}
}

func TestALineOutsideTheFileHasNoSnippet(t *testing.T) {
	for _, line := range []int{-1, 0, 2} {
		if got := stepOf(t, nil, "").snippet([]byte("a: b"), line); got != "" {
			t.Errorf("line %d: got %q", line, got)
		}
	}
}

// stepOf renders a chart of some files with a values file.
func stepOf(t *testing.T, texts map[string]string, given string) *step {
	t.Helper()
	stored := &model.Chart{Path: "c", Files: []model.ChartFile{{Name: "Chart.yaml", Path: "c/Chart.yaml", Data: []byte(testfiles.Chart("c"))}}}
	for name, text := range texts {
		stored.Files = append(stored.Files, model.ChartFile{Name: name, Path: "c/" + name, Data: []byte(text)})
	}
	loaded, fault := render.Load(stored, model.Limits{}.WithDefaults(), false)
	if fault != nil {
		t.Fatal(fault)
	}
	overrides, err := values.New(model.Values{Files: []model.File{{Path: "given.yaml", Data: []byte(given)}}})
	testfiles.Must(t, err)
	rendered, err := loaded.Prepare(overrides, helmver.Newest(3)).Render(render.Request{Helm: helmver.Newest(3), Name: "demo"}, render.Emulate)
	testfiles.Must(t, err)
	return &step{origins: originsOf(rendered, new(manifest.Parser)), own: &evaluate.Step{Rendered: rendered}}
}
