package render

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/yamlblock"
)

// Cluster is what a chart is told of the cluster.
type Cluster struct {
	Version     kube.Version
	APIVersions []string
	// ID tells apart the clusters that one chart is rendered for.
	ID string
}

// NewCluster returns a cluster that serves some APIs besides those of its Kubernetes version.
func NewCluster(version kube.Version, apiVersions []string) Cluster {
	return Cluster{Version: version, APIVersions: slices.Concat(kube.Served(version), apiVersions), ID: version.String()}
}

// Request is one render of a prepared chart.
type Request struct {
	// Helm must agree with the Helm version for which the chart was prepared.
	Helm      helmver.Version
	Name      string
	Namespace string
	Revision  int
	IsUpgrade bool
	Cluster   Cluster
	// CustomAPIs are those that CRDs add to the cluster's.
	CustomAPIs []string
	Lookup     func(emulator.Query) map[string]any
	// YAML is handed to the emulator.
	YAML *yamlblock.Decoder
	// NextVersion renders the chart as if its version and appVersion had been raised.
	NextVersion bool
	// BuildMetadata, if set, takes the place of what follows a plus sign in the chart's version.
	BuildMetadata string
	// Only, if set, names the files that are wanted. Others may be returned too.
	Only map[string]bool
	// ReadsUnknown, if set, tells whether a template has read a value that was not seen. If it then goes wrong, it is skipped.
	ReadsUnknown func(*emulator.Output) bool
	// LeaveOut holds the paths of templates that are known to need a dependency which is not vendored.
	LeaveOut []string
	// MaxFaults, if set, is the number of failing templates after which no more are looked for.
	MaxFaults int
	// Seed selects the emulator's random draws.
	Seed uint64
	// Trace names a file whose lines the emulator is to trace to their templates.
	Trace string
	// At, if set, is called with each file or chart before it runs, to show progress.
	At func(step string)
}

// File is a rendered template or a file under crds/.
type File struct {
	// Name is Helm's name for it, and Path the one to report.
	Name, Path, Text string
}

// Rendered is the outcome of a render.
type Rendered struct {
	Prepared *Prepared
	Request  Request
	// Files are sorted by name. They are empty if there are Faults.
	Files  []File
	CRDs   []File
	Faults []Fault
	// Skipped holds the paths of the templates that need a dependency which is not vendored.
	Skipped []string
	// Excused holds the faults for which those were left out, and Unfinished what each had done until then.
	Excused    []Fault
	Unfinished []*emulator.Output
	// Noted are the traits on which the outcome depends.
	Noted helmver.Traits
	// Outputs is what the emulator recorded; Helm's engines record nothing.
	Outputs []*emulator.Output
	// Failed holds what the files that stopped had done until then, in the order of their faults.
	Failed []*emulator.Output
}

// Engine runs all templates except those in leftOut, and stops at the first fault.
// Its error is an *emulator.Error or a *model.LimitError.
type Engine func(r *Rendered, leftOut map[string]bool) ([]File, error)

// maxFaults bounds the renders that are spent on finding further faults.
const maxFaults = 10

// Render returns an error only if the chart hits a limit.
func (p *Prepared) Render(request Request, engine Engine) (*Rendered, error) {
	r := &Rendered{Prepared: p, Request: request, Faults: p.Faults, Noted: p.Noted}
	if len(r.Faults) > 0 {
		return r, nil
	}
	if r.checkKubeVersion(); len(r.Faults) > 0 {
		return r, nil
	}
	for _, feature := range p.Features() {
		r.Noted |= feature.Trait
	}
	r.CRDs = p.set.crds
	leftOut := map[string]bool{}
	for _, path := range request.LeaveOut {
		leftOut[path] = true
	}
	r.Skipped = slices.Clone(request.LeaveOut)
	for attempts := 0; attempts < cmp.Or(request.MaxFaults, maxFaults); {
		files, err := engine(r, leftOut)
		var failure *emulator.Error
		if !errors.As(err, &failure) {
			if len(r.Faults) == 0 {
				r.Files = manifestsOf(files)
			}
			return r, err
		}
		if failure.Kind == emulator.Execution && failure.Template != "" && !leftOut[failure.Template] && r.lacksInputFor(failure) {
			leftOut[failure.Template] = true
			r.Skipped = append(r.Skipped, failure.Template)
			if last := len(r.Outputs) - 1; last >= 0 {
				r.Excused, r.Unfinished = append(r.Excused, templateFault(failure)), append(r.Unfinished, r.Outputs[last])
			}
			continue
		}
		if last := len(r.Outputs) - 1; last >= 0 {
			r.Failed = append(r.Failed, r.Outputs[last])
		}
		fault := templateFault(failure)
		if !slices.ContainsFunc(r.Faults, func(known Fault) bool {
			return known.Location == fault.Location || isMissingDefine(known.Cause) && isMissingDefine(fault.Cause)
		}) {
			r.Faults = append(r.Faults, p.Chart.blameStaleDependency(fault, failure))
		}
		if failure.Kind != emulator.Execution || failure.Template == "" || leftOut[failure.Template] {
			break
		}
		leftOut[failure.Template] = true
		attempts++
	}
	return r, nil
}

// isMissingDefine reports whether a fault is a missing define. One missing file causes many, so only the first is reported.
func isMissingDefine(cause string) bool {
	return strings.Contains(cause, "no template ") || strings.HasPrefix(cause, "template ") && strings.HasSuffix(cause, "not defined")
}

func manifestsOf(files []File) []File {
	files = slices.DeleteFunc(files, func(f File) bool {
		return strings.HasSuffix(f.Name, "NOTES.txt") || strings.HasPrefix(path.Base(f.Name), "_") || strings.TrimSpace(f.Text) == ""
	})
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Name, b.Name) })
	return files
}

func (r *Rendered) has(trait helmver.Traits) bool {
	r.Noted |= trait
	return r.Request.Helm.Has(trait)
}

func (r *Rendered) kubeVersion() emulator.KubeVersion {
	version := r.Request.Cluster.Version
	return emulator.KubeVersion{Version: version.String(), Major: "1", Minor: strconv.Itoa(version.Minor)}
}

func (r *Rendered) checkKubeVersion() {
	root := r.Prepared.Chart.root
	wanted, version := root.chart.Metadata.KubeVersion, r.Request.Cluster.Version
	if wanted == "" {
		return
	}
	if version.Suffix != "" && (r.has(helmver.KubeSuffixDropped) || r.has(helmver.ServerSideApply)) {
		version.Suffix = ""
	}
	if match := r.Prepared.Chart.library.CompareVersion(wanted, version.String()); match.Err != nil || !match.Holds(r.has) {
		cause := fmt.Sprintf("chart requires kubeVersion: %s which is incompatible with Kubernetes %s", wanted, version)
		location := r.Prepared.Chart.locate(root.paths["Chart.yaml"], "kubeVersion")
		r.Faults = []Fault{{Kind: model.FaultKubeVersion, Location: location, Cause: cause, Symptom: cause}}
	}
}

func (r *Request) release() map[string]any {
	return map[string]any{
		"Name": r.Name, "Namespace": r.Namespace, "Service": "Helm",
		"Revision": r.Revision, "IsInstall": !r.IsUpgrade, "IsUpgrade": r.IsUpgrade,
	}
}

// Emulate is the Engine that can render as any Helm version.
func Emulate(r *Rendered, leftOut map[string]bool) ([]File, error) {
	request, set := r.Request, r.Prepared.set
	emulated := emulator.Request{
		Helm: request.Helm, Values: r.Prepared.Values, Release: request.release(),
		Capabilities: emulator.Capabilities{KubeVersion: r.kubeVersion(), APIVersions: request.Cluster.APIVersions},
		CustomAPIs:   request.CustomAPIs, Variant: request.Cluster.ID, Seed: request.Seed, Lookup: request.Lookup,
		Trace: request.Trace, YAML: request.YAML, At: request.At,
		Chart: func(scope *emulator.Scope) any {
			metadata := set.metadata[scope]
			if scope == set.root {
				metadata = request.versioned(metadata)
			}
			return chartObject(metadata, scope == set.root, request.Helm)
		},
	}
	if emulated.Variant += request.BuildMetadata; request.NextVersion {
		emulated.Variant += " next"
	}
	if request.Only != nil || len(leftOut) > 0 {
		emulated.Only = func(name string) bool {
			return !leftOut[set.paths[name]] && (request.Only == nil || request.Only[name])
		}
	}
	outputs, err := set.Render(emulated)
	r.Outputs = outputs
	files := make([]File, len(outputs))
	for i, output := range outputs {
		files[i] = File{output.Name, output.Path, output.Text}
		r.Noted |= output.Noted
	}
	return files, err
}

// DependsOnHistory reports whether an upgrade, for which CRDs add some APIs, might render differently from an install.
func (r *Rendered) DependsOnHistory(customAPIs []string) bool {
	return r.Outputs == nil || slices.ContainsFunc(r.Outputs, func(o *emulator.Output) bool {
		return o.Random || o.LooksUp() || o.ReadsRelease("IsInstall", "IsUpgrade", "Revision") || !o.HoldsWith(customAPIs)
	})
}

// CRDs returns the files under crds/ of the chart and of its enabled subcharts.
func (p *Prepared) CRDs() []File {
	if len(p.Faults) > 0 {
		return nil
	}
	return p.set.crds
}

// DrawsAtRandom reports whether two renders might differ.
func (r *Rendered) DrawsAtRandom() bool {
	return r.Outputs == nil || slices.ContainsFunc(r.Outputs, func(o *emulator.Output) bool { return o.Random })
}

// File returns a rendered file by Helm's name for it.
func (r *Rendered) File(name string) (File, bool) {
	at, found := slices.BinarySearchFunc(r.Files, name, func(f File, name string) int { return strings.Compare(f.Name, name) })
	if !found {
		return File{}, false
	}
	return r.Files[at], true
}
