package lint

import (
	"context"
	"errors"
)

var errNotWired = errors.New("the stages are not wired yet")

// Run checks all that the request names and returns the findings in a stable order.
// A chart that Helm would refuse is a finding. An error means that the run could not be made or
// completed; the report is then nil, or holds the findings of the charts that were completed.
// Run is safe for concurrent use.
func Run(_ context.Context, _ Request) (*Report, error) { return nil, errNotWired }

// Render returns what `helm template` prints for the request's one chart and one Helm version.
// If Helm would refuse the chart, the error wraps [ErrRefused].
func Render(_ context.Context, _ Request, _ RenderOptions) ([]byte, error) { return nil, errNotWired }

// Inspect returns, as JSON, the input that the rules get for the request's one chart,
// file of manifests or stack. If Helm would refuse a chart, the error wraps [ErrRefused].
func Inspect(_ context.Context, _ Request) ([]byte, error) { return nil, errNotWired }

// Rules describes the built-in rules and those of the config file, sorted by ID.
// An empty path stands for the config file found from the working folder upwards, if any.
func Rules(_ string) ([]Rule, error) { return nil, errNotWired }

// ErrRefused marks an error as Helm's refusal of a chart or of its values.
var ErrRefused = errors.New("refused by Helm")
