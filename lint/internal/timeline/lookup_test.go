package timeline

import (
	"fmt"
	"testing"
)

func TestLookupReturnsASecretAsItIsStored(t *testing.T) {
	for body, want := range map[string]string{
		"data: {a: aGk=}":                         "map[a:aGk=]",
		`data: {a: "aG\nk=\n"}`:                   "map[a:aGk=]",
		"data: {a: null}":                         "map[a:]",
		"data: {a: eA==}\nstringData: {a: hi}":    "map[a:aGk=]",
		"data: {a: eA==}\nstringData: {b: hi}":    "map[a:eA== b:aGk=]",
		"data: {}\nstringData: {}":                "<nil>",
		"data: {a: not-base64}\nstringData: null": "map[a:not-base64]",
	} {
		found := Lookup([]*Step{install(t, object("Secret", "s", body))}, "v1", "Secret", "web", "s")
		_, hasStringData := found["stringData"]
		expect(t, body, fmt.Sprint(found["data"]), want)
		expect(t, body+" has stringData", hasStringData, false)
	}
}
