// Package prcomment keeps one comment on a pull request up to date, through GitHub's REST API.
package prcomment

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"time"
)

// MaxBytes is the longest body that is sure to fit, with its marker, in the 65,536 characters of a comment.
const MaxBytes = 65_000

const (
	pageSize = 100
	// maxPages bounds the comments that are looked through for an earlier one.
	maxPages = 50
	// maxAnswer is a page of the longest comments.
	maxAnswer = 32 << 20
	timeout   = time.Minute
)

// ErrNoPullRequest says that the workflow runs for another event, so that there is nothing to comment on.
var ErrNoPullRequest = errors.New("the workflow does not run for a pull request")

// PullRequest is the one that a workflow runs for.
type PullRequest struct {
	api, repository, token string
	number                 int
}

// FromEnvironment reads the variables that GitHub Actions sets, and GITHUB_TOKEN.
func FromEnvironment(getenv func(string) string) (PullRequest, error) {
	p := PullRequest{api: cmp.Or(getenv("GITHUB_API_URL"), "https://api.github.com"), repository: getenv("GITHUB_REPOSITORY"), token: getenv("GITHUB_TOKEN")}
	for _, name := range []string{"GITHUB_REPOSITORY", "GITHUB_EVENT_PATH", "GITHUB_TOKEN"} {
		if getenv(name) == "" {
			return p, fmt.Errorf("%s is not set", name)
		}
	}
	var event struct {
		PullRequest struct{ Number int } `json:"pull_request"`
	}
	text, err := os.ReadFile(getenv("GITHUB_EVENT_PATH"))
	if err == nil {
		err = json.Unmarshal(text, &event)
	}
	if err != nil {
		return p, fmt.Errorf("reading the workflow's event: %w", err)
	}
	if p.number = event.PullRequest.Number; p.number == 0 {
		return p, ErrNoPullRequest
	}
	return p, nil
}

type user struct{ Login, Type string }

type comment struct {
	ID   int64
	Body string
	User user
}

// Update gives the comment that has a key some Markdown, and adds that comment if there is none.
func (p PullRequest) Update(ctx context.Context, key, markdown string) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	marker := "<!-- chartguard " + key + " -->\n"
	own, err := p.find(ctx, marker)
	body := map[string]string{"body": marker + markdown}
	switch {
	case err != nil || own != nil && own.Body == body["body"]:
		return err
	case own != nil:
		_, err = p.call(ctx, http.MethodPatch, fmt.Sprintf("/repos/%s/issues/comments/%d", p.repository, own.ID), body)
	default:
		_, err = p.call(ctx, http.MethodPost, fmt.Sprintf("/repos/%s/issues/%d/comments", p.repository, p.number), body)
	}
	return err
}

// find returns the comment that begins with a marker, or nil. Anyone can write the marker, and could then edit the
// verdict. So it takes only a bot's comment, or one by the token's own user.
func (p PullRequest) find(ctx context.Context, marker string) (*comment, error) {
	for page := 1; page <= maxPages; page++ {
		var comments []comment
		answer, err := p.call(ctx, http.MethodGet, fmt.Sprintf("/repos/%s/issues/%d/comments?per_page=%d&page=%d", p.repository, p.number, pageSize, page), nil)
		if err != nil {
			return nil, err
		}
		if err := json.Unmarshal(answer, &comments); err != nil {
			return nil, fmt.Errorf("reading the comments: %w", err)
		}
		for i, c := range comments {
			if strings.HasPrefix(c.Body, marker) && (c.User.Type == "Bot" || p.isOwn(ctx, c.User)) {
				return &comments[i], nil
			}
		}
		if len(comments) < pageSize {
			break
		}
	}
	return nil, nil //nolint:nilnil // There is none yet.
}

// isOwn reports whether the token is a user's own. A workflow's token belongs to no user, and may not ask.
func (p PullRequest) isOwn(ctx context.Context, author user) bool {
	var own user
	answer, err := p.call(ctx, http.MethodGet, "/user", nil)
	return err == nil && json.Unmarshal(answer, &own) == nil && own.Login == author.Login
}

func (p PullRequest) call(ctx context.Context, method, path string, fields map[string]string) ([]byte, error) {
	var body []byte
	if fields != nil {
		body, _ = json.Marshal(fields) // Texts always encode.
	}
	request, err := http.NewRequestWithContext(ctx, method, strings.TrimSuffix(p.api, "/")+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+p.token)
	request.Header.Set("Accept", "application/vnd.github+json")
	request.Header.Set("Content-Type", "application/json")
	// The token goes to the API alone.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	switch status := response.StatusCode; {
	case status == http.StatusForbidden || status == http.StatusNotFound:
		return nil, fmt.Errorf("GitHub answers %d; the token needs the permission pull-requests: write, which that of a fork's pull request never has", status)
	case status >= http.StatusMultipleChoices:
		return nil, fmt.Errorf("GitHub answers %d", status)
	}
	return io.ReadAll(io.LimitReader(response.Body, maxAnswer))
}
