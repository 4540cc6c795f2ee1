// Package fleet reads the bundles of Rancher's Fleet: each folder with a fleet.yaml, for each cluster that its
// customizations tell apart.
package fleet

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// GitRepo is the object that says which folders Fleet deploys.
var GitRepo = deployer.Kind{Group: "fleet.cattle.io", Name: "GitRepo"}

// IsBundle reports whether a file is named as that of a bundle is.
func IsBundle(name string, _ []byte) bool {
	return path.Base(name) == "fleet.yaml" || path.Base(name) == "fleet.yml"
}

// bundle is one fleet.yaml.
type bundle struct {
	yamlpos.Source
	fault error
	// name is the one that Fleet gives it, and group stands for the clusters to which its GitRepo sends it.
	name, group string
	gitRepo     *deployer.Object
}

func (b *bundle) folder() string { return path.Dir(b.File.Path) }

// Read returns a tree for each cluster of some bundles. If some GitRepos name any of those, the others are left out.
func Read(shared *deployer.Reader, root string, files []model.File, gitRepos []deployer.Object) (trees []*deployer.Tree) {
	var listed, unlisted []*bundle
	for _, file := range slices.Concat(files, impliedBundles(shared, files, gitRepos)) {
		documents, err := yamlpos.Documents(file.Path, file.Data)
		b := bundle{Source: yamlpos.Source{File: file, Root: append(documents, &yaml.Node{})[0]}, fault: err}
		if !yamlpos.Field(b.Root, "kind").IsZero() {
			continue
		}
		inRepository := shared.Files.RelativeTo(shared.Files.RepositoryOf(b.folder()).Root, b.folder())
		for _, gitRepo := range gitRepos {
			if own := b; deploys(gitRepo, inRepository) {
				own.name, own.gitRepo = b.nameFrom(path.Join(gitRepo.Name, inRepository)), &gitRepo
				own.group = gitRepo.Namespace + yamlpos.Digest(gitRepo.Get("spec", "targets"))
				listed = append(listed, &own)
			}
		}
		b.name = b.nameFrom(inRepository)
		unlisted = append(unlisted, &b)
	}
	if len(listed) == 0 {
		listed = unlisted
	}
	var groups [][]*bundle
	for _, b := range listed {
		// A bundle that declares a release again is for other clusters.
		at := slices.IndexFunc(groups, func(group []*bundle) bool {
			return group[0].group == b.group && !slices.ContainsFunc(group, b.isNamesake)
		})
		if at < 0 {
			at, groups = len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], b)
	}
	for at, group := range groups {
		if at > 0 {
			root = group[0].folder()
		}
		trees = append(trees, treesOf(shared, root, group)...)
	}
	return trees
}

// impliedBundles returns an empty fleet.yaml for each path of a GitRepo that is a folder here, and has none.
func impliedBundles(shared *deployer.Reader, files []model.File, gitRepos []deployer.Object) (implied []model.File) {
	for _, gitRepo := range gitRepos {
		repository := shared.Files.RepositoryOf(path.Dir(gitRepo.File.Path))
		for _, name := range yamlpos.Scalars(gitRepo.Get("spec", "paths")) {
			folder := shared.Files.Display(path.Join(repository.Root, name))
			isBelow := func(file model.File) bool { return folder == "." || strings.HasPrefix(file.Path, folder+"/") }
			if repository.Holds(folder) && shared.Files.IsFolder(folder) && !slices.ContainsFunc(slices.Concat(files, implied), isBelow) {
				implied = append(implied, model.File{Path: path.Join(folder, "fleet.yaml")})
			}
		}
	}
	return implied
}

// deploys reports whether a folder lies at or below one of a GitRepo's paths.
func deploys(gitRepo deployer.Object, folder string) bool {
	paths := yamlpos.Scalars(gitRepo.Get("spec", "paths"))
	return len(paths) == 0 || slices.ContainsFunc(paths, func(pattern string) bool {
		matches, _ := doublestar.Match(path.Join(strings.TrimLeft(pattern, "/"), "**"), folder)
		return matches
	})
}

func (b *bundle) isNamesake(other *bundle) bool {
	key := func(b *bundle) [2]string {
		own := options{b.Root}
		return [2]string{own.namespace(), cmp.Or(own.text("helm", "releaseName"), b.name)}
	}
	return key(b) == key(other)
}

var notInName = lazy.Regexp(`[^a-z0-9]+`)

// nameFrom returns the bundle's own name, or else the one that Fleet makes of a path. Where Fleet adds a checksum,
// the name here has the same length and other digits.
func (b *bundle) nameFrom(id string) string {
	const longest = 53
	id = strings.ReplaceAll(cmp.Or(yamlpos.Field(b.Root, "name").Value, id), "/", "-")
	digest := fmt.Sprintf("%x", sha256.Sum256([]byte(id)))
	name := strings.Trim(notInName().ReplaceAllString(strings.ToLower(id), "-"), "-")
	if notInName().MatchString(strings.ReplaceAll(id, "-", "")) {
		name = strings.TrimLeft(name+"-"+digest[:8], "-")
	}
	if len(name) > longest {
		name = strings.TrimRight(name[:longest-6], "-") + "-" + digest[:5]
	}
	return name
}

// treesOf returns a tree for each cluster of some bundles.
func treesOf(shared *deployer.Reader, root string, bundles []*bundle) (trees []*deployer.Tree) {
	isDeployed := map[*bundle]bool{}
	for _, c := range clustersOf(bundles) {
		t := shared.NewTree(model.Fleet, root)
		t.Environment, t.IsCluster, t.Entry, trees = c.title, true, bundles[0].File.Path, append(trees, t)
		for _, b := range bundles {
			if t.AddInput(b.File.Path); b.fault != nil {
				t.Fail(t.Add(b.declare()), b.fault)
				isDeployed[b] = true
			} else if own := b.optionsFor(c); own != nil {
				b.deploy(t, own, bundles)
				isDeployed[b] = true
			}
		}
	}
	for _, b := range bundles {
		if !isDeployed[b] {
			trees[0].Unknown(b.declare(), "none of the clusters that the bundles name gets it").FedBy(shared.Files.Abs(b.folder()))
		}
	}
	return trees
}

func (b *bundle) declare() *deployer.Release {
	d := &deployer.Release{Kind: "bundle", ID: b.name, Title: fmt.Sprintf("the bundle %q", b.name)}
	d.At = model.Location{File: b.File.Path, Line: max(b.Root.Line, 1)}
	if d.DeclaredBy(b.Source); b.gitRepo != nil {
		d.Reads(b.gitRepo.File.Path)
	}
	return d
}
