package deployer

import (
	"maps"
	"math/big"
	"path"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// order has the releases of a tree, each after those that it needs.
type order struct {
	tree   *Tree
	sorted []*Release
	// ended holds, for each of sorted, a bit for each release that has ended when it starts.
	ended []*big.Int
	place map[*Release]int
	// byName holds the releases by the name in their IDs, and byWave by their waves.
	byName map[string][]*Release
	byWave map[int][]*Release
	waves  []int
	// owners holds the IDs of all releases' owners.
	owners map[string]bool
	// isWhole is set if no part of the tree is unknown that could declare a release.
	isWhole bool
}

// sortReleases orders a tree's releases. It adds a flaw for each cycle, and for each need that nothing declares.
func sortReleases(t *Tree) *order {
	o := &order{tree: t, place: map[*Release]int{}, byName: map[string][]*Release{}, byWave: map[int][]*Release{}, owners: map[string]bool{}, isWhole: t.IsWhole()}
	for _, d := range t.Releases {
		o.byName[path.Base(d.ID)], o.byWave[d.Wave] = append(o.byName[path.Base(d.ID)], d), append(o.byWave[d.Wave], d)
		for _, owner := range d.Owners {
			o.owners[owner.ID] = true
		}
	}
	o.waves = slices.Sorted(maps.Keys(o.byWave))
	for _, d := range t.Releases {
		o.add(d, nil)
	}
	return o
}

// wait is a release that waits for another. at is set if a line says so.
type wait struct {
	release *Release
	at      model.Location
}

// add places a release after its needs. waiting are the releases that led to it.
func (o *order) add(d *Release, waiting []wait) {
	if _, placed := o.place[d]; placed {
		return
	}
	if i := slices.IndexFunc(waiting, func(w wait) bool { return w.release == d }); i >= 0 {
		o.addCycle(waiting[i:])
		return
	}
	ended := new(big.Int)
	for _, earlier := range o.before(d) {
		o.add(earlier.release, append(waiting, wait{d, earlier.at}))
		if at, placed := o.place[earlier.release]; placed {
			ended.Or(ended, o.ended[at]).SetBit(ended, at, 1)
		}
	}
	o.place[d], o.sorted, o.ended = len(o.sorted), append(o.sorted, d), append(o.ended, ended)
}

func (o *order) addCycle(members []wait) {
	// It is told from a member that names its need, so that the finding has a line to edit.
	first := max(slices.IndexFunc(members, func(w wait) bool { return w.at.File != "" }), 0)
	flaw := model.Flaw{Kind: model.FaultDependencyCycle, Tool: o.tree.Tool, At: members[first].at, Subject: members[first].release.Title}
	for _, member := range slices.Concat(members[first:], members[:first]) {
		flaw.Names = append(flaw.Names, member.release.Title)
	}
	if flaw.Names = slices.Compact(flaw.Names); len(flaw.Names) > 1 && flaw.Names[len(flaw.Names)-1] == flaw.Names[0] {
		flaw.Names = flaw.Names[:len(flaw.Names)-1]
	}
	if flaw.At.File != "" {
		o.tree.flaws = append(o.tree.flaws, flaw)
	}
}

// before returns what d needs or follows, and the releases of the wave before its own.
func (o *order) before(d *Release) []wait {
	var earlier []wait
	follows := d.Follows
	if wave, _ := slices.BinarySearch(o.waves, d.Wave); wave > 0 {
		follows = slices.Concat(follows, o.byWave[o.waves[wave-1]])
	}
	for _, other := range follows {
		earlier = append(earlier, wait{release: other})
	}
	for _, need := range d.Needs {
		if needed := o.lookUp(d, need); needed != nil {
			earlier = append(earlier, wait{needed, need.At})
		} else if o.isWhole && (o.tree.IsTop || len(o.tree.FilesDeclaring(d.At.File, need.Kind, path.Base(need.ID))) == 0) && !strings.Contains(need.ID, model.UnknownText) {
			o.tree.flaws = append(o.tree.flaws, model.Flaw{
				Kind: model.FaultMissingDependency, Tool: o.tree.Tool, At: need.At, Subject: d.Title, Cause: need.Kind,
				Names: append([]string{need.ID}, o.meantBy(d, need)...),
			})
		} else {
			d.Note("it needs %s, which is not among the releases given", need.ID)
		}
	}
	return earlier
}

// lookUp finds a release by its ID or, since Kustomize often sets namespaces, by the
// name of the only one that gives no namespace.
func (o *order) lookUp(by *Release, need Need) *Release {
	var exact, namesakes []*Release
	for _, d := range o.byName[path.Base(need.ID)] {
		switch {
		case d.Kind != need.Kind, d.Scope != by.Scope:
		case d.ID == need.ID && d.Cluster == by.Cluster:
			return d
		case d.ID == need.ID:
			exact = append(exact, d)
		case d.lacksNamespace || by.lacksNamespace:
			namesakes = append(namesakes, d)
		}
	}
	if len(exact) > 0 || len(namesakes) == 1 {
		return append(exact, namesakes...)[0]
	}
	return nil
}

// meantBy returns the ID that a need is likely to mean, if there is one: in another namespace, or spelt a little otherwise.
func (o *order) meantBy(by *Release, need Need) (meant []string) {
	const slips = 2
	fewest := min(slips, len(path.Base(need.ID))/4) + 1
	for _, d := range o.tree.Releases {
		if edits := levenshtein.ComputeDistance(path.Base(d.ID), path.Base(need.ID)); d.Kind == need.Kind && d.Scope == by.Scope && d.Title != by.Title && edits < fewest {
			meant, fewest = []string{d.ID}, edits
		}
	}
	return meant
}

// directlyBefore names the charts' releases that end before one starts, without those that follow from the others.
func (o *order) directlyBefore(at int) []string {
	var names []string
	implied := new(big.Int)
	for earlier := at - 1; earlier >= 0 && o.sorted[at].HasChart(); earlier-- {
		if d := o.sorted[earlier]; d.HasChart() && o.ended[at].Bit(earlier) == 1 && implied.Bit(earlier) == 0 {
			names = append(names, d.Namespace+"/"+d.Name)
			implied.Or(implied, o.ended[earlier])
		}
	}
	slices.Sort(names)
	return names
}
