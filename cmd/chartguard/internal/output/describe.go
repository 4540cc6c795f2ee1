package output

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint"
)

// The most entries of a list that a finding shows outside JSON.
const (
	maxEntries   = 8
	maxValueSets = 4
)

// detail is a labelled part of a finding. Its lines hold no control character.
type detail struct {
	label string
	lines []string
}

const renderedLabel = "renders"

// details returns all that a finding says beyond its message and its place.
func details(f lint.Finding) []detail {
	var steps, related, causes, rendered []string
	for i, step := range f.Steps {
		steps = append(steps, fmt.Sprintf("%d. %s", i+1, step))
	}
	var also []string
	for _, r := range f.Related {
		if r.Note == sameCause {
			also = append(also, withPlace(objectName(r.Object), r.Location))
			continue
		}
		related = append(related, joined(": ", withPlace(objectName(r.Object), r.Location), r.Note))
	}
	for _, cause := range f.Causes {
		causes = append(causes, withPlace(cause.Message, cause.Location))
	}
	for _, line := range f.Rendered {
		rendered = append(rendered, fmt.Sprintf("%4d | %s", line.Line, excerpt(cmp.Or(line.Text, "(not shown)"), maxSnippetRunes)))
	}
	return nonEmpty([]detail{
		{renderedLabel, rendered},
		{"chart", entries(wrapperOf(f))},
		{"value", entries(withPlace(f.Value.Key, f.Value.Location))},
		{"steps", entries(steps...)},
		{"related", entries(related...)},
		{"also", entries(also...)},
		{"when", entries(conditions(f.When))},
		{"cause", entries(causes...)},
		{"assumes", entries(f.Assumes...)},
		{"symptom", boundedLines(f.Symptom, maxLines)},
		{"fix", boundedLines(f.Fix, maxLines)},
	})
}

// wrapperOf returns the chart that was checked, if the finding lies in a dependency outside of its folder.
func wrapperOf(f lint.Finding) string {
	isTemplate := strings.Contains("/"+f.Location.File, "/templates/")
	if !isTemplate || f.Chart == "." || f.Release == "" || strings.HasPrefix(f.Location.File, f.Chart+"/") || len(f.When.Clusters) > 0 {
		return ""
	}
	return f.Chart
}

// briefDetails returns how to reproduce a finding and how to fix it.
func briefDetails(f lint.Finding) []detail {
	return slices.DeleteFunc(details(f), func(d detail) bool {
		return d.label != "chart" && d.label != "when" && d.label != "cause" && d.label != "fix" && d.label != "also"
	})
}

func nonEmpty(all []detail) []detail {
	return slices.DeleteFunc(all, func(d detail) bool { return strings.Join(d.lines, "") == "" })
}

func entries(texts ...string) []string {
	var lines []string
	for _, text := range texts[:min(len(texts), maxEntries)] {
		lines = append(lines, OneLine(text))
	}
	if rest := len(texts) - maxEntries; rest > 0 {
		lines = append(lines, fmt.Sprintf("... and %d more", rest))
	}
	return lines
}

// conditions begins with the flags that reproduce a finding, ready to paste.
func conditions(when lint.When) string {
	var flags []string
	for _, file := range when.ValuesFiles {
		flags = append(flags, "-f", shellWord(file))
	}
	for _, setting := range when.Set {
		flags = append(flags, "--set", shellWord(setting))
	}
	for _, setting := range when.SetJSON {
		flags = append(flags, "--set-json", shellWord(setting))
	}
	for _, api := range when.APIVersions {
		flags = append(flags, "--api-versions", shellWord(api))
	}
	if when.ReleaseName != "" {
		flags = append(flags, "--release-name", shellWord(when.ReleaseName))
	}
	var versions string
	if len(when.Helm) > 0 && !when.IsOnEveryHelm() {
		versions = "on Helm " + strings.Join(when.Helm, ", ")
	}
	if len(when.Kube) > 0 {
		versions = joined(", ", versions, "on Kubernetes "+strings.Join(when.Kube, ", "))
	}
	if len(flags) > 0 {
		if len(when.ValuesFiles) == 0 && !slices.Equal(when.ValueSets, []string{"defaults"}) {
			versions = joined(", ", valueSets(when.ValueSets), versions)
		}
		// No comma follows the flags: pasted along, it would become part of a value.
		if versions != "" {
			versions = "(" + versions + ")"
		}
		return joined("  ", strings.Join(flags, " "), versions)
	}
	if len(when.Clusters) > 0 {
		return joined(", ", "on "+listOf("cluster", when.Clusters), versions)
	}
	return joined(", ", valueSets(when.ValueSets), versions)
}

func valueSets(names []string) string {
	switch {
	case len(names) == 0:
		return ""
	case len(names) == 1 && names[0] == "defaults":
		return "with the default values"
	case len(names) == 1 && names[0] == "flags":
		return "with the values from the command line"
	case len(names) == 1 && strings.Contains(names[0], " releases in "):
		// A deployer's stack has one value set, which bears its name.
		return "among the " + names[0]
	}
	return "with " + listOf("value set", names)
}

func listOf(noun string, names []string) string {
	switch {
	case len(names) == 1:
		return noun + " " + names[0]
	case len(names) > maxValueSets:
		return fmt.Sprintf("%ss %s and %d more", noun, strings.Join(names[:maxValueSets], ", "), len(names)-maxValueSets)
	}
	return noun + "s " + strings.Join(names, ", ")
}

// headline is the message, as formats without a section for latent findings show it.
func headline(f lint.Finding) string {
	if f.Latent {
		return fmt.Sprintf("latent %s: %s", OneLine(string(f.Severity)), OneLine(f.Message))
	}
	return OneLine(f.Message)
}

// plainText is a whole finding but for its place and rule, as plain lines.
func plainText(f lint.Finding) string {
	lines := []string{headline(f)}
	for _, d := range details(f) {
		lines = append(lines, d.label+": "+strings.Join(d.lines, "\n  "))
	}
	return strings.Join(lines, "\n")
}

// site is where a finding is: its location or, without one, its chart.
func site(f lint.Finding) lint.Location {
	f.Location.File = cmp.Or(f.Location.File, f.Chart)
	return f.Location
}

func place(at lint.Location) string {
	if at.Line > 0 {
		return fmt.Sprintf("%s:%d", OneLine(at.File), at.Line)
	}
	return OneLine(at.File)
}

func withPlace(text string, at lint.Location) string {
	if text == "" || at.File == "" {
		return text + place(at)
	}
	return text + " (" + place(at) + ")"
}

func objectName(object lint.Object) string {
	if object.Name == "" {
		return object.Kind
	}
	return fmt.Sprintf("%s %q", object.Kind, object.Name)
}

// joined joins the parts that are not empty.
func joined(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}
