package triage

import (
	"strings"

	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/textfile"
)

const directiveMarker = "chartguard:ignore"

// directivePattern finds the marker at the start of a YAML comment or of a template comment.
var directivePattern = lazy.Regexp(`(?:(?:^|\s)#|(\{\{-?\s*/\*))\s*` + directiveMarker + `(-file)?(?:\s|\*/|$)`)

// Directives returns the ignore comments in a template, a manifest or a values file. A comment on a line of
// its own covers the next line that is not such a comment; any other covers its own line.
// A directive may lack its rule or its reason: it then hides nothing, and is reported.
func Directives(file model.File) []model.Directive {
	text := textfile.Decode(file.Data)
	if file.Synthetic || file.Origins != nil || !strings.Contains(text, directiveMarker) {
		return nil
	}
	var directives []model.Directive
	waiting := 0
	for index, line := range strings.Split(text, "\n") {
		directive, alone, found := readDirective(strings.TrimSpace(line))
		if found {
			directive.Location = model.Location{File: file.Path, Line: file.LineOffset + index + 1}
			directives = append(directives, directive)
		}
		if alone {
			continue
		}
		for ; waiting < len(directives); waiting++ {
			directives[waiting].Covers = file.LineOffset + index + 1
		}
	}
	return directives
}

func readDirective(line string) (directive model.Directive, alone, found bool) {
	match := directivePattern().FindStringSubmatchIndex(line)
	if match == nil {
		return directive, false, false
	}
	directive.WholeFile = match[4] >= 0
	_, words, _ := strings.Cut(line[match[0]:], directiveMarker)
	words = strings.TrimPrefix(words, "-file")
	var following string
	if inTemplateComment := match[2] >= 0; inTemplateComment {
		words, following, _ = strings.Cut(words, "*/")
		_, following, _ = strings.Cut(following, "}}")
	}
	if fields := strings.Fields(words); len(fields) > 0 {
		directive.Rule, directive.Reason = fields[0], strings.Join(fields[1:], " ")
	}
	return directive, match[0] == 0 && following == "", true
}
