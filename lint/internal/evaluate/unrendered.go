package evaluate

import (
	"bytes"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
)

// unrendered answers from a chart's text, and from what its templates read, what one render does not show.
type unrendered struct {
	*render.Rendered
	values map[string]any
}

func (u unrendered) HasText(test func(key, text string) bool) bool {
	return model.AnyScalar(u.values, make([]string, 0, 16), func(path []string, value any) bool {
		text, _ := value.(string)
		return text != "" && test(path[len(path)-1], text)
	})
}

func (u unrendered) Defines(group, kind string) bool {
	return slices.ContainsFunc(u.Prepared.Chart.Files, func(file model.ChartFile) bool {
		// A subchart that is switched off stands for an operator that the cluster has.
		if strings.HasSuffix(file.Name, ".md") || strings.HasPrefix(file.Name, "charts/") || !bytes.Contains(file.Data, []byte("kind: CustomResourceDefinition")) {
			return false
		}
		text := string(file.Data)
		return strings.Contains(text, "group: "+group) && slices.ContainsFunc(anyKind().FindAllStringSubmatch(text, -1), func(match []string) bool { return match[1] == kind })
	})
}

var anyKind = lazy.Regexp(`\bkind: *["']?(\w+)`)

// countKinds counts the objects of some kinds in a template or in what it renders.
func countKinds(text []byte, kinds []string) (count int) {
	const field = "kind:"
	for at := 0; ; at += len(field) {
		next := bytes.Index(text[at:], []byte(field))
		if next < 0 {
			return count
		}
		if at += next; at == 0 || text[at-1] == '\n' {
			line, _, _ := bytes.Cut(text[at+len(field):], []byte("\n"))
			if slices.Contains(kinds, string(bytes.Trim(line, " \r\"'"))) {
				count++
			}
		}
	}
}

func (u unrendered) LeavesToUser(name string, kinds ...string) bool {
	for _, output := range u.Outputs {
		text := u.Prepared.Chart.Text(output.Path)
		written := countKinds(text, kinds)
		// A template that would also make pods is that of a whole component.
		if written == 0 || written <= countKinds([]byte(output.Text), kinds) || bytes.Contains(text, []byte("containers:")) || !mayName(text, name) {
			continue
		}
		for _, hint := range output.Hints {
			value, _ := hint.Path.Lookup(u.Prepared.Values)
			usual, _ := u.Prepared.Default(hint.Path)
			// A switch may also say that the user brings the object.
			if hint.Kind == emulator.Tested && (value == false || usual == false && value == true) && !u.switchesPods(hint) {
				return true
			}
		}
	}
	return false
}

// literalEnd takes the literal text with which a line ends.
var literalEnd = lazy.Regexp(`([\w.-]*)["']?\s*$`)

// mayName reports whether a template could give an object a name.
func mayName(template []byte, name string) bool {
	hasName := false
	for line := range bytes.Lines(template) {
		if written, isName := bytes.CutPrefix(line, []byte("  name: ")); isName {
			if strings.HasSuffix(name, string(literalEnd().FindSubmatch(written)[1])) {
				return true
			}
			hasName = true
		}
	}
	return !hasName
}

// switchesPods reports whether a template of pods tests a key itself, as it does that of a feature.
func (u unrendered) switchesPods(tested emulator.Hint) bool {
	return slices.ContainsFunc(u.Outputs, func(output *emulator.Output) bool {
		text := u.Prepared.Chart.Text(output.Path)
		return bytes.Contains(text, []byte("containers:")) && bytes.Contains(text, []byte("."+strings.Join(tested.Path[max(len(tested.Path)-2, 0):], ".")))
	})
}

func (u unrendered) SpellsOut(name string) bool {
	return slices.ContainsFunc(u.Prepared.Chart.Templates(), func(t emulator.Template) bool { return manifest.HasWord(t.Text, name) })
}

func (u unrendered) ExpectsFromOther(name string) bool {
	chart := u.Prepared.Chart
	readme := chart.ReadmeWithPrerequisites()
	for end := len(name); end > 0; end = strings.LastIndex(name[:end], "-") {
		if other := name[:end]; other != chart.Name() && strings.Contains(other, "-") && manifest.HasWord(readme, other) {
			return u.SpellsOut(name)
		}
	}
	return false
}
