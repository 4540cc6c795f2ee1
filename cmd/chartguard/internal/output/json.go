package output

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf16"
)

func writeReportJSON(w io.Writer, o Outcome) error {
	report := *o.Report
	report.Findings, report.Skipped, report.Releases = list(report.Findings), list(report.Skipped), list(report.Releases)
	return writeJSON(w, report)
}

// list makes a nil slice encode as an empty list.
func list[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}

func writeJSON[T any](w io.Writer, document T) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(document); err != nil {
		return err
	}
	return EncodedJSON(w, encoded.Bytes())
}

var jsonLogCommands = strings.NewReplacer("##[", `##\u005b`, "##vso[", `##vso\u005b`)

// EncodedJSON writes a JSON text with the same meaning, and with nothing in its strings
// that a terminal or a CI runner would obey.
func EncodedJSON(w io.Writer, encoded []byte) error {
	var out strings.Builder
	for _, r := range string(bytes.TrimSpace(encoded)) {
		if r <= '~' || unicode.IsGraphic(r) {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	_, err := io.WriteString(w, jsonLogCommands.Replace(out.String())+"\n")
	return err
}
