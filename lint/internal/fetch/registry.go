package fetch

import (
	"encoding/json"

	oci "github.com/opencontainers/image-spec/specs-go/v1"
	"oras.land/oras-go/v2"

	"context"
	"net/http"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	"github.com/opencontainers/go-digest"
	"helm.sh/helm/v3/pkg/registry"
	"oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/auth"

	"github.com/chartguard/chartguard/lint/internal/model"
)

func (f *fetcher) fromRegistry(ctx context.Context, from *source, ref model.ChartRef) (string, error) {
	at := chartAt{from, ref.Name}
	var missing error
	if !isRange(ref.Version) {
		version, err := f.pullIntoCache(ctx, at, ref, versionOfTag(ref.Version))
		if _, pinned := digestIn(ref.Version); pinned || !isNotFound(err) {
			return version, err
		}
		missing = err
	}
	// With no such tag, the list still tells what 1.2 means as a range, or which versions there are.
	versions, err := f.tagLists.do(ctx, at, func() ([]string, error) { return f.listVersions(ctx, at) })
	if err != nil {
		if missing != nil {
			return "", missing
		}
		return "", err
	}
	// Helm passes over tags with a v, but Flux does not, so they count if nothing else fits.
	version, err := choose(slices.DeleteFunc(slices.Clone(versions), func(v string) bool { return v[0] == 'v' }), ref.Version)
	if err != nil {
		version, err = choose(versions, ref.Version)
	}
	if err != nil {
		return "", err
	}
	return f.pullIntoCache(ctx, at, ref, version)
}

// isRange tells whether only the list of tags can resolve a version. Helm takes 1.2 for a tag in a registry.
func isRange(version string) bool {
	_, notVersion := semver.NewVersion(version)
	_, notRange := semver.NewConstraint(version)
	return version == "" || notVersion != nil && notRange == nil
}

func (f *fetcher) pullIntoCache(ctx context.Context, at chartAt, ref model.ChartRef, version string) (string, error) {
	return f.archives.do(ctx, versionAt{at, version}, func() (string, error) {
		if f.isCurrent(ctx, at, version, cachedDigest(ref, version)) {
			return version, nil
		}
		pulled, err := f.pull(ctx, at, version, ref.Name)
		if err != nil {
			return "", err
		}
		return version, store(at.source, ref, version, pulled.archive)
	})
}

// isCurrent reports whether the manifest of a version or a tag names the archive that the cache has. If it cannot be
// read, the pull that follows says why.
func (f *fetcher) isCurrent(ctx context.Context, at chartAt, version string, cached digest.Digest) bool {
	repository, err := at.repository()
	if cached == "" || err != nil {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, f.stall)
	defer cancel()
	f.slots <- struct{}{}
	defer func() { <-f.slots }()
	repository.Client = at.source.authorizer(repository, at.source.door(ctx, repository))
	_, text, err := oras.FetchBytes(ctx, repository, strings.ReplaceAll(version, "+", "_"), oras.FetchBytesOptions{MaxBytes: metadataSize})
	var manifest oci.Manifest
	return err == nil && json.Unmarshal(text, &manifest) == nil &&
		slices.ContainsFunc(manifest.Layers, func(layer oci.Descriptor) bool { return layer.Digest == cached })
}

// listVersions returns the tags that are versions, newest first. Helm's Tags would drop those with a v.
func (f *fetcher) listVersions(ctx context.Context, at chartAt) ([]string, error) {
	repository, err := at.repository()
	if err != nil {
		return nil, err
	}
	return retry(ctx, f, at.source, func(ctx context.Context) ([]string, error) {
		repository.Client = at.source.authorizer(repository, at.source.door(ctx, repository))
		var versions []string
		pages, size := 0, int64(0)
		err := repository.Tags(ctx, "", func(tags []string) error {
			for _, tag := range tags {
				size += int64(len(tag))
				if version := versionOfTag(tag); isExact(version) {
					versions = append(versions, version)
				}
			}
			if pages++; pages > f.tagPages || size > tagListSize {
				return plainf("the list of tags is too long; name an exact version")
			}
			return nil
		})
		return newestFirst(versions), err
	})
}

const tagListSize = 16 << 20

type artifact struct {
	archive         []byte
	manifest, layer digest.Digest
}

// pull downloads the chart of that name at a version, a tag or a digest.
func (f *fetcher) pull(ctx context.Context, at chartAt, version, name string) (artifact, error) {
	repository, err := at.repository()
	if err != nil {
		return artifact{}, err
	}
	reference := repository.Reference
	reference.Reference = strings.ReplaceAll(version, "+", "_")
	if pinned, ok := digestIn(version); ok {
		reference.Reference = pinned.String()
	} else if reference.ValidateReferenceAsTag() != nil {
		return artifact{}, plainf("%q is no version, range, tag or digest; correct it", version)
	}
	return retry(ctx, f, at.source, func(ctx context.Context) (artifact, error) {
		guard := &manifestGuard{next: at.source.door(ctx, repository), archiveSize: f.archiveSize}
		pulled, err := helmPull(reference.String(), at.source.authorizer(repository, guard), repository.PlainHTTP)
		if err != nil {
			return artifact{}, err
		}
		_, err = f.checkArchive(pulled.Chart.Data, name)
		return artifact{pulled.Chart.Data, digest.Digest(pulled.Manifest.Digest), digest.Digest(pulled.Chart.Digest)}, err
	})
}

func helmPull(reference string, authorizer *auth.Client, plainHTTP bool) (*registry.PullResult, error) {
	// The authorizer has the logins. Helm would still read its config, and fail a public chart over a broken one.
	options := []registry.ClientOption{registry.ClientOptAuthorizer(*authorizer), registry.ClientOptCredentialsFile(os.DevNull)}
	if plainHTTP {
		options = append(options, registry.ClientOptPlainHTTP())
	}
	helm, err := registry.NewClient(options...)
	if err != nil {
		return nil, err
	}
	pulled, err := helm.Pull(reference)
	// Helm has no types for these errors.
	if err != nil && (strings.HasPrefix(err.Error(), "manifest does not contain") || strings.HasPrefix(err.Error(), "could not load config")) {
		return nil, plainf("it is an image or another artifact, and no Helm chart; check the URL")
	}
	return pulled, err
}

func (c chartAt) repository() (*remote.Repository, error) {
	from := c.source
	repository, err := remote.NewRepository(path.Join(from.address.Host, from.address.Path, c.name))
	if err != nil || repository.Reference.Reference != "" {
		return nil, plainf("that is no valid name in a registry; write it in lower case, with the version apart")
	}
	repository.PlainHTTP = from.plainHTTP
	return repository, nil
}

// door returns the transport for one attempt at a registry.
func (s *source) door(ctx context.Context, repository *remote.Repository) doorman {
	// It differs from the URL's host for Docker Hub.
	home := &url.URL{Scheme: "https", Host: repository.Reference.Host()}
	if s.plainHTTP {
		home.Scheme = "http"
	}
	return doorman{ctx, s, []*url.URL{home}}
}

// authorizer answers a registry's demand for a login. Helm's own gives up when a credential helper fails.
func (s *source) authorizer(repository *remote.Repository, next http.RoundTripper) *auth.Client {
	client := &auth.Client{Client: &http.Client{Transport: next, CheckRedirect: checkRedirect}, Cache: s.tokens}
	client.SetUserAgent(userAgent)
	client.Credential = func(_ context.Context, host string) (auth.Credential, error) {
		switch {
		case host != repository.Reference.Host():
			return auth.EmptyCredential, nil
		case hasLogin(s.settings):
			return auth.Credential{Username: s.settings.Username, Password: s.settings.Password}, nil
		}
		// Public charts need a token too, so a login that cannot be read counts only once the registry refuses.
		login, err := s.storedLogin()
		if err != nil {
			s.loginFailure.Store(&err)
		}
		if login != auth.EmptyCredential {
			s.isPrivate.Store(true)
		}
		return login, nil
	}
	return client
}
