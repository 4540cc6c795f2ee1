package workspace

import "os"

// WriteFile saves a file on disk.
func WriteFile(path string, data []byte) error {
	if err := os.WriteFile(path, data, 0o666); err != nil {
		return Explain(path, err)
	}
	return nil
}
