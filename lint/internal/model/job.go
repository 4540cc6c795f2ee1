// Package model holds the plain data that the stages hand to each other.
package model

import (
	"time"
)

// Presence is a fact about the cluster that may be unknown, which is the zero value.
type Presence string

// The known states of a Presence.
const (
	Present Presence = "present"
	Absent  Presence = "absent"
)

// StorageBinding is the binding mode of the default storage class; empty if unknown.
type StorageBinding string

// The known states of a StorageBinding.
const (
	BindImmediately     StorageBinding = "Immediate"
	BindOnFirstConsumer StorageBinding = "WaitForFirstConsumer"
	NoStorageClass      StorageBinding = "none"
)

// Cluster is what is known of the target cluster. A zero field is unknown.
type Cluster struct {
	Nodes          int
	LoadBalancer   Presence
	StorageBinding StorageBinding
}

// Limits bound the work that one chart may cause. A zero field stands for its default.
type Limits struct {
	// Timeout bounds one step: a load, a render or an evaluation of the rules.
	Timeout time.Duration
	// Memory bounds a worker process, in bytes.
	Memory int64
	// FileSize bounds one file, in bytes.
	FileSize int64
	// ChartSize bounds a chart with all its archives unpacked, in bytes.
	ChartSize int64
	// RenderedSize bounds the text of one render, and any string or list made on the way, in bytes.
	RenderedSize int64
}

// Values are the overrides of one Helm command, which apply in the order of the fields.
type Values struct {
	Files     []File
	SetJSON   []string
	Set       []string
	SetString []string
	// SetFile holds key=path arguments, and FileContents what each path holds.
	SetFile      []string
	FileContents map[string]string
	SetLiteral   []string
	// SetAt holds, by its key, the place in a deployer's file that stands for such a flag.
	SetAt map[string]Location
	// Credentials are the secret texts that a deployer has filled into the release's values or manifests.
	Credentials []string
}

// ValueSet is one declared way to configure a chart.
type ValueSet struct {
	Name   string
	Values Values
}

// The names of the value sets that the user has not named.
const (
	DefaultsSet = "defaults"
	FlagsSet    = "flags"
	CISetPrefix = "ci/"
)

// Task is what a job is to produce.
type Task string

// The tasks, one for each command that reads a chart.
const (
	TaskLint    Task = "lint"
	TaskRender  Task = "render"
	TaskInspect Task = "inspect"
	TaskDiff    Task = "diff"
)

// Job is a chart, a stack or a file of manifests with all that is needed to check it.
// It is the unit of isolation: a job that hits a limit costs no other job its findings.
type Job struct {
	Task Task
	View View
	// Name is the chart's path, the stack's name or the manifest's path.
	Name string
	// Releases are applied in order; a name that comes again in its namespace is an upgrade.
	// Unless Stack is set there is exactly one, whose Values come from ValueSets.
	Releases []Release
	Stack    bool
	// Concurrent says that only Release.After orders the releases, which are sorted to agree with it.
	Concurrent bool
	// ClusterName is that of a deployer's stack, if it has one.
	ClusterName string
	// Flaws are the faults in the files that declare the stack.
	Flaws []Flaw
	// Commented holds those of these files that have ignore comments.
	Commented []File
	// ValueSets are the declared sets. With none, they are the chart's defaults and its ci/ values.
	ValueSets []ValueSet
	// UpgradeFrom is the path of the chart that is installed before this one.
	UpgradeFrom string
	// Base is set if the job checks a change.
	Base *Base
	// IsChange is set in a run on a change, and IsNew if that has no earlier state of this job.
	IsChange, IsNew bool
	// KeepsDropped asks for the findings too that no report shows.
	KeepsDropped bool
	// MajorMayBreak makes notes of what goes wrong only in an upgrade to a new major version.
	MajorMayBreak bool
	// Revision is set if the job only tells which findings the base of a change has. Its charts are read from there.
	Revision *Revision
	// Reproducers are what such a job tries in place of exploring: the conditions of today's latent findings.
	Reproducers []When
	// Dependencies are those that the job's charts lack.
	Dependencies []Dependency
	// Archives holds the file of each of the job's charts that is in a cache, by the path to report.
	Archives map[string]string
	// Unseen holds the namespace of each release of the stack whose chart is not at hand.
	Unseen  []string
	Explore bool
	// Budget is the number of renders that exploring may spend; 0 stands for the default.
	Budget int
	// ListUnreached asks for the template branches that no render took.
	ListUnreached bool

	// OnlyTemplate, if set, is the one template to render, by its path in the chart, with the first values and the newest Helm.
	OnlyTemplate string
	// RepairsAll asks for the repairs of notes and latent findings also in a large chart.
	RepairsAll bool

	// Helm holds versions as helmver.Parse reads them.
	Helm []string
	// KubeVersion holds versions as kube.ParseVersions reads them. TaskRender and TaskInspect take the newest.
	// It is empty for the newest known or, in TaskRender, for the default of that Helm.
	KubeVersion string
	APIVersions []string
	Cluster     Cluster
	// Existing stands for what the cluster has already: files of objects, as Kubectl releases, and charts.
	Existing []Release
	// Policies are the user's Rego files.
	Policies []File
	// DisabledRules need not be evaluated.
	DisabledRules []string
	// FailingLevels holds, by rule, the levels of the config that are graver than a note.
	FailingLevels map[string]Severity
	// IgnoredKeys are the patterns for keys of the values that the config's ignores name.
	IgnoredKeys []string
	// Limits has no zero field.
	Limits Limits
	Render RenderOptions
	// ShowsSecrets leaves the secrets in the output of TaskInspect and TaskDiff.
	ShowsSecrets bool
	// ShowsAllLines has TaskDiff show the lines too that only carry a version or a checksum.
	ShowsAllLines bool

	// Renders holds those of earlier runs, by the digests of the releases that only run beside a change. KeepsRenders asks
	// for those of this job. Neither changes the result, and so neither is in its key.
	Renders      map[string]Renders `json:"-"`
	KeepsRenders bool               `json:"-"`
}

// Renders are those of one release.
type Renders struct {
	// Data is for package evaluate to read.
	Data []byte
	// Reads is what loading the chart has read.
	Reads Reads
}

// RenderOptions are the choices of TaskRender.
type RenderOptions struct {
	// Diff names a second Helm version; the output is then what differs under it, and why.
	Diff        string
	IsUpgrade   bool
	IncludeCRDs bool
	ShowOnly    []string
	Debug       bool
}

// Result is what a job produced.
type Result struct {
	Findings  []Sourced
	Skipped   []Skipped
	Summary   Summary
	Unreached []Branch
	// NeededCRDs holds the kinds, with their groups, of the declared objects whose CRDs nothing brings.
	NeededCRDs []string
	// Printed holds what the user's rules print.
	Printed []string
	// Charts names those that were rendered.
	Charts []string
	// Releases has the chart, the version and the state of each of the job's releases.
	Releases []ReleaseStatus
	// ValueSets names those that were declared.
	ValueSets []string
	// Written holds, in a run on a change, the objects that were rendered, as [Identity.Object] has them.
	Written map[Identity]bool
	// Reads is what loading its charts has read, and OtherReads all else of today's files that the job has.
	Reads, OtherReads Reads
	// Renders holds those that the job was asked to keep, by the digests of their releases.
	Renders map[string]Renders
	// Unread lists, by the index of a release, the keys of its values that its chart does not read.
	Unread map[int][]string
	// Directives are the ignore comments in the job's templates and values files.
	Directives []Directive
	// Partial is set if a declared release, or a part of one, did not render. Its findings are then not all known.
	Partial bool
	// Output is the text of TaskRender and TaskInspect, and Compared the outcome of TaskDiff.
	Output   []byte
	Compared []ComparedRelease
	// Refusal is Helm's error, if it would refuse the chart of such a task.
	Refusal string
	// Failure says why the job could not be completed: a limit, a bad flag or a faulty policy.
	Failure string
}

// Sourced is a finding with the template that wrote its object. That differs from
// the finding's location if the field was written by a partial.
type Sourced struct {
	Finding  Finding
	Template string
	// Editable is the line at which whoever deploys the release can mend it, if that is not the finding's location.
	Editable Location
	// Blamed is where the mistake is, if a repair has shown that to be elsewhere than the finding's location.
	Blamed Location
	// Identity is what the fingerprint is made of. FullIdentity always has the object's name and the release's too.
	Identity, FullIdentity Identity
	// IsFurther is set if an earlier finding has its FullIdentity, so that its reproducer must tell them apart.
	IsFurther bool
	// IsFuture is set if only some later change would meet the fault.
	IsFuture bool
	// DeclaredIn is the deployer's file that declares its release, if one does.
	DeclaredIn string
	Traits     RuleTraits
	// Excuse is set if it is to be dropped or lowered. ExcuseDetail may say in a few words why that applies.
	Excuse       Excuse
	ExcuseDetail string
}

// Directive is an ignore comment in a template, a manifest or a values file.
type Directive struct {
	Rule     string
	Reason   string
	Location Location
	// Covers is the line whose findings it hides.
	Covers int
	// WholeFile is set if it covers all that its file writes, and not only a line.
	WholeFile bool
}

// Chart is a chart's files as Helm would read them.
type Chart struct {
	// Path is the folder or archive, relative to the working folder.
	Path string
	// Files holds the chart's own files and, under charts/NAME/, those of its dependencies:
	// vendored folders, archives (unpacked, at any depth) and file:// dependencies alike.
	Files []ChartFile
	// CIValues are the ci/*values.yaml files, which .helmignore does not hide.
	CIValues []File
	// Examples are the other files that may hold values: those of its unit tests, and those that it has as examples.
	Examples []File
	// Resolved holds the dependencies that had to be looked for elsewhere, found or not.
	Resolved []Dependency
	// Skipped lists what was left out, such as a link that leaves the repository.
	Skipped []string
}

// ChartFile is one file of a Chart.
type ChartFile struct {
	// Name is the slash-separated path within the chart.
	Name string
	// Path is the one to report. Within an archive it is the archive's path, then the path inside it.
	Path string
	// Data is the file as stored, byte order mark included.
	Data []byte
}
