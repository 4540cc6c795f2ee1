package flux

import (
	"bytes"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/fluxcd/pkg/envsubst"
	goyaml "go.yaml.in/yaml/v3"
	"sigs.k8s.io/yaml"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/deployer/kustomize"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

type postBuild struct {
	Substitute     map[string]string `yaml:"substitute"`
	SubstituteFrom []reference       `yaml:"substituteFrom"`
}

// variables are those of a Kustomization. With none at all, Flux leaves ${...} as it is.
type variables struct {
	values map[string]string
	// isPartial is set if there may be more.
	isPartial bool
}

// variablesOf gathers a Kustomization's variables. A Secret's are unknown, so that no report can show them.
func (r *reader) variablesOf(k *kustomization) variables {
	v := variables{values: map[string]string{}}
	for _, from := range k.spec.PostBuild.SubstituteFrom {
		holder, found := r.Find(k.start, from.Kind, k.Namespace, from.Name)
		v.isPartial = v.isPartial || !found
		for _, field := range []string{"data", "stringData"} {
			for i := 0; found && i+1 < len(holder.Get(field).Content); i += 2 {
				entry := holder.Get(field).Content[i : i+2]
				if v.values[entry[0].Value] = entry[1].Value; from.Kind == "Secret" || strings.HasPrefix(entry[1].Value, "ENC[") {
					v.values[entry[0].Value] = model.UnknownText
				}
			}
		}
	}
	maps.Copy(v.values, k.spec.PostBuild.Substitute)
	for name, value := range v.values {
		r.MayFillIn(map[string]any{name: value})
	}
	return v
}

// disabled matches an object's own label or annotation, as kustomize prints it.
var disabled = regexp.MustCompile(`(?m)^metadata:\n(?: .*\n|\n)*? {4}kustomize\.toolkit\.fluxcd\.io/substitute: "?disabled`)

// build returns an object with its variables replaced, and the names of those that are not known.
func (v variables) build(r *reader, resource kustomize.Resource) (o deployer.Object, unknown []string, err error) {
	text := resource.Text
	if (len(v.values) > 0 || v.isPartial) && bytes.Contains(text, []byte("$")) && !disabled.Match(text) {
		text, unknown, err = v.replaceIn(text)
	}
	if err == nil && bytes.Equal(text, resource.Text) {
		return r.ObjectOf(resource), nil, nil
	}
	if err == nil {
		o, err = deployer.Made(text, resource.Sources)
	}
	if err != nil {
		base := deployer.NewObject(resource.Sources[0])
		return base, nil, &model.InputError{Location: base.At(base.Root), Cause: fmt.Sprintf("the variables of %s cannot be replaced: %s", base.Title(), causeOf(err))}
	}
	return o, unknown, nil
}

// causeOf leaves the place out of an error, since that is in a text which nobody has seen.
func causeOf(err error) string {
	return strings.TrimSpace(err.Error()[strings.LastIndex(err.Error(), ": ")+1:])
}

// fillIn is build for an object that kustomize has not printed. With an error, it returns the object as it is.
func (v variables) fillIn(r *reader, o deployer.Object) (deployer.Object, []string, error) {
	text, err := goyaml.Marshal(o.Root)
	if err != nil || !bytes.Contains(text, []byte("${")) {
		return o, nil, err
	}
	// This drops the quotes that Flux's own text lacks.
	if text, err = yaml.YAMLToJSON(text); err == nil {
		text, err = yaml.JSONToYAML(text)
	}
	if err != nil {
		return o, nil, err
	}
	filled, unknown, err := v.build(r, kustomize.Resource{Text: text, Sources: []yamlpos.Source{o.Source}})
	if err != nil {
		return o, nil, err
	}
	return filled, unknown, nil
}

func (v variables) replaceIn(text []byte) (replaced []byte, unknown []string, err error) {
	result, err := envsubst.Eval(string(text), func(name string) (string, bool) {
		value, isSet := v.values[name]
		hasDefault := !bytes.Contains(text, []byte("${"+name+"}")) && regexp.MustCompile(`\$\{`+regexp.QuoteMeta(name)+`:?[=-]`).Match(text)
		if !isSet && v.isPartial && !hasDefault {
			value = model.UnknownText
		}
		if strings.Contains(value, model.UnknownText) {
			unknown = append(unknown, name)
		}
		return strings.ReplaceAll(value, "\n", ""), true
	})
	return []byte(result), unknown, err
}

func noteVariables(d *deployer.Release, unknown []string) {
	if slices.Sort(unknown); len(unknown) > 0 {
		d.NoteUnknown("the variables %s, which the repository does not show", strings.Join(slices.Compact(unknown), ", "))
	}
}
