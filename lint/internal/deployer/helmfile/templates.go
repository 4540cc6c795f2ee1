package helmfile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"text/template"

	"go.yaml.in/yaml/v3"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/textfile"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// templateData is what a template gets as its dot.
type templateData struct {
	Environment struct {
		Name, KubeContext string
		Values            map[string]any
	}
	Values                        map[string]any
	Release                       *releaseData
	Namespace, KubeContext, Chart string
}

// StateValues is another name for Values.
func (d templateData) StateValues() map[string]any { return d.Values }

type releaseData struct {
	Name, Namespace, Chart, ChartVersion, KubeContext string
	Labels                                            map[string]string
}

// data returns a copy of the values each time, since a template may change them.
func (s *state) data(release *releaseData) templateData {
	data := templateData{Values: model.CopyMap(s.scope.values()), Release: release, Namespace: s.text("namespace"), KubeContext: s.text("kubeContext")}
	data.Environment.Name, data.Environment.KubeContext, data.Environment.Values = s.scope.name, s.scope.kubeContext, data.Values
	return data
}

// run is one execution of a template.
type run struct {
	*state
	by     *deployer.Release
	folder string
	// standIn is what the functions give whose result is not known.
	standIn     string
	usesUnknown bool
	depth       int
}

// render runs a file as a template, whose paths start from a folder.
func (s *state) render(by *deployer.Release, file model.File, folder string, data templateData) (_ model.File, usesUnknown bool, err error) {
	r := &run{state: s, by: by, folder: folder, standIn: model.UnknownText}
	file, err = r.execute(file, data)
	return file, r.usesUnknown, err
}

// renderValues is render for values. Those that change with what is unknown become unknown themselves, however the
// template has worked them out.
func (s *state) renderValues(by *deployer.Release, file model.File, folder string, data templateData) (_ model.File, usesUnknown bool, err error) {
	first, usesUnknown, err := s.render(by, file, folder, data)
	if err != nil || !usesUnknown {
		return first, usesUnknown, err
	}
	var own, other yaml.Node
	second, err := (&run{state: s, by: by, folder: folder, standIn: "1"}).execute(file, data)
	if err != nil || yaml.Unmarshal(first.Data, &own) != nil || yaml.Unmarshal(second.Data, &other) != nil || own.IsZero() || other.IsZero() {
		return first, true, nil //nolint:nilerr // The first draw is good enough.
	}
	markDifferences(own.Content[0], other.Content[0])
	text, err := yaml.Marshal(&own)
	if err != nil {
		return first, true, err
	}
	made, err := yamlpos.Made(text, []yamlpos.Source{{File: first, Root: own.Content[0]}})
	return made.File, true, err
}

func markDifferences(own, other *yaml.Node) {
	for i, item := range own.Content {
		if own.Kind == yaml.SequenceNode {
			markDifferences(item, yamlpos.Field(other, strconv.Itoa(i)))
		} else if i%2 == 1 {
			markDifferences(item, yamlpos.Field(other, own.Content[i-1].Value))
		}
	}
	if own.Kind == yaml.ScalarNode && own.Value != other.Value && !strings.Contains(own.Value, model.UnknownText) {
		own.SetString(model.UnknownText)
	}
}

var templateFault = lazy.Regexp(`^template: .*?:(\d+)(?::\d+)?: (?:executing ".*?" )?((?s).*)`)

func (r *run) execute(file model.File, data any) (model.File, error) {
	if !bytes.Contains(file.Data, []byte("{{")) {
		return file, nil
	}
	set := template.New("").Option("missingkey=error")
	set.Funcs(r.functions(set))
	for _, path := range r.Files.Glob(filepath.Join(r.Files.Real(r.folder), "_*.tpl")) {
		text, err := r.readFile(path)
		if err == nil {
			_, err = set.New(path).Parse(text)
		}
		if err != nil {
			return file, err
		}
	}
	made, err := r.Execute(set, file, data)
	if _, isLimit := errors.AsType[*model.LimitError](err); err == nil || isLimit {
		return made, err
	}
	if match := templateFault().FindStringSubmatch(err.Error()); match != nil {
		line, _ := strconv.Atoi(match[1])
		err = &model.InputError{Location: file.Locate(line), Cause: match[2]}
	}
	if r.usesUnknown {
		err = doubtful{err}
	}
	return file, err
}

func (r *run) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(r.Files.Real(r.folder), name)
}

func (r *run) readFile(name string) (string, error) {
	if !r.MayRead(r.by, r.path(name)) {
		return r.unknown(), nil
	}
	file, err := r.ReadNamed(r.by, r.path(name))
	return textfile.Decode(file.Data), err
}

func (r *run) readDirEntries(name string) ([]fs.DirEntry, error) {
	if !r.MayRead(r.by, r.path(name)) {
		r.usesUnknown = true
		return nil, nil
	}
	return r.Files.ReadDir(r.path(name))
}

func (r *run) unknown(...any) string {
	r.usesUnknown = true
	return r.standIn
}

// nested runs what include and tpl do, which may call each other.
func (r *run) nested(work func() (string, error)) (string, error) {
	const maxNesting = 100
	if r.depth++; r.depth > maxNesting {
		return "", errors.New("a template calls itself without end")
	}
	defer func() { r.depth-- }()
	return work()
}

func (r *run) functions(set *template.Template) template.FuncMap {
	functions := deployer.Functions(r.unknown)
	for _, name := range []string{"exec", "envExec", "requiredEnv", "fetchSecretValue"} {
		functions[name] = r.unknown
	}
	maps.Copy(functions, template.FuncMap{
		"sprigGet": functions["get"], "get": get, "toYaml": toYAML, "fromYaml": fromYAML, "setValueAtPath": setValueAtPath, "required": required,
		"getOrNil": func(path string, from any) (any, error) { return get(path, nil, from) },
		// A reference to a secret is an unknown value as it stands.
		"expandSecretRefs": func(values map[string]any) map[string]any { return values },
		"readFile":         r.readFile,
		"readDirEntries":   r.readDirEntries,
		"readDir": func(name string) (files []string, err error) {
			entries, err := r.readDirEntries(name)
			for _, entry := range entries {
				if !entry.IsDir() {
					files = append(files, filepath.Join(name, entry.Name()))
				}
			}
			return files, err
		},
		"isDir": func(name string) bool { return r.MayRead(r.by, r.path(name)) && r.Files.IsFolder(r.path(name)) },
		"isFile": func(name string) bool {
			return r.MayRead(r.by, r.path(name)) && r.Files.Has(r.path(name)) && !r.Files.IsFolder(r.path(name))
		},
		"tpl": func(text string, data any) (string, error) {
			return r.nested(func() (string, error) {
				made, err := r.execute(model.File{Path: "tpl", Data: []byte(text)}, data)
				return string(made.Data), err
			})
		},
		"include": func(name string, data any) (string, error) {
			return r.nested(func() (string, error) {
				var text strings.Builder
				err := set.ExecuteTemplate(&text, name, data)
				return text.String(), err
			})
		},
	})
	return functions
}

// get follows a path with dots through maps and structs. With three arguments, the second is the default.
func get(path string, arguments ...any) (any, error) {
	if len(arguments) != 1 && len(arguments) != 2 {
		return nil, errors.New("get takes a path, perhaps a default, and a value")
	}
	value := reflect.ValueOf(arguments[len(arguments)-1])
	for key := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '.' }) {
		for value.Kind() == reflect.Interface || value.Kind() == reflect.Pointer {
			value = value.Elem()
		}
		switch value.Kind() {
		case reflect.Map:
			value = value.MapIndex(reflect.ValueOf(key))
		case reflect.Struct:
			value = value.FieldByName(key)
		default:
			value = reflect.Value{}
		}
	}
	switch {
	case value.IsValid():
		return value.Interface(), nil
	case len(arguments) == 2:
		return arguments[0], nil
	}
	return nil, fmt.Errorf("there is no value for %s", path)
}

func toYAML(value any) (string, error) {
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := encoder.Encode(value)
	return text.String(), err
}

func fromYAML(text string) (value any, err error) {
	err = yaml.Unmarshal([]byte(text), &value)
	return value, err
}

func setValueAtPath(path string, value any, values map[string]any) (map[string]any, error) {
	keys := model.Path(strings.Split(path, "."))
	parent, _ := keys[:len(keys)-1].Lookup(values)
	inner, isMap := parent.(map[string]any)
	if !isMap {
		return nil, fmt.Errorf("there is no map in which to set %s", path)
	}
	inner[keys[len(keys)-1]] = value
	return values, nil
}

func required(message string, value any) (any, error) {
	if value == nil || value == "" {
		return nil, errors.New(message)
	}
	return value, nil
}
