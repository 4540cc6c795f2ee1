package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
)

// gitFiles runs a command that lists files with -z, and returns their absolute paths.
func gitFiles(ctx context.Context, root string, arguments ...string) ([]string, error) {
	output, err := git(ctx, root, nil, arguments...)
	files := records(output)
	for i, name := range files {
		files[i] = filepath.Join(root, filepath.FromSlash(name))
	}
	return files, err
}

func git(ctx context.Context, folder string, input io.Reader, arguments ...string) ([]byte, error) {
	command := exec.CommandContext(ctx, "git", append([]string{"--literal-pathspecs"}, arguments...)...)
	command.Dir, command.Stdin = folder, input
	// A partial clone would otherwise go to the network for what it lacks.
	command.Env = append(command.Environ(), "GIT_NO_LAZY_FETCH=1")
	output, err := command.Output()
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		cause, _, _ := strings.Cut(string(failure.Stderr), "\n")
		return nil, fmt.Errorf("git %s: %s", arguments[0], strings.TrimPrefix(cause, "fatal: "))
	}
	return output, err
}

func records(output []byte) []string {
	return strings.FieldsFunc(string(output), func(r rune) bool { return r == 0 })
}
