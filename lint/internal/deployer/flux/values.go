package flux

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

type valuesFrom struct {
	Kind       string `yaml:"kind"`
	Name       string `yaml:"name"`
	ValuesKey  string `yaml:"valuesKey"`
	TargetPath string `yaml:"targetPath"`
	Optional   bool   `yaml:"optional"`
}

func (r reader) addValues(d *deployer.Release, o deployer.Object, spec helmRelease) error {
	firstInCluster := len(d.Values.Files)
	for _, from := range spec.ValuesFrom {
		if err := r.addValuesFrom(d, o.Metadata.Namespace, from); err != nil {
			return err
		}
	}
	if err := r.AddInlineValues(d, o.File, &spec.Values); err != nil {
		return err
	}
	return substituteVariables(d, d.Values.Files[firstInCluster:])
}

func (r reader) addValuesFrom(d *deployer.Release, namespace string, from valuesFrom) error {
	key := cmp.Or(from.ValuesKey, "values.yaml")
	title := fmt.Sprintf("%s %q", from.Kind, from.Name)
	holder, found := r.Find(d, from.Kind, namespace, from.Name)
	if !found {
		d.LackValues("the values of %s, which is not among the files given", title)
		return nil
	}
	if !deployer.Field(holder.Root, "sops").IsZero() {
		d.LackValues("the values of %s, which is encrypted", title)
		return nil
	}
	isSecret := from.Kind == "Secret"
	node := deployer.Field(holder.Root, "data", key)
	text := node.Value
	if plain := deployer.Field(holder.Root, "stringData", key); isSecret && !plain.IsZero() {
		node, text = plain, plain.Value
	} else if isSecret {
		decoded, err := base64.StdEncoding.DecodeString(text)
		if err != nil {
			return fmt.Errorf("key %q of %s is not base64", key, title)
		}
		text = string(decoded)
	}
	switch {
	case node.IsZero():
		return fmt.Errorf("%s in %s has no key %q", title, holder.File.Path, key)
	case from.TargetPath != "":
		setTarget(d, from, text)
	case isSecret:
		d.Values.Files = append(d.Values.Files, model.File{Path: holder.File.Path, Data: []byte(text), Synthetic: true})
	default:
		return r.AddInlineValues(d, holder.File, node)
	}
	return nil
}

// setTarget sets one key as Flux does: like --set or, for a text in quotes, like --set-string.
// A Secret's text never becomes such an argument, since errors quote those.
func setTarget(d *deployer.Release, from valuesFrom, text string) {
	label := from.Kind + "/" + from.Name + "/" + strconv.Itoa(len(d.Values.SetFile))
	isQuoted := len(text) > 1 && (text[0] == '"' || text[0] == '\'') && text[len(text)-1] == text[0]
	switch {
	case isQuoted:
		d.SetFile(from.TargetPath, label, text[1:len(text)-1])
	case from.Kind == "Secret" && !typedValue.MatchString(text):
		d.SetFile(from.TargetPath, label, text)
	default:
		d.Values.Set = append(d.Values.Set, from.TargetPath+"="+text)
	}
}

var (
	typedValue = regexp.MustCompile(`^(true|false|null|0|[1-9]\d{0,4})$`)
	// variable matches ${name} and ${name:=default}, and with a second $ their escaped forms.
	variable = regexp.MustCompile(`\$?\$\{(\w+)(?::?[=-]([^}]*))?\}`)
)

const standIn = "placeholder"

// substituteVariables stands in for a Flux Kustomization, which replaces variables before the
// release sees them. Left as they are, they would be reported as invalid names and hosts.
func substituteVariables(d *deployer.Release, files []model.File) error {
	var unknown []string
	for i, file := range files {
		if !variable.Match(file.Data) {
			continue
		}
		// Values that do not parse stay as they are, and are reported with their line.
		documents, err := yamlpos.Documents(file.Path, file.Data)
		if err != nil || len(documents) != 1 || !substitute(documents[0], &unknown) {
			continue
		}
		data, err := yaml.Marshal(documents[0])
		if err != nil {
			return err
		}
		files[i] = model.File{Path: file.Path, Data: data, Synthetic: true}
	}
	if len(unknown) > 0 {
		slices.Sort(unknown)
		d.LackValues("the variables %s; `flux build kustomization` fills them in", strings.Join(slices.Compact(unknown), ", "))
	}
	return nil
}

// substitute gives each variable its default or a stand-in. A key whose whole value is
// an unknown variable is dropped instead, since the type of that value is not known.
func substitute(node *yaml.Node, unknown *[]string) (changed bool) {
	for i := len(node.Content) - 2; node.Kind == yaml.MappingNode && i >= 0; i -= 2 {
		value := node.Content[i+1]
		if match := variable.FindStringSubmatch(value.Value); match != nil && value.Value == "${"+match[1]+"}" && value.Anchor == "" {
			*unknown = append(*unknown, match[1])
			node.Content, changed = slices.Delete(node.Content, i, i+2), true
		}
	}
	for _, child := range node.Content {
		changed = substitute(child, unknown) || changed
	}
	if node.Kind != yaml.ScalarNode || !variable.MatchString(node.Value) {
		return changed
	}
	node.Tag = ""
	node.Value = variable.ReplaceAllStringFunc(node.Value, func(use string) string {
		match := variable.FindStringSubmatch(use)
		switch {
		case strings.HasPrefix(use, "$$"):
			return use[1:]
		case use != "${"+match[1]+"}":
			return match[2]
		}
		*unknown = append(*unknown, match[1])
		return standIn
	})
	return true
}
