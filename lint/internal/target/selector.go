package target

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/chart"
	"github.com/chartguard/chartguard/lint/internal/config"
	"github.com/chartguard/chartguard/lint/internal/discover"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/policy"
	"github.com/chartguard/chartguard/lint/internal/triage"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

const (
	defaultNamespace = "default"
	lintReleaseName  = "demo"
	// renderReleaseName is the one that `helm template` uses.
	renderReleaseName = "release-name"
)

// Selector chooses the targets of a request. Where the request and its config differ, the request wins.
type Selector struct {
	Config *config.Config
	// Notes are what the run as a whole skips.
	Notes  []string
	Caches *chart.Caches
	// Discover must be set before targets are chosen. PassedOver then lists the files that its search left alone.
	Discover   Discover
	PassedOver []model.Skipped
	// Changes lists the files of a change, once targets are chosen. LacksBase is set if git lacks the old text of one.
	Changes   []ChangedFile
	LacksBase bool

	files    workspace.Workspace
	request  Request
	task     model.Task
	limits   model.Limits
	finder   finder
	stdin    stdin
	resolver *chart.Resolver
	// given holds the files that the request's paths name. A pipe can be read only once, and targets may be chosen twice.
	given map[string]*model.File
	// previousOf holds, for a remote chart, the version that it is upgraded from.
	previousOf map[string]string
	// changed holds the files of the change, if the run is about one.
	changed workspace.Changed
	// found is the outcome of the last search for releases.
	found discover.Found
	// configFailure says why the config of a base does not load.
	configFailure error
	// places are those from which the last targets were chosen.
	places places
	// common holds what all jobs share.
	common model.Job
	// flagValues is nil without value flags.
	flagValues *model.Values
	// flagReads and existingReads are what was read for those, and for what the cluster has already.
	flagReads, existingReads model.Reads
}

// New checks a request, and reads its config and its values files.
func New(ctx context.Context, request Request, task model.Task) (*Selector, error) {
	if err := checkRequest(request); err != nil {
		return nil, err
	}
	view, err := workspace.NewView(request.Root, request.Overlay)
	if err != nil {
		return nil, err
	}
	files := workspace.New(view).Recorded()
	c, err := config.Load(files, request.Config)
	if err != nil {
		return nil, err
	}
	s := &Selector{request: request, Config: c, files: files, task: task, limits: mergeLimits(request.Limits, c.Limits)}
	if err := s.refuseNewOutsidePaths(ctx); err != nil {
		return nil, err
	}
	s.Caches, s.given, s.previousOf = chart.NewCaches(), map[string]*model.File{}, map[string]string{}
	s.resolver = chart.NewResolver(files, c.LocalCharts, s.Caches)
	s.stdin = stdin{stream: request.Stdin, limit: s.limits.FileSize}
	s.finder = finder{files: files, fileSize: s.limits.FileSize, lenient: s.IsChange()}
	s.finder.exclude = excluded(c)
	s.common = model.Job{
		Task:          task,
		View:          files.View(),
		KubeVersion:   s.kubeVersion(),
		APIVersions:   firstList(request.APIVersions, c.APIVersions),
		MajorMayBreak: *cmp.Or(c.MajorMayBreak, new(false)),
		ListUnreached: request.ListUnreached, RepairsAll: request.RepairsAll, OnlyTemplate: filepath.ToSlash(request.OnlyTemplate),
		KeepsDropped:  request.ShowDropped,
		ShowsSecrets:  request.ShowSecrets,
		ShowsAllLines: request.ShowAllLines,
		IsChange:      s.IsChange(),
		Limits:        s.limits,
		Cluster: model.Cluster{
			Nodes:          cmp.Or(request.Cluster.Nodes, c.Cluster.Nodes),
			LoadBalancer:   cmp.Or(request.Cluster.LoadBalancer, c.Cluster.LoadBalancer),
			StorageBinding: cmp.Or(request.Cluster.StorageBinding, c.Cluster.StorageBinding),
		},
	}
	if err := s.chooseVersions(); err != nil {
		return nil, err
	}
	if task == model.TaskLint {
		if err := s.chooseRules(); err != nil {
			return nil, err
		}
	}
	if task != model.TaskRender {
		s.existingReads = files.During(func() { s.common.Existing, err = s.readExisting() })
		if err != nil {
			return nil, err
		}
	}
	s.flagReads = files.During(func() { s.flagValues, err = s.readValueFlags() })
	return s, err
}

// kubeVersion returns the versions of Kubernetes that the request names, or else the config.
func (s *Selector) kubeVersion() string {
	return cmp.Or(s.request.KubeVersion, strings.Join(s.Config.KubeVersions, ","))
}

func excluded(c *config.Config) (patterns []string) {
	for _, pattern := range c.Exclude {
		patterns = append(patterns, pattern.Name)
	}
	return patterns
}

func mergeLimits(first, second model.Limits) model.Limits {
	return model.Limits{
		Timeout:      cmp.Or(first.Timeout, second.Timeout),
		Memory:       cmp.Or(first.Memory, second.Memory),
		FileSize:     cmp.Or(first.FileSize, second.FileSize),
		ChartSize:    cmp.Or(first.ChartSize, second.ChartSize),
		RenderedSize: cmp.Or(first.RenderedSize, second.RenderedSize),
	}.WithDefaults()
}

func firstList(lists ...[]string) []string {
	for _, list := range lists {
		if len(list) > 0 {
			return list
		}
	}
	return nil
}

func (s *Selector) chooseVersions() (err error) {
	if s.task != model.TaskRender {
		s.common.Helm = firstList(s.request.Helm, s.Config.Helm, []string{"3", "4"})
		_, s.Notes, err = helmver.Parse(s.common.Helm)
		return err
	}
	fallback := []string{"3"}
	if len(s.Config.Helm) > 0 && CheckOneHelm(s.Config.Helm) == nil {
		fallback = s.Config.Helm
	}
	if versions, _ := kube.ParseVersions(s.request.KubeVersion); len(versions) > 1 {
		return fmt.Errorf("a render takes one Kubernetes version, but %q names %d", s.request.KubeVersion, len(versions))
	}
	s.common.Helm = firstList(s.request.Helm, fallback)
	return CheckOneHelm(s.common.Helm)
}

// CheckOneHelm returns an error unless the versions, as --helm takes them, are just one.
func CheckOneHelm(versions []string) error {
	releases, _, err := helmver.Parse(versions)
	if err == nil && len(releases) != 1 {
		err = fmt.Errorf("a render takes one Helm version, but %q names %d", strings.Join(versions, ","), len(releases))
	}
	return err
}

func (s *Selector) chooseRules() (err error) {
	if s.common.Policies, err = s.Config.ReadPolicies(s.limits.FileSize); err != nil {
		return err
	}
	if len(s.Config.Levels)+len(s.Config.Ignores)+len(s.request.OnlyRules)+len(s.request.SkipRules) == 0 {
		return nil
	}
	ids, err := s.RuleIDs()
	if err != nil {
		return err
	}
	for _, pattern := range slices.Concat(s.request.OnlyRules, s.request.SkipRules) {
		if !config.MatchesSomeRule(pattern, ids) {
			return &config.UnknownError{What: "rule", Name: pattern, Valid: ids}
		}
	}
	s.common.FailingLevels = map[string]model.Severity{}
	for _, id := range ids {
		if level := s.Config.LevelOf(id); level == config.Off || s.LeavesOut(id) {
			s.common.DisabledRules = append(s.common.DisabledRules, id)
		} else if level.Rank() > model.Note.Rank() {
			s.common.FailingLevels[id] = level
		}
	}
	for _, ignore := range s.Config.Ignores {
		if ignore.Key != "" {
			s.common.IgnoredKeys = append(s.common.IgnoredKeys, ignore.Key)
		}
	}
	return s.Config.CheckRules(ids)
}

// LeavesOut reports whether the command line leaves a rule out.
func (s *Selector) LeavesOut(id string) bool {
	matches := func(pattern string) bool { return config.MatchesRule(pattern, id) }
	return len(s.request.OnlyRules) > 0 && !slices.ContainsFunc(s.request.OnlyRules, matches) || slices.ContainsFunc(s.request.SkipRules, matches)
}

// PicksRules reports whether the command line picks or leaves out any rule.
func (s *Selector) PicksRules() bool { return len(s.request.OnlyRules)+len(s.request.SkipRules) > 0 }

// RuleIDs lists the built-in rules and the user's.
func (s *Selector) RuleIDs() ([]string, error) {
	ids, err := policy.IDs(s.common.Policies)
	return slices.Concat(ids, []string{triage.UnusedIgnore.ID}), err
}

// withOptions fills in a release: a flag wins over what the release says, and that over the config's defaults.
func (s *Selector) withOptions(release model.Release, own config.ReleaseOptions) model.Release {
	shared, name := s.Config.Options, lintReleaseName
	if s.task == model.TaskRender {
		name = renderReleaseName
	}
	release.Name = cmp.Or(s.request.ReleaseName, own.ReleaseName, shared.ReleaseName, name)
	release.Namespace = cmp.Or(s.request.Namespace, own.Namespace, s.namespace())
	release.Wait = cmp.Or(s.request.Wait, own.Wait, shared.Wait, model.WaitTrue)
	release.WaitForJobs = *cmp.Or(s.request.WaitForJobs, own.WaitForJobs, shared.WaitForJobs, new(false))
	if !release.IsPlain() {
		release.Method = release.With(shared.Flags, own.Flags, s.request.HelmFlags)
	}
	return release
}

// namespace is that of a release that names none.
func (s *Selector) namespace() string {
	return cmp.Or(s.request.Namespace, s.Config.Options.Namespace, defaultNamespace)
}

// BaselinePath is empty if the run has no baseline.
func (s *Selector) BaselinePath() string { return cmp.Or(s.request.Baseline, s.Config.Baseline.Name) }

// DisabledRules lists the rules that the config or the command line turns off.
func (s *Selector) DisabledRules() []string { return s.common.DisabledRules }

// Reads returns all that choosing the targets has read of today's files.
func (s *Selector) Reads() model.Reads {
	reads := maps.Clone(s.files.Reads())
	workspace.Merge(reads, s.found.Reads)
	return reads
}

// ValuesFiles lists the files that the request gives with -f.
func (s *Selector) ValuesFiles() []string { return s.request.Values.Files }

// Files returns the files from which the targets are chosen.
func (s *Selector) Files() workspace.Workspace { return s.files }
