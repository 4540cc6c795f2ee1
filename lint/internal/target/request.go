// Package target turns a request and its config into the charts, stacks and files of manifests to check,
// each as a job that holds all that it needs. It reads only through a workspace, and renders nothing.
package target

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/config"
	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// Request is lint.Request as far as it says what to check. The fields are documented there.
type Request struct {
	Root    string
	Overlay map[string][]byte

	Paths  []string
	Stdin  io.Reader
	Config string

	Repo, Version, UpgradeFromVersion string
	PlainHTTP                         bool

	Values      ValueFlags
	ReleaseName string
	Namespace   string
	KubeVersion string
	APIVersions []string
	Helm        []string
	Wait        model.Wait
	// WaitForJobs is nil if the request leaves it to the config.
	WaitForJobs *bool
	HelmFlags   model.HelmFlags
	UpgradeFrom string
	Cluster     model.Cluster
	Existing    []string

	Explore                                *bool
	Budget                                 int
	ListUnreached, ShowDropped, RepairsAll bool
	OnlyTemplate                           string
	ShowSecrets, ShowAllLines              bool
	OnlyRules, SkipRules                   []string

	ChangedFiles  bool
	ChangedSince  string
	NewOnly       bool
	Shard, Shards int
	Baseline      string

	Limits model.Limits
}

// ValueFlags are Helm's value flags as they were typed.
type ValueFlags struct {
	Files, Set, SetString, SetJSON, SetFile, SetLiteral []string
}

// Target is a chart, a stack or a file of manifests.
type Target struct {
	// Job has no releases if all of them were skipped.
	Job     model.Job
	Skipped []model.Skipped
	// Path is the chart or the file that the job is named after. It is empty for a stack of the config.
	Path string
	// IsFound is set if a search has found it, and IsDeployed if it is also the chart of a release with values of its own.
	IsFound, IsDeployed bool
	// IsSpare is set for a chart of a GitOps repository that nothing deploys, such as a starter.
	IsSpare bool
	// SharesName is set if another shard has a target of the same name.
	SharesName bool
	// Releases lists those of a stack, checked or not.
	Releases []Release
	// Wants lists the charts and dependencies that it takes, or would take, from the cache.
	Wants []model.ChartRef
	// Feeds are the files of a change that its check covers, besides those of its releases.
	Feeds []string
	// IsUnaffected is set if it is checked only since a changed file lies in it, of which it makes no use.
	IsUnaffected bool
	// Root is where it starts if it is a cluster, and Variant which of a deployer's environments or destinations it is.
	Root, Variant string
	// Before is the job that checks it as the base of a change has it. That has no releases for a new chart.
	Before *model.Job
	// entry is what the config says of a chart.
	entry config.Chart
	// Tool deploys the stack, if its files were found or named.
	Tool       model.Tool
	visibility deployer.Visibility
	feeds      stackFeeds
}

// stackFeeds are the changed files that a target is declared by, apart from those of its charts.
type stackFeeds struct {
	all       []string
	byRelease map[model.ReleaseKey][]string
}

func (f stackFeeds) with(other stackFeeds) stackFeeds {
	both := stackFeeds{slices.Concat(f.all, other.all), maps.Collect(maps.All(f.byRelease))}
	for key, files := range other.byRelease {
		both.byRelease[key] = slices.Concat(both.byRelease[key], files)
	}
	return both
}

// Release is a release of a stack.
type Release struct {
	deployer.Declared
	// Changed is set if the run is limited to changes, and they touch this release.
	Changed bool
	// Feeds are the files of the change that it is made from.
	Feeds []string
	// IsLeftAlone is set if it is only a part of the cluster in which a change is checked.
	IsLeftAlone bool
}

func checkRequest(r Request) error {
	_, err := kube.ParseVersions(r.KubeVersion)
	problems := []error{err}
	if r.ReleaseName != "" {
		problems = append(problems, config.CheckReleaseName(r.ReleaseName))
	}
	if r.Namespace != "" {
		problems = append(problems, config.CheckNamespace(r.Namespace))
	}
	if r.Wait != "" {
		problems = append(problems, config.CheckChoice("way of waiting", r.Wait, config.Waits))
	}
	if binding := r.Cluster.StorageBinding; binding != "" {
		problems = append(problems, config.CheckChoice("storage binding", binding, config.Bindings))
	}
	if presence := r.Cluster.LoadBalancer; presence != "" {
		problems = append(problems, config.CheckChoice("state of the load balancer", presence, []model.Presence{model.Present, model.Absent}))
	}
	refuse := func(wrong bool, cause string) {
		if wrong {
			problems = append(problems, errors.New(cause))
		}
	}
	for flag := range r.HelmFlags {
		refuse(model.HelmFlagNames()[string(flag)] != flag, fmt.Sprintf("%q is none of Helm's flags that chartguard follows", flag))
	}
	l := r.Limits
	refuse(r.Cluster.Nodes < 0, "the number of nodes cannot be negative")
	refuse(r.Budget < 0, "the budget cannot be negative")
	refuse(min(int64(l.Timeout), l.Memory, l.FileSize, l.ChartSize, l.RenderedSize) < 0, "a limit cannot be negative")
	refuse((r.Shard != 0 || r.Shards != 0) && (r.Shard < 1 || r.Shard > r.Shards),
		fmt.Sprintf("there is no shard %d of %d: shards are counted from 1", r.Shard, r.Shards))
	refuse(r.NewOnly && r.ChangedSince == "" && !r.ChangedFiles, "--new-only compares with a revision: give one with --changed-since")
	refuse(r.UpgradeFrom != "" && r.ChangedSince != "" && !r.ChangedFiles, "--upgrade-from and --changed-since each say what is upgraded: give one")
	refuse(r.UpgradeFromVersion != "" && r.UpgradeFrom+r.ChangedSince != "", "--upgrade-from-version says what is upgraded, and so do --upgrade-from and --changed-since: give one")
	return errors.Join(problems...)
}
