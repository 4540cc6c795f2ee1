package source

import (
	"bytes"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/disk"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// Target is a chart, a stack or a file of manifests.
type Target struct {
	// Job has no releases if all of them were skipped.
	Job     model.Job
	Skipped []model.Skipped
	// Inputs are the files that it was read from, besides its charts and values files.
	Inputs []string
}

// Options guide the reading of files of releases.
type Options struct {
	// LocalCharts maps the names of remote charts to the paths of their copies.
	LocalCharts map[string]string
	// Namespace is that of a release that names none.
	Namespace string
	// FileSize bounds each file that a release names.
	FileSize int64
}

var (
	releaseKind = regexp.MustCompile(`\bkind["']?\s*:\s*["']?(HelmRelease|Application|ApplicationSet)\b`)
	releaseAPI  = regexp.MustCompile(`helm\.toolkit\.fluxcd\.io\\?/|argoproj\.io\\?/v1alpha1`)
	objectField = regexp.MustCompile(`(?i)\b(kind|apiVersion)["']?\s*:`)
	kustomize   = regexp.MustCompile(`(?m)^apiVersion:\s*["']?kustomize\.config\.k8s\.io/`)
)

// mentionsReleases is a quick test that spares most manifests a parse.
func mentionsReleases(text []byte) bool { return releaseKind.Match(text) && releaseAPI.Match(text) }

func holdsReleases(file model.File) bool {
	text, err := disk.Text(file.Path, file.Data)
	return err == nil && (mentionsReleases(text) || isHelmfile(file.Path, text))
}

// ReadFiles turns files into targets. A file of manifests is one. The releases of all
// other files form one stack for each deployer and cluster.
func ReadFiles(files []model.File, options Options) ([]Target, error) {
	files = slices.SortedStableFunc(slices.Values(files), func(a, b model.File) int { return strings.Compare(a.Path, b.Path) })
	files = slices.CompactFunc(files, func(a, b model.File) bool { return a.Path == b.Path })
	for i, file := range files {
		var err error
		if files[i].Data, err = disk.Text(file.Path, file.Data); err != nil {
			return nil, err
		}
	}
	r := &releaseReader{Options: options, files: files, parsed: map[string]func() ([]object, error){}}
	var targets []Target
	for _, file := range files {
		before := len(r.releases)
		if err := r.read(file); err != nil {
			return nil, err
		}
		if len(r.releases) > before {
			continue
		}
		target, err := manifestTarget(file)
		if err != nil {
			return nil, err
		}
		targets = append(targets, target)
	}
	stacks, err := r.stacks()
	return append(targets, stacks...), err
}

func manifestTarget(file model.File) (Target, error) {
	target := Target{Job: model.Job{Name: file.Path}, Inputs: []string{file.Path}}
	switch {
	case kustomize.Match(file.Data) || path.Base(file.Path) == "kustomization.yaml":
		target.Skipped = []model.Skipped{{
			Chart:  file.Path,
			Reason: "Kustomize is not run; check its output with `kustomize build | chartguard lint -`",
		}}
	case len(bytes.TrimSpace(file.Data)) == 0:
		return target, fmt.Errorf("%s is empty: there is nothing to check", file.Path)
	case !objectField.Match(file.Data):
		return target, fmt.Errorf("%s is not in a chart, and holds neither manifests nor releases; a values file goes after -f", file.Path)
	default:
		target.Job.Releases = []model.Release{{Manifests: file, Deployer: model.Kubectl}}
	}
	return target, nil
}
