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
	"strings"

	"go.yaml.in/yaml/v2"
	"helm.sh/helm/v3/pkg/helmpath"
	"helm.sh/helm/v3/pkg/registry"
	oras "oras.land/oras-go/v2/registry"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/credentials"

	"github.com/chartguard/chartguard/lint/internal/workspace"
)

const settingsSize = 16 << 20

// helmRepository is an entry of Helm's repositories.yaml.
type helmRepository struct {
	URL                string `yaml:"url"`
	Username           string `yaml:"username"`
	Password           string `yaml:"password"`
	CAFile             string `yaml:"caFile"`
	CertFile           string `yaml:"certFile"`
	KeyFile            string `yaml:"keyFile"`
	SkipTLSVerify      bool   `yaml:"insecure_skip_tls_verify"`
	PassCredentialsAll bool   `yaml:"pass_credentials_all"`
}

func readHelmRepositories() ([]helmRepository, error) {
	path := cmp.Or(os.Getenv("HELM_REPOSITORY_CONFIG"), helmpath.ConfigPath("repositories.yaml"))
	data, err := workspace.Disk.Read(path, settingsSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var file struct {
		Repositories []helmRepository `yaml:"repositories"`
	}
	if yaml.Unmarshal(data, &file) != nil {
		// The parser's message may quote a password.
		return nil, fmt.Errorf("%s is not a valid list of repositories; `helm repo list` shows what to mend", path)
	}
	return file.Repositories, nil
}

// settingsFor returns the first entry for a URL, with the URL's own login if it has one.
func settingsFor(address *url.URL, entries []helmRepository) helmRepository {
	var settings helmRepository
	for _, entry := range entries {
		known, err := url.Parse(entry.URL)
		if err == nil && origin(known) == origin(address) && strings.TrimRight(known.Path, "/") == strings.TrimRight(address.Path, "/") {
			settings = entry.withLogin(known.User)
			break
		}
	}
	return settings.withLogin(address.User)
}

func (r helmRepository) withLogin(user *url.Userinfo) helmRepository {
	if user != nil {
		r.Username = user.Username()
		r.Password, _ = user.Password()
	}
	return r
}

func (r helmRepository) hasLogin() bool { return r.Username != "" || r.Password != "" }

func (r helmRepository) tlsConfig() (*tls.Config, error) {
	config := &tls.Config{InsecureSkipVerify: r.SkipTLSVerify}
	if r.CAFile != "" {
		authorities, err := workspace.Disk.Read(r.CAFile, settingsSize)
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
