package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/locate"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// Shown remembers the changes of one chart so far, so that other values show only what they add.
type Shown struct {
	locator *locate.Locator
	// texts holds the changed lines, and sites the template lines that have written them.
	texts, sites map[string]bool
}

// NewShown returns one that has seen no change.
func NewShown(locator *locate.Locator) *Shown {
	return &Shown{locator, map[string]bool{}, map[string]bool{}}
}

// textOf is the same for a line that changes in the same way under other values.
func (c *Change) textOf(l diffLine) string {
	return c.either().File.Name + string(l.sign) + l.identity()
}

// siteOf is the same for a line that the same line of a template has written, whatever the values put into it.
// An object that comes or goes is one change, however many lines the values give it.
func (s *Shown) siteOf(c *Change, l diffLine) string {
	from := c.after
	if l.sign == '-' {
		from = c.before
	}
	if c.before == nil || c.after == nil {
		return fmt.Sprint(from.File.Name, l.sign, from.Kind)
	}
	at, _ := s.locator.Field(from.step.Rendered, &timeline.Item{Object: from.Object.Object, File: from.File, Document: &from.Document}, l.path)
	site := fmt.Sprint(l.sign, at, l.field())
	// All lines of a text have one field. Its first word tells them apart.
	if words := strings.Fields(l.text); !l.isText && len(words) > 0 && strings.TrimSpace(l.lead) == "" {
		site += words[0]
	}
	return site
}

// Unseen lists the sites of a change that have not been shown.
func (s *Shown) Unseen(c *Change) (sites []string) {
	for _, l := range c.lines {
		if l.isChange() && l.routine == "" && !s.texts[c.textOf(l)] && !s.sites[s.siteOf(c, l)] {
			sites = append(sites, s.siteOf(c, l))
		}
	}
	slices.Sort(sites)
	return slices.Compact(sites)
}

// NoteSites has the description of a change name the sites of all its lines. chart is the path of its chart.
func (s *Shown) NoteSites(c *Change, chart string) {
	for _, l := range c.lines {
		if l.isChange() {
			c.sites = append(c.sites, chart+" "+s.siteOf(c, l))
		}
	}
	c.sites = slices.Compact(c.sites)
}

// Add notes where the lines of a change come from. It may leave those that were shown before out of its hunks.
func (s *Shown) Add(c *Change, hidesRepeats bool) {
	var sites []string
	for i, l := range c.lines {
		if l.isChange() && l.routine == "" && (!s.texts[c.textOf(l)] || hidesRepeats) {
			sites = append(sites, s.siteOf(c, l))
			c.lines[i].isRepeat = hidesRepeats && s.sites[s.siteOf(c, l)]
			s.texts[c.textOf(l)] = true
		}
	}
	for _, site := range sites {
		s.sites[site] = true
	}
}

// Files names the templates that have written the object, as Helm does.
func (c *Change) Files() (names []string) {
	for _, s := range []*side{c.before, c.after} {
		if s != nil {
			names = append(names, s.File.Name)
		}
	}
	return names
}
