package locate

import (
	"slices"
	"strings"
	"testing"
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
	texts := chart{"values.yaml": "db: {}", "templates/a.yaml": "{{ $_ := list (toYaml .Values.free) .Values.name .Values.db.host }}"}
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
		if got := secretsOf(t, texts, text).Snippet([]byte(text), number); got != want {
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
		if got := SecretsOf(nil, nil, nil).Snippet([]byte(text), number); got != want {
			t.Errorf("line %d of %q: got %q, want %q", number, text, got, want)
		}
	}
}

func TestALineOutsideTheFileHasNoSnippet(t *testing.T) {
	for _, line := range []int{-1, 0, 2} {
		if got := SecretsOf(nil, nil, nil).Snippet([]byte("a: b"), line); got != "" {
			t.Errorf("line %d: got %q", line, got)
		}
	}
}

func TestRedact(t *testing.T) {
	const secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: shop}\n"
	for _, c := range []struct{ template, given, text, want string }{
		{"", "userPassword: hunter2", "is hunter2", "is [redacted]"},
		{"", "secretKey: hunter2", "is hunter2", "is [redacted]"},
		{"", "secretKey: admin-password", "lacks admin-password", "lacks admin-password"},
		{"", "userSecretKey: name", "metadata.name", "metadata.name"},
		{"", "existingSecret: shop-db", "lacks shop-db", "lacks shop-db"},
		{"", "url: pg://app:hunter2@db/shop", "pg://app:hunter2@db/shop", "pg://app:[redacted]@db/shop"},
		{"", "env: [{name: API_TOKEN, value: hunter2}, {name: MODE, value: fast}]", "hunter2 fast", "[redacted] fast"},
		{"", "password: 'on'", "on time", "on time"},
		{"", "password: port", "targetport", "targetport"},
		{secret + "data: {a: aHVudGVyMg==}", "", "hunter2 aHVudGVyMg==", "[redacted] [redacted]"},
		{secret + "data: {a: not-base64}", "", "is not-base64", "is [redacted]"},
		{secret + "stringData: {a: shop}", "", "Secret shop", "Secret shop"},
		{secret + "stringData: {a: x-{{ .Values.word }}}", "word: hunter2", "is hunter2", "is [redacted]"},
	} {
		if got := secretsOf(t, chart{"templates/a.yaml": c.template}, c.given).Redact(c.text); got != c.want {
			t.Errorf("%q with %q: got %q, want %q", c.template, c.given, got, c.want)
		}
	}
}
