package chart

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// CachePath returns the file in which chartguard's cache keeps one version, tag or digest of a chart.
func CachePath(ref model.ChartRef, version string) (string, error) {
	folder, err := cacheFolderOf(ref)
	return filepath.Join(folder, fileName(version)+archiveSuffix), err
}

// cacheFolderOf has the repository in its path, since charts of one name differ from one repository to the next.
func cacheFolderOf(ref model.ChartRef) (string, error) {
	cache, err := workspace.CacheFolder()
	return filepath.Join(cache, "charts", fileName(strings.TrimRight(ref.Address(), "/")), fileName(ref.Name)), err
}

// fileName makes one harmless file name of any text. url.QueryUnescape undoes it.
func fileName(text string) string {
	name := url.QueryEscape(text)
	if strings.HasPrefix(name, ".") {
		return "%2E" + name[1:]
	}
	return name
}

// Caches finds charts in chartguard's cache and in Helm's.
type Caches struct {
	// Archives holds the file behind each label that Label has given.
	Archives map[string]string
	// Fetched holds what fetching each chart in this run came to.
	Fetched  map[model.ChartRef]Fetched
	aliases  func() map[string]string
	contents func() []candidate
}

// Fetched is the version that a wanted chart has turned out to be, or why it could not be fetched.
type Fetched struct{ Version, Problem string }

// NewCaches reads nothing before a chart is asked for.
func NewCaches() *Caches {
	return &Caches{
		Archives: map[string]string{}, Fetched: map[model.ChartRef]Fetched{},
		aliases: sync.OnceValue(helmAliases), contents: sync.OnceValue(helmContents),
	}
}

// NoteFetched says which version a wanted chart has turned out to be, or why it could not be fetched.
func (c *Caches) NoteFetched(ref model.ChartRef, version string, err error) {
	ref.PlainHTTP = false
	if c.Fetched[ref] = (Fetched{Version: version}); err != nil {
		c.Fetched[ref] = Fetched{version, err.Error()}
	}
}

// URLOf returns the URL that `helm repo add` has given an alias, or "".
func (c *Caches) URLOf(alias string) string { return c.aliases()[alias] }

// FindCached looks for a chart in the caches alone. Its repository may be @ALIAS or alias:ALIAS.
func (c *Caches) FindCached(ref model.ChartRef) (found Found) {
	problem := "it is not in this repository or in a cache"
	if alias := strings.TrimPrefix(strings.TrimPrefix(ref.Repository, "@"), "alias:"); alias != ref.Repository {
		if ref.Repository = c.URLOf(alias); ref.Repository == "" {
			problem += fmt.Sprintf(", and Helm knows no repository %q: add it with helm repo add", alias)
		}
	}
	outcome, tried := c.Fetched[model.ChartRef{Repository: ref.Repository, Name: ref.Name, Version: ref.Version}]
	var best *candidate
	if ref.Repository != "" {
		found.Wanted, found.Tried = &ref, tried
		best = newest(ownCache(ref), cmp.Or(outcome.Version, ref.Version))
	}
	// Helm's caches do not say where a chart is from, so only a version makes it the wanted one.
	if best == nil && ref.Version != "" {
		best = cmp.Or(newest(archivesIn(workspace.HelmRepositoryCache(), ref.Name), ref.Version), newest(named(c.contents(), ref.Name), ref.Version))
	}
	if best != nil {
		found.Path, found.Version, found.Cached, problem = best.path, best.Version, true, ""
	}
	found.Problem = cmp.Or(outcome.Problem, problem)
	return found
}

// Label returns the path by which reports name a chart that was found in a cache.
func (c *Caches) Label(ref model.ChartRef, found Found) string {
	_, address, _ := strings.Cut(cmp.Or(found.Wanted, &ref).Address(), "://")
	label := model.CachePrefix + path.Join(address, ref.Name+"-"+found.Version+archiveSuffix)
	c.Archives[label] = found.Path
	return label
}

func ownCache(ref model.ChartRef) []candidate {
	folder, err := cacheFolderOf(ref)
	if err != nil {
		return nil
	}
	var versions []candidate
	entries, _ := workspace.Disk.ReadDir(folder)
	for _, entry := range entries {
		name, isArchive := strings.CutSuffix(entry.Name(), archiveSuffix)
		if version, err := url.QueryUnescape(name); isArchive && err == nil {
			versions = append(versions, candidate{info{Version: version}, filepath.Join(folder, entry.Name())})
		}
	}
	return versions
}

func named(candidates []candidate, name string) []candidate {
	return slices.DeleteFunc(slices.Clone(candidates), func(c candidate) bool { return c.Name != name })
}
