package output

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The most of a chart's text that is shown in one place.
const (
	maxLineRunes = 600
	maxLines     = 12
)

// OneLine returns text as a single line of bounded length, with no control character.
func OneLine(text string) string {
	var parts []string
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			parts = append(parts, line)
		}
	}
	return excerpt(strings.Join(parts, " "), maxLineRunes)
}

// boundedLines is like OneLine, but keeps the breaks of up to limit lines.
func boundedLines(text string, limit int) []string {
	lines := strings.Split(strings.TrimRight(text, " \r\n"), "\n")
	shown := make([]string, min(len(lines), limit))
	for i := range shown {
		shown[i] = excerpt(strings.TrimRight(lines[i], " \r"), maxLineRunes)
	}
	if rest := len(lines) - limit; rest > 0 {
		shown = append(shown, "... and "+count(rest, "more line"))
	}
	return shown
}

// excerpt cuts twice: first to bound the work, then because escaping makes text longer.
func excerpt(text string, limit int) string {
	return cut(escapeControls(cut(text, limit)), limit)
}

// escapeControls escapes what a terminal would act on or hide: controls, changes of direction and broken UTF-8.
func escapeControls(text string) string {
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == '\t':
			out.WriteByte(' ')
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, `\x%02x`, text[0])
		case unicode.IsGraphic(r):
			out.WriteRune(r)
		default:
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
		text = text[size:]
	}
	return out.String()
}

// cut shortens text to at most limit runes. It drops the middle, since Helm's errors end with their cause.
func cut(text string, limit int) string {
	const gap = " ... "
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	runes := []rune(text)
	tail := (limit - len(gap)) / 3
	return string(runes[:limit-len(gap)-tail]) + gap + string(runes[len(runes)-tail:])
}

// The runners of GitHub and Azure obey these anywhere in a line of the log.
var logCommands = strings.NewReplacer("##[", `##\[`, "##vso[", `##vso\[`)

// breakLogCommands breaks up what a CI runner would take for a command in a whole line of its log.
func breakLogCommands(line string) string {
	if strings.HasPrefix(strings.TrimSpace(line), "::") {
		line = strings.Replace(line, "::", `:\:`, 1)
	}
	return logCommands.Replace(line)
}

// A zero-width space keeps a web page from making a link, a mention or a tag of these, and does not show.
var webSyntax = strings.NewReplacer("://", ":\u200b//", "www.", "www\u200b.", "WWW.", "WWW\u200b.",
	"@", "@\u200b", "<", "<\u200b", "](", "]\u200b(")

// shellWord quotes a word for a POSIX shell, if it needs that.
func shellWord(word string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-+=.,:/@%", r)
	}
	if word != "" && !strings.ContainsFunc(word, special) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
