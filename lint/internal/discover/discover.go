// Package discover finds the clusters and releases that a repository deploys. It picks the places to start from, and
// has each deployer's reader follow them. That runs kustomize, templates and charts, so it runs in a worker.
package discover

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/chart"
	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// Request says where to look.
type Request struct {
	// Files are those that the user named, sorted and as plain text. Folders are searched.
	Files   []model.File
	Folders []string
	// Changed are the files of a change. Each release says which of them it was made from.
	Changed workspace.Changed
	// Accounted are the folders in which every file that declares a deployment is to be accounted for, searched or not.
	Accounted []string
	// Config is chartguard's own file, whose stacks are no other tool's releases.
	Config string
	// Exclude holds patterns for what a search passes over.
	Exclude          []string
	LocalCharts      map[string]string
	Fetched          map[model.ChartRef]chart.Fetched
	PrefersPublished bool
	// Namespace is that of a release that names none.
	Namespace string
	// KubeVersion and APIVersions are those of a job. Charts that declare releases are rendered for the first version.
	KubeVersion string
	APIVersions []string
	Limits      model.Limits
	View        model.View
	// Revision is where to read, if not among today's files.
	Revision *model.Revision
}

// Found is what a request leads to.
type Found struct {
	Stacks []deployer.Stack
	// Others are the paths of the named files that are in no stack.
	Others []string
	// EntryCharts render releases, and are installed by hand.
	EntryCharts []string
	// BlindSpots are the deployments that belong to no stack, and so were not checked.
	BlindSpots []deployer.BlindSpot
	// Declarations holds the digest of each changed file that declares releases, deployed or not.
	Declarations map[string]bool
	// Unparsed holds the error of each changed file of YAML that does not parse.
	Unparsed map[string]string
	// Unreadable holds the error of each changed file that may declare a deployment, and whose text cannot be had.
	Unreadable map[string]string
	// Reads is all that was read.
	Reads model.Reads
	// Archives holds the file of each chart that is in a cache, by the path to report.
	Archives map[string]string
	// Commented holds the files that were read and have ignore comments.
	Commented []model.File
	// Failure is a fault in a named file, or a limit that was hit.
	Failure string
}

// FaultOf says why a changed file cannot be read or parsed. It is empty for one that can.
func (f Found) FaultOf(file string) string { return cmp.Or(f.Unreadable[file], f.Unparsed[file]) }

// finder does one request.
type finder struct {
	*deployer.Reader
	request Request
	trees   []*deployer.Tree
	found   Found
	// scans holds what the folders have that were searched.
	scans map[string]*scan
	// strays are the trees that were dropped, since nothing deploys them.
	strays []*deployer.Tree
}

// Run does a request. It calls at with each step that begins.
func Run(ctx context.Context, request Request, at func(step string)) Found {
	files, err := workspace.Open(ctx, request.View, request.Revision)
	if err != nil {
		return Found{Failure: err.Error()}
	}
	defer files.Close()
	files = files.Recorded()
	versions, err := kube.ParseVersions(request.KubeVersion)
	if err != nil {
		return Found{Failure: err.Error()}
	}
	cluster := render.NewCluster(versions[0], request.APIVersions)
	caches := chart.NewCaches()
	maps.Copy(caches.Fetched, request.Fetched)
	caches.PrefersPublished = request.PrefersPublished
	options := deployer.Options{
		Files: files, Charts: chart.NewResolver(files, request.LocalCharts, caches), Given: request.Files, Changed: request.Changed,
		Namespace: request.Namespace, Limits: request.Limits, At: at,
	}
	charts := &renderer{Options: options, cluster: cluster, charts: map[string]*loadedChart{}, reads: map[string]model.Reads{}, known: map[string]rendered{}}
	options.Render = charts.render
	remotes := map[string][]string{}
	options.Remotes = func(folder string) []string {
		root := files.RepositoryOf(folder).Root
		if _, asked := remotes[root]; !asked {
			remotes[root] = workspace.Remotes(ctx, root)
		}
		return remotes[root]
	}
	f := &finder{request: request, scans: map[string]*scan{}, found: Found{Archives: caches.Archives}}
	options.FilesDeclaring, options.Settings = f.filesDeclaring, f.settingsNear
	f.Reader = deployer.NewReader(options)
	charts.mayFillIn = f.MayFillIn
	if err := f.run(); err != nil {
		return Found{Failure: err.Error()}
	}
	f.found.Reads = files.Reads()
	return f.found
}

func (f *finder) run() (err error) {
	for _, folder := range f.request.Folders {
		f.search(folder)
	}
	others, err := f.readNamed()
	if err != nil {
		return err
	}
	f.dropHeldTrees()
	f.foldBootstraps()
	f.found.Others = f.addBeside(others)
	f.findBlindSpots()
	f.found.Stacks, err = deployer.Stacks(f.trees)
	f.findComments()
	return err
}

// add records a tree, which the caller goes on to fill.
func (f *finder) add(tool model.Tool, root string) *deployer.Tree {
	f.trees = append(f.trees, f.NewTree(tool, root))
	return f.trees[len(f.trees)-1]
}

// isRead reports whether some tree has come upon a file, a folder or a chart.
func (f *finder) isRead(path string) bool {
	// The tree that has read it may have been dropped.
	return f.AllInputs[path] && slices.ContainsFunc(f.trees, func(t *deployer.Tree) bool { return t.Inputs[path] })
}

// dropHeldTrees drops each tree that has turned out to be a part of another. Of two that hold each other, the first stays.
func (f *finder) dropHeldTrees() {
	all := slices.Clone(f.trees)
	f.trees = slices.DeleteFunc(f.trees, func(t *deployer.Tree) bool {
		return f.AllInputs[t.Entry] && slices.ContainsFunc(all, func(other *deployer.Tree) bool {
			isMutual := t.Inputs[other.Entry] && slices.Index(all, t) < slices.Index(all, other)
			return other.Entry != t.Entry && other.Tool == t.Tool && other.Inputs[t.Entry] && !isMutual
		})
	})
}

// foldBootstraps finds the helmfiles that mostly install what Flux or Argo CD then takes over. Those are no clusters
// of their own: their releases are running before all others start.
func (f *finder) foldBootstraps() {
	all := slices.Clone(f.trees)
	f.trees = slices.DeleteFunc(f.trees, func(bootstrap *deployer.Tree) (isFolded bool) {
		own := slices.DeleteFunc(slices.Clone(bootstrap.Releases), func(d *deployer.Release) bool { return !d.HasChart() })
		for _, t := range all {
			if bootstrap.Tool != model.Helmfile || bootstrap.IsNamed || t.Tool != model.Flux && t.Tool != model.Argo {
				continue
			}
			var shared, rest []*deployer.Release
			for _, d := range own {
				if at := slices.IndexFunc(t.Releases, func(other *deployer.Release) bool { return other.Name == d.Name && other.Namespace == d.Namespace }); at >= 0 {
					shared = append(shared, t.Releases[at])
				} else {
					rest = append(rest, new(*d))
				}
			}
			if len(shared) <= len(rest) {
				continue
			}
			for _, d := range rest {
				t.Add(d).Needs, d.Follows, d.Cluster = nil, nil, shared[0].Cluster
			}
			for _, d := range slices.Concat(shared, rest) {
				d.Bootstrapped, isFolded = true, true
			}
		}
		return isFolded
	})
}

// findComments keeps the files with ignore comments, which kustomize and templates would drop.
func (f *finder) findComments() {
	seen := map[string]bool{}
	for _, stack := range f.found.Stacks {
		for _, path := range stack.Inputs {
			if !seen[path] && f.Files.RepositoryOf(".").Holds(path) {
				if text, _ := f.Files.ReadRegular(path, f.Limits.FileSize); bytes.Contains(text, []byte("chartguard:ignore")) {
					f.found.Commented = append(f.found.Commented, model.File{Path: path, Data: text})
				}
			}
			seen[path] = true
		}
	}
}
