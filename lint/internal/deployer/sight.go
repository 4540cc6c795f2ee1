package deployer

import "strings"

// Sight is how much of a stack the repository shows. Comparing two tells what a change hides from what it removes.
type Sight struct {
	// Hidden says, by its title, why a part that may declare releases was not read.
	Hidden map[string]string
	// Needs tells, for the title of each release and each ID that it needs, whether that is declared.
	Needs map[string]map[string]bool
}

func (s Sight) add(d *Release, o *order) {
	if d.Omitted && !d.Unlisted && !d.HasChart() {
		s.Hidden[d.Title] = strings.TrimPrefix(d.notes[0].Reason, notChecked)
	}
	for _, need := range d.Needs {
		if s.Needs[d.Title] == nil {
			s.Needs[d.Title] = map[string]bool{}
		}
		s.Needs[d.Title][need.ID] = o.lookUp(d, need) != nil
	}
}
