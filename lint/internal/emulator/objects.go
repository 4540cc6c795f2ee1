package emulator

import (
	"encoding/base64"
	"errors"
	"maps"
	"path"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/gobwas/glob"

	"github.com/chartguard/chartguard/lint/internal/helmver"
)

// Capabilities is what templates are told of the cluster.
type Capabilities struct {
	KubeVersion KubeVersion
	APIVersions APIVersions
}

// KubeVersion is .Capabilities.KubeVersion.
type KubeVersion struct{ Version, Major, Minor string }

func (v KubeVersion) String() string { return v.Version }

// GitVersion is the older name of Version.
func (v KubeVersion) GitVersion() string { return v.Version }

// APIVersions is .Capabilities.APIVersions.
type APIVersions []string

// Has reports whether the cluster serves a group's version, or a kind in one.
func (a APIVersions) Has(name string) bool { return slices.Contains(a, name) }

type earlyCapabilities Capabilities

// Charts tell the two apart by how they print, so the fields keep Helm's order.
type capabilities struct {
	KubeVersion KubeVersion
	APIVersions APIVersions
	HelmVersion helmVersion
}

type helmVersion struct {
	Version      string `json:"version,omitempty"`
	GitCommit    string `json:"git_commit,omitempty"`
	GitTreeState string `json:"git_tree_state,omitempty"`
	GoVersion    string `json:"go_version,omitempty"`
}

func (c Capabilities) forHelm(helm helmver.Version, customAPIs []string) any {
	c.APIVersions = append(slices.Clip(c.APIVersions), customAPIs...)
	if !helm.Has(helmver.HelmVersionField) {
		return (*earlyCapabilities)(&c)
	}
	return &capabilities{c.KubeVersion, c.APIVersions, helmVersion{Version: "v" + helm.String(), GoVersion: runtime.Version()}}
}

// Files is .Files: the chart's files that are not templates, by their paths in it.
type Files map[string][]byte

// GetBytes returns a file's content, which is empty if there is no such file.
func (f Files) GetBytes(name string) []byte {
	if f[name] == nil {
		return []byte{}
	}
	return f[name]
}

// Get returns a file's text.
func (f Files) Get(name string) string { return string(f[name]) }

// Glob returns the files that match a pattern. As in Helm, a faulty pattern matches all.
func (f Files) Glob(pattern string) Files {
	matcher, err := glob.Compile(pattern, '/')
	matched := Files{}
	for name, content := range f {
		if err != nil || matcher.Match(name) {
			matched[name] = content
		}
	}
	return matched
}

// AsConfig writes the files as the data of a ConfigMap.
func (f Files) AsConfig() string {
	return f.byBaseName(func(content []byte) string { return string(content) })
}

// AsSecrets writes the files as the data of a Secret.
func (f Files) AsSecrets() string { return f.byBaseName(base64.StdEncoding.EncodeToString) }

func (f Files) byBaseName(encode func([]byte) string) string {
	data := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(f)) {
		data[path.Base(name)] = encode(f[name])
	}
	if last := lastFiles.Load(); last != nil && maps.Equal(last.data, data) {
		return last.text
	}
	text, _ := encodeYAML(data)
	lastFiles.Store(&encodedFiles{data, text})
	return text
}

// encodedFiles is the data of a ConfigMap or a Secret with its YAML.
type encodedFiles struct {
	data map[string]string
	text string
}

// lastFiles spares encoding the same large files for each render.
var lastFiles atomic.Pointer[encodedFiles]

// linesOf makes the method Lines, which depends on the Helm version.
func linesOf(files Files) *function {
	return &function{parameters: []reflect.Type{stringType}, run: func(m *machine, arguments []any) any {
		content, exists := files[arguments[0].(string)]
		text := string(content)
		switch {
		case !exists:
			return []string{}
		case text == "" && m.has(helmver.LinesTrimmed):
			if m.has(helmver.LinesRefusesEmpty) {
				panic(errors.New("runtime error: index out of range [-1]"))
			}
			return []string{}
		case strings.HasSuffix(text, "\n") && m.has(helmver.LinesTrimmed):
			text = text[:len(text)-1]
		}
		return strings.Split(text, "\n")
	}}
}
