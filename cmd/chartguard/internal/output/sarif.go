package output

import (
	"cmp"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint"
)

// The limits of GitHub's code scanning, which takes 10 MB after compression.
const (
	maxSARIFResults       = 5000
	maxSARIFText          = 8 << 20
	maxSARIFDescription   = 1024
	maxSARIFNotifications = 200
)

// In a SARIF message, brackets make a link and braces a placeholder.
var sarifSyntax = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func sarifText(text string) string { return sarifSyntax.Replace(webSyntax.Replace(text)) }

// writeSARIF writes one run, and describes the rules that have a result.
func writeSARIF(w io.Writer, o Outcome) error {
	driver := sarifDriver{Name: "chartguard", Version: o.Version, InformationURI: "https://github.com/chartguard/chartguard"}
	repo, findings, size := findRepository(), o.mostSevereFirst(), 0
	var results []sarifResult
	for _, f := range findings[:min(len(findings), maxSARIFResults)] {
		result := newSARIFResult(f, repo)
		if size += len(result.Message.Text); size > maxSARIFText {
			break
		}
		result.Level = o.level(f)
		result.RuleIndex = slices.IndexFunc(driver.Rules, func(r sarifRule) bool { return r.ID == f.Rule })
		if result.RuleIndex < 0 {
			result.RuleIndex = len(driver.Rules)
			driver.Rules = append(driver.Rules, newSARIFRule(ruleOf(f, o.Rules)))
		}
		results = append(results, result)
	}
	driver.Rules = list(driver.Rules)
	return writeJSON(w, sarifLog{
		Schema:  "https://json.schemastore.org/sarif-2.1.0.json",
		Version: "2.1.0",
		Runs: []sarifRun{{
			Tool:        sarifTool{driver},
			Invocations: []sarifInvocation{newSARIFInvocation(o, len(findings)-len(results))},
			ColumnKind:  "unicodeCodePoints",
			Results:     list(results),
		}},
	})
}

func newSARIFResult(f lint.Finding, repo repository) sarifResult {
	at, remark := repo.locateWithLine(f)
	result := sarifResult{RuleID: f.Rule, Locations: []sarifLocation{newSARIFLocation(0, at)}, Fixes: newSARIFFixes(f, repo)}
	if f.Fingerprint != "" {
		// GitHub reads only primaryLocationLineHash, which its upload action adds.
		result.Fingerprints = map[string]string{"chartguard/v1": f.Fingerprint}
	}

	others := []lint.Location{f.Value.Location}
	for _, related := range f.Related {
		others = append(others, related.Location)
	}
	for _, cause := range f.Causes {
		others = append(others, cause.Location)
	}
	// GitHub shows a related location only if the message links to it.
	var links []string
	for _, other := range others {
		if other.File != "" && len(links) < maxEntries {
			id := len(links) + 1
			result.Related = append(result.Related, newSARIFLocation(id, repo.locate(other)))
			links = append(links, fmt.Sprintf("[%s](%d)", sarifText(place(other)), id))
		}
	}
	result.Message.Text = sarifText(joined("\n", plainText(f), remark))
	if len(links) > 0 {
		result.Message.Text += "\nsee: " + strings.Join(links, ", ")
	}
	return result
}

func newSARIFLocation(id int, at lint.Location) sarifLocation {
	uri := url.URL{Path: at.File}
	return sarifLocation{ID: id, Physical: sarifPhysical{sarifArtifact{uri.String()}, sarifRegion{at.Line, at.Column, at.EndLine, at.EndColumn}}}
}

// ruleOf falls back on what the finding says, since SARIF must describe every rule that it names.
func ruleOf(f lint.Finding, rules []lint.Rule) lint.Rule {
	rule := lint.Rule{ID: f.Rule}
	if i := slices.IndexFunc(rules, func(r lint.Rule) bool { return r.ID == f.Rule }); i >= 0 {
		rule = rules[i]
	}
	rule.Title = cmp.Or(rule.Title, rule.ID)
	rule.Description = cmp.Or(rule.Description, rule.Title)
	rule.Severity = cmp.Or(rule.Severity, f.Severity)
	return rule
}

func newSARIFRule(rule lint.Rule) sarifRule {
	var text, markdown []string
	for _, section := range ruleSections(rule) {
		body := strings.Join(section.lines, "\n")
		text = append(text, section.label+":\n"+body)
		markdown = append(markdown, "**"+section.label+"**\n"+codeBlock(body))
	}
	description := func(text string) sarifMessage {
		return sarifMessage{Text: cut(webSyntax.Replace(OneLine(text)), maxSARIFDescription)}
	}
	return sarifRule{
		ID:               rule.ID,
		ShortDescription: description(rule.Title),
		FullDescription:  description(rule.Description),
		Help:             sarifMessage{Text: strings.Join(text, "\n\n"), Markdown: strings.Join(markdown, "\n")},
		Default:          sarifLevel{rule.Severity},
	}
}

func newSARIFInvocation(o Outcome, omitted int) sarifInvocation {
	invocation := sarifInvocation{Successful: o.Failure == nil}
	notify := func(level lint.Severity, text string) {
		if len(invocation.Notifications) < maxSARIFNotifications {
			invocation.Notifications = append(invocation.Notifications, sarifNotification{level, sarifMessage{Text: sarifText(text)}})
		}
	}
	if o.Failure != nil {
		notify(lint.Error, failureText(o.Failure))
	}
	if omitted > 0 {
		notify(lint.Warning, omittedNote(omitted))
	}
	for _, skipped := range o.Report.Skipped {
		notify(lint.Note, "Skipped "+skippedLine(skipped))
	}
	return invocation
}
