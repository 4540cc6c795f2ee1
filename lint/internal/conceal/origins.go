package conceal

import (
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/secret"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// origins are the values of a release from which secret text can come.
type origins struct {
	secret.Finder
	// secrets are followed through the templates.
	secrets secret.Values
	// private are those that the chart puts only into a longer text in a Secret, such as a config file. They need no
	// following, and are hidden where the values themselves are shown.
	private secret.Values
}

func newOrigins(given model.Values) *origins {
	return &origins{secret.Finder{Referred: map[string]bool{}, Texts: given.Credentials}, secret.Values{}, secret.Values{}}
}

// originsOf finds the secrets among the values of a render.
func originsOf(rendered *render.Rendered, parser *manifest.Parser) *origins {
	prepared := rendered.Prepared
	given := prepared.Overrides.Given()
	o, written := newOrigins(given), map[*emulator.Output][]*manifest.Object{}
	for _, output := range rendered.Outputs {
		documents, _ := parser.Parse(output.Text, rendered.Request.Helm)
		for _, document := range documents {
			written[output] = append(written[output], document.Objects...)
		}
		o.addReferences(written[output])
	}
	o.secrets.AddCredentials(prepared.Given, o.Finder)
	o.secrets.AddCredentials(prepared.Values, o.Finder)
	isNoName := func(value secret.Value) bool { return !o.Referred[secret.Text(value.Scalar)] }
	for _, file := range given.Files {
		if parsed, fault := values.Parse(file, true); (file.IsSecret || isDecrypted(file)) && fault == nil {
			o.secrets.AddIf("", parsed, isNoName)
		}
	}
	o.addFeeding(rendered, written)
	return o
}

// decryptedName matches the files that helm-secrets and SOPS leave, and those that people keep secrets in.
var decryptedName = lazy.Regexp(`(^|\.)secrets?(\..*)?\.ya?ml$|\.dec(rypted)?(\.ya?ml)?$`)

func isDecrypted(file model.File) bool {
	return file.LineOffset == 0 && decryptedName().MatchString(path.Base(file.Path))
}

// nameOf returns the last key of a path that is not the index of an item.
func nameOf(path model.Path) string {
	for _, key := range slices.Backward(path) {
		if !model.IsIndex(key) {
			return key
		}
	}
	return ""
}

// addReferences adds the names and the keys of the Secrets that some objects are, or refer to.
func (o *origins) addReferences(objects []*manifest.Object) {
	for _, object := range objects {
		if object.Is("Secret") {
			o.Referred[object.Name] = true
			for key := range object.Data() {
				o.Referred[key] = true
			}
		}
		model.Walk(object.WithoutSchemas(), func(path model.Path, value any) {
			if text, isText := value.(string); isText && refersToSecret(path) {
				o.Referred[text] = true
			}
		})
	}
}

// refersToSecret reports whether a field of an object holds the name of a Secret, or one of its keys.
func refersToSecret(path model.Path) bool {
	if len(path) < 2 {
		return false
	}
	last := path[len(path)-1]
	if last != "name" && last != "key" {
		return strings.HasSuffix(last, "ecretName")
	}
	parent := nameOf(path[:len(path)-1])
	return strings.Contains(parent, "secret") || strings.Contains(parent, "Secret") || parent == "items" && last == "key"
}

var writesSecret = lazy.Regexp(`kind["']?:\s*["']?Secret\b`)

// largestPort is the greatest number that a Secret may well hold beside its secrets.
const largestPort = 65535

// addFeeding adds the values that a template puts into a Secret, whatever their keys are called.
func (o *origins) addFeeding(rendered *render.Rendered, written map[*emulator.Output][]*manifest.Object) {
	names := sync.OnceValue(func() publicNames { return namesOf(written) })
	isPublic := func(value secret.Value) bool {
		number, isNumber := value.Scalar.(float64)
		whole, isWhole := value.Scalar.(int64)
		return isNumber && number <= largestPort || isWhole && whole <= largestPort || names().has(secret.Text(value.Scalar))
	}
	// Many keys have the same value, and each search goes through all that was rendered.
	inTheClear := map[string]bool{}
	isPrinted := func(text string) bool {
		if _, isKnown := inTheClear[text]; !isKnown {
			inTheClear[text] = isInTheClear(text, rendered, written)
		}
		return inTheClear[text]
	}
	for _, output := range slices.Concat(rendered.Failed, rendered.Outputs) {
		entries := secretEntries(written[output])
		// A file that has failed has no Secret to look into, so all that it read may have been on its way into one.
		hasFailed := len(entries) == 0 && slices.ContainsFunc(rendered.Faults, func(fault render.Fault) bool { return fault.Template == output.Path }) &&
			writesSecret().Match(rendered.Prepared.Chart.Text(output.Path))
		if len(entries) == 0 && !hasFailed {
			continue
		}
		searched := map[string]bool{}
		output.Reads(func(read emulator.Read) {
			tree, _ := read.Path.Lookup(rendered.Prepared.Values)
			if _, isMap := tree.(map[string]any); isMap && !read.Whole || searched[read.Key] {
				return
			}
			searched[read.Key] = true
			o.secrets.AddIf(nameOf(read.Path), tree, func(value secret.Value) bool {
				return (entries[strings.TrimSpace(secret.Text(value.Scalar))] || hasFailed && !secret.IsProperty(value.Name)) && !isPublic(value)
			})
			o.private.AddIf(nameOf(read.Path), tree, func(value secret.Value) bool {
				return isInAny(secret.Text(value.Scalar), entries) && !isPublic(value) && !isPrinted(secret.Text(value.Scalar))
			})
		})
	}
}

// secretEntries returns the data of the Secrets among some objects, as it is written and as it is decoded.
func secretEntries(objects []*manifest.Object) map[string]bool {
	entries := map[string]bool{}
	for _, object := range objects {
		for _, entry := range object.Data() {
			if object.Is("Secret") {
				entries[strings.TrimSpace(entry.Text)], entries[entry.Field.Text()] = true, true
			}
		}
	}
	delete(entries, "")
	return entries
}

// isInAny reports whether the first line of a text stands in an entry, which may have indented the others.
func isInAny(text string, entries map[string]bool) bool {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	for entry := range entries {
		if line != "" && strings.Contains(entry, line) {
			return true
		}
	}
	return false
}

// publicNames are what anyone may list of some objects: their names, a line each, and their namespaces and labels.
type publicNames struct {
	names string
	whole map[string]bool
}

func namesOf(written map[*emulator.Output][]*manifest.Object) publicNames {
	var names []string
	whole := map[string]bool{}
	for _, objects := range written {
		for _, object := range objects {
			names, whole[object.Namespace] = append(names, object.Name), true
			for _, label := range object.Labels {
				whole[label] = true
			}
		}
	}
	return publicNames{strings.Join(names, "\n"), whole}
}

// has reports whether a text is a word of a name, a namespace or a label.
func (p publicNames) has(text string) bool {
	return p.whole[text] || !strings.Contains(text, "\n") && secret.Occurs(p.names, text)
}

// isInTheClear reports whether a file without a Secret prints a text as it is.
func isInTheClear(text string, rendered *render.Rendered, written map[*emulator.Output][]*manifest.Object) bool {
	return slices.ContainsFunc(rendered.Outputs, func(output *emulator.Output) bool {
		objects := written[output]
		return len(objects) > 0 && !slices.ContainsFunc(objects, func(o *manifest.Object) bool { return o.Is("Secret") }) && secret.Occurs(output.Text, text)
	})
}

// dropMadeUp takes out the values that chartguard has added.
func (o *origins) dropMadeUp(assignments []values.Assignment) {
	for _, assignment := range assignments {
		texts := assignment.Texts()
		for _, found := range []secret.Values{o.secrets, o.private} {
			maps.DeleteFunc(found, func(value secret.Value, _ any) bool { return slices.Contains(texts, secret.Text(value.Scalar)) })
		}
	}
}

func (o *origins) add(other *origins) {
	maps.Copy(o.secrets, other.secrets)
	maps.Copy(o.private, other.private)
}

// maxLeftOut bounds the renders that are spent on leaving out the templates that refuse a decoy.
const maxLeftOut = 3

// again renders with the decoys. lookedUp returns an object of the cluster with decoys of its own.
func (o *origins) again(rendered *render.Rendered, lookedUp func(map[string]any) map[string]any) (*render.Rendered, error) {
	request := rendered.Request
	if lookUp := request.Lookup; lookUp != nil {
		request.Lookup = func(query emulator.Query) map[string]any { return lookedUp(lookUp(query)) }
	}
	prepared := rendered.Prepared.WithValues(o.secrets.Replace)
	for attempt := 0; ; attempt++ {
		twin, err := prepared.Render(request, render.Emulate)
		if err != nil || len(twin.Faults) == 0 || len(rendered.Faults) > 0 || attempt == maxLeftOut {
			return twin, err
		}
		// All that such a template writes is then hidden, and the others are compared as usual.
		for _, fault := range twin.Faults {
			request.LeaveOut = append(slices.Clip(request.LeaveOut), fault.Template)
		}
	}
}
