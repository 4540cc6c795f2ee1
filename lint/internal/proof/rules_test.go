//go:build proof && linux

package proof

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chartguard/chartguard/lint/internal/fixture"
	"github.com/chartguard/chartguard/lint/internal/policy"
)

const (
	// hangTime is Helm's timeout where a hang is expected. Any other command gets patience.
	hangTime = 20 * time.Second
	// lastingTime is how long a fault must stay after Helm has ended, which tells it from a slow machine.
	lastingTime = 5 * time.Second
)

func TestRules(t *testing.T) {
	rules, err := policy.Catalog(nil)
	must(t, err)
	for _, rule := range rules {
		if rule.Evidence != "proved" {
			continue
		}
		f, err := fixture.Load(rule.ID)
		must(t, err)
		for _, c := range slices.DeleteFunc(f.Cases(), func(c fixture.Case) bool { return c.Unproved != "" }) {
			for helm, expected := range c.Runs() {
				t.Run(fmt.Sprintf("%s/%s/helm%s", rule.ID, c.Name, helm), func(t *testing.T) {
					t.Parallel()
					prove(t, f, c, helm, expected)
				})
			}
		}
	}
}

func prove(t *testing.T, f *fixture.Fixture, c fixture.Case, helm string, expected fixture.Expectation) {
	commands, err := f.Commands(c)
	must(t, err)
	holdDefaultClass(t, c.Cluster.StorageBinding, commands)
	s := newSandbox(t, c.Cluster)
	var log string
	for i, command := range commands {
		want, timeout := fixture.Installs, patience
		if i == len(commands)-1 && expected.Outcome != fixture.Stuck {
			want = expected.Outcome
		}
		if want == fixture.Timeout {
			timeout = hangTime
		}
		var got fixture.Outcome
		if got, log = s.deploy(t, helm, command, timeout); got != want {
			state, err := s.observe(t.Context())
			t.Fatalf("helm %s: want %s, got %s\n%s\n%s", strings.Join(command.Args(), " "), want, got, ending(log), fmt.Sprint(state, err))
		}
	}
	holds := func() error { return s.check(t, expected, log, silentFaults(f)) }
	if expected.Outcome == fixture.Refused {
		must(t, holds())
		return
	}
	must(t, eventually(t.Context(), holds))
	if expected.Cause != "" {
		time.Sleep(lastingTime)
		must(t, holds())
	}
}

// silentFaults are the causes with which a fixture's failing cases install. Only their absence shows a cure.
func silentFaults(f *fixture.Fixture) []string {
	var causes []string
	for _, failure := range f.Fails {
		for _, expected := range failure.Runs() {
			if expected.Outcome == fixture.Installs && expected.Cause != "" {
				causes = append(causes, expected.Cause)
			}
		}
	}
	return causes
}

// check compares the sandbox and the log of the last command with what is expected.
func (s sandbox) check(t *testing.T, expected fixture.Expectation, log string, silentFaults []string) error {
	state, err := s.observe(t.Context())
	if err != nil {
		return err
	}
	shows := func(cause string) bool { return regexp.MustCompile(cause).MatchString(log + state.String()) }
	problem := ""
	switch {
	case expected.Outcome == fixture.Installs && len(state.unfinished) > 0:
		problem = "a workload does not finish"
	case expected.Outcome == fixture.Stuck && len(state.unfinished) == 0:
		problem = "no workload is stuck"
	case expected.Cause != "" && !shows(expected.Cause):
		problem = "nothing matches " + expected.Cause
	case expected.Cause == "" && slices.ContainsFunc(silentFaults, shows):
		problem = "the fault is still there"
	default:
		return nil
	}
	return errors.New(problem + "\n" + ending(log) + "\n" + state.String())
}

var timedOut = regexp.MustCompile(`(?ms)^Error: .*(timed out waiting|context deadline)`)

// deploy runs a command with the Helm of a major version, and returns how that ended and what it logged.
func (s sandbox) deploy(t *testing.T, helm string, command fixture.Command, timeout time.Duration) (fixture.Outcome, string) {
	t.Helper()
	files := maps.Clone(command.Files)
	for name, text := range files {
		files[name] = s.own(text)
	}
	cmd := plane.command(t.Context(), "helm"+helm, append(command.Args(), "--namespace", string(s), "--timeout", timeout.String(), "--debug")...)
	cmd.Dir = t.TempDir()
	must(t, files.Write(cmd.Dir))
	// A cache of discovery that all runs shared would miss the CRDs of each.
	cmd.Env = append(cmd.Env, "KUBECACHEDIR="+t.TempDir())
	var log strings.Builder
	cmd.Stderr = &log
	switch err := cmd.Run(); {
	case err == nil:
		return fixture.Installs, log.String()
	case timedOut.MatchString(log.String()):
		return fixture.Timeout, log.String()
	}
	return fixture.Refused, log.String()
}

// ending returns Helm's error without the stack that --debug adds, or else the end of the log.
func ending(log string) string {
	const shown = 800
	if _, failure, failed := strings.Cut("\n"+log, "\nError: "); failed {
		return failure[:min(len(failure), shown)]
	}
	return log[max(len(log)-shown, 0):]
}
