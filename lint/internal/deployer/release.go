// Package deployer holds what the readers of Flux's, Argo CD's and helmfile's files share: a declared
// release, finding its chart and values, and ordering releases into stacks. Each deployer's own
// reader is a package below this one. They read only through a workspace.
package deployer

import (
	"fmt"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// Tool is a deployer, with its ID for programs and its name for people.
type Tool struct{ ID, Name string }

// Release is a release as a deployer's file declares it.
type Release struct {
	model.Release
	Tool Tool
	// Cluster tells the destinations apart. It is empty for the deployer's own cluster.
	Cluster string
	// ID is the name by which other releases ask for it, and Title the one for people.
	ID, Title string
	// lacksNamespace is set if the namespace in ID is only the default.
	lacksNamespace bool
	At             model.Location
	// Needs holds the IDs of the releases that must end before it starts.
	Needs []string
	// Wave orders it after all releases of its stack that have a lower one.
	Wave int
	// Omitted is set if it cannot be checked. It still orders the others.
	Omitted bool
	// NotInstalled is set if the deployer would not install it either.
	NotInstalled bool
	// Wants is the chart as the release asks for it, and wanted the same if it could be fetched.
	Wants  model.ChartRef
	wanted *model.ChartRef
	// notes have no Chart.
	notes  []model.Skipped
	inputs []string
}

// Note adds something that is not modelled to what the report says of the release.
func (d *Release) Note(format string, arguments ...any) {
	d.note(model.SkipNotModelled, format, arguments...)
}

func (d *Release) note(code model.SkipCode, format string, arguments ...any) {
	d.notes = append(d.notes, model.Skipped{Code: code, Reason: fmt.Sprintf(format, arguments...)})
}

// Omit leaves the release unchecked, and gives the reason in place of its notes.
func (d *Release) Omit(format string, arguments ...any) {
	d.Omitted, d.notes = true, nil
	d.Note(notChecked+format, arguments...)
}

const notChecked = "not checked: "

func (d *Release) lackChart(format string, arguments ...any) {
	d.Omit(format, arguments...)
	d.notes[0].Code = model.SkipMissingChart
}

// LackValues notes values that the release has and that cannot be known here.
func (d *Release) LackValues(format string, arguments ...any) {
	d.PartialValues = true
	d.note(model.SkipUnknownValues, "checked without "+format, arguments...)
}

// NoteEncrypted notes a values file whose keys are known, and whose values are not.
func (d *Release) NoteEncrypted(file string) {
	d.note(model.SkipUnknownValues, "checked without the values in %s, which are encrypted", file)
}

// Blame puts the place and the title of the release before an error.
func (d *Release) Blame(err error) error {
	return fmt.Errorf("%s:%d: %s: %w", d.At.File, d.At.Line, d.Title, err)
}

// SetFile sets a key to a text, whatever characters that holds. label names where the text is from.
func (d *Release) SetFile(key, label, text string) {
	if d.Values.FileContents == nil {
		d.Values.FileContents = map[string]string{}
	}
	label = strings.NewReplacer(",", "_", `\`, "/").Replace(label)
	d.Values.SetFile = append(d.Values.SetFile, key+"="+label)
	d.Values.FileContents[label] = text
}
