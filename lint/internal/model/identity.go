package model

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/lazy"
)

// Identity is what makes two findings one. It holds no line, no version and no release name,
// so a finding keeps its fingerprint while the chart around it changes.
type Identity struct {
	Rule, Chart string
	// Template is Helm's name for the template that wrote the object. Without one, Path is the file at fault.
	Template, Path string
	Kind           string
	// Name is empty unless the file has several objects of the kind.
	Name string
	// Key tells apart the causes that one rule finds in one object.
	Key string
	// Release is empty unless a stack has several releases of the chart.
	Release string
}

// WithoutName leaves out the object's name, which other values may change.
func (i Identity) WithoutName() Identity {
	i.Name = ""
	return i
}

// Object keeps only what tells an object from the others of its job.
func (i Identity) Object() Identity { return Identity{Kind: i.Kind, Name: i.Name, Release: i.Release} }

var archiveVersion = lazy.Regexp(`-v?\d+\.\d+\.\d+[^/]*\.tgz`)

// Fingerprint is the identity's digest.
func (i Identity) Fingerprint() string {
	parts := strings.Join([]string{i.Rule, i.Chart, cmp.Or(i.Template, i.Path), i.Kind, i.Name, i.Key}, "\x00")
	if i.Release != "" {
		parts += "\x00" + i.Release
	}
	digest := sha256.Sum256([]byte(archiveVersion().ReplaceAllString(parts, ".tgz")))
	return hex.EncodeToString(digest[:10])
}
