package target

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/deployer/argo"
	"github.com/chartguard/chartguard/lint/internal/deployer/flux"
	"github.com/chartguard/chartguard/lint/internal/deployer/helmfile"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/textfile"
)

// releaseKinds are the objects that declare releases. A deployer that has a file format of its own is in readReleases.
var releaseKinds = slices.Concat(flux.Kinds, argo.Kinds)

func readReleases(r *deployer.Reader, file model.File) error {
	switch {
	case helmfile.Recognises(file.Path, file.Data):
		return helmfile.Read(r, file)
	case deployer.Mentions(file.Data, releaseKinds):
		return r.ReadObjects(file, releaseKinds)
	}
	return nil
}

var (
	objectField = regexp.MustCompile(`(?i)\b(kind|apiVersion)["']?\s*:`)
	kustomize   = regexp.MustCompile(`(?m)^apiVersion:\s*["']?kustomize\.config\.k8s\.io/`)
)

func holdsReleases(file model.File) bool {
	text := []byte(textfile.Decode(file.Data))
	return deployer.Mentions(text, releaseKinds) || helmfile.Recognises(file.Path, text)
}

// ReadFiles turns files into targets. A file of manifests is one. The releases of all
// other files form one stack for each deployer and cluster.
func ReadFiles(files []model.File, options deployer.Options) ([]Target, error) {
	files = slices.SortedStableFunc(slices.Values(files), func(a, b model.File) int { return strings.Compare(a.Path, b.Path) })
	files = slices.CompactFunc(files, func(a, b model.File) bool { return a.Path == b.Path })
	for i, file := range files {
		files[i] = asYAML(file)
	}
	r := deployer.NewReader(files, options)
	var others []model.File
	for _, file := range files {
		before := r.Count()
		if err := readReleases(r, file); err != nil {
			return nil, err
		}
		if r.Count() == before {
			others = append(others, file)
		}
	}
	var targets []Target
	for _, file := range others {
		if r.Count() > 0 && (r.HoldsOnlySources(file) || !kustomize.Match(file.Data) && r.AddBeside(file)) {
			continue
		}
		target, err := manifestTarget(file)
		if err != nil {
			return nil, err
		}
		targets = append(targets, target)
	}
	stacks, err := r.Stacks()
	for _, stack := range stacks {
		job := model.Job{Name: stack.Name, Releases: stack.Releases, Stack: true, Concurrent: true}
		t := Target{Job: job, Path: stack.File, Skipped: stack.Skipped, Inputs: stack.Inputs, Wants: stack.Wants}
		for _, declared := range stack.Declared {
			if t.Releases = append(t.Releases, Release{Declared: declared}); declared.Index < 0 {
				t.Job.Unseen = append(t.Job.Unseen, declared.Namespace)
			}
		}
		targets = append(targets, t)
	}
	return targets, err
}

func manifestTarget(file model.File) (Target, error) {
	target := Target{Job: model.Job{Name: file.Path}, Path: file.Path, Inputs: []string{file.Path}}
	switch {
	case kustomize.Match(file.Data) || path.Base(file.Path) == "kustomization.yaml":
		target.Skipped = []model.Skipped{{
			Chart: file.Path, Code: model.SkipNotModelled,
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
