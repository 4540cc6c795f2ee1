package deployer

import "github.com/chartguard/chartguard/lint/internal/model"

// Visibility is how much of a stack the repository shows. Comparing two tells what a change hides from what it removes.
type Visibility struct {
	// BlindSpots are the parts that may declare releases, and were not read.
	BlindSpots []BlindSpot
	// Pins holds the git revision that each release or group of objects asks for, or "" if that is the one at hand.
	Pins map[model.ReleaseKey]string
	// Needs tells, for the title of each release and each ID that it needs, whether that is declared.
	Needs map[string]map[string]bool
	// Owners holds the ID of each of the tool's objects that the tree declares.
	Owners map[string]bool
	// IsBootstrapped is set if the cluster's root deploys itself.
	IsBootstrapped bool
	// References and Permissions are those of all of the tool's objects, if the run is about a change.
	References  []Reference
	Permissions []Permission
	// Unmodelled holds a digest of the fields behind each skipped line, by its reason.
	Unmodelled map[string]string
}

func (v *Visibility) add(d *Release, o *order) {
	if d.Omitted && !d.Unlisted && !d.HasChart() {
		v.BlindSpots = append(v.BlindSpots, o.tree.blindSpotOf(d))
	} else if !d.Omitted && d.Name != "" {
		v.Pins[d.Key()] = d.Pin
	}
	if len(o.tree.Changed) > 0 && !d.isGuess {
		for _, reference := range d.References {
			v.References = append(v.References, o.tree.resolve(d, reference))
		}
		v.Permissions = append(v.Permissions, d.Permissions...)
	}
	for _, need := range d.Needs {
		if v.Needs[d.Title] == nil {
			v.Needs[d.Title] = map[string]bool{}
		}
		v.Needs[d.Title][need.ID] = o.lookUp(d, need) != nil
	}
}
