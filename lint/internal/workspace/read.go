package workspace

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// ErrIrregular is the error for a pipe, a device or a socket, which might never end.
var ErrIrregular = errors.New("not a regular file")

// ReadRegular reads a regular file of at most limit bytes.
func (w Workspace) ReadRegular(path string, limit int64) ([]byte, error) {
	info, err := w.Stat(path)
	if err != nil {
		return nil, Explain(path, err)
	}
	if !info.Mode().IsRegular() {
		return nil, Explain(path, ErrIrregular)
	}
	return w.Read(path, limit)
}

// Read reads a file or a pipe of at most limit bytes. It is for paths that the user typed.
func (w Workspace) Read(path string, limit int64) ([]byte, error) {
	file, err := w.Open(path)
	if err != nil {
		return nil, Explain(path, err)
	}
	defer file.Close()
	return ReadAll(path, file, limit)
}

// ReadAll reads a stream of at most limit bytes. Errors call it name.
func ReadAll(name string, stream io.Reader, limit int64) ([]byte, error) {
	var data bytes.Buffer
	if file, isFile := stream.(fs.File); isFile {
		if info, err := file.Stat(); err == nil {
			data.Grow(int(min(info.Size(), limit)) + bytes.MinRead)
		}
	}
	if _, err := data.ReadFrom(io.LimitReader(stream, limit+1)); err != nil {
		return nil, Explain(name, err)
	}
	if int64(data.Len()) > limit {
		return nil, TooLarge(name, limit)
	}
	return data.Bytes(), nil
}

// TooLarge is the error for a file of more than limit bytes.
func TooLarge(name string, limit int64) error {
	return &model.LimitError{File: name, Limit: model.FormatSize(limit) + " for one file (raise it with --max-file-size)"}
}

// Explain puts name before the cause of a file error, in place of the system call and its path.
func Explain(name string, err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	// The disk, an overlay and a revision each have words of their own for that, and both sides of a change must agree.
	if errors.Is(err, fs.ErrNotExist) {
		err = absentError{}
	}
	return fmt.Errorf("%s: %w", name, err)
}

type absentError struct{}

func (absentError) Error() string { return "no such file or directory" }
func (absentError) Unwrap() error { return fs.ErrNotExist }
