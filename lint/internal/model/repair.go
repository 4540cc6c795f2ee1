package model

// Repair is the edits that mend a finding. Its fields are documented in package lint.
type Repair struct {
	Safe  bool       `json:"safe"`
	Edits []TextEdit `json:"edits"`
	// Digests holds the SHA-256 sum of each edited file as it was read, by its path.
	Digests map[string][32]byte `json:"-"`
	// IsPrivate is set if an edited line might hold a secret.
	IsPrivate bool `json:"-"`
}

// TextEdit puts a text in the place of a span of a file. Columns count characters from 1, and the end is exclusive.
type TextEdit struct {
	File      string `json:"file"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndLine   int    `json:"endLine"`
	EndColumn int    `json:"endColumn"`
	Text      string `json:"text"`
}

// Location returns the span that the edit replaces.
func (e TextEdit) Location() Location {
	return Location{File: e.File, Line: e.Line, Column: e.Column, EndLine: e.EndLine, EndColumn: e.EndColumn}
}

// FixLevel says which repairs a run applies. Its values are documented in package lint.
type FixLevel string

// The levels. With the zero value none is applied.
const (
	FixSafe FixLevel = "safe"
	FixAll  FixLevel = "all"
)

// FixedFile is a file that repairs have changed, or would change. Its fields are documented in package lint.
type FixedFile struct {
	File  string `json:"file"`
	Edits int    `json:"edits"`
	Diff  string `json:"-"`
}
