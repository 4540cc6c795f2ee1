package mend

import (
	"slices"
	"strconv"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/outline"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/repair"
	"github.com/chartguard/chartguard/lint/internal/review"
	"github.com/chartguard/chartguard/lint/internal/timeline"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// This file says which lines may be behind a finding, and which kinds of edit are worth a try there.

func (s *search) proposals() []repair.Proposal {
	var proposals []repair.Proposal
	switch fault := s.fault(); {
	case s.finding.Item != nil:
		proposals = s.forObject()
	case fault != nil:
		s.stopsRender = fault.Kind == model.FaultSyntax || fault.Kind == model.FaultExecution || fault.Kind == model.FaultYAML
		proposals = s.forFault(*fault)
	default:
		for _, setting := range s.before.Facts.Settings {
			if setting.Place == s.finding.Place {
				proposals = append(proposals, s.forSetting(setting)...)
			}
		}
		return proposals
	}
	// A key that is misspelt can do any harm.
	if s.finding.Severity != model.Note {
		proposals = append(proposals, s.forSlips(nil)...)
	}
	return proposals
}

// fault returns the one that the finding is about, or nil.
func (s *search) fault() *render.Fault {
	at := slices.IndexFunc(s.step.Faults, func(fault render.Fault) bool {
		return fault.Location.File == s.finding.Place.File && fault.Location.Line == s.finding.Place.Line || fault.Kind == model.FaultSchema && fault.Value.Key() == s.finding.Value
	})
	if at < 0 || s.finding.Item != nil {
		return nil
	}
	return &s.step.Faults[at]
}

// each joins what some ways of proposing make of some lines.
func each(lines []repair.Span, ways ...func(repair.Span) []repair.Proposal) (proposals []repair.Proposal) {
	for _, way := range ways {
		for _, line := range lines {
			proposals = append(proposals, way(line)...)
		}
	}
	return proposals
}

func builtIns(line repair.Span) []repair.Proposal { return repair.BuiltIns(line, outline.FieldsOf) }

// layouts are the ways to mend text that has landed in the wrong place, or with the wrong type.
var layouts = []func(repair.Span) []repair.Proposal{repair.Indentations, repair.Joins, repair.Quotes, repair.Dumps, builtIns, repair.Roots}

// These match the words of Go's template engine.
var (
	undefinedFunction = lazy.Regexp(`^function "(\w+)" not defined`)
	gotBlock          = lazy.Regexp(`got (map\[|\[\]|\w+\.Values)`)
	undefinedVariable = lazy.Regexp(`^undefined variable "(\$\w+)"`)
	undefinedHelper   = lazy.Regexp(`(?:no template|^template) "([^"]+)" (?:associated|not defined)`)
)

func (s *search) forFault(fault render.Fault) []repair.Proposal {
	if fault.Kind == model.FaultYAML {
		return each(s.behindYAMLFault(fault), layouts...)
	}
	line, found := s.lineAt(fault.Location)
	if match := undefinedFunction().FindStringSubmatch(fault.Cause); found && match != nil && fault.Kind == model.FaultSyntax {
		s.isMisspelling = true
		return repair.Renames(repair.Calls(line, match[1]), model.NearNames(match[1], emulator.FunctionNames()))
	}
	if match := undefinedVariable().FindStringSubmatch(fault.Cause); found && match != nil {
		s.isMisspelling = true
		return repair.Variables(line, match[1])
	}
	if match := undefinedHelper().FindStringSubmatch(fault.Cause); found && match != nil {
		// The name may have been put together with .Template.BasePath.
		return append(s.forHelper(line, match[1]), builtIns(line)...)
	}
	if found && fault.Kind == model.FaultSyntax {
		s.isOnlyByLayout = true
		return repair.Ends(line.Source)
	}
	places := []model.Location{fault.Location}
	for _, caller := range slices.Backward(fault.Callers) {
		places = append(places, caller.Location())
	}
	lines := s.linesAt(places...)
	proposals := each(lines, builtIns, repair.Roots, repair.Conversions)
	// Where only some other value is a map or a list, the chart's users may well give texts.
	if gotBlock().MatchString(fault.Cause) && s.step.Source.IsAsDeclared() {
		proposals = append(proposals, each(lines, repair.Dumps)...)
	}
	return proposals
}

func (s *search) forHelper(line repair.Span, name string) []repair.Proposal {
	s.isMisspelling = true
	return repair.Renames(repair.Strings(line, name), model.NearNames(name, s.step.Source.Loaded.DefineNames()))
}

// behindYAMLFault returns what has written the lines at which a document stops being YAML.
func (s *search) behindYAMLFault(fault render.Fault) []repair.Span {
	file, document := s.step.DocumentOf(fault)
	if document == nil {
		return nil
	}
	line := document.FaultLine
	if !yamlpos.Valid(document.Text) {
		line = yamlpos.FirstInvalidLine(document.Text)
	} else if line == 0 {
		// Helm has refused the head of the object.
		line = s.evaluator.Locator.Tree([]byte(document.Text)).Find(model.Path{"metadata", "annotations"}).Line
		const linesOfHead = 30
		return s.writersOf(file, document.Offset+line, -linesOfHead, linesOfHead)
	}
	// A line that is indented too little may get along with the next few.
	const linesBack = 20
	return slices.Concat(s.writersOf(file, document.Offset+line, -linesBack, 1), s.writersOf(file, document.Offset+document.FaultLine, 0, 1))
}

// writersOf returns the lines that have a part in those of a rendered file, from some before a line to some after it.
func (s *search) writersOf(file *timeline.File, line, from, to int) []repair.Span {
	var places []model.Location
	for distance := range max(-from, to) + 1 {
		for _, offset := range []int{-distance, distance} {
			if offset < from || offset > to || line+offset < 1 {
				continue
			}
			location, origin := s.evaluator.Locator.Line(s.step.Rendered, file, line+offset)
			for _, writer := range origin.Writers {
				places = append(places, writer.Location())
			}
			places = append(places, location)
		}
	}
	return s.linesAt(places...)
}

func (s *search) forSetting(setting facts.ValueProblem) []repair.Proposal {
	line, found := s.lineAt(model.Location{File: setting.Place.File, Line: setting.Place.Line})
	if !found {
		return nil
	}
	key, meant := model.ParseKey(setting.Key), model.ParseKey(setting.Meant)
	isRenamed := setting.Meant != "" && slices.Equal(key[:len(key)-1], meant[:len(meant)-1])
	s.stopsRender = outline.MistakeKind(setting.Problem).StopsRender() && setting.Problem != string(outline.MisspeltObject)
	switch setting.Problem {
	case "misspelt-read":
		if s.chart() == nil || slices.ContainsFunc(review.Slips(s.step.Rendered.Prepared), func(slip review.Slip) bool { return slices.Equal(slip.Read.Path(), key) }) {
			return s.forSlips(key)
		}
		read, name := key[len(key)-1], meant[len(meant)-1]
		if !isRenamed || !setting.Reached && model.SlipOf(read, name) == model.NoSlip || s.chart().Vocabulary().IsOdder(name, read) {
			return nil
		}
		return s.forReads(s.chart().Outline().Values.Find(key), meant[len(meant)-1])
	case "unread":
		if _, isTaken := meant.Lookup(s.step.Rendered.Prepared.Given); isRenamed && !isTaken && (setting.Removed || model.SlipOf(key[len(key)-1], meant[len(meant)-1]) != model.NoSlip) {
			return repair.Renames(repair.Key(line, key[len(key)-1]), meant[len(meant)-1:])
		}
	case "repeated":
		first, _ := strconv.Atoi(setting.Detail)
		return each(s.linesAt(model.Location{File: setting.Place.File, Line: first}), repair.Removal)
	case string(outline.MisspeltObject):
		return builtIns(line)
	case string(outline.UndefinedHelper):
		return s.forHelper(line, setting.Detail)
	case string(outline.WrongScope):
		return repair.Roots(line)
	case "go-syntax":
		return repair.Dumps(line)
	case string(outline.Glued):
		return repair.Joins(line)
	case string(outline.Indentation), string(outline.IncludedMap):
		// No render reaches the line, so only what is usual can count.
		return slices.DeleteFunc(repair.Indentations(line), func(p repair.Proposal) bool { return p.Evidence != repair.Usual })
	}
	return nil
}

// forSlips proposes to spell alike each key that the templates and the defaults spell differently, or only one such key.
func (s *search) forSlips(only model.Path) (proposals []repair.Proposal) {
	if s.chart() == nil || s.step.Rendered == nil {
		return nil
	}
	prepared := s.step.Rendered.Prepared
	for _, slip := range review.Slips(prepared) {
		if only != nil && !slices.Equal(only, slip.Read.Path()) {
			continue
		}
		if slip.IsInDoubt || s.wouldAlwaysBeOn(slip.Read, slip.Default) {
			continue
		}
		if !slip.IsInValues {
			proposals = append(proposals, s.forReads(slip.Read, slip.Default)...)
			continue
		}
		own := prepared.DefaultsFiles()[0].File
		at := own.Locate(s.evaluator.Locator.Tree(own.Data).Find(slip.Read.Parent.Path().With(slip.Default)).Line)
		for _, line := range s.linesAt(at) {
			proposals = append(proposals, repair.Renames(repair.Key(line, slip.Default), []string{slip.Read.Name})...)
		}
	}
	return proposals
}

// wouldAlwaysBeOn reports whether a key is only tested, and the default that it may be a slip for is a map with entries.
func (s *search) wouldAlwaysBeOn(key *outline.Key, name string) bool {
	meant, _ := s.step.Rendered.Prepared.Default(key.Parent.Path().With(name))
	entries, _ := meant.(map[string]any)
	return len(entries) > 0 && key.Uses == outline.Tested && len(key.Children) == 0
}

// forReads proposes another name for a key, wherever the templates read it or a key below it.
func (s *search) forReads(key *outline.Key, name string) []repair.Proposal {
	if key == nil || s.wouldAlwaysBeOn(key, name) {
		return nil
	}
	var reads []model.Location
	add := func(key *outline.Key) {
		for _, reading := range key.Reads {
			reads = append(reads, reading.Site.Location())
		}
	}
	add(key)
	key.Walk(add)
	var places []repair.Span
	for _, line := range s.linesAt(reads...) {
		places = append(places, repair.Selectors(line, key.Name)...)
	}
	// The outline keeps only some of the reads, so those that spell out the key's whole path are searched for too.
	selector := ".Values." + strings.Join(key.Path(), ".")
	for _, path := range s.chart().OwnTemplates() {
		if !s.chart().IsEditable(path) {
			continue
		}
		for _, whole := range repair.InCode(s.sourceOf(model.File{Path: path, Data: s.chart().Text(path)}).Whole(), selector) {
			if place := whole.Part(len(selector)-len(key.Name), len(selector)); !slices.Contains(places, place) {
				places = append(places, place)
			}
		}
	}
	return repair.Renames(places, []string{name})
}
