package flux

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"strconv"
	"strings"

	"github.com/fluxcd/pkg/chartutil"
	"sigs.k8s.io/yaml"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/model"
)

type valuesFrom struct {
	Kind       string `yaml:"kind"`
	Name       string `yaml:"name"`
	ValuesKey  string `yaml:"valuesKey"`
	TargetPath string `yaml:"targetPath"`
	Optional   bool   `yaml:"optional"`
	Literal    bool   `yaml:"literal"`
}

func (r *reader) addValues(d *deployer.Release, o deployer.Object, spec helmRelease) error {
	for i, from := range spec.ValuesFrom {
		// Flux merges the inline values before each entry with a targetPath, and again at the end.
		if strings.Contains(from.TargetPath, "[") {
			if err := r.AddInlineValues(d, o.File, &spec.Values); err != nil {
				return err
			}
		}
		if err := r.addValuesFrom(d, o.Namespace, from, o.At(o.Get("spec", "valuesFrom", strconv.Itoa(i)))); err != nil {
			return err
		}
	}
	return r.AddInlineValues(d, o.File, &spec.Values)
}

func (r *reader) addValuesFrom(d *deployer.Release, namespace string, from valuesFrom, at model.Location) error {
	key := cmp.Or(from.ValuesKey, "values.yaml")
	title := fmt.Sprintf("%s %q", from.Kind, from.Name)
	holder, found := r.Find(d, from.Kind, namespace, from.Name)
	if !found || !holder.Get("sops").IsZero() {
		cause := map[bool]string{false: "is not in the files read", true: "is encrypted"}[found]
		if from.TargetPath == "" {
			d.LackValues("the values of %s, which %s", title, cause)
			return nil
		}
		d.NoteUnknown("the values of %s, which %s", title, cause)
		return r.setTarget(d, from, model.UnknownText, at)
	}
	isSecret := from.Kind == "Secret"
	node := holder.Get("data", key)
	text := node.Value
	if plain := holder.Get("stringData", key); isSecret && !plain.IsZero() {
		node, text = plain, plain.Value
	} else if isSecret {
		decoded, err := base64.StdEncoding.DecodeString(text)
		if err != nil {
			return fmt.Errorf("key %q of %s is not base64", key, title)
		}
		text = string(decoded)
	}
	switch {
	case node.IsZero() && from.Optional:
	case node.IsZero():
		return fmt.Errorf("%s in %s has no key %q", title, holder.File.Path, key)
	case from.TargetPath != "":
		return r.setTarget(d, from, text, holder.At(node))
	case isSecret:
		d.Values.Files = append(d.Values.Files, model.File{Path: holder.File.Path, Data: []byte(text), Synthetic: true, IsSecret: true})
	default:
		return r.AddInlineValues(d, holder.File, node)
	}
	return nil
}

// setTarget sets one key with Flux's own code. The outcome becomes a file of values, so that later entries override it.
func (r *reader) setTarget(d *deployer.Release, from valuesFrom, text string, at model.Location) error {
	// A path may lead into a list that the earlier values have.
	merged := map[string]any{}
	for _, file := range d.Values.Files {
		var parsed map[string]any
		_ = yaml.Unmarshal(file.Data, &parsed) // Checking the release says what is wrong with a file.
		merged = chartutil.MergeMaps(merged, parsed)
	}
	replace, alone := chartutil.ReplacePathValue, map[string]any{}
	if from.Literal {
		replace = chartutil.ReplacePathLiteralValue
	}
	// The library's error would quote the text, which may be a secret.
	if replace(alone, from.TargetPath, text) != nil || replace(merged, from.TargetPath, text) != nil {
		return &model.InputError{Location: at, Cause: fmt.Sprintf(
			"the text of %s %q cannot be set at %s, since Flux reads it as Helm reads --set; put it in quotes and escape its commas, or set literal: true",
			from.Kind, from.Name, from.TargetPath)}
	}
	data, err := yaml.Marshal(withListsOf(merged, alone))
	d.Values.Files = append(d.Values.Files, model.File{
		Path: at.File, Data: data, IsSecret: from.Kind == "Secret" && text != model.UnknownText, Origins: []model.Origin{{From: 1, File: at.File, Line: at.Line}},
	})
	return err
}

// withListsOf returns some keys with the values that a whole tree has for them, since a list is replaced as a whole.
func withListsOf(whole, keys map[string]any) map[string]any {
	for key, value := range keys {
		inner, isMap := value.(map[string]any)
		if keys[key] = whole[key]; isMap {
			own, _ := whole[key].(map[string]any)
			keys[key] = withListsOf(own, inner)
		}
	}
	return keys
}
