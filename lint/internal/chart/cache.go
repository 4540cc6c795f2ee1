package chart

import (
	"compress/gzip"
	"errors"
	"io"

	"github.com/Masterminds/semver/v3"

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

// The parts of chartguard's cache. What took a login or a private network to fetch is kept apart, so that CI can share the rest.
const (
	PublicCache  = "charts"
	PrivateCache = "private"
)

// CachePath returns the file in which a part of chartguard's cache keeps one version, tag or digest of a chart.
func CachePath(part string, ref model.ChartRef, version string) (string, error) {
	folder, err := cacheFolderOf(part, ref)
	return filepath.Join(folder, fileName(version)+archiveSuffix), err
}

// cacheFolderOf has the repository in its path, since charts of one name differ from one repository to the next.
func cacheFolderOf(part string, ref model.ChartRef) (string, error) {
	cache, err := workspace.CacheFolder()
	return filepath.Join(cache, part, fileName(strings.TrimRight(ref.Address(), "/")), fileName(ref.Name)), err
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
	Fetched map[model.ChartRef]Fetched
	// PrefersPublished is set if the run fetches a release's chart even where the repository has a namesake.
	PrefersPublished bool
	// isIntact holds whether each archive that was picked can be unpacked.
	isIntact map[string]bool
	aliases  func() map[string]string
	contents func() []candidate
}

// Fetched is the version that a wanted chart has turned out to be, or why it could not be fetched.
// With both, the version is from the cache, since the repository could not be asked.
type Fetched struct {
	Version, Problem string
	// IsAbsent is set if the repository has answered that it has no such chart or version.
	IsAbsent bool
}

// NewCaches reads nothing before a chart is asked for.
func NewCaches() *Caches {
	return &Caches{
		Archives: map[string]string{}, Fetched: map[model.ChartRef]Fetched{}, isIntact: map[string]bool{},
		aliases: sync.OnceValue(helmAliases), contents: sync.OnceValue(helmContents),
	}
}

// NoteFetched says which version a wanted chart has turned out to be, or why it could not be fetched.
func (c *Caches) NoteFetched(ref model.ChartRef, outcome Fetched) {
	ref.PlainHTTP = false
	c.Fetched[ref] = outcome
	clear(c.isIntact)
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
		found.Wanted, found.Tried, found.IsAbsent = &ref, tried, outcome.IsAbsent
		best = c.newestIntact(ownCache(ref), cmp.Or(outcome.Version, ref.Version))
	}
	switch {
	case outcome.IsAbsent:
		best = nil
	case best != nil && !tried && !namesOneArchive(ref.Version):
		found.StandIn = fmt.Sprintf("version %s from the cache stands in for %s, and there may be a newer one; --fetch finds out", best.Version, ref)
	// Helm's caches do not say where a chart is from, so only a version makes it the wanted one.
	case best == nil && ref.Version != "":
		best = cmp.Or(c.newestIntact(archivesIn(workspace.HelmRepositoryCache(), ref.Name), ref.Version), c.newestIntact(named(c.contents(), ref.Name), ref.Version))
		if best != nil {
			found.StandIn = fmt.Sprintf("version %s from Helm's cache, which does not say where it is from, stands in for %s", best.Version, ref)
		}
	}
	if best != nil {
		found.Path, found.Version, found.Cached, problem = best.path, best.Version, true, ""
	}
	found.Problem = cmp.Or(outcome.Problem, problem)
	return found
}

// namesOneArchive reports whether a version is a whole one or a digest, and not a range or a tag that may move on.
func namesOneArchive(version string) bool {
	_, err := semver.StrictNewVersion(strings.TrimPrefix(version, "v"))
	return err == nil || strings.Contains(version, "sha256:")
}

// newestIntact passes over the archives that have been damaged since they were stored, which is no fault of their charts.
func (c *Caches) newestIntact(candidates []candidate, wanted string) *candidate {
	for {
		best := newest(candidates, wanted)
		if best == nil {
			return nil
		}
		path := best.path
		if _, isKnown := c.isIntact[path]; !isKnown {
			c.isIntact[path] = IsIntact(path)
		}
		if c.isIntact[path] {
			return best
		}
		candidates = slices.DeleteFunc(slices.Clone(candidates), func(other candidate) bool { return other.path == path })
	}
}

// IsIntact reports whether an archive on disk agrees with its own checksum. One that is too large to tell counts as
// intact, so that loading it names the limit.
func IsIntact(archive string) bool {
	file, err := workspace.Disk.Open(archive)
	if err != nil {
		return false
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return false
	}
	// Padding may follow the checksum.
	_, err = io.Copy(io.Discard, io.LimitReader(unzipped, model.Limits{}.WithDefaults().ChartSize))
	return err == nil || errors.Is(err, gzip.ErrHeader)
}

// Label returns the path by which reports name a chart that was found in a cache.
func (c *Caches) Label(ref model.ChartRef, found Found) string {
	_, address, _ := strings.Cut(cmp.Or(found.Wanted, &ref).Address(), "://")
	label := model.CachePrefix + path.Join(address, ref.Name+"-"+found.Version+archiveSuffix)
	c.Archives[label] = found.Path
	return label
}

func ownCache(ref model.ChartRef) (versions []candidate) {
	for _, part := range []string{PrivateCache, PublicCache} {
		folder, err := cacheFolderOf(part, ref)
		if err != nil {
			return nil
		}
		entries, _ := workspace.Disk.ReadDir(folder)
		for _, entry := range entries {
			name, isArchive := strings.CutSuffix(entry.Name(), archiveSuffix)
			if version, err := url.QueryUnescape(name); isArchive && err == nil {
				versions = append(versions, candidate{info{Version: version}, filepath.Join(folder, entry.Name())})
			}
		}
	}
	return versions
}

func named(candidates []candidate, name string) []candidate {
	return slices.DeleteFunc(slices.Clone(candidates), func(c candidate) bool { return c.Name != name })
}
