package output

import (
	"io"
	"strings"
)

// Manifests writes rendered text: exactly, unless to a terminal, where control characters are escaped.
func Manifests(w io.Writer, manifests []byte) error {
	if isTerminal(w) {
		lines := strings.Split(strings.ReplaceAll(string(manifests), "\r\n", "\n"), "\n")
		for i, line := range lines {
			lines[i] = escapeControls(line)
		}
		manifests = []byte(strings.Join(lines, "\n"))
	}
	_, err := w.Write(manifests)
	return err
}
