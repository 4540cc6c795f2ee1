// Package lint tells, without a cluster, that installing or upgrading a Helm chart will hang or fail.
//
// Nothing here opens a network connection or writes into a chart.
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
	"io"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// Request says what to check and how it is deployed. A zero field falls back to
// the config file, and then to its default.
type Request struct {
	// Paths are charts, files inside charts, folders to search, files of manifests or of
	// Flux, Argo CD or helmfile releases, or "-". With none, the config's charts and stacks
	// are checked, or else the working folder is searched.
	Paths []string
	// Stdin is what "-" reads, as a path or as a values file.
	Stdin io.Reader
	// Config is the path of the config file. If empty, .chartguard.yaml is looked for
	// from the working folder upwards.
	Config string

	Values      Values
	ReleaseName string
	Namespace   string
	KubeVersion string
	APIVersions []string
	// Helm lists versions such as "3", "3.14", "3.4.2", "3.10-3.14" and "all".
	Helm        []string
	Wait        Wait
	WaitForJobs bool
	// UpgradeFrom is the path of the chart that the checked one replaces.
	UpgradeFrom string
	Cluster     Cluster

	// Explore turns the search for latent findings on or off. If nil, it is on unless Values are given.
	Explore *bool
	// Budget is the number of renders that exploring may spend on a chart.
	Budget int
	// ListUnreached fills Report.Unreached.
	ListUnreached bool

	// ChangedFiles says that Paths are changed files: the charts and stacks that they affect
	// are checked, and it is no error if there are none.
	ChangedFiles bool
	// ChangedSince is a git revision. The charts that changed since then are checked,
	// each also as an upgrade from its state at that revision.
	ChangedSince string
	// Shard of Shards, counted from 1, selects a part of the charts and stacks.
	Shard, Shards int
	// Baseline is the path of a file of findings to hide. With UpdateBaseline,
	// it is first rewritten to hold the findings of this run.
	Baseline       string
	UpdateBaseline bool

	Limits Limits
	// Worker runs each chart or stack. If nil, that is done in this process.
	Worker Worker
	// Progress, if set, is told how many of the charts and stacks are done. Calls do not overlap.
	Progress func(done, total int)
}

// Values are Helm's value flags, which apply with Helm's precedence.
type Values struct {
	Files      []string
	Set        []string
	SetString  []string
	SetJSON    []string
	SetFile    []string
	SetLiteral []string
}

// Worker hands an opaque task to [Work] in another process of the same program, holds that
// process to the limits' Timeout and Memory, and returns its answer. An error fails only that
// task. It is called from several goroutines at once.
type Worker func(ctx context.Context, task []byte, limits Limits) (answer []byte, err error)

// What a request says of the deployment.
type (
	// Wait says how a release is awaited, in the words of Helm's --wait flag.
	Wait = model.Wait
	// Cluster is what is known of the target cluster. A zero field is unknown.
	Cluster = model.Cluster
	// Presence is a fact about the cluster that may be unknown, which is the zero value.
	Presence = model.Presence
	// StorageBinding is the binding mode of the default storage class.
	StorageBinding = model.StorageBinding
	// Limits bound the work that one chart may cause. A zero field stands for its default.
	Limits = model.Limits
	// RenderOptions are the choices of [Render].
	RenderOptions = model.RenderOptions
)

// The values of Wait, Presence and StorageBinding.
const (
	WaitTrue   = model.WaitTrue
	WaitFalse  = model.WaitFalse
	WaitLegacy = model.WaitLegacy

	Present = model.Present
	Absent  = model.Absent

	BindImmediately     = model.BindImmediately
	BindOnFirstConsumer = model.BindOnFirstConsumer
	NoStorageClass      = model.NoStorageClass
)

// The report and its parts. Their fields are those of the JSON report.
type (
	// Report is the outcome of a run.
	Report = model.Report
	// Finding is one cause of a failure, however many cases show it.
	Finding = model.Finding
	// Severity says how sure and how soon a failure is.
	Severity = model.Severity
	// Object names a Kubernetes object.
	Object = model.Object
	// Location is a place in a file.
	Location = model.Location
	// Setting is a key of the values, and where it is set.
	Setting = model.ValueSource
	// Related is another object that has a part in a finding.
	Related = model.Related
	// When says under which conditions a finding holds.
	When = model.When
	// Cause is a change in Helm, and the place in the chart that depends on it.
	Cause = model.Cause
	// Skipped is something that was not checked.
	Skipped = model.Skipped
	// Branch is one side of an if, with or range in a template.
	Branch = model.Branch
	// Summary counts what was checked.
	Summary = model.Summary
	// Rule describes a rule.
	Rule = model.Rule
)

// The severities, from the gravest.
const (
	Error   = model.Error
	Warning = model.Warning
	Note    = model.Note
)
