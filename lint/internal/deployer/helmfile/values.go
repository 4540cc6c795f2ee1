package helmfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/deployer/kustomize"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

func (d *release) addValues() error {
	for _, key := range []string{"valuesTemplate", "values"} {
		// The output of `helmfile build` has the one within the other.
		if key == "valuesTemplate" && d.state.isBuilt() {
			continue
		}
		files, err := d.filesOf(key)
		if err != nil {
			return err
		}
		d.Values.Files = append(d.Values.Files, files...)
	}
	if d.state.scope.isPartial {
		d.LackValues("some values of its environment")
	}
	for _, entry := range d.own.list("secrets") {
		name, err := d.fill(entry)
		if err != nil {
			return err
		}
		// A SOPS file shows its keys, so that only their values are unknown.
		if file, err := d.state.ReadNamed(d.Release, d.state.resolve(name)); err == nil && bytes.Contains(file.Data, []byte("ENC[")) {
			d.Values.Files = append(d.Values.Files, file)
			d.NoteUnknown("the values in %s, which are encrypted", file.Path)
		} else if !errors.Is(err, fs.ErrNotExist) || !d.state.isOptional(d.own) {
			d.LackValues("its secrets in %s, which cannot be read here", cmp.Or(name, "the release"))
		}
	}
	return cmp.Or(d.addAssignments("setTemplate", &d.Values.Set), d.addAssignments("set", &d.Values.Set),
		d.addAssignments("setString", &d.Values.SetString), d.addArguments())
}

// addArguments adds the values among the arguments that helmfile passes on to Helm.
func (d *release) addArguments() error {
	var flag string
	for _, argument := range d.arguments() {
		for word := range strings.FieldsSeq(argument.Root.Value) {
			if strings.HasPrefix(word, "-") {
				flag, word, _ = strings.Cut(word, "=")
			}
			switch key, value, _ := strings.Cut(word, "="); {
			case word == "":
			case flag == "--set":
				d.Set(&d.Values.Set, key, value, placeOf(argument))
			case flag == "--set-string":
				d.Set(&d.Values.SetString, key, value, placeOf(argument))
			case flag == "--values" || flag == "-f":
				if err := d.state.AddValuesFile(d.Release, d.state.resolve(word), false); err != nil {
					return deployer.At(placeOf(argument), err)
				}
			case strings.HasPrefix(flag, "--set-"):
				d.LackValues("the values of %s among its args", flag)
			}
		}
	}
	return nil
}

// filesOf returns the texts of a list of files and maps. The maps are templates too if the list's name says so.
func (d *release) filesOf(key string) ([]model.File, error) {
	var all []model.File
	for _, entry := range d.own.list(key) {
		name, err := d.fill(entry)
		files, usesUnknown := make([]model.File, 1), false
		switch data := d.state.data(&d.about); {
		case err != nil:
		case entry.Root.Kind == yaml.MappingNode:
			if files[0], err = d.state.Inline(entry.File, entry.Root); err == nil && strings.HasSuffix(key, "Template") {
				files[0], usesUnknown, err = d.state.renderValues(d.Release, files[0], d.state.folder, data)
			}
		case name == "":
			continue
		case isRemote(name):
			d.LackValues("%s, which is not in this repository", name)
			continue
		case len(d.state.Glob(d.Release, d.state.resolve(name))) > 1:
			err = fmt.Errorf("%s matches several files, and helmfile takes only one for each entry of a release's %s", name, key)
		default:
			files, usesUnknown, err = d.state.readMatching(d.Release, name, d.state.data(d.overridden()))
		}
		if usesUnknown {
			d.LackValues("what %s takes from commands, the environment or secrets", cmp.Or(name, key))
		}
		if err != nil && (!errors.Is(err, fs.ErrNotExist) || !d.state.isOptional(d.own)) {
			return nil, deployer.At(placeOf(entry), err)
		}
		all = append(all, files...)
	}
	return all, nil
}

var escaper = strings.NewReplacer(",", `\,`, "{", `\{`, "}", `\}`)

func (d *release) addAssignments(list string, flags *[]string) error {
	for _, entry := range d.own.list(list) {
		f, err := fieldsOf(entry)
		text := func(field yamlpos.Source) string {
			if !strings.HasSuffix(list, "Template") {
				return field.Root.Value
			}
			filled, faulty := d.fill(field)
			err = cmp.Or(err, faulty)
			return filled
		}
		name, value, path, at := text(f.last("name")), text(f.last("value")), text(f.last("file")), placeOf(entry)
		switch {
		case strings.HasPrefix(value, "ref+"):
			d.Set(&d.Values.SetString, name, model.UnknownText, at)
			d.NoteUnknown("%s, which refers to a secret", name)
		case value != "":
			d.Set(flags, name, escaper.Replace(value), at)
		case path != "":
			file, faulty := d.state.ReadNamed(d.Release, d.state.resolve(path))
			d.SetFile(name, file.Path, string(file.Data), at)
			err = cmp.Or(err, faulty)
		case len(f["values"]) > 0:
			var items []string
			for _, item := range f.list("values") {
				items = append(items, escaper.Replace(text(item)))
			}
			d.Set(flags, name, "{"+strings.Join(items, ",")+"}", at)
		}
		if err != nil {
			return deployer.At(at, err)
		}
	}
	return nil
}

// addPatches adds the patches that helmfile applies with kustomize.
func (d *release) addPatches() error {
	var patches []kustomize.Patch
	for _, key := range []string{"strategicMergePatches", "jsonPatches"} {
		files, err := d.filesOf(key)
		for _, file := range files {
			patch := kustomize.Patch{Text: yaml.Node{Kind: yaml.ScalarNode, Value: string(file.Data)}}
			if key == "jsonPatches" {
				err = cmp.Or(err, yaml.Unmarshal(file.Data, &patch))
				operations, faulty := yaml.Marshal(&patch.Text)
				patch.Text, err = yaml.Node{Kind: yaml.ScalarNode, Value: string(operations)}, cmp.Or(err, faulty)
			}
			patches = append(patches, patch)
		}
		if err != nil {
			return err
		}
	}
	if len(patches) > 0 {
		d.PostRenderers, d.PatchesHooks = []model.File{kustomize.AsPostRenderer(patches)}, true
	}
	return nil
}
