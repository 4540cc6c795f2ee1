package fetch

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/helmpath"
	"helm.sh/helm/v3/pkg/registry"
	"helm.sh/helm/v3/pkg/repo"
	oras "oras.land/oras-go/v2/registry"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/credentials"

	"github.com/chartguard/chartguard/lint/internal/workspace"
)

const authoritiesSize = 16 << 20

func readHelmRepositories() ([]*repo.Entry, error) {
	path := cmp.Or(os.Getenv("HELM_REPOSITORY_CONFIG"), helmpath.ConfigPath("repositories.yaml"))
	file, err := repo.LoadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if _, unreadable := errors.AsType[*fs.PathError](err); unreadable {
		return nil, err
	}
	if err != nil {
		// The parser's message may quote a password.
		return nil, fmt.Errorf("%s is not a valid list of repositories; `helm repo list` shows what to mend", path)
	}
	return slices.DeleteFunc(file.Repositories, func(entry *repo.Entry) bool { return entry == nil }), nil
}

// settingsFor returns the first entry for a URL, with the URL's own login if it has one.
func settingsFor(address *url.URL, entries []*repo.Entry) repo.Entry {
	var settings repo.Entry
	for _, entry := range entries {
		known, err := url.Parse(entry.URL)
		if err == nil && origin(known) == origin(address) && strings.TrimRight(known.Path, "/") == strings.TrimRight(address.Path, "/") {
			settings = withUser(*entry, known.User)
			break
		}
	}
	return withUser(settings, address.User)
}

func withUser(r repo.Entry, user *url.Userinfo) repo.Entry {
	if user != nil {
		r.Username = user.Username()
		r.Password, _ = user.Password()
	}
	return r
}

func hasLogin(r repo.Entry) bool { return r.Username != "" || r.Password != "" }

// tlsConfig is needed since Helm's getter ignores its TLS options once it is given a transport.
func tlsConfig(r repo.Entry) (*tls.Config, error) {
	config := &tls.Config{InsecureSkipVerify: r.InsecureSkipTLSverify}
	if r.CAFile != "" {
		authorities, err := workspace.Disk.Read(r.CAFile, authoritiesSize)
		if err != nil {
			return nil, fmt.Errorf("the caFile in Helm's repositories.yaml cannot be read: %w", err)
		}
		// The system's authorities stay, since archives are often on a public host.
		if config.RootCAs, err = x509.SystemCertPool(); err != nil {
			config.RootCAs = x509.NewCertPool()
		}
		if !config.RootCAs.AppendCertsFromPEM(authorities) {
			return nil, fmt.Errorf("%s, the caFile in Helm's repositories.yaml, holds no PEM certificate", r.CAFile)
		}
	}
	if r.CertFile != "" && r.KeyFile != "" {
		certificate, err := tls.LoadX509KeyPair(r.CertFile, r.KeyFile)
		if err != nil {
			return nil, fmt.Errorf("the certFile and keyFile in Helm's repositories.yaml cannot be used: %w", err)
		}
		config.Certificates = []tls.Certificate{certificate}
	}
	return config, nil
}

// registryLogin looks in Helm's registry config and then in Docker's. Their errors may quote a password, and are dropped.
func registryLogin(ctx context.Context, host string) (auth.Credential, error) {
	path := cmp.Or(os.Getenv("HELM_REGISTRY_CONFIG"), helmpath.ConfigPath(registry.CredentialsFileBasename))
	// The login for docker.io is filed under another host.
	host = oras.Reference{Registry: host}.Host()
	var stores []credentials.Store
	if helm, err := credentials.NewStore(path, credentials.StoreOptions{}); err == nil {
		stores = append(stores, helm)
	} else if !errors.Is(err, io.EOF) {
		return auth.EmptyCredential, plainf("%s cannot be read as a registry config; mend or remove it", path)
	}
	// Helm too passes over a Docker config that it cannot read.
	if docker, err := credentials.NewStoreFromDocker(credentials.StoreOptions{}); err == nil {
		stores = append(stores, docker)
	}
	for _, logins := range stores {
		login, err := credentials.Credential(logins)(ctx, host)
		if err != nil {
			return auth.EmptyCredential, plainf("the login for %s cannot be read; check its entry and the credential helper in %s and in Docker's config.json", host, path)
		}
		if login != auth.EmptyCredential {
			return login, nil
		}
	}
	return auth.EmptyCredential, nil
}
