package fetch

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"testing"
	"testing/fstest"
	"time"

	"github.com/opencontainers/go-digest"
	oci "github.com/opencontainers/image-spec/specs-go/v1"
	"helm.sh/helm/v3/pkg/registry"

	"github.com/chartguard/chartguard/lint/internal/model"
)

func TestFaultsThatMayPassAreRetried(t *testing.T) {
	for cause, inject := range map[string]fault{
		"408": status(408, ""), "429": status(429, ""), "500": status(500, ""), "503": status(503, "soon"), "cut off": half(hangUp),
		"cannot be reached": func(_ http.ResponseWriter, r *http.Request, _ http.Handler) { hangUp(r) },
	} {
		onBoth(t, one, func(d *desk, s *server) {
			s.on(s.archives(), inject)
			if d.fails(s.ref("1.0.0"), cause); len(d.pauses) != d.limits.attempts-1 || !slices.IsSorted(d.pauses) {
				d.Errorf("%s: got the pauses %v", cause, d.pauses)
			}
			for _, part := range []string{s.list(), s.archives(), "/manifests/"} {
				s.on(part, firstTime(inject))
			}
			d.gets(s.ref("^1"), "1.0.0", shop)
		})
	}
}

func TestRefusalsAreNotRetried(t *testing.T) {
	onBoth(t, one, func(d *desk, s *server) {
		s.on("/", status(http.StatusForbidden, ""))
		if d.fails(s.ref("1.0.0"), "403 Forbidden"); len(s.asked("")) != 1 {
			d.Errorf("got %d requests", len(s.asked("")))
		}
	})
}

func TestRetryAfterIsHonoredWithACap(t *testing.T) {
	for header, want := range map[string]time.Duration{
		"7": 7 * time.Second, "99999999999999999999": defaultLimits.longestPause, "Fri, 01 Jan 2200 00:00:00 GMT": defaultLimits.longestPause,
	} {
		onBoth(t, one, func(d *desk, s *server) {
			s.on(s.archives(), firstTime(status(http.StatusTooManyRequests, header)))
			if d.gets(s.ref("1.0.0"), "1.0.0", shop); !slices.Equal(d.pauses, []time.Duration{want}) {
				d.Errorf("%s: got the pauses %v", header, d.pauses)
			}
		})
	}
}

func TestStallsEnd(t *testing.T) {
	for _, inject := range []fault{half(stall), func(_ http.ResponseWriter, r *http.Request, _ http.Handler) { stall(r) }} {
		onBoth(t, one, func(d *desk, s *server) {
			s.on("/", inject)
			d.limits.stall = 10 * time.Millisecond
			d.fails(s.ref("1.0.0"), "sent nothing for 10ms")
			d.limits.stall, d.limits.attemptTime = time.Hour, 10*time.Millisecond
			d.fails(s.ref("1.0.0"), "took more than 10ms")
		})
	}
}

func TestCanceling(t *testing.T) {
	for _, during := range []string{"a download", "a pause"} {
		onBoth(t, one, func(d *desk, s *server) {
			ctx, cancel := context.WithCancel(d.Context())
			defer cancel()
			f := newFetcher(d.limits)
			f.stall, f.pause = time.Hour, func(ctx context.Context, _ time.Duration) { cancel(); sleep(ctx, time.Hour) }
			s.on(s.archives(), half(func(r *http.Request) { cancel(); stall(r) }))
			if during == "a pause" {
				s.on(s.archives(), status(http.StatusServiceUnavailable, ""))
			}
			if got := f.charts(ctx, []model.ChartRef{s.ref("1.0.0")}, nil)[0]; !errors.Is(got.Err, context.Canceled) || len(filesIn(d.cache)) > 0 {
				d.Errorf("during %s: got %+v", during, got)
			}
		})
	}
}

func TestAnArchiveMustMatchItsDigest(t *testing.T) {
	onBoth(t, one, func(d *desk, s *server) {
		// The time in gzip's header changes neither the size nor the files.
		changed := bytes.Clone(shop)
		changed[4]++
		s.on(s.archives(), answer(changed))
		d.fails(s.ref("1.0.0"), "does not match its digest")
	})
}

func TestAnArchiveMustBeTheWholeChart(t *testing.T) {
	damaged := bytes.Clone(shop)
	damaged[len(damaged)-6]++
	large := pack(fstest.MapFS{"shop/Chart.yaml": {Data: []byte("name: shop")}, "shop/zeros": {Data: make([]byte, 2<<20)}})
	for cause, archive := range map[string][]byte{
		"no chart archive": []byte("<html>Please sign in</html>"), "cut off": shop[:len(shop)-4], "checksum": damaged,
		`holds the chart "other"`: archiveOf("other", "1.0.0"), "unpacked archive is larger": large,
		"no Chart.yaml": pack(fstest.MapFS{"shop/charts/shop/Chart.yaml": {Data: []byte("name: shop")}}),
	} {
		onBoth(t, nil, func(d *desk, s *server) {
			d.limits.unpackedSize = 1 << 20
			if s.isRegistry {
				s.push(d.T, "1.0.0", registry.ChartLayerMediaType, archive)
			} else {
				s.lists("shop.tgz", "")
				s.on(s.archives(), answer(archive))
			}
			d.fails(s.ref("1.0.0"), cause)
		})
	}
}

func TestWithoutADigestTheVersionMustMatch(t *testing.T) {
	d, s := newDesk(t), newRepository(t, "1.0.0", "1.1.0")
	s.lists("shop-1.1.0.tgz", "")
	d.fails(s.ref("1.0.0"), `holds version "1.1.0"`)
	s.lists("../team/shop-1.0.0.tgz", "")
	d.gets(s.ref("1.0.0"), "1.0.0", shop)
}

func TestSizesAreCapped(t *testing.T) {
	onBoth(t, one, func(d *desk, s *server) {
		d.limits.archiveSize = int64(len(shop)) - 1
		d.fails(s.ref("1.0.0"), "the archive is larger")
		d.limits.archiveSize++
		d.gets(s.ref("1.0.0"), "1.0.0", shop)
	})
	d, s := newDesk(t), newRepository(t)
	d.limits.indexSize = 1 << 20
	zeros := make([]byte, 2<<20)
	for _, inject := range []fault{answer(zeros), answer(zip(zeros), "Content-Encoding", "gzip"), answer(nil, "Content-Length", "2000000")} {
		s.on(s.list(), inject)
		d.fails(s.ref(""), "index.yaml is larger")
	}
}

func TestALargeConfigIsNotAskedFor(t *testing.T) {
	d, s := newDesk(t), newRegistry(t)
	manifest := fmt.Appendf(nil, `{"config": {"mediaType": %q, "digest": %q, "size": %d}}`, registry.ConfigMediaType, digest.FromString("large"), metadataSize+1)
	s.on("/manifests/", answer(manifest, "Content-Type", oci.MediaTypeImageManifest))
	if d.fails(s.ref("1.0.0"), "metadata is larger"); len(s.asked("/blobs/")) > 0 {
		t.Error("the config was asked for")
	}
}

func TestEncodings(t *testing.T) {
	d, s := newDesk(t), newRepository(t, "1.0.0")
	s.on(s.list(), answer([]byte("<html>Please sign in</html>")))
	d.fails(s.ref(""), "not the index of a chart repository")
	s.on(s.list(), answer(zip(s.files["team/index.yaml"].Data), "Content-Encoding", "gzip"))
	s.on(s.archives(), answer(shop, "Content-Encoding", "gzip"))
	d.gets(s.ref(""), "1.0.0", shop)
}
