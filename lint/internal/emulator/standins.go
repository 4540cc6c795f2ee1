package emulator

import (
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

// WithoutKeyGeneration returns a template with its costly key functions replaced, and every line in its place.
// Helm 3's engine cannot be given other functions, so the calls are replaced in the text.
func (l *Library) WithoutKeyGeneration(text []byte) (_ []byte, replaced bool) {
	fromTheEnd := func(a, b *parse.IdentifierNode) int { return cmp.Compare(b.Pos, a.Pos) }
	calls := l.parse(string(text)).keyGenerators
	for _, call := range slices.SortedFunc(slices.Values(calls), fromTheEnd) {
		text = slices.Concat(text[:call.Pos], []byte(standIns[call.Ident]), text[int(call.Pos)+len(call.Ident):])
	}
	return text, len(calls) > 0
}
