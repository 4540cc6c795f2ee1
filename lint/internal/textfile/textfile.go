// Package textfile turns the bytes of a file into text. It opens nothing.
package textfile

import (
	"bytes"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode reads UTF-8 or, by its byte order mark, UTF-16, and gives lines plain ends.
// Bytes that are not text stay as they are, for the file's parser to refuse.
func Decode(data []byte) string {
	// These decoders replace what they cannot read, and so never fail.
	text, _, _ := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	return strings.ReplaceAll(text, "\r\n", "\n")
}

// Open is Decode for a file that is to be edited. It keeps the ends of the lines, and returns the function that gives
// a text the file's encoding and its byte order mark.
func Open(data []byte) (text string, encode func(string) []byte) {
	var mark []byte
	saved := encoding.Nop
	for known, of := range encodings {
		if bytes.HasPrefix(data, []byte(known)) {
			mark, saved = []byte(known), of
		}
	}
	// These replace what they cannot read or write, and so never fail.
	text, _ = saved.NewDecoder().String(string(data[len(mark):]))
	return text, func(text string) []byte {
		encoded, _ := saved.NewEncoder().Bytes([]byte(text))
		return slices.Concat(mark, encoded)
	}
}

// encodings holds them by their byte order marks.
var encodings = map[string]encoding.Encoding{
	"\xef\xbb\xbf": encoding.Nop,
	"\xff\xfe":     unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
	"\xfe\xff":     unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
}
