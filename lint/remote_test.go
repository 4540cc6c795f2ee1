package lint

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

// serveCharts starts a repository with shop 1.0.0 and 2.0.0, whose Secret changes its type. It counts the requests.
func serveCharts(t *testing.T) (url string, requests *atomic.Int64) {
	t.Helper()
	served, index := map[string]string{}, "apiVersion: v1\nentries:\n  shop:\n"
	for _, version := range []string{"1.0.0", "2.0.0"} {
		archive := testfiles.Archive(t, testfiles.Files{
			"shop/Chart.yaml": "{apiVersion: v2, name: shop, version: " + version + "}", "shop/values.yaml": "name: shop",
			"shop/templates/a.yaml": "apiVersion: v1\nkind: Secret\nmetadata: {name: {{ .Values.name }} }\ntype: v" + version,
		})
		served["/shop-"+version+".tgz"] = archive
		index += fmt.Sprintf("  - {name: shop, version: %s, digest: %x, urls: [shop-%[1]s.tgz]}\n", version, sha256.Sum256([]byte(archive)))
	}
	served["/index.yaml"], requests = index, new(atomic.Int64)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		if content, found := served[r.URL.Path]; found {
			_, _ = io.WriteString(w, content)
		} else {
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL, requests
}

func TestARemoteChartIsNamedAsInHelm(t *testing.T) {
	testfiles.Enter(t, nil)
	url, _ := serveCharts(t)
	testfiles.Write(t, testfiles.Files{os.Getenv("HELM_REPOSITORY_CONFIG"): "repositories: [{name: store, url: '" + url + "'}]"})
	bad := Values{Set: []string{"name=BAD"}}
	report, err := runIn(t, Request{Paths: []string{"shop"}, Repo: url, Version: "1.x", Values: bad})
	testfiles.Must(t, err)
	want(t, only(t, report, "name/invalid").Location.File, "cache:"+strings.TrimPrefix(url, "http://")+"/shop-1.0.0.tgz/shop/templates/a.yaml")
	want(t, outcomeOf(t, Request{Paths: []string{"store/shop"}, UpgradeFromVersion: "1.0.0"}), "failed [rollout/immutable-field] []")
	rendered, err := Render(t.Context(), Request{Paths: []string{"store/shop"}}, RenderOptions{})
	testfiles.Must(t, err)
	testfiles.Holds(t, []string{"type: v2.0.0"}, []string{string(rendered)})

	testfiles.Write(t, testfiles.Files{"store/shop/Chart.yaml": chartFile, "store/shop/templates/a.yaml": fmt.Sprintf(configMap, "LOCAL", "b")})
	want(t, outcomeOf(t, Request{Paths: []string{"store/shop"}}), "failed [name/invalid] []")
	_, err = runIn(t, Request{Paths: []string{"store/shop"}, Version: "1.0.0"})
	testfiles.WantError(t, err, "go with a remote chart")
}

func TestOnlyFetchingUsesTheNetwork(t *testing.T) {
	url, requests := serveCharts(t)
	testfiles.Enter(t, testfiles.Files{
		"c/Chart.yaml": chartFile + "dependencies: [{name: shop, version: 1.x, repository: '" + url + "'}]", "c/values.yaml": "shop: {name: BAD}",
	})
	want(t, outcomeOf(t, Request{}), "incomplete [] [missing-dependency]")
	want(t, requests.Load(), "0")
	charts, err := Fetch(t.Context(), Request{})
	testfiles.Must(t, err)
	want(t, charts, "[shop 1.0.0 from "+url+"]")
	requests.Store(0)
	want(t, outcomeOf(t, Request{}), "failed [name/invalid] [stand-in]")
	want(t, requests.Load(), "0")
	entries, err := os.ReadDir("c")
	testfiles.Must(t, err)
	want(t, len(entries), "2")
}

func TestAReleaseThatCannotBeFetchedLeavesTheOthers(t *testing.T) {
	url, _ := serveCharts(t)
	testfiles.Enter(t, nil)
	report, err := runIn(t, Request{Paths: []string{"-"}, Fetch: true, Stdin: strings.NewReader(
		"repositories: [{name: store, url: '" + url + "'}]\nreleases: [{name: a, chart: store/shop, version: 1.0.0}, {name: b, chart: store/shop, version: 3.0.0}]")})
	testfiles.Must(t, err)
	want(t, []int{report.Summary.Releases, report.Summary.ReleasesChecked}, "[2 1]")
	wantSkipped(t, report, "2.0.0")
}
