package fetch

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net/http"
	"time"
)

// transport ends a request that stalls, and turns what is worth retrying into a transient error.
type transport struct {
	base  *http.Transport
	stall time.Duration
}

func newTransport(ctx context.Context, config *tls.Config, limits limits) transport {
	base := &http.Transport{
		Proxy: http.ProxyFromEnvironment, TLSClientConfig: config, ForceAttemptHTTP2: true,
		MaxIdleConnsPerHost: limits.parallel, TLSHandshakeTimeout: limits.stall,
		// Some servers call an archive's own gzip a content encoding, and undoing that would change its digest.
		DisableCompression: true,
	}
	context.AfterFunc(ctx, base.CloseIdleConnections)
	return transport{base, limits.stall}
}

func (t transport) RoundTrip(request *http.Request) (*http.Response, error) {
	host := request.URL.Host
	ctx, cancel := context.WithCancelCause(request.Context())
	body := &watchedBody{ctx: ctx, cancel: cancel, host: host, stall: t.stall}
	body.timer = time.AfterFunc(t.stall, func() {
		cancel(transient{error: plainf("%s sent nothing for %s; check the network, or try again later", host, t.stall)})
	})
	response, err := t.base.RoundTrip(request.WithContext(ctx))
	if err != nil {
		defer body.stop()
		return nil, cmp.Or(context.Cause(ctx), connectionError(host, err))
	}
	body.ReadCloser, response.Body = response.Body, body
	if code := response.StatusCode; code == http.StatusRequestTimeout || code == http.StatusTooManyRequests || code >= http.StatusInternalServerError {
		body.Close()
		return nil, transient{statusError{host: host, code: code}, retryAfter(response.Header.Get("Retry-After"), time.Now())}
	}
	return response, nil
}

type watchedBody struct {
	io.ReadCloser
	ctx    context.Context
	cancel context.CancelCauseFunc
	timer  *time.Timer
	stall  time.Duration
	host   string
}

func (b *watchedBody) Read(buffer []byte) (int, error) {
	b.timer.Reset(b.stall)
	n, err := b.ReadCloser.Read(buffer)
	if err == nil || errors.Is(err, io.EOF) {
		return n, err
	}
	if cause := context.Cause(b.ctx); cause != nil {
		return n, cause
	}
	return n, transient{error: plainf("the download from %s was cut off; check the network, or try again later", b.host)}
}

func (b *watchedBody) Close() error {
	defer b.stop()
	return b.ReadCloser.Close()
}

func (b *watchedBody) stop() {
	b.timer.Stop()
	b.cancel(nil)
}
