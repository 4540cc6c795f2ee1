package fetch

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/http/httptrace"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"helm.sh/helm/v3/pkg/registry"
	"helm.sh/helm/v3/pkg/repo"
	"oras.land/oras-go/v2/registry/remote/auth"
)

const userAgent = "chartguard"

// place is a repository or a registry as a ref names it.
type place struct {
	url       string
	plainHTTP bool
}

// source is a repository or a registry, with all that it takes to talk to it.
type source struct {
	// address has no login.
	address   *url.URL
	plainHTTP bool
	settings  repo.Entry
	// own shows the client certificate, and foreign does not.
	own, foreign http.RoundTripper
	tokens       auth.Cache
	// storedLogin is asked only once a registry wants a login, since it may run a credential helper.
	storedLogin  func() (auth.Credential, error)
	loginFailure atomic.Pointer[error]
	// isPrivate is set once it has been given a credential, or has answered from a network that is not the internet.
	isPrivate atomic.Bool
}

func (f *fetcher) source(ctx context.Context, at place) (*source, error) {
	at.url = strings.TrimRight(at.url, "/")
	return f.sources.do(ctx, at, func() (*source, error) {
		address, err := url.Parse(at.url)
		if err != nil || !isFetchable(address) {
			return nil, errors.New("the repository is no http, https or oci URL, and Helm's plugins are not run; vendor the chart with Helm")
		}
		entries, err := f.repositories()
		if err != nil {
			return nil, err
		}
		from := &source{address: address, plainHTTP: at.plainHTTP, settings: settingsFor(address, entries), tokens: auth.NewCache()}
		address.User = nil
		from.isPrivate.Store(hasLogin(from.settings) || from.settings.CertFile != "" || address.RawQuery != "")
		config, err := tlsConfig(from.settings)
		if err != nil {
			return nil, err
		}
		anonymous := config.Clone()
		anonymous.Certificates = nil
		from.own, from.foreign = newTransport(ctx, config, f.limits), newTransport(ctx, anonymous, f.limits)
		from.storedLogin = sync.OnceValues(func() (auth.Credential, error) { return registryLogin(ctx, address.Host) })
		return from, nil
	})
}

func isFetchable(address *url.URL) bool {
	return address.Host != "" && slices.Contains([]string{"http", "https", registry.OCIScheme}, address.Scheme)
}

func (s *source) isRegistry() bool { return s.address.Scheme == registry.OCIScheme }

// origin is the scheme, host and port of a URL: what a credential belongs to.
func origin(address *url.URL) string {
	port := cmp.Or(address.Port(), map[string]string{"http": "80", "https": "443"}[address.Scheme])
	return address.Scheme + "://" + strings.ToLower(address.Hostname()) + ":" + port
}

// doorman decides anew for each request, and so for each redirect, whether it gets the credentials.
// It also adds the attempt's context, which Helm's requests lack.
type doorman struct {
	ctx     context.Context
	source  *source
	trusted []*url.URL
}

func (d doorman) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(httptrace.WithClientTrace(d.ctx, &httptrace.ClientTrace{GotConn: func(got httptrace.GotConnInfo) {
		if !isOnInternet(got.Conn.RemoteAddr().String()) {
			d.source.isPrivate.Store(true)
		}
	}}))
	// It would hold the query of the URL before, which may be a token.
	request.Header.Del("Referer")
	if !slices.ContainsFunc(d.trusted, func(address *url.URL) bool { return origin(address) == origin(request.URL) }) {
		return d.source.foreign.RoundTrip(request)
	}
	// A registry says first how it wants its login, and ORAS answers that.
	if settings := d.source.settings; hasLogin(settings) && !d.source.isRegistry() {
		request.SetBasicAuth(settings.Username, settings.Password)
	}
	return d.source.own.RoundTrip(request)
}

// sharedAddresses are those of carriers, which VPNs use too.
var sharedAddresses = netip.MustParsePrefix("100.64.0.0/10")

func isOnInternet(hostAndPort string) bool {
	peer, err := netip.ParseAddrPort(hostAndPort)
	address := peer.Addr().Unmap()
	return err == nil && address.IsGlobalUnicast() && !address.IsPrivate() && !sharedAddresses.Contains(address)
}

// checkRedirect is stricter than Go, which passes a login on to other ports and to subdomains.
func checkRedirect(request *http.Request, earlier []*http.Request) error {
	// Helm's getter has the same bound.
	const most = 9
	if len(earlier) > most {
		return plainf("the server redirects more than %d times; check the URL", most)
	}
	if origin(request.URL) != origin(earlier[0].URL) {
		request.Header.Del("Authorization")
	}
	return nil
}
