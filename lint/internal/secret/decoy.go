package secret

import (
	"encoding/base64"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// filledIn matches the parts of a text that something else replaces: a template's action, a variable, or an unknown value.
var filledIn = lazy.Regexp(`\{\{[^{}]*[\s(-](\.[A-Z]|\$|include |template )[^{}]*\}\}|\{\{\.[A-Z][^{}]*\}\}|\$\{[A-Za-z_]\w*\}|\$\([A-Z_][A-Z0-9_]*\)|^ENC\[.*\]$|` + regexp.QuoteMeta(model.UnknownText))

// Decoy returns a scalar of the same type and shape as a secret one. A switch and a null stay as they are.
func Decoy(value any) any {
	switch value := value.(type) {
	case string:
		return decoyOfText(value)
	case int64:
		return int64(decoyOfNumber(float64(value)))
	case float64:
		return decoyOfNumber(value)
	}
	return value
}

func decoyOfNumber(number float64) float64 {
	digits := []byte(scramble(strconv.FormatFloat(number, 'f', -1, 64)))
	if digits[0] == '0' {
		digits[0] = '1'
	}
	decoy, _ := strconv.ParseFloat(string(digits), 64) // Only digits have changed.
	return decoy
}

func decoyOfText(text string) string {
	// A template may decode it, and needs a text again.
	if decoded, isEncoded := Decoded(text); isEncoded && len(decoded) > 4 {
		return base64.StdEncoding.EncodeToString([]byte(decoyOfText(decoded)))
	}
	kept := filledIn().FindAllStringIndex(text, -1)
	var decoy strings.Builder
	end := 0
	for _, at := range kept {
		decoy.WriteString(scramble(text[end:at[0]]) + text[at[0]:at[1]])
		end = at[1]
	}
	if decoy.WriteString(scramble(text[end:])); decoy.String() == text && kept == nil && strings.TrimSpace(text) != "" {
		return strings.Repeat("x", len(text))
	}
	return decoy.String()
}

// Decoded returns the text that some base64 stands for, if it does stand for one.
func Decoded(encoded string) (text string, isText bool) {
	data, err := base64.StdEncoding.DecodeString(encoded)
	text = string(data)
	return text, err == nil && utf8.Valid(data) && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) && !unicode.IsSpace(r) })
}

// scramble puts the next one of its kind in place of each letter and digit. Hexadecimal digits stay such.
// Punctuation stays too, since it decides how a text parses.
func scramble(text string) string {
	return strings.Map(func(r rune) rune {
		for _, kind := range [][2]rune{{'0', '9'}, {'a', 'f'}, {'g', 'z'}, {'A', 'F'}, {'G', 'Z'}} {
			if r >= kind[0] && r <= kind[1] {
				return kind[0] + (r-kind[0]+1)%(kind[1]-kind[0]+1)
			}
		}
		if isWordRune(r) || r > unicode.MaxASCII && !unicode.IsSpace(r) {
			return 'x'
		}
		return r
	}, text)
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
