package timeline

import (
	"cmp"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// Case is the version of Helm and the cluster for some installs and upgrades.
type Case struct {
	Helm    helmver.Version
	Cluster model.Cluster
	Kube    kube.Version
	// APIVersions are served besides those of Kubernetes itself.
	APIVersions []string
	// Existing holds the objects that the cluster has before the first step.
	Existing []File
	// Namespace is that of an existing object which names none.
	Namespace string
	// Concurrent says that only Release.After orders the steps.
	Concurrent bool
}

// Step is one install or upgrade.
type Step struct {
	Release model.Release
	Upgrade bool
	// Declared is true for a step that the user asked for, and false for the later upgrade that chartguard adds to see
	// whether the release can be upgraded at all.
	Declared    bool
	Files, CRDs []File
	// Next holds, sorted by name, some of the files as they render once the chart's version is raised.
	Next []File
	// Redrawn holds some of the files as they render at a reinstall.
	Redrawn []File
	// Partial is set if some of the chart could not be rendered.
	Partial bool
	// Failed is set if Helm refuses the step before it changes anything.
	Failed bool
	// Unrendered is nil for plain objects.
	Unrendered Unrendered
}

// Unrendered tells what a chart has besides the objects that it has rendered.
type Unrendered interface {
	// Defines reports whether one of its files has the CRD of a kind.
	Defines(group, kind string) bool
	// LeavesToUser reports whether a switch keeps it from making an object of a name and one of some kinds, and does nothing else.
	LeavesToUser(name string, kinds ...string) bool
	// SpellsOut reports whether a template has a name as it is, so that it is the same in every release.
	SpellsOut(name string) bool
	// ExpectsFromOther reports whether it spells a name out that goes with another chart, which it names as a prerequisite.
	ExpectsFromOther(name string) bool
	// HasText reports whether one of the texts among its values passes a test, with the last key that leads to it.
	HasText(test func(key, text string) bool) bool
}

// File is a rendered file.
type File struct {
	// Name is Helm's name for it, and Path the one to report.
	Name, Path string
	Documents  []manifest.Document
	// Random is set if its template drew a random value or read the clock, and LooksUp if it called lookup.
	Random, LooksUp bool
	// Varies is set if it is Random, or reads the revision.
	Varies bool
	// Source is set for a file of plain objects.
	Source *model.File
	// Patched holds what a post-renderer has changed, by the offset of the document.
	Patched map[int]Patched
}

// Patched is the text of a document before a post-renderer, and after it with the origins of what that has written.
type Patched struct {
	Before string
	After  model.File
}

// The values of facts.Step.Wait.
const (
	WaitNone    = "none"
	WaitLegacy  = "legacy"
	WaitWatcher = "watcher"
	WaitHealth  = "health"
)

// StepFacts describes a step to the rules, including which kind of wait this version of Helm uses for it.
func StepFacts(s *Step, helm helmver.Version) facts.Step {
	method := s.Release.Method
	described := facts.Step{
		Action: "install", Declared: s.Declared, Deployer: cmp.Or(string(method.Deployer), "helm"), Wait: WaitLegacy,
		Tool: string(method.Tool), TakesOwnership: method.TakesOwnership, Retries: method.Retries,
		ServerSide: method.Apply == model.ServerSide || method.Apply == model.AsHelmDoes && method.Deployer == model.Helm && helm.Has(helmver.ServerSideApply),
	}
	// Flux drops its force where it applies on the server.
	described.Forces = method.Forces && (method.Tool != model.Flux || !described.ServerSide)
	described.RollsBack, described.CreatesNamespace = method.RollsBack, method.CreatesNamespace
	described.ReusesValues = s.Upgrade && method.Reuse == model.ReusesAll
	if s.Release.Change == model.Removed {
		described.Action = "uninstall"
	} else if s.Upgrade {
		described.Action = "upgrade"
	}
	switch {
	case s.Release.Deployer == model.ArgoCD:
		described.Wait = WaitHealth
	case method.Deployer == model.Kubectl && method.Tool == model.Flux && method.Wait == model.WaitTrue:
		described.Wait = WaitWatcher
	case s.Release.Deployer == model.Kubectl, s.Release.Wait == model.WaitFalse:
		described.Wait = WaitNone
	case s.Release.Wait != model.WaitLegacy && helm.Has(helmver.StatusWatcher):
		described.Wait = WaitWatcher
	}
	return described
}
