package output

import (
	"fmt"
	"io"
	"strings"

	"github.com/chartguard/chartguard/lint"
)

// GitHub shows so many annotations of each level in a step, and so much of each.
const (
	maxAnnotations     = 10
	maxAnnotationRunes = 4096
)

var (
	annotationMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	annotationProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// writeGitHub writes the whole report as text for the log, then annotations for the most severe findings.
func writeGitHub(w io.Writer, o Outcome) error {
	p := newPage(w)
	o.Verbose = true
	p.report(o)

	shown, omitted := map[string]int{}, 0
	annotate := func(level, properties, message string) {
		if shown[level]++; shown[level] > maxAnnotations {
			omitted++
			return
		}
		message = annotationMessage.Replace(cut(logCommands.Replace(message), maxAnnotationRunes))
		fmt.Fprintf(p, "::%s %s::%s\n", level, logCommands.Replace(properties), message)
	}
	if o.Failure != nil {
		annotate("error", "title=chartguard could not complete the run", failureText(o.Failure))
	}
	if lines := o.settingsChanged(); len(lines) > 0 {
		annotate("warning", "title="+settingsHeading, strings.Join(lines, "\n"))
	}
	if len(o.otherSkipped()) > 0 {
		annotate("notice", "title=chartguard did not check everything", o.checked()+" The log lists them.")
	}
	repo := findRepository()
	for _, f := range o.mostSevereFirst() {
		at, message := repo.locate(site(f)), plainText(f)
		properties := "file=" + annotationProperty.Replace(OneLine(at.File))
		if at.Line > 0 {
			properties += fmt.Sprintf(",line=%d", at.Line)
			if at.Column > 0 && at.EndLine == at.Line {
				properties += fmt.Sprintf(",col=%d,endColumn=%d", at.Column, at.EndColumn)
			}
		} else {
			message += "\nin: " + place(site(f))
		}
		annotate(annotationLevel(o.level(f)), properties+",title="+annotationProperty.Replace(OneLine(f.Rule)), message)
	}
	if omitted > 0 {
		p.line(fmt.Sprintf("GitHub shows %d annotations of each level; the log above has %d more.", maxAnnotations, omitted))
	}
	return p.flush(w)
}

func annotationLevel(severity lint.Severity) string {
	if severity == lint.Error || severity == lint.Warning {
		return string(severity)
	}
	return "notice"
}

// writeCounts writes NAME=NUMBER lines, as $GITHUB_OUTPUT and GitLab's dotenv reports take them.
func writeCounts(w io.Writer, o Outcome) error {
	t := o.tally()
	_, err := fmt.Fprintf(w, "errors=%d\nwarnings=%d\nnotes=%d\nlatent=%d\nskipped=%d\ncharts=%d\nreleases=%d\nreleases-checked=%d\n",
		t.errors, t.warnings, t.notes, t.latent, len(o.Report.Skipped), o.Report.Summary.Charts, o.Report.Summary.Releases, o.Report.Summary.ReleasesChecked)
	return err
}
