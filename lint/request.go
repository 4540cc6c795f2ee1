package lint

import (
	"io"
	"time"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// Request says what to check and how it is deployed. A zero field falls back to
// the config file, and then to its default.
type Request struct {
	// Root is the folder from which relative paths start, in the request and in the report.
	// By default it is the process's working folder.
	Root string
	// Overlay holds the text of files that differ from the disk, such as an editor's unsaved ones, by their paths.
	// A nil text stands for a deleted file.
	Overlay map[string][]byte

	// Paths are charts, files inside charts, folders to search, files of manifests or of
	// a deployer's releases, or "-". With none, the config's charts and stacks
	// are checked, or else Root is searched.
	//
	// A path may also be oci://HOST/PATH/CHART, or ALIAS/CHART for a repository of `helm repo add`.
	// Such a chart is fetched.
	Paths []string
	// Stdin is what "-" reads, as a path or as a values file.
	Stdin io.Reader
	// Config is the path of the config file. If empty, .chartguard.yaml is looked for
	// from Root upwards.
	Config string

	// Repo is the URL of a chart repository. Paths are then the names of charts in it, which are fetched.
	Repo string
	// Version is the version or the range of a remote chart. By default it is the newest.
	Version string
	// UpgradeFromVersion is the version of that chart which the checked one replaces.
	UpgradeFromVersion string
	// PlainHTTP reaches registries without TLS.
	PlainHTTP bool
	// Fetch first puts the dependencies and the releases' charts that are not at hand into the cache.
	Fetch bool

	// Values, if any are given, replace the declared value sets of each chart.
	Values Values
	// ReleaseName is "demo" by default, and "release-name" for [Render].
	ReleaseName string
	Namespace   string
	// KubeVersion is the cluster's version, such as "1.34", or several: "1.28,1.34" or "1.28-1.34".
	// By default it is the newest known.
	KubeVersion string
	// APIVersions are served by the cluster besides those of Kubernetes itself.
	APIVersions []string
	// Helm lists versions such as "3", "3.14", "3.4.2", "3.10-3.14" and "all".
	Helm []string
	Wait Wait
	// WaitForJobs is Helm's --wait-for-jobs. If it is nil, the config or the deployer decides.
	WaitForJobs *bool
	// HelmFlags turns further switches of Helm on or off. Of those that it lacks, the config or the deployer decides.
	HelmFlags map[HelmFlag]bool
	// UpgradeFrom is the path of the chart that the checked one replaces.
	UpgradeFrom string
	Cluster     Cluster
	// Existing holds paths that stand for what the cluster has already: files as `kubectl get -o yaml` prints
	// them, or charts, which count with their defaults.
	Existing []string

	// Explore turns the search for latent findings on or off. If nil, it is on unless Values are given.
	Explore *bool
	// Budget is the number of renders that exploring may spend on a chart.
	Budget int
	// OnlyTemplate asks for a first look at one template, by its path in the chart, as an editor wants it. That is
	// rendered alone, with the first value set and the newest Helm, so the report is no verdict on the chart.
	OnlyTemplate string
	// RepairsAll looks for the repairs of notes and latent findings in large charts too, as Fix does.
	RepairsAll bool
	// StoresResults reuses the results that earlier runs have left in chartguard's cache, and adds this run's.
	StoresResults bool
	// ListUnreached fills Report.Unreached.
	ListUnreached bool
	// ShowDropped fills Report.Dropped.
	ShowDropped bool
	// ShowSecrets leaves the secrets in what [Inspect], [Compare] and [Diff] return. A report never has them.
	ShowSecrets bool
	// ShowAllLines has [Compare] and [Diff] show the lines too that only carry a chart's version or a checksum.
	ShowAllLines bool

	// ChangedFiles says that Paths are changed files: the charts and stacks that they affect
	// are checked, and it is no error if there are none. Their base is ChangedSince or else HEAD, if there is one.
	ChangedFiles bool
	// ChangedSince is a git revision. The charts and releases that changed since the working tree parted from it
	// are checked, each as an upgrade from its state at that commit.
	ChangedSince string
	// NewOnly, with ChangedSince or ChangedFiles, hides the findings which that commit has too.
	NewOnly bool
	// Shard of Shards, counted from 1, selects a part of the charts and stacks.
	Shard, Shards int
	// Baseline is the path of a file of findings to hide. With UpdateBaseline,
	// it is first rewritten to hold the findings of this run.
	Baseline       string
	UpdateBaseline bool

	// Fix applies repairs until none is left, and then reports the findings that remain. With DryRun it writes
	// nothing, and reports the findings as they are. Both fill Report.Fixed.
	Fix    FixLevel
	DryRun bool

	// FailCriteria decide the verdict in the report's summary.
	FailCriteria FailCriteria
	// OnlyRules, if set, picks the rules whose findings are reported, and SkipRules leaves some out.
	// Each holds IDs, or patterns such as "values/*".
	OnlyRules, SkipRules []string
	// AllowIncomplete lets a run pass that did not check enough for that. If nil, the config decides.
	AllowIncomplete *bool

	Limits Limits
	// Worker runs each chart or stack. If nil, that is done in this process.
	Worker Worker
	// Progress, if set, is told how many of the charts and stacks are done. Calls do not overlap.
	Progress func(done, total int)
	// FetchProgress is the same for the charts that are fetched before that.
	FetchProgress func(done, total int)
}

// Values are Helm's value flags, which apply with Helm's precedence.
type Values struct {
	// Files are the arguments of -f, and the other fields those of the flags that they are named after.
	Files      []string
	Set        []string
	SetString  []string
	SetJSON    []string
	SetFile    []string
	SetLiteral []string
}

// FailCriteria say which findings fail a run.
type FailCriteria struct {
	// FailOn is the least severity that does, or [Never]. By default it is [Warning].
	FailOn Severity
	// Strict counts latent findings too.
	Strict bool
}

// Never is a FailCriteria.FailOn that no finding reaches.
const Never Severity = "never"

// Fails reports whether a finding fails the run.
func (c FailCriteria) Fails(f Finding) bool {
	return c.internal().Fails(model.Finding{Severity: model.Severity(f.Severity), Latent: f.Latent, New: f.New})
}

// Wait says how a release is awaited, in the words of Helm's --wait flag.
type Wait string

// The ways of waiting.
const (
	// WaitTrue is --wait, as each Helm version does it.
	WaitTrue Wait = "true"
	// WaitFalse waits only for hooks.
	WaitFalse Wait = "false"
	// WaitLegacy is Helm 3's way to wait, which Helm 4 offers as --wait=legacy.
	WaitLegacy Wait = "legacy"
)

// HelmFlag is a switch of `helm install` or `helm upgrade`.
type HelmFlag string

// The switches, each named after its flag. Helm 4 calls two of them --force-replace and --rollback-on-failure.
const (
	ReuseValues          HelmFlag = "reuseValues"
	ResetThenReuseValues HelmFlag = "resetThenReuseValues"
	ResetValues          HelmFlag = "resetValues"
	Force                HelmFlag = "force"
	Atomic               HelmFlag = "atomic"
	TakeOwnership        HelmFlag = "takeOwnership"
	NoHooks              HelmFlag = "noHooks"
	SkipCRDs             HelmFlag = "skipCrds"
	CreateNamespace      HelmFlag = "createNamespace"
	ForceConflicts       HelmFlag = "forceConflicts"
	ServerSide           HelmFlag = "serverSide"
	SkipSchemaValidation HelmFlag = "skipSchemaValidation"
)

// Cluster is what is known of the target cluster. A zero field is unknown.
type Cluster struct {
	// Nodes is the number of nodes that can run pods.
	Nodes int
	// LoadBalancer says whether a Service of that type gets an address.
	LoadBalancer   Presence
	StorageBinding StorageBinding
}

// Presence is a fact about the cluster that may be unknown, which is the zero value.
type Presence string

// The known states of a Presence.
const (
	Present Presence = "present"
	Absent  Presence = "absent"
)

// StorageBinding is the volumeBindingMode of the default storage class. It is empty if that is unknown.
type StorageBinding string

// The known states of a StorageBinding.
const (
	BindImmediately     StorageBinding = "Immediate"
	BindOnFirstConsumer StorageBinding = "WaitForFirstConsumer"
	NoStorageClass      StorageBinding = "none"
)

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

// WithDefaults fills in each limit that is not set.
func (l Limits) WithDefaults() Limits { return Limits(model.Limits(l).WithDefaults()) }
