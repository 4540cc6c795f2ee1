package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/chartguard/chartguard/lint"
)

type apiComment struct {
	ID   int               `json:"id"`
	Body string            `json:"body"`
	User map[string]string `json:"user"`
}

// fakeGitHub stands in for the comments of pull request 7.
type fakeGitHub struct {
	comments   []apiComment
	isReadOnly bool
	writes     int
}

func (g *fakeGitHub) start(t *testing.T, event string) {
	t.Helper()
	mux := http.NewServeMux()
	mux.HandleFunc("GET /repos/team/ops/issues/7/comments", func(w http.ResponseWriter, r *http.Request) {
		page, _ := strconv.Atoi(r.FormValue("page"))
		size, _ := strconv.Atoi(r.FormValue("per_page"))
		_ = json.NewEncoder(w).Encode(g.comments[min((page-1)*size, len(g.comments)):min(page*size, len(g.comments))])
	})
	write := func(w http.ResponseWriter, r *http.Request) {
		c := apiComment{ID: len(g.comments), User: map[string]string{"type": "Bot"}}
		switch id, err := strconv.Atoi(r.PathValue("id")); {
		case g.isReadOnly || r.Header.Get("Authorization") != "Bearer made-up-token":
			w.WriteHeader(http.StatusForbidden)
		case json.NewDecoder(r.Body).Decode(&c) != nil || utf8.RuneCountInString(c.Body) > 65536:
			w.WriteHeader(http.StatusUnprocessableEntity)
		case err == nil:
			g.comments[id].Body, g.writes = c.Body, g.writes+1
		default:
			g.comments, g.writes = append(g.comments, c), g.writes+1
		}
	}
	mux.HandleFunc("POST /repos/team/ops/issues/7/comments", write)
	mux.HandleFunc("PATCH /repos/team/ops/issues/comments/{id}", write)
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	path := filepath.Join(t.TempDir(), "event.json")
	if err := os.WriteFile(path, []byte(event), 0o666); err != nil {
		t.Fatal(err)
	}
	for name, value := range map[string]string{"GITHUB_API_URL": server.URL, "GITHUB_REPOSITORY": "team/ops", "GITHUB_TOKEN": "made-up-token", "GITHUB_EVENT_PATH": path} {
		t.Setenv(name, value)
	}
}

const pullRequestEvent = `{"pull_request": {"number": 7}}`

func TestOneCommentIsKeptUpToDate(t *testing.T) {
	github := &fakeGitHub{comments: make([]apiComment, 150)}
	github.start(t, pullRequestEvent)
	// A stranger's copy of the marker does not make their comment ours.
	github.comments[0] = apiComment{Body: "<!-- chartguard " + commentKey(lint.Request{}) + " -->\nPassed", User: map[string]string{"type": "User", "login": "other"}}
	huge := lint.ComparedObject{Object: lint.Object{Kind: "ConfigMap", Name: "big"}, Effect: lint.Changed, Diff: strings.Repeat("+a line of some length\n", 9000)}
	linter := &fakeLinter{report: reportOf(), comparison: &lint.Comparison{Releases: []lint.ComparedRelease{{Title: "web/shop", Objects: []lint.ComparedObject{huge}}}}}
	const line = "lint --changed-since main --with-diff --comment"
	linter.execute(t, line)
	linter.execute(t, line)
	linter.report = reportOf(lint.Finding{Rule: "a/b", Severity: lint.Error, Message: "it breaks"})
	got := linter.execute(t, line)
	last := github.comments[len(github.comments)-1].Body
	if got.status != exitFindings || got.stderr != "" || len(github.comments) != 151 || github.writes != 2 || !strings.Contains(last, "it breaks") || !strings.Contains(last, "# ConfigMap big") {
		t.Errorf("got %+v, %d comments and %d writes; the last is %.300s", got, len(github.comments), github.writes, last)
	}
	if linter.execute(t, line+" --shard 1/2"); len(github.comments) != 152 {
		t.Errorf("a shard has no comment of its own")
	}
}

func TestNoCommentLeavesTheVerdictAsItIs(t *testing.T) {
	for name, c := range map[string]struct{ event, line, want string }{
		"a fork":    {pullRequestEvent, "lint --comment", "pull-requests: write"},
		"a push":    {`{"ref": "main"}`, "lint --comment", ""},
		"not asked": {pullRequestEvent, "lint", ""},
	} {
		(&fakeGitHub{isReadOnly: true}).start(t, c.event)
		got := (&fakeLinter{report: reportOf()}).execute(t, c.line)
		if got.status != exitPassed || !strings.Contains(got.stderr, c.want) || (got.stderr == "") != (c.want == "") || strings.Contains(fmt.Sprint(got), "made-up-token") {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
