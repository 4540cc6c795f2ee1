package deployer

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/workspace"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// maxStack bounds a stack, since each release lists all that come before it.
const maxStack = 10_000

// Stack is the releases of one deployer on one cluster.
type Stack struct {
	// Name is for people, and has Root in it: the file or folder that the stack starts from.
	Name, Root, Cluster string
	Tool                model.Tool
	// IsNamed is set if the user named the root.
	IsNamed bool
	// Helm is the major version of the tool's own Helm, if that is known.
	Helm string
	// Releases holds those that can be checked, each after those that it needs.
	Releases []model.Release
	// Declared holds all of its charts' releases, checked or not.
	Declared []Declared
	// Unseen holds the namespace of each release or part that is not known.
	Unseen []string
	Flaws  []model.Flaw
	// Wants lists the charts of those that could be fetched.
	Wants   []model.ChartRef
	Skipped []model.Skipped
	// Inputs are the files that it was read from, besides its charts.
	Inputs []string
	// Feeds holds the changed files that each release or group of objects was made from, and AllFeeds those of any part.
	Feeds    map[model.ReleaseKey][]string
	AllFeeds []string
	// IsCluster is set if Root stands for a cluster, and is not only the first of several files.
	IsCluster bool
	// Variant is the environment and the destination, if the root has several.
	Variant    string
	Visibility Visibility
}

// Declared is a release as the report lists it.
type Declared struct {
	model.ReleaseStatus
	// Index is its place among the stack's Releases or, with a Reason for which it is not there, -1.
	Index  int
	Reason string
	// After names the other releases that end before it starts, without those that follow from these.
	After []string
	// UnreadFeeds are the changed files that its deployer would read, if it was left out for a fault or a feature.
	UnreadFeeds []string
	// Values are its values files. Declares is set if its chart renders further releases.
	Values   []model.File
	Declares bool
	// Key names it on its cluster, and Content is its [ContentOf] if the run is about a change.
	Key     model.ReleaseKey
	Content string
	// GatingVersion and Owners are those of its [Release].
	GatingVersion string
	Owners        []model.Owner
	// Wanted is its chart, if that could be fetched. LacksChart is set if nothing stands for it.
	Wanted     *model.ChartRef
	LacksChart bool
	Skipped    []model.Skipped
}

// Stacks sorts the releases of some trees into stacks.
func Stacks(trees []*Tree) ([]Stack, error) {
	var stacks []Stack
	groups := group(trees)
	slices.SortStableFunc(groups, func(a, b *Tree) int { return strings.Compare(a.Root, b.Root) })
	for _, g := range groups {
		if g.Failure != nil {
			return nil, g.Failure
		}
		order := sortReleases(g)
		var clusters []string
		for _, d := range order.sorted {
			if (d.Name != "" || d.IsPlain() || d.Omitted) && !slices.Contains(clusters, d.Cluster) {
				clusters = append(clusters, d.Cluster)
			}
		}
		if len(clusters) == 0 && len(g.flaws) > 0 {
			clusters = []string{""}
		}
		allFeeds := g.ChangedReads()
		for i, cluster := range clusters {
			stack := order.stackFor(nameAmong(g, groups), cluster)
			stack.AllFeeds = allFeeds
			if len(stack.Declared) > maxStack {
				return nil, &model.LimitError{File: g.Root, Limit: fmt.Sprintf("%d releases in one stack", maxStack)}
			}
			if i == 0 {
				stack.Flaws = g.flaws
			}
			stacks = append(stacks, stack)
		}
	}
	return stacks, nil
}

// ShareCluster reports whether all releases of some trees go to one cluster, by one tool.
func ShareCluster(trees []*Tree) bool {
	groups := group(trees)
	return len(groups) == 1 && !slices.ContainsFunc(groups[0].Releases, func(d *Release) bool { return d.Name != "" && d.Cluster != groups[0].FirstCluster() })
}

// FirstCluster returns the destination of the first release.
func (t *Tree) FirstCluster() string {
	if at := slices.IndexFunc(t.Releases, func(d *Release) bool { return d.Name != "" }); at >= 0 {
		return t.Releases[at].Cluster
	}
	return ""
}

// group joins the trees of one tool that may share a cluster. One that declares a release again is taken for
// another environment.
func group(trees []*Tree) []*Tree {
	var groups []*Tree
	type place struct {
		group int
		key   model.ReleaseKey
	}
	declared := map[place][]*Release{}
	for _, t := range trees {
		// Trees come sorted, so the latest group is the one from the same folder.
		i := len(groups) - 1
		for i >= 0 && (groups[i].Tool != t.Tool || groups[i].IsCluster || groups[i].Environment != t.Environment) {
			i--
		}
		collides := func(d *Release) bool { return slices.ContainsFunc(declared[place{i, d.Key()}], d.collides) }
		if i < 0 || t.IsCluster || slices.ContainsFunc(t.Releases, collides) {
			own := *t
			own.Releases, own.flaws, own.Inputs, own.reads = slices.Clone(t.Releases), slices.Clone(t.flaws), maps.Clone(t.Inputs), maps.Clone(t.reads)
			own.objects, own.byName, own.defined, own.ownersOf = nil, map[string][]Object{}, map[Kind]bool{}, maps.Clone(t.ownersOf)
			own.Know(t.objects)
			i, groups = len(groups), append(groups, &own)
		} else {
			groups[i].join(t)
		}
		for _, d := range t.Releases {
			if at := (place{i, d.Key()}); d.Name != "" {
				declared[at] = append(declared[at], d)
			}
		}
	}
	return groups
}

func (t *Tree) join(other *Tree) {
	t.Releases, t.flaws, t.Failure = append(t.Releases, other.Releases...), append(t.flaws, other.flaws...), cmp.Or(t.Failure, other.Failure)
	t.IsClosed, t.IsTop, t.IsNamed, t.Helm = t.IsClosed || other.IsClosed, t.IsTop && other.IsTop, t.IsNamed || other.IsNamed, cmp.Or(t.Helm, other.Helm)
	maps.Copy(t.Inputs, other.Inputs)
	maps.Copy(t.ownersOf, other.ownersOf)
	t.Know(other.objects)
	workspace.Merge(t.reads, other.reads)
}

var extension = lazy.Regexp(`(/(helmfile|kustomization))?\.(ya?ml|d)(\.gotmpl)?$`)

// nameAmong returns the shortest end of a tree's root that tells its cluster from the others. Only a Flux cluster
// needs a name if it is alone.
func nameAmong(t *Tree, all []*Tree) string {
	endOf := func(t *Tree, parts int) string {
		steps := strings.Split(extension().ReplaceAllString(t.Root, ""), "/")
		return strings.Join(steps[max(len(steps)-parts, 0):], "/")
	}
	others := slices.DeleteFunc(slices.Clone(all), func(other *Tree) bool { return other.Tool != t.Tool || other.Root == t.Root })
	if isFlux := t.Tool == model.Flux && t.IsCluster; !isFlux && (len(others) == 0 || t.IsNamed && !t.IsClosed) {
		return ""
	}
	for parts := 1; ; parts++ {
		if parts > strings.Count(t.Root, "/") || !slices.ContainsFunc(others, func(other *Tree) bool { return endOf(other, parts) == endOf(t, parts) }) {
			return strings.TrimPrefix(endOf(t, parts), ".")
		}
	}
}

// collides reports whether two releases of the same name and namespace cannot both be deployed.
func (d *Release) collides(other *Release) bool {
	return d.Cluster == other.Cluster && (!d.Omitted && !other.Omitted || d.Wants.Name != "" && other.Wants.Name != "")
}

// stackFor returns the part of the order that goes to one cluster.
func (o *order) stackFor(name, cluster string) Stack {
	t := o.tree
	s := Stack{
		Name: fmt.Sprintf("%s releases in %s", t.Tool.Name(), t.Root), Root: t.Root, Tool: t.Tool, IsNamed: t.IsNamed, Helm: t.Helm,
		Cluster: path.Join(name, t.Environment, cluster), Inputs: slices.Sorted(maps.Keys(t.Inputs)),
		IsCluster: t.IsCluster, Variant: path.Join(t.Environment, cluster), Feeds: map[model.ReleaseKey][]string{},
		Visibility: Visibility{
			Pins: map[model.ReleaseKey]string{}, Needs: map[string]map[string]bool{}, Owners: o.owners, IsBootstrapped: t.IsBootstrapped, Unmodelled: map[string]string{},
		},
	}
	if s.Variant != "" {
		s.Name += " for " + s.Variant
	} else if t.Tool == "" {
		s.Name = t.Root
	}
	// checked holds the place in the order of each of s.Releases.
	var checked []int
	isTaken := map[model.ReleaseKey]bool{}
	for at, d := range o.sorted {
		if d.Cluster != cluster {
			continue
		}
		if !d.Omitted && d.HasChart() && isTaken[d.Key()] {
			d.Omit("another release in its namespace is also named %q", d.Name)
		}
		s.enter(t.Reader, d, o.directlyBefore(at))
		s.Visibility.add(d, o)
		if d.Name != "" || d.IsPlain() {
			s.Feeds[d.Key()] = append(s.Feeds[d.Key()], t.feedsOf(d)...)
		}
		if d.Omitted || d.Name == "" && !d.IsPlain() {
			continue
		}
		release := d.Release
		release.Values.Credentials = t.credentialsIn(release)
		for index, earlier := range checked {
			if o.ended[at].Bit(earlier) == 1 {
				release.After = append(release.After, index)
			}
		}
		if !release.IsPlain() {
			release.Digest = Digest(release)
		}
		s.Releases, checked, isTaken[d.Key()] = append(s.Releases, release), append(checked, at), true
	}
	slices.Sort(s.Inputs)
	s.Inputs = slices.Compact(s.Inputs)
	return s
}

// enter adds what the report says of a release, before it is added to those that are checked.
func (s *Stack) enter(r *Reader, d *Release, after []string) {
	s.Inputs = append(s.Inputs, d.At.File)
	if d.Name != "" {
		s.Inputs = append(s.Inputs, d.inputs...)
	}
	earlierNotes := len(s.Skipped)
	for _, note := range d.notes {
		reason := d.Title + ": " + note.Reason
		s.Skipped = append(s.Skipped, model.Skipped{Chart: d.At.File, Reason: reason, Code: note.Code})
		if content := d.unmodelled[note.Reason]; content != "" {
			s.Visibility.Unmodelled[reason] += content
		}
	}
	if d.Omitted && !d.Unlisted {
		s.Unseen = append(s.Unseen, d.Namespace)
	}
	if !d.HasChart() {
		return
	}
	declared := Declared{
		ReleaseStatus: model.ReleaseStatus{
			Name: d.Name, Namespace: d.Namespace, Chart: d.Wants.Name, Version: d.Wants.Version, Deployer: string(d.Tool), Cluster: s.Cluster, Location: d.At,
		},
		Index: len(s.Releases), After: after, Values: d.Values.Files, Declares: d.Declares,
		Key: d.Key(), GatingVersion: d.GatingVersion, Owners: d.Owners, Wanted: d.wanted, Skipped: slices.Clone(s.Skipped[earlierNotes:]),
	}
	if len(r.Changed) > 0 {
		declared.Content = ContentOf(d.Release, d.Wants) + d.Pin
	}
	if d.Omitted {
		declared.Index, declared.Reason, declared.LacksChart = -1, d.whyOmitted, d.notes[0].Code == model.SkipMissingChart
	}
	// The reader has given up on it half way, so only its declaration can tell whether it has changed.
	if d.Omitted && !declared.LacksChart {
		declared.Content += yamlpos.Digest(d.declaredBy...)
		// One that went wrong only under guessed values says nothing of the files that it has read.
		if !d.isGuess {
			declared.UnreadFeeds = r.blindSpotOf(d).Feeds
		}
	} else if d.Omitted {
		// Its chart may lie in what has changed and is not here, such as a submodule.
		declared.UnreadFeeds = slices.DeleteFunc(r.Changed.Among(d.reads), func(file string) bool { return d.reads[file]&model.ReadContent != 0 })
	}
	if s.Declared = append(s.Declared, declared); d.wanted != nil {
		s.Wants = append(s.Wants, *d.wanted)
	}
}
