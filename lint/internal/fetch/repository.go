package fetch

import (
	"compress/gzip"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/opencontainers/go-digest"
	"helm.sh/helm/v3/pkg/registry"

	"github.com/chartguard/chartguard/lint/internal/model"
)

func (f *fetcher) fromRepository(ctx context.Context, from *source, ref model.ChartRef) (string, error) {
	listed, err := f.indexes.do(ctx, from, func() (index, error) {
		return retry(ctx, f, from, func(ctx context.Context) (index, error) { return f.readIndex(ctx, from) })
	})
	if err != nil {
		return "", err
	}
	entry, err := listed.find(ref.Name, ref.Version)
	if err != nil || isCached(ref, entry.Version) {
		return entry.Version, err
	}
	return f.archives.do(ctx, versionAt{chartAt{from, ref.Name}, entry.Version}, func() (string, error) {
		archive, err := f.download(ctx, from, ref.Name, entry)
		if err != nil {
			return "", err
		}
		return entry.Version, store(ref, entry.Version, archive)
	})
}

func (f *fetcher) readIndex(ctx context.Context, from *source) (index, error) {
	data, err := get(ctx, from.client(from.address), from.address.JoinPath("index.yaml"), wish{"index.yaml", f.indexSize, true})
	if err != nil {
		return index{}, err
	}
	f.parsing.Lock()
	defer f.parsing.Unlock()
	return parseIndex(data)
}

func (f *fetcher) download(ctx context.Context, from *source, name string, entry indexEntry) ([]byte, error) {
	address, err := archiveURL(from.address, entry.URLs[0])
	if err != nil {
		return nil, err
	}
	if address.Scheme == registry.OCIScheme {
		return f.pullListed(ctx, place{plainHTTP: from.plainHTTP}, address, name, entry)
	}
	client := from.client(from.address)
	if from.settings.PassCredentialsAll {
		client = from.client(from.address, address)
	}
	return retry(ctx, f, from, func(ctx context.Context) ([]byte, error) {
		archive, err := get(ctx, client, address, wish{"the archive", f.archiveSize, false})
		if err != nil {
			return nil, err
		}
		found, err := f.checkArchive(archive, name)
		switch {
		case err != nil:
			return nil, err
		case !entry.accepts(digest.FromBytes(archive)):
			return nil, errDigest
		case entry.Digest == "" && !sameVersion(found.Version, entry.Version):
			return nil, plainf("the archive holds version %.100q; tell the repository's owner", found.Version)
		}
		return archive, nil
	})
}

// pullListed follows an index entry that points into a registry, which has its own login.
func (f *fetcher) pullListed(ctx context.Context, at place, address *url.URL, name string, entry indexEntry) ([]byte, error) {
	folder, last := path.Split(address.Path)
	repository, reference := last, entry.Version
	if end := strings.IndexAny(last, ":@"); end >= 0 {
		repository, reference = last[:end], last[end+1:]
	}
	at.url = (&url.URL{Scheme: address.Scheme, User: address.User, Host: address.Host, Path: folder}).String()
	from, err := f.source(ctx, at)
	if err != nil {
		return nil, err
	}
	pulled, err := f.pull(ctx, chartAt{from, repository}, reference, name)
	if err == nil && !entry.accepts(pulled.layer, pulled.manifest) {
		return nil, errDigest
	}
	return pulled.archive, err
}

// accepts tells whether the entry has one of these digests, or none at all.
func (e indexEntry) accepts(digests ...digest.Digest) bool {
	wanted := digest.NewDigestFromEncoded(digest.SHA256, strings.TrimPrefix(strings.ToLower(e.Digest), "sha256:"))
	return e.Digest == "" || slices.Contains(digests, wanted)
}

// archiveURL resolves a URL of the index. As in Helm, a relative one gets the repository's query, which may be a token.
func archiveURL(repository *url.URL, listed string) (*url.URL, error) {
	relative, err := url.Parse(listed)
	if err != nil {
		return nil, errors.New("the index has an invalid URL for it; tell the repository's owner")
	}
	address := repository.JoinPath("/").ResolveReference(relative)
	if !relative.IsAbs() && origin(address) == origin(repository) && repository.RawQuery != "" {
		address.RawQuery = repository.RawQuery
	}
	if !isFetchable(address) {
		return nil, errors.New("the index has no http, https or oci URL for it, and Helm's plugins are not run; vendor the chart with Helm")
	}
	return address, nil
}

// wish says what a request is for.
type wish struct {
	what     string
	limit    int64
	compress bool
}

func get(ctx context.Context, client *http.Client, address *url.URL, wanted wish) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", userAgent)
	if wanted.compress {
		request.Header.Set("Accept-Encoding", "gzip")
	} else {
		// Some hosts answer with a description of the file otherwise.
		request.Header.Set("Accept", "application/gzip,application/octet-stream,*/*;q=0.1")
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, statusError{host: response.Request.URL.Host, code: response.StatusCode, what: wanted.what}
	}
	if response.ContentLength > wanted.limit {
		return nil, tooLarge(wanted.what, wanted.limit)
	}
	body := capped(response.Body, wanted.what, wanted.limit)
	if wanted.compress && response.Header.Get("Content-Encoding") == "gzip" {
		unzipped, err := gzip.NewReader(body)
		if err != nil {
			return nil, err
		}
		body = capped(unzipped, wanted.what, wanted.limit)
	}
	return io.ReadAll(body)
}
