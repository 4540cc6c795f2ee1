package output

import (
	"fmt"
	"html"
	"math"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint"
)

// effects has the words for each, in the order of a summary. Those with a heading lead the page.
var effects = []struct {
	lint.Effect
	words, heading string
}{
	{lint.Deleted, "deleted", "Deleted"},
	{lint.Immutable, "to be replaced by hand", "Cannot be changed in place"},
	{lint.Replaced, "replaced", "Replaced"},
	{lint.Restarted, "restarted", "Restarted"},
	{lint.Orphaned, "left behind", ""},
	{lint.Created, "created", ""},
	{lint.Changed, "changed", ""},
	{lint.Hook, "changed as a hook", ""},
	{lint.NotApplied, "not applied", ""},
}

// countByEffect counts some objects, without those that only get a new label.
func countByEffect(objects []lint.ComparedObject) string {
	var parts []string
	for _, effect := range effects {
		n := 0
		for _, o := range objects {
			if o.Effect == effect.Effect && (o.Diff != "" || effect.heading != "") {
				n++
			}
		}
		if n > 0 && len(parts) == 0 {
			parts = append(parts, count(n, "object")+" "+effect.words)
		} else if n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", effect.words))
		}
	}
	return strings.Join(parts, ", ")
}

// diffMarkdown writes a comparison in some bytes at most. If it does not fit, the longest diffs are cut first, and then
// the last releases are left out.
func diffMarkdown(c *lint.Comparison, level string, limit int) string {
	head := level + " Manifest changes\n\n" + diffSummary(c) + "\n"
	// The list of what matters most, and that of what was not compared, may each take a quarter.
	if lead := leadOf(c); len(lead) > 0 {
		head += codeBlock(strings.Join(linesWithin(lead, limit/4), "\n"))
	}
	if len(c.NotCompared) > 0 {
		var lines []string
		for _, skipped := range c.NotCompared {
			lines = append(lines, skippedLine(skipped))
		}
		head += "\n**Not compared:**\n" + codeBlock(strings.Join(linesWithin(lines, limit/4), "\n"))
	}
	var sections []string
	for _, maxLines := range []int{math.MaxInt, 1000, 300, 100, 30, 10} {
		sections = nil
		for _, release := range c.Releases {
			if section := releaseSection(release, maxLines); section != "" {
				sections = append(sections, section)
			}
		}
		if text := head + strings.Join(sections, ""); len(text) <= limit {
			return text
		}
	}
	for i, section := range sections {
		if len(head)+len(section)+roomForRemark > limit {
			return head + fmt.Sprintf("\nThere is no room here for %s; `chartguard diff` shows all.\n", count(len(sections)-i, "more release"))
		}
		head += section
	}
	return head
}

func diffSummary(c *lint.Comparison) string {
	var declared, latent []lint.ComparedObject
	routine := 0
	for _, release := range c.Releases {
		if release.Latent {
			latent = append(latent, release.Objects...)
		} else {
			declared = append(declared, release.Objects...)
		}
		for _, o := range release.Objects {
			routine += o.RoutineLines
		}
	}
	var sentences []string
	if text := countByEffect(declared); text != "" {
		sentences = append(sentences, "**"+text+".**")
	}
	if len(latent) > 0 {
		sentences = append(sentences, fmt.Sprintf("With other values: %s.", countByEffect(latent)))
	}
	if routine > 0 {
		if len(sentences) == 0 {
			sentences = []string{"**Only labels and annotations change.**"}
		}
		sentences = append(sentences, fmt.Sprintf("%s that only carry a chart's version or a checksum are left out.", count(routine, "changed line")))
	}
	switch {
	case len(sentences) > 0:
		return strings.Join(sentences, " ")
	case len(c.NotCompared) > 0:
		return "Nothing changes in what was compared."
	}
	return noChanges
}

// leadOf lists what the declared values delete, replace or restart.
func leadOf(c *lint.Comparison) (lines []string) {
	for _, effect := range effects {
		heading := []string{effect.heading + ":"}
		for _, release := range c.Releases {
			for _, o := range release.Objects {
				if o.Effect == effect.Effect && effect.heading != "" && !release.Latent {
					lines, heading = append(slices.Concat(lines, heading), "  "+OneLine(fmt.Sprint(o.Kind, " ", o.Name, " of ", release.Title, strings.TrimSuffix(", "+o.Cause, ", ")))), nil
				}
			}
		}
	}
	return lines
}

// linesWithin keeps the first of some lines that fit into some bytes, and counts the others.
func linesWithin(lines []string, limit int) []string {
	for i, line := range lines {
		if limit -= len(line) + 1; limit < 0 {
			return append(lines[:i:i], "... and "+count(len(lines)-i, "more line"))
		}
	}
	return lines
}

// releaseSection folds the diffs of a release away, with some lines of each at most. It is empty if there are none.
func releaseSection(release lint.ComparedRelease, maxLines int) string {
	var lines []string
	for _, o := range release.Objects {
		if o.Diff != "" {
			lines = append(lines, "# "+OneLine(o.Kind+" "+o.Name+" "+o.Description))
			lines = append(append(lines, boundedLines(o.Diff, maxLines)...), "")
		}
	}
	if len(lines) == 0 {
		return ""
	}
	title := release.Title
	if !release.Latent && release.FromVersion != "" && release.ToVersion != "" && release.FromVersion != release.ToVersion {
		title += fmt.Sprintf(": %s %s to %s", release.Chart, release.FromVersion, release.ToVersion)
	}
	// GitHub makes no link and no mention of what stands in a code element.
	summary := breakLogCommands("<details><summary><code>" + html.EscapeString(OneLine(title)) + "</code> " + countByEffect(release.Objects) + "</summary>")
	return "\n" + summary + "\n" + fenced("diff", strings.Join(lines[:len(lines)-1], "\n")) + "\n</details>\n"
}
