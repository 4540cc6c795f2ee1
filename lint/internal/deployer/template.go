package deployer

import (
	"bytes"
	"errors"
	"strings"
	"sync"
	"text/template"
	"text/template/parse"

	"github.com/Masterminds/sprig/v3"
	"github.com/gosimple/slug"

	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// Functions returns sprig's template functions. Those that read the environment, the network, the clock or chance
// are replaced by unknown.
func Functions(unknown func(...any) string) template.FuncMap {
	functions, repeatable := sprig.TxtFuncMap(), sprig.HermeticTxtFuncMap()
	for name := range functions {
		if repeatable[name] == nil || strings.HasPrefix(name, "gen") {
			functions[name] = unknown
		}
	}
	for _, name := range []string{"bcrypt", "htpasswd", "randInt", "shuffle", "ago", "encryptAES"} {
		functions[name] = unknown
	}
	return functions
}

// Execute runs a file's text as a template of a set, and returns a text whose lines lead back to the file's.
func (r *Reader) Execute(set *template.Template, file model.File, data any) (model.File, error) {
	parsed, err := set.New(file.Path).Parse(string(file.Data))
	if err != nil {
		return model.File{}, err
	}
	w := &tracingWriter{source: file, limit: r.Limits.RenderedSize, lines: map[*byte]int{}, line: 1, sourceLine: 1}
	if parsed.Tree != nil {
		w.index(parsed.Root)
	}
	err = parsed.Execute(w, data)
	return model.File{Path: file.Path, Data: w.text, Origins: w.origins}, err
}

// tracingWriter knows a template's plain text by its address, and so the line that each line of the output is from.
type tracingWriter struct {
	source model.File
	limit  int64
	// lines holds the line at which each piece of plain text begins.
	lines   map[*byte]int
	text    []byte
	origins []model.Origin
	// line is the output's current line, and sourceLine the template's.
	line, sourceLine int
}

func (w *tracingWriter) index(list *parse.ListNode) {
	if list == nil {
		return
	}
	for _, node := range list.Nodes {
		var branch parse.BranchNode
		switch node := node.(type) {
		case *parse.TextNode:
			if len(node.Text) > 0 {
				w.lines[&node.Text[0]] = 1 + bytes.Count(w.source.Data[:node.Pos], []byte("\n"))
			}
		case *parse.IfNode:
			branch = node.BranchNode
		case *parse.RangeNode:
			branch = node.BranchNode
		case *parse.WithNode:
			branch = node.BranchNode
		}
		w.index(branch.List)
		w.index(branch.ElseList)
	}
}

func (w *tracingWriter) Write(text []byte) (int, error) {
	if int64(len(w.text)+len(text)) > w.limit {
		return 0, &model.LimitError{File: w.source.Path, Limit: model.FormatSize(w.limit) + " of rendered text (raise it with --max-rendered-size)"}
	}
	if len(text) == 0 {
		return 0, nil
	}
	start, isPlain := w.lines[&text[0]]
	if isPlain {
		w.sourceLine = start
	}
	for piece := range bytes.Lines(text) {
		ends := piece[len(piece)-1] == '\n'
		if last := len(w.origins) - 1; len(bytes.TrimSpace(piece)) > 0 && (last < 0 || w.origins[last].From < w.line) {
			origin := w.source.OriginOf(w.sourceLine)
			origin.From, origin.Verbatim = w.line, origin.Verbatim && isPlain && ends
			w.origins = append(w.origins, origin)
		}
		if ends {
			if w.line++; isPlain {
				w.sourceLine++
			}
		}
	}
	w.text = append(w.text, text...)
	return len(text), nil
}

var templatePlace = lazy.Regexp(`^template: .*?:\d+(:\d+)?: (executing ".*?" )?`)

// WithoutPlace leaves the line out of a template's error, if that is in a text which nobody has seen.
func WithoutPlace(err error) error {
	if _, isLimit := errors.AsType[*model.LimitError](err); isLimit {
		return err
	}
	return errors.New(templatePlace().ReplaceAllString(err.Error(), ""))
}

// slugging is held while the library's settings, which are global variables, are those of one call.
var slugging sync.Mutex

// Slug makes a name of a text, as the slugify of Argo CD and of the Flux Operator does. With keepsWords it cuts only
// between words.
func Slug(text string, longest int, keepsWords bool) string {
	slugging.Lock()
	defer slugging.Unlock()
	slug.MaxLength, slug.EnableSmartTruncate = longest, keepsWords
	return slug.Make(text)
}
