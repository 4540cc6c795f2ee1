package fetch

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"path"
	"strings"

	"go.yaml.in/yaml/v2"
)

// identity is what a Chart.yaml says that the chart is.
type identity struct {
	Name    string `yaml:"name"`
	Version string `yaml:"version"`
}

// checkArchive makes sure that a download is a whole archive of the named chart. Whether the chart is valid is for
// the linter to say.
func (f *fetcher) checkArchive(archive []byte, name string) (identity, error) {
	found, err := identify(archive, f.unpackedSize)
	if plain, ok := errors.AsType[plainError](err); ok {
		return found, plain
	}
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		// A server that sends no length can be cut off unnoticed.
		return found, transient{error: plainf("the archive is cut off; try again later, or tell the repository's owner")}
	case err != nil:
		return found, plainf("the download is no chart archive (%v); check the URL and the login", err)
	case found.Name != path.Base(name):
		return found, plainf("the archive holds the chart %.100q; check the name, or tell the repository's owner", found.Name)
	}
	return found, nil
}

func identify(archive []byte, limit int64) (identity, error) {
	var found identity
	unzipped, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return found, err
	}
	stream := capped(unzipped, "the unpacked archive", limit)
	entries := tar.NewReader(stream)
	for {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return found, err
		}
		if _, name, _ := strings.Cut(strings.ReplaceAll(header.Name, `\`, "/"), "/"); path.Clean(name) != "Chart.yaml" {
			continue
		}
		text, err := io.ReadAll(capped(entries, "Chart.yaml", chartFileSize))
		if err != nil {
			return found, err
		}
		if yaml.Unmarshal(text, &found) != nil {
			return found, errors.New("its Chart.yaml is not valid")
		}
	}
	// The checksum of gzip comes after the end of the tar. Padding after that does no harm.
	if _, err := io.Copy(io.Discard, stream); err != nil && !errors.Is(err, gzip.ErrHeader) {
		return found, err
	}
	if found.Name == "" {
		return found, errors.New("it has no Chart.yaml with a name")
	}
	return found, nil
}

const chartFileSize = 5 << 20
