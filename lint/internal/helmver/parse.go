package helmver

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Parse reads versions as --helm takes them: a major or a minor version (its newest patch),
// an exact version, a range such as 3.10-3.14, "all", and lists of those with commas.
// It returns the versions from the oldest, and a note for each patch that is newer than the table.
func Parse(specs []string) (selected []Version, notes []string, err error) {
	chosen := make([]bool, len(versions))
	for spec := range strings.SplitSeq(strings.Join(specs, ","), ",") {
		first, last, err := parseRange(strings.TrimSpace(spec), &notes)
		if err != nil {
			return nil, nil, err
		}
		for i := first; i <= last; i++ {
			chosen[i] = true
		}
	}
	for i, version := range versions {
		if chosen[i] {
			selected = append(selected, version)
		}
	}
	return selected, slices.Compact(notes), nil
}

func parseRange(spec string, notes *[]string) (first, last int, err error) {
	if spec == "all" {
		return 0, len(versions) - 1, nil
	}
	from, to, isRange := strings.Cut(spec, "-")
	if !isRange {
		_, last, err = match(spec, notes)
		return last, last, err
	}
	if first, _, err = match(from, notes); err != nil {
		return 0, 0, err
	}
	if _, last, err = match(to, notes); err != nil {
		return 0, 0, err
	}
	if first > last {
		return 0, 0, fmt.Errorf("the range of Helm versions %q runs backwards", spec)
	}
	return first, last, nil
}

// match returns the indexes of the first and the last known version that a text such as 3.14 covers.
func match(version string, notes *[]string) (first, last int, err error) {
	var numbers []int
	for part := range strings.SplitSeq(strings.TrimPrefix(strings.TrimSpace(version), "v"), ".") {
		number, err := strconv.Atoi(part)
		if err != nil || number < 0 || len(numbers) == 3 {
			return 0, 0, unknown(version)
		}
		numbers = append(numbers, number)
	}
	first = -1
	for i, r := range versions {
		if r.Major == numbers[0] && (len(numbers) == 1 || r.Minor == numbers[1]) {
			if first < 0 {
				first = i
			}
			last = i
		}
	}
	switch {
	case first < 0:
		return 0, 0, unknown(version)
	case len(numbers) < 3:
		return first, last, nil
	case numbers[2] > versions[last].Patch:
		*notes = append(*notes, fmt.Sprintf("Helm %s is newer than the versions known here, and is treated as %s", version, versions[last]))
		return last, last, nil
	}
	return first + numbers[2], first + numbers[2], nil
}

func unknown(version string) error {
	known := Ranges(func(Version) bool { return true })
	return fmt.Errorf("unknown Helm version %q: known are %s", version, strings.Join(known, " and "))
}
