package workspace

import (
	"bytes"
	"io"
)

// endsLinesInCRLF looks at as much of a file on disk as git does to tell text from other data.
func endsLinesInCRLF(path string) bool {
	const looked = 8000
	file, err := Disk.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, looked))
	return bytes.Contains(start, []byte("\r\n")) && !bytes.Contains(start, []byte{0})
}

// withCRLF converts a stored text as a checkout does: only if it has no CR of its own.
func withCRLF(stream io.ReadCloser) (io.ReadCloser, error) {
	// Any more is past every limit on a file's size that makes sense.
	const most = 256 << 20
	defer stream.Close()
	text, err := ReadAll("the stored file", stream, most)
	if !bytes.ContainsAny(text, "\r\x00") {
		text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
	}
	return io.NopCloser(bytes.NewReader(text)), err
}
