package mend

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"path"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/repair"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// sourceKey tells apart the texts that one file has, as a deployer's may hold several blocks of values.
type sourceKey struct {
	path, data string
	lineOffset int
}

func keyOf(file model.File) sourceKey {
	return sourceKey{file.Path, string(file.Data), file.LineOffset}
}

func (m *Mender) sourceOf(file model.File) *repair.Source {
	key := keyOf(file)
	if m.sources[key] == nil {
		m.sources[key] = repair.NewSource(file)
	}
	return m.sources[key]
}

// chart returns the release's chart if its files may be edited, or nil.
func (s *search) chart() *render.Chart {
	if release := s.step.Source; !release.IsForeign && !release.InBase {
		return release.Loaded.Chart
	}
	return nil
}

// lineAt returns the line of the release's own files that a place names. It is empty if there is none.
func (s *search) lineAt(at model.Location) (line repair.Span, found bool) {
	files := slices.Clone(s.step.Source.Manifests)
	if overrides := s.step.Source.Overrides; overrides != nil {
		files = append(files, overrides.Files()...)
	}
	if chart := s.chart(); chart != nil && chart.IsEditable(at.File) {
		files = append(files, model.File{Path: at.File, Data: chart.Text(at.File)})
	}
	for _, file := range files {
		if own := file.LineFor(at); own > 0 && file.OriginOf(own).Verbatim {
			return s.sourceOf(file).Line(own), true
		}
	}
	return repair.Span{}, false
}

// linesAt is lineAt for several places, without repeats.
func (s *search) linesAt(places ...model.Location) (lines []repair.Span) {
	for _, at := range places {
		if line, found := s.lineAt(at); found && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return lines
}

// withEdits returns a case with some of its files edited, or nil if its chart then does not load.
func withEdits(c *evaluate.Case, edits []repair.Edit, parser *manifest.Parser) *evaluate.Case {
	bySource := map[*repair.Source][]model.TextEdit{}
	for _, edit := range edits {
		bySource[edit.Source] = append(bySource[edit.Source], edit.Resolved())
	}
	contents := map[sourceKey][]byte{}
	for source, own := range bySource {
		var err error
		if contents[keyOf(source.File)], err = repair.Apply(source.Data, own); err != nil {
			return nil
		}
	}
	c = c.Clone()
	for i := c.Installed; i < len(c.Releases); i++ {
		if !editRelease(&c.Releases[i], contents, parser) {
			return nil
		}
	}
	return c
}

func editRelease(release *evaluate.Release, contents map[sourceKey][]byte, parser *manifest.Parser) (loads bool) {
	edited := func(files []model.File) []model.File {
		files = slices.Clone(files)
		for i, file := range files {
			if data, isEdited := contents[keyOf(file)]; isEdited {
				files[i].Data = data
			}
		}
		return files
	}
	// No earlier render of a release with this digest may stand in for it.
	release.Digest = ""
	if release.IsPlain() {
		release.Manifests = edited(release.Manifests)
		release.Objects = evaluate.ParseManifests(parser, release.Release)
		return true
	}
	if release.Loaded.Chart == nil {
		return true
	}
	given := release.Overrides.Given()
	given.Files = edited(given.Files)
	overrides, err := values.New(given)
	ofChart := map[string][]byte{}
	for key, data := range contents {
		if release.Loaded.IsEditable(key.path) && key.data == string(release.Loaded.Text(key.path)) {
			ofChart[key.path] = data
		}
	}
	var refused *model.InputError
	if release.Overrides = overrides; len(ofChart) > 0 {
		release.Loaded.Chart, refused = release.Loaded.Edited(ofChart)
	}
	return err == nil && refused == nil
}

// inFiles returns some edits as the files on disk take them, or nil if one of those must not be written.
func (m *Mender) inFiles(edits []repair.Edit, release *evaluate.Release) *model.Repair {
	mended := &model.Repair{Digests: map[string][32]byte{}}
	for _, edit := range edits {
		placed, data := m.inFile(edit)
		if data == nil || !m.files.MayRewrite(placed.File, ".", cmp.Or(release.Chart, path.Dir(placed.File))) {
			return nil
		}
		mended.Edits, mended.Digests[placed.File] = append(mended.Edits, placed), sha256.Sum256(data)
	}
	return mended
}

// placeOf returns where a span lies on disk, or nothing.
func (m *Mender) placeOf(span repair.Span) model.Location {
	if span.Source == nil {
		return model.Location{}
	}
	if placed, data := m.inFile(repair.Edit{Span: span}); data != nil {
		return placed.Location()
	}
	return model.Location{}
}

// inFile returns an edit with the file in which its source was written, or with nil. A tool may have indented that
// source anew, and then only an edit within one line can be carried over.
func (m *Mender) inFile(edit repair.Edit) (model.TextEdit, []byte) {
	placed := edit.Resolved()
	origin := edit.Source.OriginOf(placed.Line)
	data, err := m.files.ReadRegular(origin.File, m.limits.FileSize)
	if err != nil {
		return placed, nil
	}
	if placed.File = origin.File; bytes.Equal(data, edit.Source.Data) {
		return placed, data
	}
	made, written := edit.Source.Line(placed.Line).String(), repair.NewSource(model.File{Data: data}).Line(origin.Line).String()
	content := strings.TrimLeft(made, " -")
	shift := len(written) - len(strings.TrimLeft(written, " -")) - (len(made) - len(content))
	if placed.EndLine != placed.Line || strings.Contains(placed.Text, "\n") || !strings.HasPrefix(strings.TrimLeft(written, " -"), content) {
		return placed, nil
	}
	placed.Line, placed.EndLine, placed.Column, placed.EndColumn = origin.Line, origin.Line, placed.Column+shift, placed.EndColumn+shift
	return placed, data
}
