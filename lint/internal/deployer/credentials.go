package deployer

import (
	"bytes"
	"encoding/base64"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/secret"
)

// A deployer's variables and templates may hand a credential on under a harmless key. The worker that checks the
// release sees only the outcome, so each release is told which credentials were filled into it.

// shortestCredential is the least length of one that is looked for. A shorter text stands in most files by chance.
const shortestCredential = 4

// MayFillIn notes the credentials among some values that a template or a substitution gets.
func (r *Reader) MayFillIn(values map[string]any) {
	for _, text := range secret.Credentials(values) {
		r.addCredential(text)
	}
}

// MayFillInSecrets is MayFillIn for values that are all secret.
func (r *Reader) MayFillInSecrets(values map[string]any) {
	model.Walk(values, func(_ model.Path, value any) {
		if text := secret.Text(value); secret.Decoy(text) != text {
			r.addCredential(text)
		}
	})
}

func (r *Reader) addCredential(text string) {
	if r.credentials == nil {
		r.credentials = map[string]bool{}
	}
	for _, form := range slices.Concat(strings.Split(text, "\n"), []string{base64.StdEncoding.EncodeToString([]byte(text)), url.QueryEscape(text)}) {
		if form = strings.TrimSpace(form); len(text) >= shortestCredential && len(form) >= shortestCredential {
			r.credentials[form] = true
		}
	}
}

// credentialsIn returns those that stand in a release's flags, or on a line that a tool has made.
func (r *Reader) credentialsIn(release model.Release) []string {
	if len(r.credentials) == 0 {
		return nil
	}
	made := slices.Concat(release.Values.Set, release.Values.SetString, slices.Collect(maps.Values(release.Values.FileContents)))
	for _, file := range slices.Concat(release.Values.Files, release.Manifests, release.PostRenderers) {
		number := 0
		for line := range bytes.Lines(file.Data) {
			if number++; !file.OriginOf(number).Verbatim {
				made = append(made, string(line))
			}
		}
	}
	text := strings.Join(made, "\n")
	return slices.DeleteFunc(slices.Sorted(maps.Keys(r.credentials)), func(credential string) bool { return !secret.Occurs(text, credential) })
}
