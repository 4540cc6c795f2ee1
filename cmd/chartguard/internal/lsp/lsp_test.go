package lsp

import (
	"context"
	"encoding/json"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/sourcegraph/jsonrpc2"

	"github.com/chartguard/chartguard/lint"
)

const service = `apiVersion: v1
kind: Service
metadata:
  name: shop
  annotations: {cart: "🛒", port: {{ .Values.port | quote }}}
spec:
  type: ExternalName
  externalName: shop.example.test
  ports:
    - port: {{ .Values.port }}
`

// editor is the other side of a server, with a chart in its folder.
type editor struct {
	*testing.T
	conn      *jsonrpc2.Conn
	chart     string
	published chan publishParams
}

func newEditor(t *testing.T) *editor {
	t.Helper()
	e := &editor{T: t, chart: filepath.Join(realPath(t.TempDir()), "my chart"), published: make(chan publishParams, 100)}
	e.must(os.MkdirAll(filepath.Join(e.chart, "templates"), 0o700))
	for name, text := range map[string]string{"Chart.yaml": "{apiVersion: v2, name: shop, version: 1.0.0}", "values.yaml": "port: 80\n", "templates/a.yaml": service} {
		e.must(os.WriteFile(filepath.Join(e.chart, name), []byte(text), 0o600))
	}
	own, theirs := net.Pipe()
	ended := make(chan error)
	go func() {
		ended <- Serve(context.Background(), theirs, theirs, func(ctx context.Context, request lint.Request, _ bool) (*lint.Report, error) {
			return lint.Run(ctx, request)
		})
	}()
	e.conn = jsonrpc2.NewConn(context.Background(), jsonrpc2.NewBufferedStream(own, jsonrpc2.VSCodeObjectCodec{}), e)
	e.must(e.conn.Call(t.Context(), "initialize", map[string]string{"rootUri": uriOf(e.chart)}, nil))
	t.Cleanup(func() {
		e.must(e.conn.Call(context.Background(), "shutdown", nil, nil))
		e.must(e.conn.Notify(context.Background(), "exit", nil))
		e.must(<-ended)
	})
	return e
}

func (e *editor) Handle(_ context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) {
	var p publishParams
	if json.Unmarshal(*request.Params, &p) == nil {
		e.published <- p
	}
}

func (e *editor) must(err error) {
	if e.Helper(); err != nil {
		e.Fatal(err)
	}
}

// edit opens a file with a text, and waits until the file has some diagnostics or, if it is to be clean, none.
func (e *editor) edit(name, text string, isClean bool) (p params, found []diagnostic) {
	p.TextDocument.URI, p.TextDocument.Text = uriOf(filepath.Join(e.chart, name)), text
	e.must(e.conn.Notify(e.Context(), "textDocument/didOpen", p))
	for {
		if next := <-e.published; next.URI == p.TextDocument.URI && isClean == (len(next.Diagnostics) == 0) {
			return p, next.Diagnostics
		}
	}
}

func (e *editor) actions(p params, at span) (actions []codeAction) {
	p.Range = at
	e.must(e.conn.Call(e.Context(), "textDocument/codeAction", p, &actions))
	return actions
}

func TestASlipHasItsRangeAndItsQuickFix(t *testing.T) {
	e := newEditor(t)
	p, found := e.edit("templates/a.yaml", strings.Replace(service, "quote", "qoute", 1), false)
	// The cart is two of UTF-16's units.
	want := textEdit{span{position{4, 52}, position{4, 57}}, "quote"}
	if diff := cmp.Diff([]textEdit{want}, e.actions(p, found[0].Range)[0].Edit.Changes[p.TextDocument.URI]); diff != "" || found[0].Range != want.Range {
		t.Errorf("the diagnostic is at %v; the edits differ by %s", found[0].Range, diff)
	}
	e.edit("templates/a.yaml", service, true)
}

func TestAValueShowsItsFindingAndCanIgnoreIt(t *testing.T) {
	e := newEditor(t)
	p, found := e.edit("values.yaml", "port: 70000\n", false)
	if found[0].Code != "api/invalid-value" || len(found[0].Related) == 0 {
		t.Errorf("got %+v", found)
	}
	actions := e.actions(p, found[0].Range)
	e.edit("values.yaml", actions[len(actions)-1].Edit.Changes[p.TextDocument.URI][0].NewText+"port: 70000\n", true)
}
