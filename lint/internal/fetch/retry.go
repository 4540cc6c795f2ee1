package fetch

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"
)

// transient is a failure that may pass.
type transient struct {
	error
	// after is how long the server asks to be left alone.
	after time.Duration
}

func (t transient) Unwrap() error { return t.error }

// retry repeats a whole download, since a retrying transport cannot repeat a body that is cut off.
// Its errors are fit to be shown.
func retry[T any](ctx context.Context, f *fetcher, from *source, download func(context.Context) (T, error)) (T, error) {
	for attempt := 1; ; attempt++ {
		var value T
		err := f.inSlot(ctx, func(ctx context.Context) (err error) {
			value, err = download(ctx)
			return err
		})
		failure, mayPass := errors.AsType[transient](err)
		switch {
		case err == nil:
			return value, nil
		case ctx.Err() != nil:
			return value, ctx.Err()
		case !mayPass:
			return value, from.explain(err)
		case attempt == f.attempts:
			return value, fmt.Errorf("after %d attempts, %w", attempt, from.explain(err))
		}
		// The random part keeps downloads that failed together from coming back together.
		backoff := f.firstPause << (attempt - 1)
		f.pause(ctx, min(max(backoff+rand.N(backoff/2+1), failure.after), f.longestPause))
	}
}

// inSlot runs one attempt once it is its turn. The time limit ends a download that trickles.
func (f *fetcher) inSlot(ctx context.Context, attempt func(context.Context) error) error {
	select {
	case f.slots <- struct{}{}:
		defer func() { <-f.slots }()
	case <-ctx.Done():
		return ctx.Err()
	}
	ctx, cancel := context.WithTimeoutCause(ctx, f.attemptTime, plainf("the download took more than %s; check the network", f.attemptTime))
	defer cancel()
	return attempt(ctx)
}

// retryAfter reads a Retry-After header, which holds seconds or a date.
func retryAfter(header string, now time.Time) time.Duration {
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(header); err == nil {
		return date.Sub(now)
	}
	return 0
}

func sleep(ctx context.Context, duration time.Duration) {
	select {
	case <-time.After(duration):
	case <-ctx.Done():
	}
}
