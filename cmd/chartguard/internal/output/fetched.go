package output

import "io"

// Fetched lists the charts that are in the cache.
func Fetched(w io.Writer, charts []string) error {
	p := newPage(w)
	for _, chart := range charts {
		p.line(OneLine(chart))
	}
	if len(charts) == 0 {
		p.line("There is nothing to fetch.")
	} else {
		p.line("In the cache: " + count(len(charts), "chart") + ".")
	}
	return p.flush(w)
}
