package lint

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/config"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/policy"
	"github.com/chartguard/chartguard/lint/internal/source"
	"github.com/chartguard/chartguard/lint/internal/triage"
)

const (
	defaultNamespace = "default"
	lintReleaseName  = "demo"
	// renderReleaseName is the one that `helm template` uses.
	renderReleaseName = "release-name"
)

// settings are a request and its config, checked and with the request's word first.
type settings struct {
	request Request
	config  *config.Config
	task    model.Task
	limits  model.Limits
	finder  source.Finder
	stdin   stdin
	// common holds what all jobs share.
	common model.Job
	// flagValues is nil without value flags.
	flagValues *model.Values
	// notes are what the run as a whole skips.
	notes []string
}

func newSettings(request Request, task model.Task) (*settings, error) {
	if err := checkRequest(request); err != nil {
		return nil, err
	}
	c, err := config.Load(request.Config)
	if err != nil {
		return nil, err
	}
	s := &settings{request: request, config: c, task: task, limits: mergeLimits(request.Limits, c.Limits)}
	s.stdin = stdin{stream: request.Stdin, limit: s.limits.FileSize}
	s.finder = source.Finder{FileSize: s.limits.FileSize, Lenient: request.ChangedFiles || request.ChangedSince != ""}
	for _, pattern := range c.Exclude {
		s.finder.Exclude = append(s.finder.Exclude, pattern.Name)
	}
	s.common = model.Job{
		Task:          task,
		KubeVersion:   cmp.Or(request.KubeVersion, c.KubeVersion),
		APIVersions:   firstList(request.APIVersions, c.APIVersions),
		ListUnreached: request.ListUnreached,
		Limits:        s.limits,
		Cluster: model.Cluster{
			Nodes:          cmp.Or(request.Cluster.Nodes, c.Cluster.Nodes),
			LoadBalancer:   cmp.Or(request.Cluster.LoadBalancer, c.Cluster.LoadBalancer),
			StorageBinding: cmp.Or(request.Cluster.StorageBinding, c.Cluster.StorageBinding),
		},
	}
	if err := s.chooseHelm(); err != nil {
		return nil, err
	}
	if task == model.TaskLint {
		if err := s.chooseRules(); err != nil {
			return nil, err
		}
	}
	s.flagValues, err = s.readValueFlags()
	return s, err
}

func checkRequest(r Request) error {
	_, err := kube.ParseVersion(r.KubeVersion)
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
		problems = append(problems, config.CheckChoice("state of the load balancer", presence, []Presence{Present, Absent}))
	}
	refuse := func(wrong bool, cause string) {
		if wrong {
			problems = append(problems, errors.New(cause))
		}
	}
	l := r.Limits
	refuse(r.Cluster.Nodes < 0, "the number of nodes cannot be negative")
	refuse(r.Budget < 0, "the budget cannot be negative")
	refuse(min(int64(l.Timeout), l.Memory, l.FileSize, l.ChartSize, l.RenderedSize) < 0, "a limit cannot be negative")
	refuse((r.Shard != 0 || r.Shards != 0) && (r.Shard < 1 || r.Shard > r.Shards),
		fmt.Sprintf("there is no shard %d of %d: shards are counted from 1", r.Shard, r.Shards))
	refuse(r.ChangedFiles && r.ChangedSince != "", "--changed-files and --changed-since each say what changed: give one")
	refuse(r.UpgradeFrom != "" && r.ChangedSince != "", "--upgrade-from and --changed-since each say what is upgraded: give one")
	return errors.Join(problems...)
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

func (s *settings) chooseHelm() (err error) {
	if s.task != model.TaskRender {
		s.common.Helm = firstList(s.request.Helm, s.config.Helm, []string{"3", "4"})
		_, s.notes, err = helmver.Parse(s.common.Helm)
		return err
	}
	fallback := []string{"3"}
	if len(s.config.Helm) > 0 && checkOneHelm(s.config.Helm) == nil {
		fallback = s.config.Helm
	}
	s.common.Helm = firstList(s.request.Helm, fallback)
	return checkOneHelm(s.common.Helm)
}

func checkOneHelm(versions []string) error {
	releases, _, err := helmver.Parse(versions)
	if err == nil && len(releases) != 1 {
		err = fmt.Errorf("a render takes one Helm version, but %q names %d", strings.Join(versions, ","), len(releases))
	}
	return err
}

func (s *settings) chooseRules() (err error) {
	if s.common.Policies, err = s.config.ReadPolicies(s.limits.FileSize); err != nil {
		return err
	}
	for _, level := range s.config.Levels {
		if level.Severity == config.Off {
			s.common.DisabledRules = append(s.common.DisabledRules, level.Rule)
		}
	}
	if len(s.config.Levels)+len(s.config.Ignores) == 0 {
		return nil
	}
	ids, err := s.ruleIDs()
	if err != nil {
		return err
	}
	return s.config.CheckRules(ids)
}

func (s *settings) ruleIDs() ([]string, error) {
	ids, err := policy.IDs(s.common.Policies)
	return slices.Concat(ids, []string{triage.UnusedIgnore.ID}), err
}

// deploy fills in a release: a flag wins over what the release says, and that over the config's defaults.
func (s *settings) deploy(release model.Release, own config.Deployment) model.Release {
	shared, name := s.config.Deployment, lintReleaseName
	if s.task == model.TaskRender {
		name = renderReleaseName
	}
	release.Name = cmp.Or(s.request.ReleaseName, own.ReleaseName, shared.ReleaseName, name)
	release.Namespace = cmp.Or(s.request.Namespace, own.Namespace, s.namespace())
	release.Wait = cmp.Or(s.request.Wait, own.Wait, shared.Wait, WaitTrue)
	release.WaitForJobs = s.request.WaitForJobs || *cmp.Or(own.WaitForJobs, shared.WaitForJobs, new(false))
	return release
}

// namespace is that of a release that names none.
func (s *settings) namespace() string {
	return cmp.Or(s.request.Namespace, s.config.Deployment.Namespace, defaultNamespace)
}

// overridesConfig tells whether flags make the run differ from the one that the config describes.
func (s *settings) overridesConfig() bool {
	r := s.request
	return s.flagValues != nil || len(r.Helm)+len(r.APIVersions) > 0 || r.Cluster != Cluster{} ||
		r.ReleaseName+r.Namespace+r.KubeVersion+r.UpgradeFrom != "" || r.Wait != "" ||
		r.Explore != nil && !*r.Explore || r.Budget > 0
}
