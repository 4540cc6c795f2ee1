package locate

import (
	"strings"
	"unicode/utf8"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// WithSpan returns a place with the columns of the first subject that its snippet holds or, failing that, of all its content.
func WithSpan(at model.Location, subjects ...string) model.Location {
	for _, subject := range append(subjects, strings.TrimSpace(at.Snippet)) {
		const shortest = 3
		if before, _, found := strings.Cut(at.Snippet, subject); found && (len(subject) >= shortest || subject != "" && subject == strings.TrimSpace(at.Snippet)) {
			at.EndLine, at.Column = at.Line, 1+utf8.RuneCountInString(before)
			at.EndColumn = at.Column + utf8.RuneCountInString(subject)
			break
		}
	}
	return at
}
