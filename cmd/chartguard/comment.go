package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/chartguard/chartguard/cmd/chartguard/internal/output"
	"github.com/chartguard/chartguard/cmd/chartguard/internal/prcomment"
	"github.com/chartguard/chartguard/lint"
)

// commentOnPullRequest puts the Markdown report into the run's own comment. A comment that cannot be written leaves the
// verdict as it is: the token of a fork's pull request never may write one.
func commentOnPullRequest(cmd *cobra.Command, req lint.Request, outcome output.Outcome) {
	pullRequest, err := prcomment.FromEnvironment(os.Getenv)
	if errors.Is(err, prcomment.ErrNoPullRequest) {
		return
	}
	var markdown strings.Builder
	if outcome.MaxMarkdownBytes = prcomment.MaxBytes; err == nil {
		err = output.Write(&markdown, output.Markdown, outcome)
	}
	if err == nil {
		err = pullRequest.Update(cmd.Context(), commentKey(req), markdown.String())
	}
	if err != nil {
		output.Warning(cmd.ErrOrStderr(), "the comment on the pull request was not updated: "+err.Error())
	}
}

// commentKey is the same for each run of a workflow's step, and differs for the jobs of a matrix.
func commentKey(req lint.Request) string {
	folder, _ := os.Getwd() // Without one, the run has failed already.
	step := fmt.Sprint(os.Getenv("GITHUB_WORKFLOW"), os.Getenv("GITHUB_JOB"), strings.TrimPrefix(folder, os.Getenv("GITHUB_WORKSPACE")),
		req.Paths, req.Config, req.Values.Files, req.Helm, req.KubeVersion, req.Shard)
	digest := sha256.Sum256([]byte(step))
	return fmt.Sprintf("%x", digest[:6])
}
