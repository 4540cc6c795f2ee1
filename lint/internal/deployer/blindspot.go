package deployer

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/workspace"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// BlindSpot is something that is deployed, or may be, and that was not checked. A change that reaches one cannot pass.
type BlindSpot struct {
	Kind BlindSpotKind
	// File declares it. Title names it, and Reason says why it was not checked, with the cure if there is one.
	File, Title, Reason string
	// Content is the same on both sides of a change that leaves its declaration alone.
	Content string
	// DeclaredIn are the changed files that its declaration is made from, and Feeds those that it would go on to read.
	DeclaredIn, Feeds []string
	// Patterns are absolute, and match the files and folders that it names.
	Patterns []string
}

// MayRead reports whether its tool may come upon a file or a folder, which is given by its absolute path.
func (b BlindSpot) MayRead(name string) bool {
	return slices.ContainsFunc(b.Patterns, func(pattern string) bool { return liesAtOrBelow(pattern, filepath.ToSlash(name)) })
}

// BlindSpotKind says what a change to a blind spot means.
type BlindSpotKind int

// The kinds of blind spot.
const (
	// Unfollowed is a deployment that chartguard cannot follow. Removing it is a change too.
	Unfollowed BlindSpotKind = iota
	// Unresolved is one that could not be worked out to its end, and Faulty one that its deployer cannot either.
	Unresolved
	Faulty
	// Broken is a deployer's file that does not parse, and is no template.
	Broken
	// Stray is one that nothing leads to, so that someone may apply it by hand.
	Stray
	// SwitchedOff lies in a folder that a deployer builds, and that build leaves it out.
	SwitchedOff
	// Suspected only has the look of a deployment. A file that some target checks has turned out to be something else.
	Suspected
)

// blindSpotOf describes a part of a tree that was left out.
func (r *Reader) blindSpotOf(d *Release) BlindSpot {
	spot := BlindSpot{
		Kind: d.kind, File: d.At.File, Title: d.Title, Reason: d.whyOmitted, Content: d.Title + yamlpos.Digest(d.declaredBy...),
		DeclaredIn: r.ChangedAmong(d.inputs...), Feeds: r.Feeding(d.fedBy), Patterns: d.fedBy,
	}
	if d.kind != Unfollowed {
		spot.Feeds = append(spot.Feeds, r.Changed.Among(d.reads)...)
	}
	return spot
}

// Hides reports whether a part of the tree that was left out would have led to a file.
func (t *Tree) Hides(file string) bool {
	file = filepath.ToSlash(t.Files.Abs(file))
	return slices.ContainsFunc(t.Releases, func(d *Release) bool {
		return d.Omitted && slices.ContainsFunc(d.fedBy, func(pattern string) bool { return liesAtOrBelow(pattern, file) })
	})
}

// Feeding returns the changed files that another program may read if it is given some paths or patterns: those at
// or below one, apart from documents, source code and hidden folders, and those above one, as a submodule is.
func (r *Reader) Feeding(patterns []string) (files []string) {
	for _, file := range slices.Sorted(maps.Keys(r.Changed)) {
		name := filepath.ToSlash(file)
		if slices.ContainsFunc(patterns, func(pattern string) bool { return strings.HasPrefix(pattern, name+"/") || liesAtOrBelow(pattern, name) }) {
			files = append(files, file)
		}
	}
	return files
}

func liesAtOrBelow(pattern, file string) bool {
	named := pattern
	if strings.ContainsAny(pattern, "*?[{") {
		named, _ = doublestar.SplitPattern(pattern)
	}
	below := strings.TrimPrefix(path.Dir(file), named)
	if isHidden := below != path.Dir(file) && strings.Contains(below, "/."); isHidden || workspace.IsProse(file) || workspace.IsProgram(file) {
		return pattern == file
	}
	for above := file; above != path.Dir(above); above = path.Dir(above) {
		if matches, _ := doublestar.Match(pattern, above); matches || pattern == above {
			return true
		}
	}
	return false
}

// variable matches what a template or a tool fills in.
var variable = lazy.Regexp(`\{\{.*?\}\}|\$\{.*?\}`)

// AsPattern returns a pattern for all that a path with variables may come to.
func AsPattern(name string) string { return variable().ReplaceAllString(name, "*") }

var pathLike = lazy.Regexp(`^[\w./*-]+$`)

// AsPathPattern is AsPattern for a text that need not be a path. It reports whether the text could be one.
func AsPathPattern(text string) (pattern string, isPath bool) {
	pattern = AsPattern(text)
	return pattern, pathLike().MatchString(pattern)
}

// Unfollowed records that a release's tool also reads the files at some absolute patterns, which have no part in what is
// checked. That matters only if one of them has changed.
func (t *Tree) Unfollowed(by *Release, reason string, patterns ...string) {
	unread := slices.DeleteFunc(t.Feeding(patterns), func(file string) bool { return t.Inputs[t.Files.Display(file)] })
	if len(unread) > 0 {
		part := t.Unknown(by, "%s", reason)
		part.Restart()
		part.FedBy(unread...)
	}
}
