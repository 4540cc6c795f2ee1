package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
)

// deletedFiles returns, under pre-commit, the files that it leaves out of a hook's arguments:
// those that the commit, or the range being pushed, deletes or moves away.
func deletedFiles(ctx context.Context) ([]string, error) {
	if os.Getenv("PRE_COMMIT") != "1" {
		return nil, nil
	}
	args := []string{"diff", "--name-only", "-z", "--relative", "--no-renames", "--diff-filter=D"}
	if from, to := os.Getenv("PRE_COMMIT_FROM_REF"), os.Getenv("PRE_COMMIT_TO_REF"); from != "" && to != "" {
		args = append(args, "--end-of-options", from+"..."+to)
	} else {
		args = append(args, "--cached")
	}
	var stderr strings.Builder
	git := exec.CommandContext(ctx, "git", args...)
	git.Stderr = &stderr
	names, err := git.Output()
	if err != nil {
		cause, _, _ := strings.Cut(stderr.String(), "\n")
		return nil, fmt.Errorf("asking git for the deleted files: %w: %s", err, cause)
	}
	return strings.FieldsFunc(string(names), func(r rune) bool { return r == 0 }), nil
}
