package source

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// maxStack bounds a stack, since each release lists all that come before it.
const maxStack = 2000

// stacks makes a target of each deployer's releases on each cluster.
func (r *releaseReader) stacks() ([]Target, error) {
	var targets []Target
	for _, releases := range group(r.releases) {
		first := releases[0]
		name := fmt.Sprintf("%s releases in %s", first.tool, first.at.File)
		if first.cluster != "" {
			name += " for " + first.cluster
		}
		if len(releases) > maxStack {
			return nil, &model.LimitError{File: first.at.File, Limit: fmt.Sprintf("%d releases in one stack", maxStack)}
		}
		s := &stack{
			target:   Target{Job: model.Job{Name: name, Stack: true, Concurrent: true}},
			releases: releases,
			ended:    map[*declared]map[int]bool{},
		}
		for _, d := range releases {
			if err := s.place(d, nil); err != nil {
				return nil, err
			}
		}
		targets = append(targets, s.target)
	}
	return targets, nil
}

// group parts releases by deployer and cluster. A file that declares a release again is
// taken for another environment, and goes to another stack.
func group(releases []*declared) [][]*declared {
	type destination struct {
		tool          tool
		cluster, file string
	}
	var order []destination
	batches := map[destination][]*declared{}
	for _, d := range releases {
		key := destination{d.tool, d.cluster, d.at.File}
		if batches[key] == nil {
			order = append(order, key)
		}
		batches[key] = append(batches[key], d)
	}
	var groups [][]*declared
	for _, key := range order {
		batch := batches[key]
		isRedeclared := func(old *declared) bool { return slices.ContainsFunc(batch, old.collides) }
		// Files come sorted, so the latest group is the one from the same folder.
		i := len(groups) - 1
		for i >= 0 && (groups[i][0].tool != key.tool || groups[i][0].cluster != key.cluster) {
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

func (d *declared) collides(other *declared) bool {
	return !d.omitted && !other.omitted && d.Name == other.Name && d.Namespace == other.Namespace
}

// stack sorts releases so that each comes after those that it needs.
type stack struct {
	target   Target
	releases []*declared
	// ended holds, for each release that is placed, the job's releases that have ended when it has.
	ended map[*declared]map[int]bool
}

// place adds a release after its needs. waiting are the releases that led to it.
func (s *stack) place(d *declared, waiting []*declared) error {
	if s.ended[d] != nil {
		return nil
	}
	if i := slices.Index(waiting, d); i >= 0 {
		var names []string
		for _, member := range slices.Concat(waiting[i:], []*declared{d}) {
			names = append(names, member.id)
		}
		return d.blame(fmt.Errorf("releases wait for each other, so none can start: %s", strings.Join(names, " needs ")))
	}
	ended := map[int]bool{}
	for _, earlier := range s.before(d) {
		if err := s.place(earlier, append(waiting, d)); err != nil {
			return err
		}
		maps.Copy(ended, s.ended[earlier])
	}
	s.ended[d] = ended

	job := &s.target.Job
	isNamesake := func(other model.Release) bool { return other.Name == d.Name && other.Namespace == d.Namespace }
	if !d.omitted && slices.ContainsFunc(job.Releases, isNamesake) {
		d.omit("another release in its namespace is also named %q", d.Name)
	}
	if !d.omitted {
		d.After = slices.Sorted(maps.Keys(ended))
		ended[len(job.Releases)] = true
		job.Releases = append(job.Releases, d.Release)
	}
	s.target.Inputs = append(append(s.target.Inputs, d.at.File), d.inputs...)
	for _, note := range d.notes {
		s.target.Skipped = append(s.target.Skipped, model.Skipped{Chart: d.at.File, Reason: d.title + ": " + note})
	}
	return nil
}

// before returns the releases that d needs, and those of the wave before its own.
func (s *stack) before(d *declared) []*declared {
	var earlier []*declared
	for _, other := range s.releases {
		switch {
		case other.wave >= d.wave:
		case len(earlier) == 0 || other.wave > earlier[0].wave:
			earlier = []*declared{other}
		case other.wave == earlier[0].wave:
			earlier = append(earlier, other)
		}
	}
	for _, need := range d.needs {
		if needed := s.lookUp(need); needed != nil {
			earlier = append(earlier, needed)
		} else if !d.omitted {
			d.note("it needs %s, which is not among the releases given", need)
		}
	}
	return earlier
}

// lookUp finds a release by its id or, since Kustomize often sets namespaces, by the
// name of the only one that gives no namespace.
func (s *stack) lookUp(id string) *declared {
	_, name, _ := strings.Cut(id, "/")
	var namesakes []*declared
	for _, d := range s.releases {
		if d.id == id {
			return d
		}
		if d.lacksNamespace && strings.HasSuffix(d.id, "/"+name) {
			namesakes = append(namesakes, d)
		}
	}
	if len(namesakes) == 1 {
		return namesakes[0]
	}
	return nil
}
