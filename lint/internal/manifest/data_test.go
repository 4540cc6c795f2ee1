package manifest

import (
	"encoding/json"
	"fmt"
	"maps"
	"testing"

	corev1 "k8s.io/api/core/v1"
)

func TestDataIsWhatTheAPIServerStores(t *testing.T) {
	for _, c := range []struct{ name, kind, body, want string }{
		{"base64", "Secret", "data: {k: aGk=}", `"hi" at data.k`},
		{"line breaks", "Secret", `data: {k: "aG\r\nk=\n"}`, `"hi" at data.k`},
		{"null", "Secret", "data: {k: null}", `"" at data.k`},
		{"a list of bytes", "Secret", "data: {k: [104, 105]}", `"hi" at data.k`},
		{"a space", "Secret", "data: {k: aGVs bG8=}", "undecodable"},
		{"no padding", "Secret", "data: {k: aGVsbG8}", "undecodable"},
		{"a number", "Secret", "data: {k: 1234}", "undecodable"},
		{"a number too large for a byte", "Secret", "data: {k: [256]}", "undecodable"},
		{"stringData is not decoded", "Secret", "stringData: {k: aGk=}", `"aGk=" at stringData.k`},
		{"stringData wins", "Secret", "data: {k: aGk=}\nstringData: {k: ho}", `"ho" at stringData.k`},
		{"even if it is null", "Secret", "data: {k: aGk=}\nstringData: {k: null}", `"" at stringData.k`},
		{"a Secret has no binaryData", "Secret", "binaryData: {k: aGk=}", "absent"},
		{"plain data", "ConfigMap", "data: {k: aGk=}", `"aGk=" at data.k`},
		{"binaryData", "ConfigMap", "binaryData: {k: aGk=}", `"hi" at binaryData.k`},
		{"a ConfigMap has no stringData", "ConfigMap", "stringData: {k: hi}", "absent"},
		{"another kind", "Service", "data: {k: hi}", "absent"},
	} {
		t.Run(c.name, func(t *testing.T) {
			object := parseOne(t, "apiVersion: v1\nkind: "+c.kind+"\n"+c.body).Objects[0]
			entry, found := object.Data()["k"]
			got := fmt.Sprintf("%q at %s", entry.Text, entry.Field.Path.Field())
			if !found {
				got = "absent"
			} else if entry.Undecodable && entry.Text == "" {
				got = "undecodable"
			}
			if got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
			if c.kind == "Secret" {
				compareWithTypedSecret(t, object)
			}
		})
	}
}

// compareWithTypedSecret decodes the object into Kubernetes' own type, and expects the same entries or the same refusal.
func compareWithTypedSecret(t *testing.T, object *Object) {
	t.Helper()
	text, err := json.Marshal(object.Body)
	if err != nil {
		t.Fatal(err)
	}
	var typed corev1.Secret
	err = json.Unmarshal(text, &typed)
	if refused := err != nil; refused != object.Data()["k"].Undecodable {
		t.Errorf("Kubernetes' type gives the error %v", err)
	} else if refused {
		return
	}
	want := map[string]string{}
	for key, value := range typed.Data {
		want[key] = string(value)
	}
	maps.Copy(want, typed.StringData)
	if !maps.EqualFunc(object.Data(), want, func(entry Entry, text string) bool { return entry.Text == text }) {
		t.Errorf("got %v, and Kubernetes' type has %q", object.Data(), want)
	}
}
