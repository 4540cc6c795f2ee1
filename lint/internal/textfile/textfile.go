// Package textfile turns the bytes of a file into text. It opens nothing.
package textfile

import (
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode reads UTF-8 or, by its byte order mark, UTF-16, and gives lines plain ends.
// Bytes that are not text stay as they are, for the file's parser to refuse.
func Decode(data []byte) string {
	// These decoders replace what they cannot read, and so never fail.
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}
