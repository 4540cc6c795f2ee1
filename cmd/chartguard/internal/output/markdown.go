package output

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/chartguard/chartguard/lint"
)

const (
	// maxMarkdownBytes is the size over which GitHub rejects a job summary.
	maxMarkdownBytes = 1 << 20
	// roomForRemark is left for saying what did not fit.
	roomForRemark = 1024
)

// writeMarkdown puts all of a chart's text in code blocks: outside them, no
// escaping keeps GitHub from making links of addresses, names and numbers.
func writeMarkdown(w io.Writer, o Outcome) error {
	verdict, _ := o.verdict()
	out := &page{}
	out.line(fmt.Sprintf("## chartguard\n\n**%s:** %s. %s", verdict, o.found(), strings.TrimSpace(o.checked()+" "+o.otherValues())))
	if needed := o.neededCRDs(); needed != "" {
		out.WriteString("\n" + codeBlock(needed))
	}

	// The diff gets what the findings leave, and at least a third.
	limit := cmp.Or(o.MaxMarkdownBytes, maxMarkdownBytes) - roomForRemark
	findingsLimit, omitted := limit, 0
	if o.Comparison != nil {
		findingsLimit -= len(diffMarkdown(o.Comparison, "###", limit/3))
	}
	section := func(heading string, texts []string) {
		heading = "\n### " + heading + "\n"
		for _, text := range texts {
			block := heading + codeBlock(text)
			if omitted > 0 || out.Len()+len(block) > findingsLimit {
				omitted++
				continue
			}
			out.WriteString(block)
			heading = ""
		}
	}
	var failing, declared, latent, skipped, dropped []string
	for _, f := range o.mostSevereFirst() {
		if o.FailCriteria.Fails(f) {
			failing = append(failing, diagnostic(f))
		} else if f.Latent {
			latent = append(latent, diagnostic(f))
		} else {
			declared = append(declared, diagnostic(f))
		}
	}
	for _, s := range o.otherSkipped() {
		skipped = append(skipped, skippedLine(s))
	}
	for _, d := range o.Report.Dropped {
		var p page
		p.droppedFinding(d)
		dropped = append(dropped, strings.TrimSuffix(p.String(), "\n"))
	}
	section(settingsHeading, o.settingsChanged())
	section("What breaks", failing)
	section("Changed, and not checked", uncheckedChanges(o.Report.Changes))
	if o.Failure != nil {
		section("Not completed", []string{failureText(o.Failure)})
	}
	beforeDiff := out.Len()
	section("Worth knowing", declared)
	section(latentHeading(o.FailCriteria), latent)
	section("Skipped", skipped)
	section("Dropped or lowered", dropped)
	if omitted > 0 {
		out.line("\n" + omittedNote(omitted))
	}
	if o.Comparison == nil {
		return out.flush(w)
	}
	findings := out.String()
	_, err := io.WriteString(w, findings[:beforeDiff]+"\n"+diffMarkdown(o.Comparison, "###", max(limit-len(findings), limit/3))+findings[beforeDiff:])
	return err
}

// diagnostic is a finding as the text format shows it.
func diagnostic(f lint.Finding) string {
	var p page
	p.finding(f)
	return strings.TrimSuffix(p.String(), "\n")
}

func codeBlock(text string) string { return fenced("text", text) }

// fenced puts a text between more backticks than it has in a row.
func fenced(language, text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	var p page
	for line := range strings.SplitSeq("\n"+fence+language+"\n"+text+"\n"+fence, "\n") {
		p.line(line)
	}
	return p.String()
}

func latentHeading(criteria lint.FailCriteria) string {
	if criteria.Strict {
		return "Latent, with other values or release names"
	}
	return "Latent, with other values or release names (these fail only --strict)"
}
