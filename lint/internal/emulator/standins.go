package emulator

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"text/template/parse"
)

// coalesce returns its first argument and takes any number of others, so it can stand for any function.
const (
	standInText        = `coalesce "stand-in"`
	standInCertificate = `coalesce (dict "Cert" "stand-in" "Key" "stand-in")`
)

// standIns holds template text for the functions that take Helm up to seconds, and whose results are random anyway.
var standIns = map[string]string{
	"genPrivateKey": standInText, "bcrypt": standInText, "htpasswd": standInText, "derivePassword": standInText,
	"genCA": standInCertificate, "genSelfSignedCert": standInCertificate, "genSignedCert": standInCertificate,
	"genCAWithKey": standInCertificate, "genSelfSignedCertWithKey": standInCertificate, "genSignedCertWithKey": standInCertificate,
}

// HasStandIn reports whether an expression calls a function that WithoutKeyGeneration replaces.
func HasStandIn(expression string) bool {
	function, _, _ := strings.Cut(expression, " ")
	return standIns[function] != ""
}

// MayGenerateKeys is a quick test for whether WithoutKeyGeneration could change a template.
func MayGenerateKeys(text []byte) bool {
	for function := range standIns {
		if bytes.Contains(text, []byte(function)) {
			return true
		}
	}
	return false
}

// WithoutKeyGeneration returns a template with its costly key functions replaced, and every line in its place.
// Helm 3's engine cannot be given other functions, so the calls are replaced in the text.
func (l *Library) WithoutKeyGeneration(text string) string {
	fromTheEnd := func(a, b *parse.IdentifierNode) int { return cmp.Compare(b.Pos, a.Pos) }
	for _, call := range slices.SortedFunc(slices.Values(l.parse(text).keyGenerators), fromTheEnd) {
		text = text[:call.Pos] + standIns[call.Ident] + text[int(call.Pos)+len(call.Ident):]
	}
	return text
}
