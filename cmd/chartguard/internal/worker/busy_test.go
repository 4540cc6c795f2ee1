//go:build unix

package worker

import (
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/chartguard/chartguard/lint"
)

func TestTimeInWhichAWorkerDoesNotRunIsNotCounted(t *testing.T) {
	pool := newTestPool(t)
	pid, err := strconv.Atoi(mustDo(t, pool, "pid", lint.Limits{}))
	if err != nil {
		t.Fatal(err)
	}
	const timeout = time.Second
	time.AfterFunc(timeout/10, func() {
		_ = syscall.Kill(pid, syscall.SIGSTOP)
		time.Sleep(2 * timeout)
		_ = syscall.Kill(pid, syscall.SIGCONT)
	})
	if got := mustDo(t, pool, "nap", lint.Limits{Timeout: timeout}); got != "nap" {
		t.Errorf("got the answer %q", got)
	}
}
