package fetch

import (
	"fmt"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/opencontainers/go-digest"
	oci "github.com/opencontainers/image-spec/specs-go/v1"
	"helm.sh/helm/v3/pkg/registry"

	"github.com/chartguard/chartguard/lint/internal/chart"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

var (
	one      = []string{"1.0.0"}
	shop     = archiveOf("shop", "1.0.0")
	versions = []string{"1.0.0", "1.10.0", "1.2.0", "1.2.1+build.7", "v0.9.0", "2.0.0-rc.1"}
)

func TestVersionsResolveAsInHelm(t *testing.T) {
	for wanted, version := range map[string]string{
		"": "1.10.0", "1.0.0": "1.0.0", "v1.0.0": "1.0.0", "0.9.0": "v0.9.0", "v0.9.0": "v0.9.0", "<1": "v0.9.0", "^1": "1.10.0",
		"1.2": "1.2.1+build.7", "1.2.1+build.7": "1.2.1+build.7", ">=1.0.0 <1.2.0": "1.0.0", ">1.0.0-0": "2.0.0-rc.1",
	} {
		onBoth(t, versions, func(d *desk, s *server) { d.gets(s.ref(wanted), version, archiveOf("shop", version)) })
	}
}

func TestWhatIsNotThere(t *testing.T) {
	onBoth(t, versions, func(d *desk, s *server) {
		for _, wanted := range []string{"3.0.0", "^3", "nightly"} {
			d.fails(s.ref(wanted), "newest are 2.0.0-rc.1, 1.10.0, 1.2.1+build.7, 1.2.0, 1.0.0")
		}
		ref := s.ref("1.0.0")
		ref.Name = "shpo"
		d.fails(ref, map[bool]string{true: "404", false: `did you mean "shop"`}[s.isRegistry])
		ref.Repository += "/other"
		d.fails(ref, "404")
	})
	newDesk(t).fails(model.ChartRef{Repository: "s3://bucket", Name: "shop"}, "plugins are not run")
}

func TestACachedArchiveIsConfirmedAndNotDownloadedAgain(t *testing.T) {
	onBoth(t, versions, func(d *desk, s *server) {
		d.fetch(s.ref("0.9.0"), s.ref("^1"))
		downloads := len(s.asked(s.archives()))
		d.gets(s.ref("0.9.0"), "v0.9.0", archiveOf("shop", "v0.9.0"))
		d.gets(s.ref("1.10.0"), "1.10.0", archiveOf("shop", "1.10.0"))
		d.gets(s.ref("^1"), "1.10.0", archiveOf("shop", "1.10.0"))
		if len(s.asked(s.archives())) != downloads {
			d.Error("a cached archive was downloaded again")
		}
	})
}

func TestAnArchiveThatIsDamagedOrPublishedAgainIsReplaced(t *testing.T) {
	onBoth(t, versions, func(d *desk, s *server) {
		ref, published := s.ref("1.0.0"), archiveOf("shop", "1.0.0")
		for _, stale := range [][]byte{published[:len(published)/2], archiveOf("shop", "1.0.0+earlier")} {
			for _, part := range []string{chart.PublicCache, chart.PrivateCache} {
				path, _ := chart.CachePath(part, ref, "1.0.0")
				testfiles.Must(d.T, workspace.Store(path, stale))
			}
			d.gets(ref, "1.0.0", published)
			// A server on this machine is not on the internet, so nothing of it may stay where CI shares it.
			if path, _ := chart.CachePath(chart.PublicCache, ref, "1.0.0"); workspace.Disk.Has(path) {
				d.Error("the public part of the cache still has the archive")
			}
		}
	})
}

func TestOnlyTheInternetIsPublic(t *testing.T) {
	for address, want := range map[string]bool{
		"203.0.113.7:443": true, "[2001:db8::1]:443": true, "10.1.2.3:443": false, "[::ffff:192.168.0.1]:80": false, "100.100.1.1:443": false, "[::1]:80": false,
	} {
		if isOnInternet(address) != want {
			t.Errorf("%s: want %t", address, want)
		}
	}
}

func TestTagsMoveAndDigestsDoNot(t *testing.T) {
	d, s, newer := newDesk(t), newRegistry(t), archiveOf("shop", "1.1.0")
	pinned := s.push(t, "the_latest", registry.ChartLayerMediaType, shop).String()
	d.gets(s.ref("the_latest"), "the_latest", shop)
	d.gets(s.ref(pinned), pinned, shop)
	s.push(t, "the_latest", registry.LegacyChartLayerMediaType, newer)
	if d.gets(s.ref(pinned), pinned, shop); len(s.asked("")) > 0 {
		t.Error("a cached digest cost a request")
	}
	d.gets(s.ref("the_latest"), "the_latest", newer)
	d.gets(s.ref("the_latest@"+pinned), "the_latest@"+pinned, shop)
	s.push(t, "image", oci.MediaTypeImageLayerGzip, shop)
	d.fails(s.ref("image"), "no Helm chart")
	d.fails(s.ref("no tag!"), "is no version, range, tag or digest")

	other := digest.FromString("another manifest").String()
	s.on(other, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		r.URL.Path = "/v2/team/shop/manifests/the_latest"
		next.ServeHTTP(w, r)
	})
	d.fails(s.ref(other), "digest")
}

func TestAnIndexThatPointsIntoARegistry(t *testing.T) {
	d, listing, s := newDesk(t), newRepository(t), newRegistry(t, "1.0.0")
	ref := listing.ref("1.0.0")
	ref.PlainHTTP = true
	listing.lists("oci://"+s.host()+"/team/shop:1.0.0", digest.FromString("another"))
	d.fails(ref, "digest")
	listing.lists("oci://"+s.host()+"/team/shop:1.0.0", digest.FromBytes(shop))
	d.gets(ref, "1.0.0", shop)
}

func TestSharedWorkIsDoneOnce(t *testing.T) {
	onBoth(t, versions, func(d *desk, s *server) {
		var counts []int
		var got []string
		refs := []model.ChartRef{s.ref("^1"), s.ref("1.0.0"), s.ref("^9"), s.ref("1.0.0"), s.ref("")}
		for _, result := range Charts(d.Context(), refs, func(done, total int) { counts = append(counts, done, total) }) {
			got = append(got, result.Version)
		}
		if !slices.Equal(got, []string{"1.10.0", "1.0.0", "", "1.0.0", "1.10.0"}) || !slices.Equal(counts, []int{1, 5, 2, 5, 3, 5, 4, 5, 5, 5}) {
			d.Errorf("got %q and the progress %v", got, counts)
		}
		if lists, archives := len(s.asked(s.list())), len(s.asked(s.archives())); lists != 1 || archives != 2 {
			d.Errorf("got %d requests for the list and %d for archives", lists, archives)
		}
		if written := filesIn(d.home); len(written) > 0 {
			d.Errorf("wrote %q", written)
		}
	})
}

func TestDownloadsAreParallelWithinABound(t *testing.T) {
	onBoth(t, versions, func(d *desk, s *server) {
		d.limits.parallel = 2
		var running, arrived atomic.Int32
		together := make(chan struct{})
		s.on(s.archives(), func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			if running.Add(1) > 2 {
				d.Error("more than two downloads at once")
			}
			if arrived.Add(1) == 2 {
				close(together)
			}
			<-together
			running.Add(-1)
			next.ServeHTTP(w, r)
		})
		var refs []model.ChartRef
		for _, version := range versions {
			refs = append(refs, s.ref(version))
		}
		if got := d.fetch(refs...); len(filesIn(d.cache)) != len(versions) {
			d.Errorf("got %+v", got)
		}
	})
}

func TestRunsAtOnceLeaveOneGoodEntry(t *testing.T) {
	onBoth(t, one, func(d *desk, s *server) {
		var runs sync.WaitGroup
		for range 6 {
			runs.Go(func() {
				if got := d.fetch(s.ref("1.0.0"))[0]; got.Err != nil {
					d.Error(got.Err)
				}
			})
		}
		runs.Wait()
		if d.gets(s.ref("1.0.0"), "1.0.0", shop); len(filesIn(d.cache)) != 1 {
			d.Errorf("the cache holds %q", filesIn(d.cache))
		}
	})
}

func TestPagesOfTags(t *testing.T) {
	d, s := newDesk(t), newRegistry(t, "1.0.0")
	pages := func(last string) fault {
		return func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
			if r.URL.Query().Has("last") && last != "" {
				fmt.Fprintf(w, `{"tags": [%q]}`, last)
				return
			}
			w.Header().Set("Link", `<list?last=0.1.0>; rel="next"`)
			fmt.Fprint(w, `{"tags": ["0.1.0"]}`)
		}
	}
	d.limits.tagPages = 3
	s.on(s.list(), pages(""))
	d.fails(s.ref(""), "too long")
	s.on(s.list(), pages("1.0.0"))
	d.gets(s.ref(""), "1.0.0", shop)
}
