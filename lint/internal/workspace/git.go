package workspace

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
)

func gitCommand(ctx context.Context, folder string, arguments ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, "git", append([]string{"--literal-pathspecs"}, arguments...)...)
	command.Dir = folder
	// A partial clone would otherwise go to the network for what it lacks.
	command.Env = append(command.Environ(), "GIT_NO_LAZY_FETCH=1")
	return command
}

func git(ctx context.Context, folder string, arguments ...string) (string, error) {
	output, err := gitCommand(ctx, folder, arguments...).Output()
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		cause, _, _ := strings.Cut(string(failure.Stderr), "\n")
		return "", fmt.Errorf("git %s: %s", arguments[0], strings.TrimPrefix(cause, "fatal: "))
	}
	return string(output), err
}

// gitFiles runs a command that lists files with -z, and returns their absolute paths.
func gitFiles(ctx context.Context, root string, arguments ...string) ([]string, error) {
	output, err := git(ctx, root, arguments...)
	files := strings.FieldsFunc(output, func(r rune) bool { return r == 0 })
	for i, name := range files {
		files[i] = filepath.Join(root, filepath.FromSlash(name))
	}
	return files, err
}

// objectStore reads git's objects through one `git cat-file`. Unlike checkout and archive,
// that runs no filters and drops no files.
type objectStore struct {
	// reading is held from the request for an object until its stream is closed.
	reading  sync.Mutex
	command  *exec.Cmd
	requests io.WriteCloser
	answers  *bufio.Reader
}

func openObjectStore(ctx context.Context, root string) (*objectStore, error) {
	command := gitCommand(ctx, root, "cat-file", "--batch")
	requests, err := command.StdinPipe()
	if err != nil {
		return nil, err
	}
	answers, err := command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	return &objectStore{command: command, requests: requests, answers: bufio.NewReader(answers)}, command.Start()
}

// ErrNotInClone is the error for a file of a revision that git lists, and would have to fetch.
var ErrNotInClone = errors.New("git does not have its content; in a partial clone or a shallow submodule, fetch it first")

// open streams an object, so that a caller can give up on a huge one.
func (s *objectStore) open(id string) (io.ReadCloser, error) {
	s.reading.Lock()
	size, err := s.request(id)
	if err != nil {
		s.reading.Unlock()
		return nil, ErrNotInClone
	}
	return objectStream{io.LimitReader(s.answers, size), s}, nil
}

// request reads the header of git's answer: the object's ID, type and size.
func (s *objectStore) request(id string) (size int64, err error) {
	if _, err := fmt.Fprintln(s.requests, id); err != nil {
		return 0, err
	}
	header, err := s.answers.ReadString('\n')
	if err != nil {
		return 0, err
	}
	return strconv.ParseInt(strings.TrimSpace(header[strings.LastIndex(header, " ")+1:]), 10, 64)
}

func (s *objectStore) read(id string) ([]byte, error) {
	stream, err := s.open(id)
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	return io.ReadAll(stream)
}

// Close ends git, whose exit status says nothing of the reads that have succeeded.
func (s *objectStore) Close() {
	_ = s.requests.Close()
	_ = s.command.Wait()
}

type objectStream struct {
	io.Reader
	store *objectStore
}

// Close skips what was not read, and the line break that git puts after an object.
func (o objectStream) Close() error {
	defer o.store.reading.Unlock()
	if _, err := io.Copy(io.Discard, o); err != nil {
		return err
	}
	_, err := o.store.answers.Discard(1)
	return err
}
