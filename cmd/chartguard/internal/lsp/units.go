package lsp

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/chartguard/chartguard/lint"
)

const (
	// grace is how long an outdated urgent check may go on. Most end sooner, and so keep their worker warm.
	grace = 300 * time.Millisecond
	// pause is how long the typing must rest before the later checks begin.
	pause = 200 * time.Millisecond
)

// unit is what is checked together: a chart, or all that another file has a part in.
type unit struct {
	// root is the folder from which it is checked, and target the chart or the file.
	root, target string
	isChart      bool
	// edited is its own file that was edited last.
	edited string
	// cancel ends the checks of its last edit, and done is closed once those have ended.
	cancel context.CancelFunc
	done   chan struct{}
	// shown holds its findings by the real paths of their files.
	shown map[string][]item
}

// unitOf returns that of a file. A subchart under charts/ is checked as a part of the chart above it.
func (s *server) unitOf(path string) *unit {
	u := &unit{target: path, shown: map[string][]item{}}
	for folder := filepath.Dir(path); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		_, err := os.Stat(filepath.Join(folder, "Chart.yaml"))
		if err == nil && (!u.isChart || filepath.Dir(u.target) == filepath.Join(folder, "charts")) {
			u.target, u.isChart = folder, true
		}
		if u.root == "" && slices.Contains(s.roots, folder) && len(folder) <= len(u.target) {
			u.root = folder
		}
	}
	if u.root == "" || len(u.root) > len(u.target) {
		u.root = filepath.Dir(u.target)
	}
	if s.units[u.target] == nil {
		s.units[u.target] = u
	}
	return s.units[u.target]
}

// schedule has a file's unit checked anew, and those that show something in it. After a save it has all others checked too, since they may read the file.
func (s *server) schedule(ctx context.Context, conn *jsonrpc2.Conn, path string, isSaved bool) {
	own := s.unitOf(path)
	own.edited = path
	for _, u := range s.units {
		if u != own && !isSaved && len(u.shown[path]) == 0 {
			continue
		}
		if u.cancel != nil {
			u.cancel()
		}
		checking, cancel := context.WithCancel(ctx)
		edited, earlier, done, documents := u.edited, u.done, make(chan struct{}), maps.Clone(s.documents)
		u.cancel, u.done = cancel, done
		s.running.Go(func() {
			defer close(done)
			if earlier != nil {
				<-earlier
			}
			s.checkInStages(checking, conn, u, edited, documents)
		})
	}
}

// checkInStages checks the edited template alone, then the declared values, and then what exploring finds.
func (s *server) checkInStages(ctx context.Context, conn *jsonrpc2.Conn, u *unit, edited string, documents map[string]document) {
	whole := lint.Request{Root: u.root, Paths: []string{u.target}, ChangedFiles: !u.isChart, Overlay: map[string][]byte{}, RepairsAll: true}
	for path, open := range documents {
		whole.Overlay[path] = append([]byte{}, open.text...)
	}
	declared := whole
	declared.Explore = new(false)
	stages := []lint.Request{declared, whole}
	if !u.isChart {
		stages = stages[:1]
	} else if strings.HasPrefix(edited, filepath.Join(u.target, "templates")+string(filepath.Separator)) && !strings.HasPrefix(filepath.Base(edited), "_") {
		stages = slices.Insert(stages, 0, declared)
		stages[0].OnlyTemplate, _ = filepath.Rel(u.target, edited) // The one lies in the other.
	}
	for at, request := range stages {
		if at > 0 {
			select {
			case <-ctx.Done():
			case <-time.After(pause):
			}
		}
		if ctx.Err() != nil {
			return
		}
		report, err := s.checkWithGrace(ctx, request, at == 0)
		found := view{u.root, documents, map[string][]string{}}.itemsOf(report, err, edited)
		s.mutex.Lock()
		switch {
		case ctx.Err() != nil:
		case request.OnlyTemplate == "":
			s.show(ctx, conn, u, found)
		// One template alone cannot tell that a finding has gone.
		case len(found[edited]) > 0:
			s.show(ctx, conn, u, found, edited)
		}
		// A limit would only be hit again.
		if s.mutex.Unlock(); err != nil {
			return
		}
	}
}

func (s *server) checkWithGrace(ctx context.Context, request lint.Request, isUrgent bool) (*lint.Report, error) {
	if !isUrgent {
		return s.check(ctx, request, false)
	}
	lasting, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })()
	return s.check(lasting, request, true)
}

// realPath resolves the links in a path as far as that exists, since reports do.
func realPath(path string) string {
	if path == "" {
		return ""
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if folder := filepath.Dir(path); folder != path {
		return filepath.Join(realPath(folder), filepath.Base(path))
	}
	return path
}

// textOf returns a file as the editor has it, or else as it is saved.
func textOf(documents map[string]document, path string) string {
	if open, isOpen := documents[path]; isOpen {
		return open.text
	}
	saved, _ := os.ReadFile(path) // A file in an archive has no text here.
	return strings.TrimPrefix(string(saved), "\ufeff")
}

// isTemplate reports whether a file lies below the templates/ of a chart.
func isTemplate(path string) bool {
	for folder := filepath.Dir(path); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, "..", "Chart.yaml")); err == nil && filepath.Base(folder) == "templates" {
			return true
		}
	}
	return false
}
