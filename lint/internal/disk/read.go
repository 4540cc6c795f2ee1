package disk

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// ErrIrregular is the error for a pipe, a device or a socket, which might never end.
var ErrIrregular = errors.New("not a regular file")

// ReadRegular reads a regular file of at most limit bytes.
func ReadRegular(path string, limit int64) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, Explain(path, err)
	}
	if !info.Mode().IsRegular() {
		return nil, Explain(path, ErrIrregular)
	}
	return Read(path, limit)
}

// Read reads a file or a pipe of at most limit bytes. It is for paths that the user typed.
func Read(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, Explain(path, err)
	}
	defer file.Close()
	return ReadAll(path, file, limit)
}

// ReadAll reads a stream of at most limit bytes. Errors call it name.
func ReadAll(name string, stream io.Reader, limit int64) ([]byte, error) {
	var data bytes.Buffer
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
	return &model.LimitError{File: name, Limit: Size(limit) + " for one file (raise it with --max-file-size)"}
}

// Size writes a number of bytes for people.
func Size(bytes int64) string {
	const mebibyte = 1 << 20
	if bytes%mebibyte == 0 {
		return fmt.Sprintf("%d MiB", bytes/mebibyte)
	}
	return fmt.Sprintf("%d bytes", bytes)
}

// Explain puts name before the cause of a file error, in place of the system call and its path.
func Explain(name string, err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return fmt.Errorf("%s: %w", name, err)
}
