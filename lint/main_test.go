package lint

import (
	"testing"

	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

func TestMain(m *testing.M) { testfiles.Main(m) }

// rooted returns a request for the test's repository. A root that it has already is a folder of that.
func rooted(t *testing.T, request Request) Request {
	t.Helper()
	request.Root = testfiles.Path(t, request.Root)
	return request
}

func runIn(t *testing.T, request Request) (*Report, error) {
	t.Helper()
	return Run(t.Context(), rooted(t, request))
}

func diffIn(t *testing.T, request Request) ([]byte, error) {
	t.Helper()
	return Diff(t.Context(), rooted(t, request))
}

func inspectIn(t *testing.T, request Request) ([]byte, error) {
	t.Helper()
	return Inspect(t.Context(), rooted(t, request))
}
