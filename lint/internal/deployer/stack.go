package deployer

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// maxStack bounds a stack, since each release lists all that come before it.
const maxStack = 2000

// Stack is the releases of one deployer on one cluster.
type Stack struct {
	// Name is for people, and has File in it: that of its first release.
	Name, File string
	// Releases holds those that can be checked, each after those that it needs.
	Releases []model.Release
	// Declared holds all of its releases, checked or not.
	Declared []Declared
	// Wants lists the charts of those that could be fetched.
	Wants   []model.ChartRef
	Skipped []model.Skipped
	// Inputs are the files that it was read from, besides its charts.
	Inputs []string
}

// Declared is a release as the report lists it.
type Declared struct {
	model.ReleaseStatus
	// Index is its place among the stack's Releases or, with a Reason for which it is not there, -1.
	Index  int
	Reason string
	// Inputs are the files that declare it, its values and its source.
	Inputs []string
}

// Stacks sorts the releases that were added into stacks.
func (r *Reader) Stacks() ([]Stack, error) {
	var stacks []Stack
	for _, releases := range group(r.releases) {
		first := releases[0]
		name := fmt.Sprintf("%s releases in %s", first.Tool.Name, first.At.File)
		if first.Cluster != "" {
			name += " for " + first.Cluster
		}
		if len(releases) > maxStack {
			return nil, &model.LimitError{File: first.At.File, Limit: fmt.Sprintf("%d releases in one stack", maxStack)}
		}
		s := &sorter{
			stack:    Stack{Name: name, File: first.At.File},
			releases: releases,
			ended:    map[*Release]map[int]bool{},
		}
		for _, d := range releases {
			if err := s.place(d, nil); err != nil {
				return nil, err
			}
		}
		stacks = append(stacks, s.stack)
	}
	return stacks, nil
}

// group parts releases by deployer and cluster. A file that declares a release again is
// taken for another environment, and goes to another stack.
func group(releases []*Release) [][]*Release {
	type destination struct {
		tool          Tool
		cluster, file string
	}
	var order []destination
	batches := map[destination][]*Release{}
	for _, d := range releases {
		key := destination{d.Tool, d.Cluster, d.At.File}
		if batches[key] == nil {
			order = append(order, key)
		}
		batches[key] = append(batches[key], d)
	}
	var groups [][]*Release
	for _, key := range order {
		batch := batches[key]
		isRedeclared := func(old *Release) bool { return slices.ContainsFunc(batch, old.collides) }
		// Files come sorted, so the latest group is the one from the same folder.
		i := len(groups) - 1
		for i >= 0 && (groups[i][0].Tool != key.tool || groups[i][0].Cluster != key.cluster) {
			i--
		}
		if i < 0 || slices.ContainsFunc(groups[i], isRedeclared) {
			groups = append(groups, batch)
		} else {
			groups[i] = append(groups[i], batch...)
		}
	}
	return groups
}

func (d *Release) collides(other *Release) bool {
	return !d.Omitted && !other.Omitted && d.Name != "" && d.Name == other.Name && d.Namespace == other.Namespace
}

// sorter orders releases so that each comes after those that it needs.
type sorter struct {
	stack    Stack
	releases []*Release
	// ended holds, for each release that is placed, the stack's releases that have ended when it has.
	ended map[*Release]map[int]bool
}

// place adds a release after its needs. waiting are the releases that led to it.
func (s *sorter) place(d *Release, waiting []*Release) error {
	if s.ended[d] != nil {
		return nil
	}
	if i := slices.Index(waiting, d); i >= 0 {
		var names []string
		for _, member := range slices.Concat(waiting[i:], []*Release{d}) {
			names = append(names, member.ID)
		}
		return d.Blame(fmt.Errorf("releases wait for each other, so none can start: %s", strings.Join(names, " needs ")))
	}
	ended := map[int]bool{}
	for _, earlier := range s.before(d) {
		if err := s.place(earlier, append(waiting, d)); err != nil {
			return err
		}
		maps.Copy(ended, s.ended[earlier])
	}
	s.ended[d] = ended

	isNamesake := func(other model.Release) bool { return other.Name == d.Name && other.Namespace == d.Namespace }
	if !d.Omitted && d.Name != "" && slices.ContainsFunc(s.stack.Releases, isNamesake) {
		d.Omit("another release in its namespace is also named %q", d.Name)
	}
	s.list(d)
	if !d.Omitted {
		d.After = slices.Sorted(maps.Keys(ended))
		ended[len(s.stack.Releases)] = true
		s.stack.Releases = append(s.stack.Releases, d.Release)
	}
	s.stack.Inputs = append(append(s.stack.Inputs, d.At.File), d.inputs...)
	for _, note := range d.notes {
		s.stack.Skipped = append(s.stack.Skipped, model.Skipped{Chart: d.At.File, Reason: d.Title + ": " + note.Reason, Code: note.Code})
	}
	return nil
}

// list enters a release for the report, before it is added to those that are checked.
func (s *sorter) list(d *Release) {
	if d.Name == "" || d.NotInstalled {
		return
	}
	declared := Declared{Index: len(s.stack.Releases), Inputs: append([]string{d.At.File}, d.inputs...), ReleaseStatus: model.ReleaseStatus{
		Name: d.Name, Namespace: d.Namespace, Chart: d.Wants.Name, Version: d.Wants.Version, Deployer: d.Tool.ID, Cluster: d.Cluster, Location: d.At,
	}}
	if d.Omitted {
		declared.Index, declared.Reason = -1, strings.TrimPrefix(d.notes[0].Reason, notChecked)
	}
	if s.stack.Declared = append(s.stack.Declared, declared); d.wanted != nil {
		s.stack.Wants = append(s.stack.Wants, *d.wanted)
	}
}

// before returns the releases that d needs, and those of the wave before its own.
func (s *sorter) before(d *Release) []*Release {
	var earlier []*Release
	for _, other := range s.releases {
		switch {
		case other.Wave >= d.Wave:
		case len(earlier) == 0 || other.Wave > earlier[0].Wave:
			earlier = []*Release{other}
		case other.Wave == earlier[0].Wave:
			earlier = append(earlier, other)
		}
	}
	for _, need := range d.Needs {
		if needed := s.lookUp(need); needed != nil {
			earlier = append(earlier, needed)
		} else if !d.Omitted {
			d.Note("it needs %s, which is not among the releases given", need)
		}
	}
	return earlier
}

// lookUp finds a release by its id or, since Kustomize often sets namespaces, by the
// name of the only one that gives no namespace.
func (s *sorter) lookUp(id string) *Release {
	_, name, _ := strings.Cut(id, "/")
	var namesakes []*Release
	for _, d := range s.releases {
		if d.ID == id {
			return d
		}
		if d.lacksNamespace && strings.HasSuffix(d.ID, "/"+name) {
			namesakes = append(namesakes, d)
		}
	}
	if len(namesakes) == 1 {
		return namesakes[0]
	}
	return nil
}
