package flux

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"regexp"
	"strconv"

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
		} else {
			d.Set(&d.Values.SetString, from.TargetPath, model.UnknownText, at)
			d.NoteUnknown("the values of %s, which %s", title, cause)
		}
		return nil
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
		setTarget(d, from, text, holder.At(node))
	case isSecret:
		d.Values.Files = append(d.Values.Files, model.File{Path: holder.File.Path, Data: []byte(text), Synthetic: true, IsSecret: true})
	default:
		return r.AddInlineValues(d, holder.File, node)
	}
	return nil
}

var typedValue = regexp.MustCompile(`^(true|false|null|0|[1-9]\d{0,4})$`)

// setTarget sets one key as Flux does: like --set or, for a text in quotes or a literal one, like --set-string.
// A Secret's text never becomes such an argument, since errors quote those.
func setTarget(d *deployer.Release, from valuesFrom, text string, at model.Location) {
	label := from.Kind + "/" + from.Name + "/" + strconv.Itoa(len(d.Values.SetFile))
	isQuoted := len(text) > 1 && (text[0] == '"' || text[0] == '\'') && text[len(text)-1] == text[0]
	if from.Kind == "Secret" {
		d.Values.SecretKeys = append(d.Values.SecretKeys, from.TargetPath)
	}
	switch {
	case from.Literal, !isQuoted && from.Kind == "Secret" && !typedValue.MatchString(text):
		d.SetFile(from.TargetPath, label, text, at)
	case isQuoted:
		d.SetFile(from.TargetPath, label, text[1:len(text)-1], at)
	default:
		d.Set(&d.Values.Set, from.TargetPath, text, at)
	}
}
