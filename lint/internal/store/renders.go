package store

import (
	"maps"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// WithRenders returns a cluster's job with the stored renders of the releases that only run beside its change. The job
// then also hands back those that it makes. A user's rule may read any release's values, so there it gets none.
func (s *Store) WithRenders(job model.Job) model.Job {
	if s == nil || !job.Concurrent || job.Task != model.TaskLint || len(job.Policies) > 0 {
		return job
	}
	job.KeepsRenders, job.Renders = job.Revision == nil, map[string]model.Renders{}
	files := s.newSurvey()
	for _, release := range job.Releases {
		if release.Change != model.Running || release.IsPlain() || release.Digest == "" || job.Revision != nil && !release.HasTodaysChart {
			continue
		}
		if renders, isStored := load[model.Renders](files, renderOf(job, release)); isStored {
			job.Renders[release.Digest] = renders
		}
	}
	return job
}

// saveRenders keeps those that a job has made, by the digests of their releases.
func saveRenders(files *survey, job model.Job, all map[string]model.Renders) {
	for _, release := range job.Releases {
		if renders, isMade := all[release.Digest]; isMade {
			save(files, renderOf(job, release), renders.Reads, renders)
		}
	}
}

// renderOf describes the rendering of a release as a job of its own, which is the same in a whole run and beside any change.
func renderOf(job model.Job, release model.Release) subject {
	release = deployer.WithoutOrder(deployer.WithoutPlaces(release))
	release.Change, release.HasTodaysChart = "", false
	alone := model.Job{
		Task: model.TaskRender, View: job.View, Releases: []model.Release{release},
		Helm: job.Helm, KubeVersion: job.KubeVersion, APIVersions: job.APIVersions, Limits: job.Limits,
	}
	if archive := job.Archives[release.Chart]; archive != "" {
		alone.Archives = map[string]string{release.Chart: archive}
	}
	return subject{archivesOf(job), func(reads model.Reads) model.Job {
		// The dependencies of the other charts have no part in it.
		paths := slices.Collect(maps.Keys(reads))
		alone.Dependencies = slices.DeleteFunc(slices.Clone(job.Dependencies), func(dependency model.Dependency) bool {
			return !slices.ContainsFunc(paths, func(path string) bool { return workspace.Contains(dependency.Of, path) })
		})
		return alone
	}}
}
