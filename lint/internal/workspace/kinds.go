package workspace

import (
	"path"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/lazy"
)

var (
	proseName      = lazy.Regexp(`(?i)^(readme|license|licence|notice|changelog|contributing|authors|(code)?owners)($|\.)`)
	proseEndings   = strings.Fields(".md .markdown .mdx .rst .adoc .pdf .png .jpg .jpeg .gif .svg .drawio")
	programEndings = strings.Fields(".go .mod .sum .py .rb .js .mjs .jsx .ts .tsx .vue .java .kt .scala .rs .c .h .cc .cpp .cs .php .swift .ex .exs .css .scss .html")
)

// IsProse reports whether a file is named as documents and pictures for people are.
func IsProse(name string) bool {
	return proseName().MatchString(path.Base(name)) || slices.Contains(proseEndings, strings.ToLower(path.Ext(name)))
}

// IsProgram reports whether a file is named as an application's source code is.
func IsProgram(name string) bool {
	return slices.Contains(programEndings, path.Ext(name)) || strings.HasPrefix(path.Base(name), "Dockerfile")
}
