package chart

import (
	"fmt"
	"path/filepath"
	"slices"
)

// StaleLock is a lock file that is out of step with the dependencies that its chart declares.
type StaleLock struct {
	File string
	// Dependency names the first about which they disagree.
	Dependency string
	// Difference says, as a part of a sentence, how the two disagree.
	Difference string
}

// StaleLock returns the lock file of a chart's folder if a deployer would need it to get a dependency, and it
// disagrees with the chart. Otherwise its File is empty.
func (r *Resolver) StaleLock(folder string) StaleLock {
	var declared []dependency
	for _, name := range dependencyFiles {
		declared = append(declared, readInfo(r.files, filepath.Join(folder, name)).Dependencies...)
	}
	for _, name := range lockFiles {
		file := filepath.Join(folder, name)
		locked := readInfo(r.files, file).Dependencies
		if len(locked) == 0 {
			continue
		}
		vendored := r.vendoredIn(folder)
		for _, d := range declared {
			at := slices.IndexFunc(locked, func(lock dependency) bool { return lock.Name == d.Name })
			switch {
			case len(named(vendored, d.Name)) > 0:
			case at < 0:
				return StaleLock{r.files.Display(file), d.Name, fmt.Sprintf("it lacks %s, which the chart asks for", d.Name)}
			case d.Version != "" && !slices.ContainsFunc(locked, func(lock dependency) bool {
				return lock.Name == d.Name && (lock.Version == d.Version || Satisfies(lock.Version, d.Version))
			}):
				return StaleLock{r.files.Display(file), d.Name, fmt.Sprintf("it has %s %s, and the chart asks for %s", d.Name, locked[at].Version, d.Version)}
			}
		}
	}
	return StaleLock{}
}
