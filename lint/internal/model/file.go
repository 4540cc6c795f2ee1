package model

import (
	"bytes"
	"slices"
	"sort"
)

// StdinName stands for the standard input where a file's path is reported.
const StdinName = "stdin"

// File is a file that has been read. Path is the one to report: relative to the working folder.
type File struct {
	Path string
	Data []byte
	// LineOffset is the number of lines that precede Data, for values embedded in another text.
	LineOffset int
	// Synthetic is set if Data is not text of Path, so that none of its lines may be reported.
	Synthetic bool
	// IsSecret is set if Data comes from a Secret.
	IsSecret bool
	// Origins is set if a tool made the text of several files. They are sorted by From.
	Origins []Origin
}

// Origin is the line of a user's file that a line of made text comes from. It holds until the next Origin.
type Origin struct {
	// From is the line of the made text.
	From int
	File string
	Line int
	// Verbatim is set if both lines say the same, so that the one may be shown for the other.
	Verbatim bool
}

// OriginOf returns where a line of Data was written. Its Line is 0 if that is not known.
func (f File) OriginOf(line int) Origin {
	from := line + f.LineOffset
	if line == 0 || f.Synthetic {
		return Origin{File: f.Path}
	}
	if f.Origins == nil {
		return Origin{From: from, File: f.Path, Line: from, Verbatim: true}
	}
	next := sort.Search(len(f.Origins), func(i int) bool { return f.Origins[i].From > from })
	if next == 0 {
		return Origin{File: f.Path}
	}
	origin := f.Origins[next-1]
	origin.Verbatim = origin.Verbatim && origin.From == from
	return origin
}

// Locate returns the place that a line of Data stands for.
func (f File) Locate(line int) Location {
	origin := f.OriginOf(line)
	return Location{File: origin.File, Line: origin.Line}
}

// Part returns a text that stands in Data after some of its lines.
func (f File) Part(text []byte, after int) File {
	f.Data, f.LineOffset = text, f.LineOffset+after
	// A small part of a long text should not carry the origins of all of it.
	if f.Origins != nil {
		past := func(line int) int {
			return sort.Search(len(f.Origins), func(i int) bool { return f.Origins[i].From > line })
		}
		f.Origins = f.Origins[max(past(f.LineOffset)-1, 0):past(f.LineOffset+bytes.Count(text, []byte("\n"))+1)]
	}
	return f
}

// LineFor returns the first line of Data that comes from a place, or 0.
func (f File) LineFor(at Location) int {
	isInside := func(from int) bool {
		return from > f.LineOffset && from <= f.LineOffset+bytes.Count(bytes.TrimRight(f.Data, "\n"), []byte("\n"))+1
	}
	if f.Synthetic || len(f.Data) == 0 {
		return 0
	}
	if f.Origins == nil && f.Path == at.File && isInside(at.Line) {
		return at.Line - f.LineOffset
	}
	for _, origin := range f.Origins {
		if origin.Line == at.Line && origin.File == at.File && isInside(origin.From) {
			return origin.From - f.LineOffset
		}
	}
	return 0
}

// Paths lists the files that the text comes from.
func (f File) Paths() []string {
	paths := []string{f.Path}
	for _, origin := range f.Origins {
		if origin.File != "" && !slices.Contains(paths, origin.File) {
			paths = append(paths, origin.File)
		}
	}
	return paths
}
