package output

import "fmt"

// uniqueNames adds a number to a name that repeats, since GitLab drops an entry whose name it has seen.
type uniqueNames map[string]int

func (seen uniqueNames) name(name string) string {
	if seen[name]++; seen[name] > 1 {
		return seen.name(fmt.Sprintf("%s-%d", name, seen[name]))
	}
	return name
}
