package lint

// Repair is the edits that mend a finding.
type Repair struct {
	// Safe is set if all values with which the chart has rendered still give the same objects.
	Safe bool `json:"safe"`
	// Edits do not overlap, and all count from the text as it is.
	Edits []Edit `json:"edits"`
}

// Edit puts a text in the place of a span of a file. The span is given as in a [Location], and may be empty.
type Edit struct {
	File      string `json:"file"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndLine   int    `json:"endLine"`
	EndColumn int    `json:"endColumn"`
	// Text has plain line ends, whichever the file has.
	Text string `json:"text"`
}

// RenderedLine is a line of what a template gives.
type RenderedLine struct {
	// Line counts from the start of the rendered file.
	Line int `json:"line"`
	// Text is empty if it might hold a secret.
	Text string `json:"text"`
}

// FixLevel says which repairs a run applies.
type FixLevel string

// The levels. With the zero value no repair is applied.
const (
	// FixSafe applies those that leave every working render as it is.
	FixSafe FixLevel = "safe"
	// FixAll also applies those that change one, such as mending a key that was misspelt.
	FixAll FixLevel = "all"
)

// FixedFile is a file that repairs have changed.
type FixedFile struct {
	File string `json:"file"`
	// Edits counts them.
	Edits int `json:"edits"`
	// Diff is the change as a unified diff without context. It is no part of the JSON form.
	Diff string `json:"-"`
}
