//go:build proof && linux

package proof

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

// plane is the one control plane that all tests share.
var plane *controlPlane

var programs = []string{"etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler", "helm3", "helm4", "helmfile", "flux", "kubectl"}

func TestMain(m *testing.M) {
	status, err := run(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, "proof:", err)
		status = 1
	}
	os.Exit(status)
}

func run(m *testing.M) (status int, err error) {
	for _, name := range programs {
		_, missing := exec.LookPath(name)
		err = errors.Join(err, missing)
	}
	if err != nil {
		return 0, fmt.Errorf("programs are missing; .ci/proof installs them:\n%w", err)
	}
	folder, err := os.MkdirTemp("", "proof")
	if err != nil {
		return 0, err
	}
	ctx, cancel := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	plane = &controlPlane{folder: folder}
	defer plane.stop()
	defer cancel()
	if err := plane.start(ctx); err != nil {
		return 0, err
	}
	if err := plane.simulate(ctx); err != nil {
		return 0, err
	}
	done := make(chan int, 1)
	go func() { done <- m.Run() }()
	select {
	case status := <-done:
		return status, nil
	case <-ctx.Done():
		return 0, errors.New("interrupted")
	}
}

// patience bounds each wait for something that is expected to happen.
const patience = 2 * time.Minute

// eventually repeats an attempt until it succeeds, and otherwise returns its last error.
func eventually(ctx context.Context, attempt func() error) error {
	var last error
	err := wait.PollUntilContextTimeout(ctx, 500*time.Millisecond, patience, true, func(context.Context) (bool, error) {
		last = attempt()
		return last == nil, nil
	})
	if err != nil {
		return errors.Join(err, last)
	}
	return nil
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
