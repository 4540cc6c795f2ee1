// Package testfiles makes trees of files for tests, and compares what comes of them. Only tests import it.
package testfiles

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// Files maps paths to their text. The text "-> target" stands for a link.
type Files map[string]string

// WidgetCRDHead is the definition of the kind Widget up to spec.versions, which each test adds.
const WidgetCRDHead = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
`

// Chart returns a Chart.yaml, with a file:// dependency on each of the paths.
func Chart(name string, dependencies ...string) string {
	text := "apiVersion: v2\nversion: 1.0.0\nname: " + name + "\ndependencies:\n"
	for _, path := range dependencies {
		text += "- {name: " + filepath.Base(path) + ", repository: 'file://" + path + "'}\n"
	}
	return text
}

// Archive returns a .tgz of files.
func Archive(t *testing.T, files Files) string {
	t.Helper()
	var data bytes.Buffer
	zipped := gzip.NewWriter(&data)
	archive := tar.NewWriter(zipped)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		Must(t, archive.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(files[name]))}))
		_, err := archive.Write([]byte(files[name]))
		Must(t, err)
	}
	Must(t, archive.Close())
	Must(t, zipped.Close())
	return data.String()
}

// UTF16 returns a text as PowerShell writes it.
func UTF16(text string) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"))) {
		data = append(data, byte(unit), byte(unit>>8))
	}
	return string(data)
}

// Must ends the test on an error.
func Must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// WantError ends the test unless err holds a text.
func WantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Fatalf("got error %v, want one with %q", err, text)
	}
}

// Equal fails the test unless two values are alike. An empty list or map equals nil.
func Equal[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

// Holds fails the test unless there is one text for each part, which has that part in it.
func Holds(t *testing.T, parts, texts []string) {
	t.Helper()
	if !slices.EqualFunc(texts, parts, strings.Contains) {
		t.Errorf("got %q, want texts with %q", texts, parts)
	}
}

// Loaded returns the files of the chart c as if they had been read. It adds a Chart.yaml if there is none.
func Loaded(files Files) *model.Chart {
	all := Files{"Chart.yaml": Chart("c")}
	maps.Copy(all, files)
	loaded := &model.Chart{Path: "c"}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		loaded.Files = append(loaded.Files, model.ChartFile{Name: name, Path: "c/" + name, Data: []byte(all[name])})
	}
	return loaded
}
