package model

import (
	"cmp"
	"fmt"
	"time"
)

// WithDefaults fills in each limit that is not set.
func (l Limits) WithDefaults() Limits {
	const mebibyte = 1 << 20
	return Limits{
		Timeout:      cmp.Or(l.Timeout, 10*time.Second),
		Memory:       cmp.Or(l.Memory, 1024*mebibyte),
		FileSize:     cmp.Or(l.FileSize, 16*mebibyte),
		ChartSize:    cmp.Or(l.ChartSize, 128*mebibyte),
		RenderedSize: cmp.Or(l.RenderedSize, 64*mebibyte),
	}
}

// LimitError says that a chart hit a limit. It ends the job and is no finding,
// since Helm itself might get through the chart.
type LimitError struct {
	// File is the file or template at fault, if it is known.
	File string
	// Limit names the limit with its size and, if there is one, the flag that raises it.
	Limit string
}

func (e *LimitError) Error() string {
	if e.File == "" {
		return "hit the limit of " + e.Limit
	}
	return fmt.Sprintf("%s hit the limit of %s", e.File, e.Limit)
}

// InputError says that Helm would refuse a file. It becomes a finding.
type InputError struct {
	Location Location
	Cause    string
}

func (e *InputError) Error() string {
	if e.Location.Line > 0 {
		return fmt.Sprintf("%s:%d: %s", e.Location.File, e.Location.Line, e.Cause)
	}
	return e.Location.File + ": " + e.Cause
}

// FormatSize writes a number of bytes for people.
func FormatSize(bytes int64) string {
	const mebibyte = 1 << 20
	if bytes%mebibyte == 0 {
		return fmt.Sprintf("%d MiB", bytes/mebibyte)
	}
	return fmt.Sprintf("%d bytes", bytes)
}
