package flux

import (
	"bytes"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fluxcd/pkg/envsubst"
	goyaml "go.yaml.in/yaml/v3"
	"sigs.k8s.io/yaml"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/deployer/kustomize"
	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

type postBuild struct {
	Substitute     map[string]string `yaml:"substitute"`
	SubstituteFrom []reference       `yaml:"substituteFrom"`
	Strategy       string            `yaml:"substituteStrategy"`
}

// variables are those of a Kustomization. With none at all, Flux leaves ${...} as it is.
type variables struct {
	values map[string]string
	// isPartial is set if there may be more, and isAlways if Flux replaces variables even if there are none.
	isPartial, isAlways bool
	// subject is the title of the Kustomization.
	subject string
}

// variablesOf gathers a Kustomization's variables. A Secret's are unknown, so that no report can show them.
func (r *reader) variablesOf(k *kustomization) variables {
	v := variables{values: map[string]string{}, isAlways: k.spec.PostBuild.Strategy == "Always", subject: k.Title()}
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
	for _, name := range slices.Sorted(maps.Keys(v.values)) {
		if r.MayFillIn(map[string]any{name: v.values[name]}); !variableName().MatchString(name) {
			r.refuse(k, k.At(k.Get("spec", "postBuild")), "its variable %q may have only letters, digits and underscores in its name", name)
		}
	}
	return v
}

var variableName = lazy.Regexp(`^[_[:alpha:]]\w*$`)

// disabled matches an object's own label or annotation, as kustomize prints it.
var disabled = lazy.Regexp(`(?m)^metadata:\n(?: .*\n|\n)*? {4}kustomize\.toolkit\.fluxcd\.io/substitute: "?disabled`)

// build returns an object with its variables replaced, and the names of those that are not known.
func (v variables) build(r *reader, resource kustomize.Resource) (o deployer.Object, unknown []string, err error) {
	text := resource.Text
	if (len(v.values) > 0 || v.isPartial || v.isAlways) && bytes.Contains(text, []byte("$")) && !disabled().Match(text) {
		text, unknown, err = v.replaceIn(text)
		v.noteUnset(r, resource)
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

// noteUnset keeps a flaw for an object that Flux's strict substitution refuses.
func (v variables) noteUnset(r *reader, resource kustomize.Resource) {
	var last string
	_, err := envsubst.Eval(string(resource.Text), func(name string) (string, bool) {
		value, isSet := v.values[name]
		last = name
		return value, isSet || v.isPartial
	})
	if err == nil || !strings.Contains(err.Error(), strconv.Quote(last)) {
		return
	}
	o := r.ObjectOf(resource)
	cause := fmt.Sprintf("a %s uses the variable %s, which has neither a value nor a default", o.Kind, last)
	if meant := model.Nearest(last, slices.Sorted(maps.Keys(v.values))); meant != "" {
		cause += "; did you mean " + meant + "?"
	} else {
		cause += "; write $${" + last + "} if it is not meant for Flux"
	}
	before, _, _ := bytes.Cut(resource.Text, []byte("${"+last))
	r.unset = append(r.unset, model.Flaw{Kind: model.FaultDeclaration, At: o.File.Locate(bytes.Count(before, []byte("\n")) + 1), Subject: v.subject, Cause: cause})
}

// asFluxPrints returns a node's text with sorted keys and without needless quotes.
func (r *reader) asFluxPrints(node *goyaml.Node) ([]byte, error) {
	text, err := r.Print(node)
	if err != nil {
		return nil, err
	}
	if text, err = yaml.YAMLToJSON(text); err != nil {
		return nil, err
	}
	return yaml.JSONToYAML(text)
}

// causeOf leaves the place out of an error, since that is in a text which nobody has seen.
func causeOf(err error) string {
	return strings.TrimSpace(err.Error()[strings.LastIndex(err.Error(), ": ")+1:])
}

// fillIn is build for an object that kustomize has not printed. With an error, it returns the object as it is.
func (v variables) fillIn(r *reader, o deployer.Object) (deployer.Object, []string, error) {
	if !slices.ContainsFunc(yamlpos.Scalars(o.Root), func(text string) bool { return strings.Contains(text, "${") }) {
		return o, nil, nil
	}
	text, err := r.asFluxPrints(o.Root)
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
