// Package values reads what a user gives Helm with -f and --set, and explains why Helm refuses it.
//
// It is given the content of each file, also for --set-file. It reads no file and uses no network.
package values

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"

	"helm.sh/helm/v3/pkg/strvals"
	loaderv4 "helm.sh/helm/v4/pkg/chart/v2/loader"
	"sigs.k8s.io/yaml"

	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// Overrides are the values of one Helm command. They are safe for concurrent use.
type Overrides struct {
	given model.Values
	// files has the files merged as Helm 3 and as Helm 4 read them.
	files *[2]merged
	// extra come after all else.
	extra []Assignment
}

type merged struct {
	once   sync.Once
	values map[string]any
	fault  *model.InputError
}

// New returns an error if a flag cannot be parsed. A faulty file shows in Merge.
func New(given model.Values) (*Overrides, error) {
	o := &Overrides{given: given, files: new([2]merged)}
	return o, o.applyFlags(map[string]any{})
}

// With returns the overrides with more assignments.
func (o *Overrides) With(assignments ...Assignment) *Overrides {
	return &Overrides{o.given, o.files, append(o.extra[:len(o.extra):len(o.extra)], assignments...)}
}

// Files returns the values files, lowest precedence first.
func (o *Overrides) Files() []model.File { return o.given.Files }

// Given returns the files and the flags as the user or a deployer gave them.
func (o *Overrides) Given() model.Values { return o.given }

// Merge returns the files and flags merged into a tree that the caller may change, and the traits that affected it.
func (o *Overrides) Merge(helm helmver.Version) (tree map[string]any, noted helmver.Traits, fault *model.InputError) {
	for _, file := range o.given.Files {
		if ReadDifferently(file.Data) {
			noted = helmver.MultiDocumentValues
		}
	}
	everyDocument, files := helm.Traits&noted != 0, &o.files[0]
	if everyDocument {
		files = &o.files[1]
	}
	files.once.Do(func() {
		files.values = map[string]any{}
		for _, file := range o.given.Files {
			var parsed map[string]any
			if parsed, files.fault = Parse(file, everyDocument); files.fault != nil {
				return
			}
			files.values = model.Overlay(files.values, parsed)
		}
	})
	if files.fault != nil {
		return nil, noted, files.fault
	}
	tree = model.CopyMap(files.values)
	if err := o.applyFlags(tree); err != nil {
		return nil, noted, &model.InputError{Cause: err.Error()}
	}
	return tree, noted, nil
}

// ReadDifferently reports whether Helm 3 and Helm 4 might disagree on a values file.
//
// Helm 3 hands the whole file to the YAML parser. Helm 4 first cuts it into lines at each "\n" or
// "\r\n", ends every line with "\n", and takes each line that starts with "---" for a document marker.
// The two agree if that leaves one document with the same text, or with changes that YAML ignores.
func ReadDifferently(data []byte) bool {
	// Only a block scalar, which starts with | or >, keeps the newline that is added to the last line.
	keepsAddedNewline := !bytes.HasSuffix(data, []byte("\n")) && bytes.ContainsAny(data, "|>")
	firstLine, _, _ := bytes.Cut(data, []byte("\n"))
	return isUTF16(data) || keepsAddedNewline || isMarkerWithContent(string(firstLine)) ||
		bytes.Contains(data, []byte("\n---")) || bytes.Contains(data, []byte("\r\r\n"))
}

// isMarkerWithContent reports whether a line starts with "---" and goes on with more than a comment.
func isMarkerWithContent(line string) bool {
	rest, isMarker := strings.CutPrefix(line, "---")
	rest = strings.TrimSpace(rest)
	return isMarker && rest != "" && rest[0] != '#'
}

// Parse reads a values file as Helm 4 does if everyDocument is set, else as Helm 3 does.
func Parse(file model.File, everyDocument bool) (map[string]any, *model.InputError) {
	parsed := map[string]any{}
	var err error
	if everyDocument {
		parsed, err = loaderv4.LoadValues(bytes.NewReader(file.Data))
	} else {
		err = yaml.Unmarshal(file.Data, &parsed)
	}
	if err != nil && everyDocument && !isUTF16(file.Data) {
		if fault := explainMarker(file, err); fault != nil {
			return nil, fault
		}
	}
	if err != nil {
		return nil, Explain(file, err)
	}
	return parsed, nil
}

func (o *Overrides) applyFlags(tree map[string]any) error {
	fromFile := func(argument string, into map[string]any) error {
		return strvals.ParseIntoFile(argument, into, func(path []rune) (any, error) {
			return o.given.FileContents[string(path)], nil
		})
	}
	for _, flag := range []struct {
		name      string
		arguments []string
		parse     func(string, map[string]any) error
	}{
		{"--set-json", o.given.SetJSON, parseJSON},
		{"--set", o.given.Set, strvals.ParseInto},
		{"--set-string", o.given.SetString, strvals.ParseIntoString},
		{"--set-file", o.given.SetFile, fromFile},
		{"--set-literal", o.given.SetLiteral, strvals.ParseLiteralInto},
	} {
		for _, argument := range flag.arguments {
			if err := flag.parse(argument, tree); err != nil {
				return explainFlag(flag.name, argument, err)
			}
		}
	}
	for _, assignment := range o.extra {
		assignment.Into(tree)
	}
	return nil
}

// parseJSON takes key=JSON and, as Helm 4 does, a whole object.
func parseJSON(argument string, into map[string]any) error {
	if !strings.HasPrefix(strings.TrimSpace(argument), "{") {
		return strvals.ParseJSON(argument, into)
	}
	var object map[string]any
	if err := json.Unmarshal([]byte(argument), &object); err != nil {
		return err
	}
	maps.Copy(into, model.Overlay(into, object))
	return nil
}

// SetByFlag reports whether a flag sets the key, so that its value comes from no line of a file.
func (o *Overrides) SetByFlag(key model.Path) bool {
	tree := map[string]any{}
	if o.applyFlags(tree) != nil {
		return false
	}
	_, found := key.Lookup(tree)
	return found
}

// PlaceOfFlag returns the line of a deployer's file that stands for the flag which sets a key, if there is one.
func (o *Overrides) PlaceOfFlag(key model.Path) (at model.Location) {
	for _, name := range slices.Sorted(maps.Keys(o.given.SetAt)) {
		own := model.ParseKey(name)
		_, isBelow := key.Below(own)
		if _, isAbove := own.Below(key); isBelow || isAbove {
			at = o.given.SetAt[name]
		}
	}
	return at
}

// WithFlags returns the overrides with further arguments of --set and of --set-json.
func (o *Overrides) WithFlags(set, setJSON []string) *Overrides {
	more := *o
	more.given.Set, more.given.SetJSON = slices.Concat(o.given.Set, set), slices.Concat(o.given.SetJSON, setJSON)
	return &more
}
