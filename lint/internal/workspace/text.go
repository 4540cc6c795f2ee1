package workspace

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

// Text turns a file as editors and PowerShell save it into UTF-8 without a byte order mark
// and with plain line ends. Lines keep their numbers. Errors call the file name.
func Text(name string, data []byte) ([]byte, error) {
	if order, wide := utf16Order(data); wide {
		var err error
		if data, err = unicode.UTF16(order, unicode.UseBOM).NewDecoder().Bytes(data); err != nil {
			return nil, fmt.Errorf("%s: not valid UTF-16: %w", name, err)
		}
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	number := 0
	for line := range bytes.Lines(data) {
		if number++; !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return nil, fmt.Errorf("%s:%d: not UTF-8 text; save the file as UTF-8", name, number)
		}
	}
	return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), nil
}

// utf16Order goes by the byte order mark or, without one, by the zero half of an ASCII character.
func utf16Order(data []byte) (order unicode.Endianness, wide bool) {
	switch {
	case len(data) < 2:
		return order, false
	case data[0] == 0xFF && data[1] == 0xFE, data[0] != 0 && data[1] == 0:
		return unicode.LittleEndian, true
	case data[0] == 0xFE && data[1] == 0xFF, data[0] == 0 && data[1] != 0:
		return unicode.BigEndian, true
	}
	return order, false
}
