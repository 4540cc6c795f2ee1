package output

import (
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"time"
)

// Progress is one line on a terminal that shows how far a slow run has come.
type Progress struct {
	done, total atomic.Int64
	fetching    atomic.Bool
	// stop is nil if nothing is shown.
	stop chan struct{}
}

// StartProgress shows the line once a second has passed, if w is a terminal.
func StartProgress(w io.Writer) *Progress {
	if !isTerminal(w) {
		return &Progress{}
	}
	return startProgress(w, time.Second)
}

func startProgress(w io.Writer, interval time.Duration) *Progress {
	p := &Progress{stop: make(chan struct{})}
	go p.show(w, interval)
	return p
}

func (p *Progress) show(w io.Writer, interval time.Duration) {
	defer close(p.stop)
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	start, width := time.Now(), 0
	for {
		select {
		case <-ticker.C:
			activity := "Checking"
			if p.fetching.Load() {
				activity = "Fetching"
			}
			line := fmt.Sprintf("%s, %s", activity, time.Since(start).Round(time.Second))
			if total := p.total.Load(); total > 1 {
				line += fmt.Sprintf(": %d of %d done", p.done.Load(), total)
			}
			width = max(width, len(line))
			fmt.Fprintf(w, "\r%-*s", width, line)
		case <-p.stop:
			if width > 0 {
				fmt.Fprint(w, "\r", strings.Repeat(" ", width), "\r")
			}
			return
		}
	}
}

// Update says how many of the charts and stacks are done.
func (p *Progress) Update(done, total int) { p.set(false, done, total) }

// UpdateFetching says how many of the charts have been fetched.
func (p *Progress) UpdateFetching(done, total int) { p.set(true, done, total) }

func (p *Progress) set(fetching bool, done, total int) {
	p.fetching.Store(fetching)
	p.done.Store(int64(done))
	p.total.Store(int64(total))
}

// Stop returns when the line has been wiped. It is called once.
func (p *Progress) Stop() {
	if p.stop != nil {
		p.stop <- struct{}{}
		<-p.stop
	}
}
