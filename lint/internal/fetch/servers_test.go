package fetch

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	ggcr "github.com/google/go-containerregistry/pkg/registry"
	"github.com/opencontainers/go-digest"
	oci "github.com/opencontainers/image-spec/specs-go/v1"
	"helm.sh/helm/v3/pkg/registry"

	"github.com/chartguard/chartguard/lint/internal/chart"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

const user, password = "reader", "made-up-password"

// desk is a user's home and cache, and the limits of their runs. Pauses are noted and not waited for.
type desk struct {
	*testing.T
	home, cache string
	limits      limits
	lock        sync.Mutex
	pauses      []time.Duration
}

func newDesk(t *testing.T) *desk {
	d := &desk{T: t, home: t.TempDir(), cache: t.TempDir(), limits: defaultLimits}
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if strings.HasPrefix(name, "HELM_") || strings.HasPrefix(name, "XDG_") || strings.HasSuffix(strings.ToUpper(name), "_PROXY") {
			t.Setenv(name, "")
		}
	}
	t.Setenv("HOME", d.home)
	t.Setenv("HELM_CONFIG_HOME", filepath.Join(d.home, "helm"))
	t.Setenv("DOCKER_CONFIG", filepath.Join(d.home, "docker"))
	t.Setenv("CHARTGUARD_CACHE", d.cache)
	return d
}

func (d *desk) write(name, text string) string {
	path := filepath.Join(d.home, name)
	testfiles.Must(d.T, errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o600)))
	return path
}

func (d *desk) addRepository(url, fields string) {
	d.write("helm/repositories.yaml", fmt.Sprintf("repositories:\n- {name: store, url: %q, %s}\n", url, fields))
}

func (d *desk) fetch(refs ...model.ChartRef) []Result {
	f := newFetcher(d.limits)
	f.pause = func(_ context.Context, pause time.Duration) {
		d.lock.Lock()
		defer d.lock.Unlock()
		d.pauses = append(d.pauses, pause)
	}
	return f.charts(d.Context(), refs, nil)
}

// gets checks that a ref resolves to a version, and that the cache then holds the archive under it.
func (d *desk) gets(ref model.ChartRef, version string, archive []byte) {
	d.Helper()
	if got := d.fetch(ref)[0]; got.Err != nil || got.Version != version {
		d.Fatalf("%s: got %+v, want %s", ref, got, version)
	}
	path, _ := chart.CachePath(chart.PrivateCache, ref, version)
	if stored, err := os.ReadFile(path); !bytes.Equal(stored, archive) {
		d.Errorf("%s: the cache holds another archive (%v)", ref, err)
	}
}

// fails checks that the error names the chart and the cause but no secret, and that nothing was stored.
func (d *desk) fails(ref model.ChartRef, cause string) {
	d.Helper()
	before := filesIn(d.cache)
	got := d.fetch(ref)[0]
	text := fmt.Sprint(got.Err)
	if got.Version != "" || !strings.Contains(text, ref.String()) || !strings.Contains(text, cause) || strings.Contains(text, password) {
		d.Errorf("got %+v, want an error with %q", got, cause)
	}
	if after := filesIn(d.cache); len(after) != len(before) {
		d.Errorf("the cache holds %q", after)
	}
}

func filesIn(folder string) (files []string) {
	_ = fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, path)
		}
		return err
	})
	return files
}

func zip(data []byte) []byte {
	var zipped bytes.Buffer
	writer := gzip.NewWriter(&zipped)
	_, _ = writer.Write(data)
	_ = writer.Close()
	return zipped.Bytes()
}

func pack(files fstest.MapFS) []byte {
	var packed bytes.Buffer
	writer := tar.NewWriter(&packed)
	if err := errors.Join(writer.AddFS(files), writer.Close()); err != nil {
		panic(err)
	}
	return zip(packed.Bytes())
}

func archiveOf(name, version string) []byte {
	return pack(fstest.MapFS{
		name + "/Chart.yaml":            {Data: fmt.Appendf(nil, "name: %s\nversion: %s\n", name, version)},
		name + "/charts/sub/Chart.yaml": {Data: []byte("name: sub\n")},
	})
}

// fault stands before a server's own handler.
type fault func(w http.ResponseWriter, r *http.Request, next http.Handler)

// server serves the chart shop on loopback, and notes the requests.
type server struct {
	*httptest.Server
	isRegistry bool
	// files is what a chart repository serves.
	files    fstest.MapFS
	lock     sync.Mutex
	requests []*http.Request
	faults   map[string]fault
}

func unstarted(t *testing.T, handler http.Handler) *server {
	s := &server{faults: map[string]fault{}}
	s.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		serve := func(w http.ResponseWriter, r *http.Request, next http.Handler) { next.ServeHTTP(w, r) }
		s.lock.Lock()
		s.requests = append(s.requests, r.Clone(r.Context()))
		for part, fault := range s.faults {
			if isFor(r, part) {
				serve = fault
			}
		}
		s.lock.Unlock()
		serve(w, r, handler)
	}))
	s.Config.ErrorLog = log.New(io.Discard, "", 0)
	t.Cleanup(s.Close)
	return s
}

// isFor tells whether a request's path holds part. A chart's config is a blob too, but no archive.
func isFor(r *http.Request, part string) bool {
	isConfig := strings.HasSuffix(r.URL.Path, digest.FromString(emptyConfig).String())
	return strings.Contains(r.URL.Path, part) && (part != "/blobs/" || !isConfig)
}

const emptyConfig = "{}"

// on injects a fault for the paths that hold part.
func (s *server) on(part string, fault fault) {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.faults[part] = fault
}

func (s *server) asked(part string) (requests []*http.Request) {
	s.lock.Lock()
	defer s.lock.Unlock()
	for _, request := range s.requests {
		if isFor(request, part) {
			requests = append(requests, request)
		}
	}
	return requests
}

func (s *server) host() string { return s.Listener.Addr().String() }

func (s *server) ref(version string) model.ChartRef {
	if s.isRegistry {
		return model.ChartRef{Repository: "oci://" + s.host() + "/team", Name: "shop", Version: version, PlainHTTP: true}
	}
	return model.ChartRef{Repository: s.URL + "/team", Name: "shop", Version: version}
}

// archives and list are parts of the paths of the archives, and of the index or the tags.
func (s *server) archives() string {
	return map[bool]string{true: "/blobs/", false: ".tgz"}[s.isRegistry]
}

func (s *server) list() string {
	return map[bool]string{true: "/tags/", false: "index.yaml"}[s.isRegistry]
}

func unstartedRepository(t *testing.T, versions ...string) *server {
	files, listed := fstest.MapFS{}, "apiVersion: v1\nentries:\n  shop:\n  - null\n"
	for _, version := range versions {
		archive := archiveOf("shop", version)
		files["team/shop-"+version+".tgz"] = &fstest.MapFile{Data: archive}
		listed += fmt.Sprintf("  - {version: %s, digest: %s, urls: [shop-%[1]s.tgz]}\n", version, digest.FromBytes(archive).Encoded())
	}
	files["team/index.yaml"] = &fstest.MapFile{Data: []byte(listed)}
	s := unstarted(t, http.FileServerFS(files))
	s.files = files
	return s
}

func newRepository(t *testing.T, versions ...string) *server {
	s := unstartedRepository(t, versions...)
	s.Start()
	return s
}

// lists makes the index list shop 1.0.0 alone.
func (s *server) lists(url string, sum digest.Digest) {
	s.on("index.yaml", answer(fmt.Appendf(nil, `{"apiVersion": "v1", "entries": {"shop": [{"version": "1.0.0", "digest": %q, "urls": [%q]}]}}`, sum, url)))
}

func newRegistry(t *testing.T, versions ...string) *server {
	s := unstarted(t, ggcr.New(ggcr.Logger(log.New(io.Discard, "", 0))))
	s.isRegistry = true
	s.Start()
	for _, version := range versions {
		s.push(t, strings.ReplaceAll(version, "+", "_"), registry.ChartLayerMediaType, archiveOf("shop", version))
	}
	return s
}

// push returns the manifest's digest, and forgets the requests so far.
func (s *server) push(t *testing.T, tag, mediaType string, archive []byte) digest.Digest {
	send := func(method, path string, body []byte) {
		request, answer := httptest.NewRequest(method, "/v2/team/shop/"+path, bytes.NewReader(body)), httptest.NewRecorder()
		request.Header.Set("Content-Type", oci.MediaTypeImageManifest)
		if s.Config.Handler.ServeHTTP(answer, request); answer.Code != http.StatusCreated {
			t.Fatalf("%s: %d %s", path, answer.Code, answer.Body)
		}
	}
	blob := func(mediaType string, data []byte) oci.Descriptor {
		send(http.MethodPost, "blobs/uploads/?digest="+digest.FromBytes(data).String(), data)
		return oci.Descriptor{MediaType: mediaType, Digest: digest.FromBytes(data), Size: int64(len(data))}
	}
	manifest, err := json.Marshal(oci.Manifest{Config: blob(registry.ConfigMediaType, []byte(emptyConfig)), Layers: []oci.Descriptor{blob(mediaType, archive)}})
	testfiles.Must(t, err)
	send(http.MethodPut, "manifests/"+tag, manifest)
	s.lock.Lock()
	defer s.lock.Unlock()
	s.requests = nil
	return digest.FromBytes(manifest)
}

// onBoth runs a test against a repository and a registry.
func onBoth(t *testing.T, versions []string, test func(*desk, *server)) {
	t.Run("repository", func(t *testing.T) { test(newDesk(t), newRepository(t, versions...)) })
	t.Run("registry", func(t *testing.T) { test(newDesk(t), newRegistry(t, versions...)) })
}

func answer(body []byte, header ...string) fault {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		if len(header) > 0 {
			w.Header().Set(header[0], header[1])
		}
		_, _ = w.Write(body)
	}
}

func status(code int, retryAfter string) fault {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.Header().Set("Retry-After", retryAfter)
		http.Error(w, password, code)
	}
}

func redirectTo(other *server) fault {
	return func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		http.Redirect(w, r, other.URL+r.URL.Path, http.StatusTemporaryRedirect)
	}
}

func needsLogin(w http.ResponseWriter, r *http.Request, next http.Handler) {
	if name, secret, _ := r.BasicAuth(); name != user || secret != password {
		w.Header().Set("WWW-Authenticate", `Basic realm="store"`)
		http.Error(w, `{"errors": [{"code": "DENIED", "message": "`+secret+`"}]}`, http.StatusUnauthorized)
		return
	}
	next.ServeHTTP(w, r)
}

// half sends the first half of the answer, and then does something else.
func half(then func(*http.Request)) fault {
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		whole := httptest.NewRecorder()
		next.ServeHTTP(whole, r)
		w.Header().Set("Content-Length", fmt.Sprint(whole.Body.Len()))
		w.Header().Set("Content-Type", whole.Header().Get("Content-Type"))
		_, _ = w.Write(whole.Body.Bytes()[:whole.Body.Len()/2])
		_ = http.NewResponseController(w).Flush()
		then(r)
	}
}

func hangUp(*http.Request) { panic(http.ErrAbortHandler) }

func stall(r *http.Request) { <-r.Context().Done() }

// firstTime injects a fault into one request.
func firstTime(inject fault) fault {
	var first sync.Once
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		serve := next.ServeHTTP
		first.Do(func() { serve = func(w http.ResponseWriter, r *http.Request) { inject(w, r, next) } })
		serve(w, r)
	}
}
