package triage

import (
	"github.com/chartguard/chartguard/lint/internal/config"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// effect is what an excuse does to a finding.
type effect int

const (
	dropped effect = iota
	madeNote
	madeLatent
)

// excuses says what each does, and why. Whoever has a reason against a finding names one of these, and leaves the
// rest to [Filter].
var excuses = map[model.Excuse]struct {
	effect
	explanation string
}{
	model.UnseenInput:     {dropped, "it may be due to values, a dependency or a release that was not seen, or to a placeholder"},
	model.NotConfirmed:    {dropped, "Helm's own engine renders the chart without it"},
	model.Superseded:      {dropped, "a graver finding is about the same line, or keeps its file from rendering"},
	model.ReadElsewhere:   {dropped, "the same line of values also goes to a chart that may read it"},
	model.NotTheCharts:    {dropped, "it is a note that only the values in ci/ have, or that is about a third party's subchart"},
	model.TestValues:      {madeNote, "the faulty field only holds what a file in ci/ gives it, and such files are often only rendered"},
	model.HasEffect:       {dropped, "the template renders otherwise with true, so the false has its effect in another way"},
	model.Leftover:        {dropped, "no setting of the user's makes what is unused, so it does no harm"},
	model.TriedValues:     {dropped, "exploring puts it down to the values that it tried, and not to the chart"},
	model.NotJudged:       {dropped, "exploring has not taken the time to learn whether it is the chart's fault"},
	model.NewMajor:        {madeNote, "only the upgrade to a new major version has it, and the config has majorMayBreak"},
	model.WantsValues:     {madeNote, "the chart's bare defaults have it only until a user gives the values that it asks for"},
	model.UnusualInput:    {madeNote, "it takes an unusually long release name, or a toggle without the setting that goes with it"},
	model.SecondRelease:   {madeNote, "it takes a second release of the chart in the same namespace"},
	model.NeverInstalled:  {madeLatent, "only the chart's bare defaults have it, and the repository deploys the chart with other values or in another way"},
	model.NotDeployed:     {madeLatent, "nothing in this GitOps repository deploys the chart; name it as a path to have it fail the run"},
	model.LoweredByConfig: {dropped, "the config lowers the level of its rule"},
	model.Ignored:         {dropped, "an ignore in the config or in a comment covers it"},
	model.InBaseline:      {dropped, "the baseline lists it"},
	model.InBase:          {dropped, "the base of the change has it too"},
}

// Drops reports whether an excuse keeps a finding out of the report altogether.
func Drops(excuse model.Excuse) bool { return excuse != "" && excuses[excuse].effect == dropped }

// Drop records that some findings are left out of the report.
func (f *Filter) Drop(excuse model.Excuse, findings ...model.Sourced) {
	for _, sourced := range findings {
		f.record(sourced.Finding, excuse, sourced.ExcuseDetail, false)
	}
}

func (f *Filter) record(finding model.Finding, excuse model.Excuse, detail string, isLowered bool) {
	explanation := excuses[excuse].explanation
	if detail != "" {
		explanation += ": " + detail
	}
	f.Dropped = append(f.Dropped, model.Dropped{Finding: finding, Reason: excuse, Lowered: isLowered, Explanation: explanation})
}

// grade applies the level that the config gives a finding's rule, and then its own excuse, which no level undoes.
// It reports whether the finding stays.
func (f *Filter) grade(sourced *model.Sourced) bool {
	finding, excuse := &sourced.Finding, sourced.Excuse
	if Drops(excuse) {
		f.Drop(excuse, *sourced)
		return false
	}
	original := *finding
	finding.Severity = sourced.Traits.AtLevel(finding.Severity, f.config.LevelOf(finding.Rule))
	isMadeNote := excuse != "" && excuses[excuse].effect == madeNote
	finding.Latent = finding.Latent || excuse != "" && excuses[excuse].effect == madeLatent
	if isMadeNote && finding.Severity != config.Off {
		finding.Severity = model.Note
	} else if finding.Severity.Rank() < original.Severity.Rank() {
		excuse = model.LoweredByConfig
	}
	if finding.Severity.Rank() < original.Severity.Rank() || finding.Latent != original.Latent {
		f.record(original, excuse, "", finding.Severity != config.Off)
	}
	return finding.Severity != config.Off
}
