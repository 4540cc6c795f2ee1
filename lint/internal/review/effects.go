package review

import (
	"bytes"
	"fmt"
	"maps"
	"math/big"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/outline"
	"github.com/chartguard/chartguard/lint/internal/solve"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// This file holds the keys that templates read, and that still do less than the chart's users are led to expect.

// placeAfter returns the line of a file on which the start of its text ends.
func placeAfter(path string, start []byte) facts.Place {
	return facts.Place{File: path, Line: 1 + bytes.Count(start, []byte("\n"))}
}

// isOnlyReadByName reports whether the chart documents a key, and no template passes on a map that holds it.
func (r *reviewer) isOnlyReadByName(key *outline.Key) bool {
	for above := key.Parent; above != nil; above = above.Parent {
		if above.Has(outline.Whole) {
			return false
		}
	}
	return r.prepared.Chart.Manual().Of(key).Documented
}

// checkPullSecrets finds the templates of pods that go without the pull secrets which the chart takes for all its pods.
func (r *reviewer) checkPullSecrets() {
	const field = "imagePullSecrets"
	chart := r.prepared.Chart
	var wide *outline.Key
	served := new(big.Int)
	chart.Outline().Values.Walk(func(key *outline.Key) {
		if path := key.Path(); solve.LandsIn(key, field) {
			if served.Or(served, key.Files()); (len(path) == 1 || len(path) == 2 && path[0] == "global") && r.isOnlyReadByName(key) {
				wide = key
			}
		}
	})
	// An account hands its pull secrets to its pods.
	if wide == nil || slices.ContainsFunc(wide.Fields, func(f outline.Field) bool { return f.Kind == "ServiceAccount" }) {
		return
	}
	for i, path := range chart.Outline().Files {
		text := chart.Text(path)
		at := bytes.Index(text, []byte(" containers:"))
		if at >= 0 && served.Bit(i) == 0 && chart.IsOwnFile(path) && !bytes.Contains(text, []byte(field)) && podKind().Match(text) && !testHook().Match(text) && imageFromValues().Match(text) &&
			isBeside(path, wide) {
			place := placeAfter(path, text[:at])
			r.found = append(r.found, facts.ValueProblem{Problem: noEffect, Key: wide.Path().Key(), Place: place, Detail: "it reaches the chart's other pods, and not these"})
		}
	}
}

var (
	podKind         = lazy.Regexp(`(?m)^kind: (CronJob|DaemonSet|Deployment|Job|StatefulSet)\b`)
	testHook        = lazy.Regexp(`helm\.sh/hook"?: *"?test`)
	imageFromValues = lazy.Regexp(`\bimage: .*\{\{`)
)

// releasesNamespace matches a field that takes the release's namespace whatever the values say.
var releasesNamespace = lazy.Regexp(`(?m)^[ -]+namespace: +"?\{\{-? *\$?\.Release\.Namespace( *\| *quote)? *-?\}\}`)

func findReleasesNamespace(text []byte) []int {
	if !bytes.Contains(text, []byte(".Release.Namespace")) {
		return nil
	}
	return releasesNamespace().FindIndex(text)
}

// checkOwnNamespace finds the templates that stay with the release's namespace, while a key moves most others.
func (r *reviewer) checkOwnNamespace() {
	const fewestMoved = 3
	chart := r.prepared.Chart
	for _, key := range chart.Outline().Values.Sorted() {
		current, _ := r.prepared.Default(key.Path())
		if !values.IsEmpty(current) || !solve.LandsIn(key, "namespace") || !key.Has(outline.Tested) || !r.isOnlyReadByName(key) {
			continue
		}
		var left []facts.ValueProblem
		moved, files := 0, key.Files()
		for i, path := range chart.Outline().Files {
			text := chart.Text(path)
			if at := findReleasesNamespace(text); at != nil && isBeside(path, key) {
				place := placeAfter(path, text[:at[0]])
				left = append(left, facts.ValueProblem{Problem: noEffect, Key: key.Path().Key(), Place: place, Detail: "it moves the chart's objects to another namespace, and this line keeps the release's"})
			} else {
				moved += int(files.Bit(i))
			}
		}
		if moved >= fewestMoved*len(left) {
			r.found = append(r.found, left...)
		}
	}
}

// isBeside reports whether a template is of the chart that first reads a key, and not of one of its subcharts.
func isBeside(path string, key *outline.Key) bool {
	folder := func(file string) string { return file[:max(strings.LastIndex(file, "templates/"), 0)] }
	return folder(path) == folder(firstSite(key).Location().File)
}

// checkFixedPorts finds a port that is written as a number in one place, while a key sets it in the place that must agree.
func (r *reviewer) checkFixedPorts() {
	chart := r.prepared.Chart
	setters := map[string][]*outline.Key{}
	chart.Outline().Values.Walk(func(key *outline.Key) {
		value, _ := r.prepared.Default(key.Path())
		for _, field := range []string{"containerPort", "targetPort"} {
			if port, isNumber := value.(float64); isNumber && solve.LandsIn(key, field) && len(key.Reads) > 0 {
				setters[fmt.Sprint(field, ": ", port)] = append(setters[fmt.Sprint(field, ": ", port)], key)
			}
		}
	})
	filesOfPods := sync.OnceValue(r.countFilesOfPods)
	for _, line := range slices.Sorted(maps.Keys(setters)) {
		field, port, _ := strings.Cut(line, ": ")
		key, other := setters[line][0], map[string]string{"containerPort": "targetPort", "targetPort": "containerPort"}[field]
		if len(setters[line]) > 1 {
			continue
		}
		fixed := regexp.MustCompile(`(?m)^[ -]+` + other + `: ` + port + `\s*$`)
		probe := regexp.MustCompile(`(?m)(?:httpGet|tcpSocket):\s*\n(?: +(?:path|scheme): .*\n)* +port: ` + port + `\s*$`)
		files := key.Files()
		for i, path := range chart.Outline().Files {
			text := chart.Text(path)
			if !bytes.Contains(text, []byte("ort: "+port)) {
				continue
			}
			at := probe.FindIndex(text)
			if at == nil || field != "containerPort" || files.Bit(i) == 0 {
				if at = fixed.FindIndex(text); len(setters[other+": "+port]) > 0 || filesOfPods() > 1 {
					continue
				}
			}
			if at != nil && chart.IsOwnFile(path) && isBeside(path, key) {
				place := placeAfter(path, bytes.TrimSpace(text[:at[1]]))
				r.found = append(r.found, facts.ValueProblem{Problem: noEffect, Key: key.Path().Key(), Place: place, Detail: "it changes a " + field + ", and this port stays " + port})
			}
		}
	}
}

// countFilesOfPods counts the templates that declare a container's port.
func (r *reviewer) countFilesOfPods() (count int) {
	for _, template := range r.prepared.Chart.Templates() {
		if strings.Contains(template.Text, "containerPort:") {
			count++
		}
	}
	return count
}

// checkClosedMaps finds a map that templates print with all its entries, while the schema refuses every entry.
func (r *reviewer) checkClosedMaps() {
	chart := r.prepared.Chart
	chart.Outline().Values.Walk(func(key *outline.Key) {
		if chart.Manual().Of(key).TakesNoEntries && key.Has(outline.Dumped|outline.Ranged) && !key.IsInItem() && !chart.IsForeignKey(key.Path()) {
			r.add(noEffect, key.Path(), "the chart's schema refuses every entry of it, since it has no properties and additionalProperties is false")
		}
	})
}
