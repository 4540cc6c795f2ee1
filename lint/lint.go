// Package lint tells, without a cluster, that installing or upgrading a Helm chart will hang or fail.
//
// Only Request.Fix writes into a chart. Only [Fetch], Request.Fetch and a remote chart in Request.Paths use the network.
//
// Helm's libraries write warnings, which may quote values, to the default loggers of log and log/slog.
//
// Charts are untrusted input. A caller in the same process gets the limits on file, chart and
// rendered size and on template steps, and a file walk that stays inside the repository. It gets
// no cap on memory and no firm deadline: Helm's libraries cannot be interrupted, and some charts
// make them end the process. To check strangers' charts, set Request.Worker to a function
// that runs [Work] in another process, as the chartguard command does.
package lint

import (
	"context"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/run"
)

// ErrRefused marks an error as Helm's refusal of a chart or of its values.
var ErrRefused = run.ErrRefused

// ErrIncomplete marks the error of a run that has no failing finding, but did not check enough to pass:
// a chart's own templates, any of the releases, or what a change touches. Request.AllowIncomplete turns it off.
var ErrIncomplete = run.ErrIncomplete

// Run checks all that the request names and returns the findings in a stable order.
// A chart that Helm would refuse is a finding. An error means that the run could not be made or
// completed; the report is then nil, or holds the findings of the charts that were completed.
// Run is safe for concurrent use.
func Run(ctx context.Context, request Request) (*Report, error) {
	report, err := run.Lint(ctx, request.selection(), request.options())
	if report == nil {
		return nil, err
	}
	return publicReport(report), err
}

// Fetch puts into the cache each dependency and each release's chart that [Run] would need for the request,
// and that is not among the user's own files. It names those that are now there, also if others failed.
func Fetch(ctx context.Context, request Request) (charts []string, err error) {
	return run.Fetch(ctx, request.selection(), request.options())
}

// RenderOptions are the choices of [Render].
type RenderOptions struct {
	// Diff names a second Helm version. The output is then what differs under it, and why.
	Diff string
	// IsUpgrade sets .Release.IsUpgrade in place of .Release.IsInstall.
	IsUpgrade bool
	// IncludeCRDs prints the files of crds/ too.
	IncludeCRDs bool
	// ShowOnly, if set, holds the paths or the patterns, such as templates/service.yaml, of the only files to print.
	ShowOnly []string
	// Debug returns the text also if it is no YAML, beside the error.
	Debug bool
}

// Render returns what `helm template` prints for the request's one chart and one Helm version.
// If Helm would refuse the chart, the error wraps [ErrRefused].
func Render(ctx context.Context, request Request, options RenderOptions) ([]byte, error) {
	return run.Render(ctx, request.selection(), model.RenderOptions(options), request.options())
}

// Inspect returns, as JSON, the input that the rules get for the request's one chart,
// file of manifests or stack, without its secrets. If Helm would refuse a chart, the error wraps [ErrRefused].
func Inspect(ctx context.Context, request Request) ([]byte, error) {
	return run.Inspect(ctx, request.selection(), request.options())
}

// Compare returns what changes in the manifests since Request.ChangedSince, by release and object, without random
// values and secrets. With an error, it is nil or holds what was completed. The error may wrap [ErrRefused] or [ErrIncomplete].
func Compare(ctx context.Context, request Request) (*Comparison, error) {
	comparison, err := run.Compare(ctx, request.selection(), request.options())
	if comparison == nil {
		return nil, err
	}
	return publicComparison(comparison), err
}

// Diff is [Compare] as a text for people. It is empty if all was compared, and nothing changes.
func Diff(ctx context.Context, request Request) ([]byte, error) {
	return run.Diff(ctx, request.selection(), request.options())
}

// Worker hands an opaque task to [Work] in another process of the same program, holds that
// process to the limits' Timeout and Memory, and returns its answer. An error fails only that
// task. It is called from several goroutines at once.
type Worker func(ctx context.Context, task []byte, limits Limits) (answer []byte, err error)

// Work does a task that was handed to a [Worker], and returns the answer to hand back.
// It calls at, from any goroutine, with the file or the step that it begins. So a
// supervisor can tell progress from a stall, and say where a chart hit a limit.
func Work(ctx context.Context, task []byte, at func(step string)) (answer []byte, err error) {
	return run.Work(ctx, task, at)
}
