// Package lsp is the language server. It keeps the editor's unsaved texts, has them checked after each edit, and turns
// the findings into diagnostics and quick fixes. Completion and hover are left to other servers.
package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"slices"
	"sync"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/chartguard/chartguard/lint"
)

// Check is [lint.Run]. An urgent request should get a worker that no other has been cancelled on, and so is warm.
type Check func(ctx context.Context, request lint.Request, isUrgent bool) (*lint.Report, error)

// document is a file that the editor has open.
type document struct {
	uri, text string
}

type server struct {
	check   Check
	running sync.WaitGroup

	// mutex guards the fields below, and orders what is published.
	mutex sync.Mutex
	roots []string
	// documents has its files by their real paths.
	documents  map[string]document
	units      map[string]*unit
	isShutDown bool
}

// Serve answers an editor until that says exit, or closes the stream.
func Serve(ctx context.Context, in io.Reader, out io.Writer, check Check) error {
	ctx, stop := context.WithCancel(ctx)
	s := &server{check: check, documents: map[string]document{}, units: map[string]*unit{}}
	handler := jsonrpc2.HandlerWithError(func(_ context.Context, conn *jsonrpc2.Conn, request *jsonrpc2.Request) (any, error) {
		if request.Method == "exit" {
			stop()
		}
		return s.handle(ctx, conn, request)
	})
	conn := jsonrpc2.NewConn(ctx, jsonrpc2.NewBufferedStream(streams{io.NopCloser(in), out}, jsonrpc2.VSCodeObjectCodec{}), handler.SuppressErrClosed())
	select {
	case <-conn.DisconnectNotify():
	case <-ctx.Done():
	}
	s.mutex.Lock()
	stop()
	isShutDown := s.isShutDown
	s.mutex.Unlock()
	if s.running.Wait(); !isShutDown {
		return errors.New("the editor has gone without a shutdown")
	}
	return nil
}

type streams struct {
	io.ReadCloser
	io.Writer
}

// handle answers one message. Its result is what the protocol has for that method.
func (s *server) handle(ctx context.Context, conn *jsonrpc2.Conn, request *jsonrpc2.Request) (result json.RawMessage, err error) {
	var p params
	if request.Params != nil && json.Unmarshal(*request.Params, &p) != nil {
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidParams, Message: "the parameters are not those of " + request.Method}
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	uri := p.TextDocument.URI
	path := realPath(pathOf(uri))
	switch request.Method {
	case "initialize":
		for _, folder := range p.WorkspaceFolders {
			s.roots = append(s.roots, realPath(pathOf(folder.URI)))
		}
		s.roots = append(s.roots, realPath(pathOf(p.RootURI)))
		return json.RawMessage(capabilities), nil
	case "shutdown":
		s.isShutDown = true
		return nil, nil
	case "textDocument/codeAction":
		return json.Marshal(s.actionsAt(path, p.Range))
	case "textDocument/didOpen":
		s.documents[path] = document{uri, p.TextDocument.Text}
	case "textDocument/didChange":
		for _, change := range p.ContentChanges {
			s.documents[path] = document{uri, change.Text}
		}
	case "textDocument/didClose":
		delete(s.documents, path)
	case "textDocument/didSave":
	default:
		if request.Notif {
			return nil, nil
		}
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeMethodNotFound, Message: "chartguard does not answer " + request.Method}
	}
	if path != "" && ctx.Err() == nil {
		s.schedule(ctx, conn, path, request.Method == "textDocument/didSave")
	}
	return nil, nil
}

// show replaces what a unit has to say of some files, or of all if none is named.
func (s *server) show(ctx context.Context, conn *jsonrpc2.Conn, u *unit, found map[string][]item, only ...string) {
	if len(only) == 0 {
		only = slices.Concat(slices.Collect(maps.Keys(u.shown)), slices.Collect(maps.Keys(found)))
	}
	for _, path := range slices.Compact(slices.Sorted(slices.Values(only))) {
		if u.shown[path] = found[path]; len(found[path]) == 0 {
			delete(u.shown, path)
		}
		all := []diagnostic{}
		for _, known := range s.itemsOf(path) {
			all = append(all, known.diagnostic)
		}
		uri := uriOf(path)
		if open, isOpen := s.documents[path]; isOpen {
			uri = open.uri
		}
		_ = conn.Notify(ctx, "textDocument/publishDiagnostics", publishParams{uri, all}) // It fails only once the editor has gone.
	}
}

// itemsOf returns what all units say of a file, each thing once.
func (s *server) itemsOf(path string) (all []item) {
	for _, name := range slices.Sorted(maps.Keys(s.units)) {
		for _, own := range s.units[name].shown[path] {
			if !slices.ContainsFunc(all, func(other item) bool { return other.Range == own.Range && other.Message == own.Message }) {
				all = append(all, own)
			}
		}
	}
	return all
}

// actionsAt returns the quick fixes for some lines, but none for a text that has been edited since it was checked.
func (s *server) actionsAt(path string, lines span) []codeAction {
	actions := []codeAction{}
	for _, known := range s.itemsOf(path) {
		if known.Range.Start.Line > lines.End.Line || known.Range.End.Line < lines.Start.Line {
			continue
		}
		for _, f := range known.fixes {
			if !slices.ContainsFunc(slices.Collect(maps.Keys(f.texts)), func(edited string) bool { return textOf(s.documents, edited) != f.texts[edited] }) {
				actions = append(actions, f.codeAction)
			}
		}
	}
	return actions
}
