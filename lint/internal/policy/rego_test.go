package policy

import (
	"io/fs"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/format"
	"github.com/open-policy-agent/opa/v1/storage/inmem"
	"github.com/open-policy-agent/opa/v1/tester"
	"github.com/open-policy-agent/opa/v1/topdown"

	"github.com/chartguard/chartguard/policies"
)

// regoFiles returns the built-in rules, their helpers and their tests by path.
func regoFiles(t *testing.T) map[string]string {
	t.Helper()
	paths, err := fs.Glob(policies.Files, "*/*.rego")
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, name := range paths {
		text, err := policies.Files.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		files[name] = strings.ReplaceAll(string(text), "\r\n", "\n")
	}
	return files
}

// triggerCheck fails a test if a rule reports on an input that does not meet its trigger.
type triggerCheck struct{ t *testing.T }

func (triggerCheck) Enabled() bool               { return true }
func (triggerCheck) Config() topdown.TraceConfig { return topdown.TraceConfig{} }

func (c triggerCheck) TraceEvent(event topdown.Event) {
	rule, isRule := event.Node.(*ast.Rule)
	if event.Op != topdown.ExitOp || !isRule || rule.Head.Ref().String() != "report" {
		return
	}
	if id := idOf(rule.Module); !builtIn().find(id).trigger().holds(event.Input().Value) {
		c.t.Errorf("%s reports on an input that does not meet its trigger: %s", id, event.Input())
	}
}

// TestRego does the work of `opa check --strict` and `opa test`.
func TestRego(t *testing.T) {
	modules := map[string]*ast.Module{}
	for name, text := range regoFiles(t) {
		module, err := parse(name, text, true)
		if err != nil {
			t.Fatal(err)
		}
		modules[name] = module
	}
	compiler := ast.NewCompiler().WithStrict(true)
	results, err := tester.NewRunner().SetCoverageQueryTracer(triggerCheck{t}).SetCompiler(compiler).SetStore(inmem.New()).SetModules(modules).RunTests(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	passed := map[string]int{}
	for result := range results {
		if result.Pass() {
			passed[result.Location.File]++
		} else {
			t.Errorf("%s: %s", result.Location, result)
		}
	}
	for _, s := range builtIn().sources {
		if name := strings.TrimSuffix(s.path, ".rego") + "_test.rego"; passed[name] < 2 {
			t.Errorf("%s needs a test that fires and one that does not, and has %d that pass", name, passed[name])
		}
	}
}

func TestRegoIsFormatted(t *testing.T) {
	for name, text := range regoFiles(t) {
		formatted, err := format.Source(name, []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(text, string(formatted)); diff != "" {
			t.Errorf("run `opa fmt -w policies/%s`. If that garbles a one-line else, give its body braces.\n%s", name, diff)
		}
	}
}
