package output

import "fmt"

// distinct numbers names that come again, since GitLab drops an entry whose name it has seen.
type distinct map[string]int

func (seen distinct) name(name string) string {
	if seen[name]++; seen[name] > 1 {
		return seen.name(fmt.Sprintf("%s-%d", name, seen[name]))
	}
	return name
}
