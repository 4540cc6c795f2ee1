package fetch

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"net/http"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

const login = "username: " + user + ", password: " + password

func withLogin(ref model.ChartRef, secret string) model.ChartRef {
	ref.Repository = strings.Replace(ref.Repository, "://", "://"+user+":"+secret+"@", 1)
	return ref
}

func registryConfig(host, pair string) string {
	return fmt.Sprintf(`{"auths": {%q: {"auth": %q}}}`, host, base64.StdEncoding.EncodeToString([]byte(pair)))
}

func sawNoSecret(d *desk, s *server) {
	d.Helper()
	if len(s.asked("")) == 0 {
		d.Error("the other host was not asked")
	}
	for _, request := range s.asked("") {
		if request.Header.Get("Authorization") != "" || strings.Contains(fmt.Sprint(request.URL, request.Header), password) {
			d.Errorf("the other host got %s with %v", request.URL, request.Header)
		}
	}
}

func TestALoginInTheURL(t *testing.T) {
	onBoth(t, one, func(d *desk, s *server) {
		s.on("/", needsLogin)
		d.fails(s.ref("1.0.0"), "401 Unauthorized")
		d.fails(withLogin(s.ref("1.0.0"), "not-"+password), "401 Unauthorized")
		d.gets(withLogin(s.ref("^1"), password), "1.0.0", shop)
		if names := fmt.Sprint(filesIn(d.cache)); strings.Contains(names, password) {
			d.Errorf("the cache holds %s", names)
		}
	})
}

func TestHelmsRepositories(t *testing.T) {
	d, s := newDesk(t), newRepository(t, "1.0.0")
	s.on("/", needsLogin)
	d.write("helm/repositories.yaml", "repositories: "+password)
	d.fails(s.ref(""), "not a valid list")
	d.addRepository(s.URL+"/other", login)
	d.fails(s.ref(""), "401")
	d.addRepository(s.URL+"/team/", login)
	d.gets(s.ref(""), "1.0.0", shop)
	t.Setenv("HELM_REPOSITORY_CONFIG", d.write("empty.yaml", ""))
	d.fails(s.ref(""), "401")
}

func TestRegistryConfigs(t *testing.T) {
	for _, file := range []string{"helm/registry/config.json", "docker/config.json", "named.json"} {
		d, s := newDesk(t), newRegistry(t, "1.0.0")
		s.on("/", needsLogin)
		d.write("helm/registry/config.json", "")
		if path := d.write(file, registryConfig(s.host(), password)); file == "named.json" {
			t.Setenv("HELM_REGISTRY_CONFIG", path)
		}
		d.fails(s.ref(""), "cannot be read")
		d.write(file, registryConfig(s.host(), user+":"+password))
		d.gets(s.ref(""), "1.0.0", shop)
	}
}

func needsToken(tokens *server) fault {
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Header.Get("Authorization") == "Bearer granted" {
			next.ServeHTTP(w, r)
			return
		}
		w.Header().Set("WWW-Authenticate", fmt.Sprintf(`Bearer realm="%s/token",service="store"`, tokens.URL))
		w.WriteHeader(http.StatusUnauthorized)
	}
}

func TestARegistrysTokenService(t *testing.T) {
	d, s := newDesk(t), newRegistry(t, "1.0.0")
	tokens := unstarted(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"token": "granted"}`) }))
	tokens.Start()
	tokens.on("/", needsLogin)
	s.on("/", needsToken(tokens))
	d.fails(s.ref(""), "helm registry login "+s.host())
	d.gets(withLogin(s.ref(""), password), "1.0.0", shop)

	// An identity token travels in the body, which a redirect would send again.
	other := newRepository(t)
	tokens.on("/", redirectTo(other))
	d.write("docker/config.json", fmt.Sprintf(`{"auths": {%q: {"identitytoken": %q}}}`, s.host(), password))
	if d.fails(s.ref(""), "another origin"); len(other.asked("")) > 0 {
		t.Error("the token followed a redirect")
	}
}

func TestACredentialHelper(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the helper is a shell script")
	}
	d, s := newDesk(t), newRegistry(t, "1.0.0")
	t.Setenv("PATH", d.home)
	d.write("docker/config.json", `{"credsStore": "made-up"}`)
	s.on("/", needsLogin)
	d.fails(s.ref(""), "credential helper")
	helper := d.write("docker-credential-made-up", fmt.Sprintf("#!/bin/sh\necho '{\"Username\": %q, \"Secret\": %q}'\n", user, password))
	testfiles.Must(t, os.Chmod(helper, 0o700))
	d.gets(s.ref(""), "1.0.0", shop)
}

func TestAPublicChartBehindATokenNeedsNoHelper(t *testing.T) {
	d, s := newDesk(t), newRegistry(t, "1.0.0")
	t.Setenv("PATH", d.home)
	d.write("docker/config.json", `{"credsStore": "made-up"}`)
	s.on("/token", answer([]byte(`{"token": "granted"}`)))
	s.on("/v2/", needsToken(s))
	d.gets(s.ref(""), "1.0.0", shop)
}

func TestALoginDoesNotFollowARedirect(t *testing.T) {
	onBoth(t, one, func(d *desk, s *server) {
		other := newRepository(d.T)
		other.on("/", answer(shop))
		s.on("/", func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			if isFor(r, s.archives()) {
				next = http.RedirectHandler(other.URL, http.StatusFound)
			}
			needsLogin(w, r, next)
		})
		ref := withLogin(s.ref("1.0.0"), password)
		ref.Repository += "?token=" + password
		d.gets(ref, "1.0.0", shop)
		sawNoSecret(d, other)
	})
}

func TestAnArchiveOnAnotherHost(t *testing.T) {
	d, s, other := newDesk(t), newRepository(t), newRepository(t, "1.0.0")
	s.lists(other.URL+"/team/shop-1.0.0.tgz", "")
	other.on("/", needsLogin)
	d.addRepository(s.URL+"/team", login)
	d.fails(s.ref(""), "--pass-credentials")
	sawNoSecret(d, other)

	third := newRepository(t, "1.0.0")
	other.on("/", func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		needsLogin(w, r, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { redirectTo(third)(w, r, nil) }))
	})
	d.addRepository(s.URL+"/team", login+", pass_credentials_all: true")
	d.gets(s.ref(""), "1.0.0", shop)
	sawNoSecret(d, third)
}

func TestATokenInTheQuery(t *testing.T) {
	d, s := newDesk(t), newRepository(t, "1.0.0")
	ref := s.ref("")
	ref.Repository += "?token=" + password
	s.on(s.archives(), func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		w.Header().Set("Location", "/%zz?"+r.URL.RawQuery)
		w.WriteHeader(http.StatusFound)
	})
	d.fails(ref, "cannot be used")
	if asked := s.asked(s.archives()); len(asked) != 1 || asked[0].URL.Query().Get("token") != password {
		t.Errorf("the archive was asked for with %v", asked)
	}
}

func TestATokenInTheQueryStaysWithItsHost(t *testing.T) {
	d, s, other := newDesk(t), newRepository(t), newRepository(t, "1.0.0")
	s.lists("//"+other.host()+"/team/shop-1.0.0.tgz", "")
	ref := s.ref("")
	ref.Repository += "?token=" + password
	d.gets(ref, "1.0.0", shop)
	sawNoSecret(d, other)
}

func TestABrokenRegistryConfigLeavesPublicCharts(t *testing.T) {
	d, s := newDesk(t), newRegistry(t, "1.0.0")
	d.write("helm/registry/config.json", "not JSON")
	d.gets(s.ref(""), "1.0.0", shop)
}

func TestCertificates(t *testing.T) {
	d, s := newDesk(t), unstartedRepository(t, "1.0.0")
	s.TLS = &tls.Config{ClientAuth: tls.RequestClientCert}
	s.StartTLS()
	other := unstartedRepository(t, "1.0.0")
	other.TLS = &tls.Config{ClientAuth: tls.RequestClientCert}
	other.StartTLS()
	s.on(s.archives(), redirectTo(other))
	d.fails(s.ref(""), "--ca-file")

	key, err := x509.MarshalPKCS8PrivateKey(s.TLS.Certificates[0].PrivateKey)
	testfiles.Must(t, err)
	certFile := d.write("cert.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.Certificate().Raw})))
	keyFile := d.write("key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
	d.addRepository(s.URL+"/team", fmt.Sprintf("caFile: %q, certFile: %[1]q, keyFile: %q", certFile, keyFile))
	d.gets(s.ref(""), "1.0.0", shop)
	if len(s.asked("")[0].TLS.PeerCertificates) != 1 || len(other.asked("")[0].TLS.PeerCertificates) != 0 {
		t.Error("the client certificate should go to the repository alone")
	}

	testfiles.Must(t, os.Remove(certFile))
	d.fails(s.ref(""), "caFile")
	d.addRepository(s.URL+"/team", "insecure_skip_tls_verify: true")
	d.gets(s.ref(""), "1.0.0", shop)
}

func TestARegistryWithoutTLS(t *testing.T) {
	ref := newRegistry(t, "1.0.0").ref("1.0.0")
	ref.PlainHTTP = false
	newDesk(t).fails(ref, "--plain-http")
}
