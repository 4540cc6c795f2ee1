package target

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/chart"
	"github.com/chartguard/chartguard/lint/internal/config"
	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/discover"
	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/textfile"
)

var objectField = lazy.Regexp(`(?i)\b(kind|apiVersion)["']?\s*:`)

// Discover does a request of package discover, in a worker if there is one.
type Discover func(discover.Request) discover.Found

// fileTargets turns files and the search of folders into targets: one for each cluster, and one for each file of
// manifests that belongs to none.
func (s *Selector) fileTargets(wanted places) ([]Target, error) {
	files := slices.SortedStableFunc(slices.Values(wanted.files), func(a, b model.File) int { return strings.Compare(a.Path, b.Path) })
	files = slices.CompactFunc(files, func(a, b model.File) bool { return a.Path == b.Path })
	for i, file := range files {
		files[i] = asYAML(file)
	}
	var found discover.Found
	if len(wanted.folders)+len(wanted.accounted) > 0 || slices.ContainsFunc(files, discover.MayDeclare) {
		found = s.Discover(discover.Request{
			Files: files, Folders: wanted.folders, Changed: s.changed, Accounted: wanted.accounted, Config: s.files.Display(s.Config.Path),
			Exclude: s.finder.exclude, LocalCharts: s.Config.LocalCharts, Fetched: s.Caches.Fetched, PrefersPublished: s.Caches.PrefersPublished,
			Namespace: s.namespace(), KubeVersion: s.common.KubeVersion, APIVersions: s.common.APIVersions, Limits: s.limits, View: s.files.View(),
		})
		if found.Failure != "" {
			return nil, errors.New(found.Failure)
		}
		maps.Copy(s.Caches.Archives, found.Archives)
		files = slices.DeleteFunc(files, func(file model.File) bool { return !slices.Contains(found.Others, file.Path) })
	}
	s.found, s.PassedOver = found, nil
	if !s.IsChange() {
		s.PassedOver = listBlindSpots(found)
	}
	var targets []Target
	for _, file := range files {
		t, err := s.manifestTarget(file)
		if err != nil {
			return nil, err
		}
		targets = append(targets, t)
	}
	for _, stack := range found.Stacks {
		t, err := s.stackTarget(stack, found.Commented)
		if err != nil {
			return nil, err
		}
		targets = append(targets, t)
	}
	return targets, nil
}

func (s *Selector) stackTarget(stack deployer.Stack, commented []model.File) (Target, error) {
	t := Target{Job: s.common, Path: stack.Root, Tool: stack.Tool, IsFound: !stack.IsNamed, Skipped: stack.Skipped, Wants: stack.Wants, visibility: stack.Visibility}
	t.feeds = stackFeeds{stack.AllFeeds, stack.Feeds}
	t.Variant = stack.Variant
	if stack.IsCluster {
		t.Root = stack.Root
	}
	job := &t.Job
	job.Name, job.ClusterName, job.Stack, job.Concurrent, job.Unseen, job.Flaws = stack.Name, stack.Cluster, true, true, stack.Unseen, stack.Flaws
	if stack.Helm != "" && len(s.request.Helm)+len(s.Config.Helm) == 0 {
		job.Helm = []string{stack.Helm}
	}
	job.Commented = slices.DeleteFunc(slices.Clone(commented), func(file model.File) bool { return !slices.Contains(stack.Inputs, file.Path) })
	for _, release := range stack.Releases {
		if !release.IsPlain() {
			if _, err := chart.At(s.files, release.Chart); err != nil && s.Caches.Archives[release.Chart] == "" {
				return t, fmt.Errorf("%s: %w", job.Name, err)
			}
			if release.Method = s.withHelmFlags(release.Method); release.UpgradeMethod != nil {
				release.UpgradeMethod = new(s.withHelmFlags(*release.UpgradeMethod))
			}
		}
		job.Releases = append(job.Releases, release)
	}
	for _, declared := range stack.Declared {
		t.Releases = append(t.Releases, Release{Declared: declared})
	}
	return t, nil
}

func (s *Selector) withHelmFlags(method model.Method) model.Method {
	method.Wait, method.WaitForJobs = cmp.Or(s.request.Wait, method.Wait), *cmp.Or(s.request.WaitForJobs, &method.WaitForJobs)
	if method.Deployer != model.Helm {
		return method
	}
	return method.With(s.request.HelmFlags)
}

func (s *Selector) manifestTarget(file model.File) (Target, error) {
	target := Target{Job: s.common, Path: file.Path, feeds: stackFeeds{all: s.changed.Among(s.files.ReadsOf(file.Path))}}
	switch target.Job.Name = file.Path; {
	case len(bytes.TrimSpace(file.Data)) == 0:
		return target, fmt.Errorf("%s is empty: there is nothing to check", file.Path)
	case !objectField().Match(file.Data):
		return target, fmt.Errorf("%s is not in a chart, and holds neither manifests nor releases; a values file goes after -f", file.Path)
	default:
		target.Job.Releases = []model.Release{s.withOptions(model.Release{Manifests: []model.File{file}, Method: model.Method{Deployer: model.Kubectl}}, config.ReleaseOptions{})}
	}
	return target, nil
}

// asYAML returns a file of manifests as plain YAML text.
func asYAML(file model.File) model.File {
	file.Data = separateJSON([]byte(textfile.Decode(file.Data)))
	return file
}

// separateJSON makes a YAML document of each of several JSON objects in a row, which kubectl takes and jq prints.
// Objects that begin on lines of their own keep their lines.
func separateJSON(text []byte) []byte {
	if !bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		return text
	}
	var separated []byte
	for decoder, done := json.NewDecoder(bytes.NewReader(text)), int64(0); decoder.More(); done = decoder.InputOffset() {
		var object json.RawMessage
		if decoder.Decode(&object) != nil {
			return text
		}
		lineBreaks := bytes.Count(text[done:decoder.InputOffset()], []byte("\n")) - bytes.Count(object, []byte("\n"))
		if done == 0 {
			separated = bytes.Repeat([]byte("\n"), lineBreaks)
		} else {
			separated = append(append(separated, bytes.Repeat([]byte("\n"), max(lineBreaks, 1))...), "--- "...)
		}
		separated = append(separated, object...)
	}
	return append(separated, '\n')
}
