package fetch

import (
	"context"
	"errors"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/opencontainers/go-digest"
	"helm.sh/helm/v3/pkg/registry"
	"helm.sh/helm/v3/pkg/repo"

	"github.com/chartguard/chartguard/lint/internal/model"
)

func (f *fetcher) fromRepository(ctx context.Context, from *source, ref model.ChartRef) (string, error) {
	listed, err := f.indexes.do(ctx, from, func() (*repo.IndexFile, error) {
		return retry(ctx, f, from, func(ctx context.Context) (*repo.IndexFile, error) { return f.readIndex(ctx, from) })
	})
	if err != nil {
		return "", err
	}
	entry, err := findEntry(listed, ref.Name, ref.Version)
	if err != nil {
		return "", err
	}
	if cached := cachedDigest(ref, entry.Version); cached != "" && entry.Digest != "" && accepts(entry, cached) {
		return entry.Version, nil
	}
	return f.archives.do(ctx, versionAt{chartAt{from, ref.Name}, entry.Version}, func() (string, error) {
		archive, err := f.download(ctx, from, ref.Name, entry)
		if err != nil {
			return "", err
		}
		return entry.Version, store(from, ref, entry.Version, archive)
	})
}

func (f *fetcher) readIndex(ctx context.Context, from *source) (*repo.IndexFile, error) {
	data, err := get(doorman{ctx, from, []*url.URL{from.address}}, from.address.JoinPath("index.yaml"), wish{"index.yaml", f.indexSize, true})
	if err != nil {
		return nil, err
	}
	f.parsing.Lock()
	defer f.parsing.Unlock()
	return parseIndex(data)
}

func (f *fetcher) download(ctx context.Context, from *source, name string, entry *repo.ChartVersion) ([]byte, error) {
	address, err := archiveURL(from.address, entry.URLs[0])
	if err != nil {
		return nil, err
	}
	if address.Scheme == registry.OCIScheme {
		return f.pullListed(ctx, from, address, name, entry)
	}
	trusted := []*url.URL{from.address}
	if from.settings.PassCredentialsAll {
		trusted = append(trusted, address)
	}
	return retry(ctx, f, from, func(ctx context.Context) ([]byte, error) {
		archive, err := get(doorman{ctx, from, trusted}, address, wish{"the archive", f.archiveSize, false})
		if err != nil {
			return nil, err
		}
		found, err := f.checkArchive(archive, name)
		switch {
		case err != nil:
			return nil, err
		case !accepts(entry, digest.FromBytes(archive)):
			return nil, errDigest
		case entry.Digest == "" && !sameVersion(found.Version, entry.Version):
			return nil, plainf("the archive holds version %.100q; tell the repository's owner", found.Version)
		}
		return archive, nil
	})
}

// pullListed follows an index entry that points into a registry, which has its own login.
func (f *fetcher) pullListed(ctx context.Context, index *source, address *url.URL, name string, entry *repo.ChartVersion) ([]byte, error) {
	folder, last := path.Split(address.Path)
	repository, reference := last, entry.Version
	if end := strings.IndexAny(last, ":@"); end >= 0 {
		repository, reference = last[:end], last[end+1:]
	}
	at := place{plainHTTP: index.plainHTTP}
	at.url = (&url.URL{Scheme: address.Scheme, User: address.User, Host: address.Host, Path: folder}).String()
	from, err := f.source(ctx, at)
	if err != nil {
		return nil, err
	}
	pulled, err := f.pull(ctx, chartAt{from, repository}, reference, name)
	if from.isPrivate.Load() {
		index.isPrivate.Store(true)
	}
	if err == nil && !accepts(entry, pulled.layer, pulled.manifest) {
		return nil, errDigest
	}
	return pulled.archive, err
}

// accepts tells whether the entry has one of these digests, or none at all.
func accepts(e *repo.ChartVersion, digests ...digest.Digest) bool {
	wanted := digest.NewDigestFromEncoded(digest.SHA256, strings.TrimPrefix(strings.ToLower(e.Digest), "sha256:"))
	return e.Digest == "" || slices.Contains(digests, wanted)
}

// archiveURL resolves a URL of the index. As in Helm, a relative one gets the repository's query, which may be a token.
func archiveURL(repository *url.URL, listed string) (*url.URL, error) {
	resolved, unresolved := repo.ResolveReferenceURL(repository.String(), listed)
	address, invalid := url.Parse(resolved)
	if unresolved != nil || invalid != nil {
		return nil, errors.New("the index has an invalid URL for it; tell the repository's owner")
	}
	// Helm replaces the listed query even with none, and also hands the token to a //host/path elsewhere.
	if own, err := url.Parse(listed); err == nil && (repository.RawQuery == "" || origin(address) != origin(repository)) {
		address.RawQuery = own.RawQuery
	}
	if !isFetchable(address) {
		return nil, errors.New("the index has no http, https or oci URL for it, and Helm's plugins are not run; vendor the chart with Helm")
	}
	return address, nil
}
