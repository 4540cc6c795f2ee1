package model

import "strings"

// Wait says how a release is awaited, in the words of Helm's --wait flag.
type Wait string

// The ways of waiting.
const (
	WaitTrue   Wait = "true"
	WaitFalse  Wait = "false"
	WaitLegacy Wait = "legacy"
)

// Deployer is the way in which objects are applied, which decides their timeline.
type Deployer string

// The deployers whose timelines differ. Flux and helmfile run Helm, and Flux applies plain objects much as kubectl does.
const (
	Helm    Deployer = ""
	ArgoCD  Deployer = "argocd"
	Kubectl Deployer = "kubectl"
)

// Tool is the program whose files declare a release. It is empty for a command that someone runs.
type Tool string

// The tools.
const (
	Flux     Tool = "flux"
	Argo     Tool = "argocd"
	Helmfile Tool = "helmfile"
	// Terraform stands for OpenTofu too, and K3s for RKE2.
	Terraform Tool = "terraform"
	Fleet     Tool = "fleet"
	K3s       Tool = "k3s"
	Kustomize Tool = "kustomize"
)

// Name is the tool's name for people.
func (t Tool) Name() string {
	return map[Tool]string{Flux: "Flux", Argo: "Argo CD", Helmfile: "helmfile", Terraform: "Terraform", Fleet: "Fleet", K3s: "k3s", Kustomize: "kustomize"}[t]
}

// Defines reports whether a kind is the tool's own, and so is served wherever the tool runs.
func (t Tool) Defines(group, kind string) bool {
	return t == Flux && (strings.HasSuffix(group, ".fluxcd.io") || group == "fluxcd.controlplane.io") ||
		t == Fleet && group == "fleet.cattle.io" || t == K3s && group == "helm.cattle.io" ||
		t == Argo && group == "argoproj.io" && (strings.HasPrefix(kind, "Application") || kind == "AppProject")
}

// Apply says where the changes to an object are worked out.
type Apply string

// The ways of applying. Helm 4 applies on the server unless it is told not to, and Helm 3 cannot.
const (
	AsHelmDoes Apply = ""
	ClientSide Apply = "client"
	ServerSide Apply = "server"
	// Replace creates or replaces an object whole.
	Replace Apply = "replace"
)

// CRDPolicy says what becomes of a chart's crds/.
type CRDPolicy string

// The policies. Helm's own creates them at an install.
const (
	CRDsAtInstall CRDPolicy = ""
	SkipCRDs      CRDPolicy = "skip"
	// CreateCRDs creates those that are missing at an upgrade too.
	CreateCRDs CRDPolicy = "create"
	// UpdateCRDs applies them at each install and upgrade.
	UpdateCRDs CRDPolicy = "update"
)

// Method is how a release is applied and awaited. Package deployer has each tool's defaults.
type Method struct {
	Tool        Tool
	Deployer    Deployer
	Wait        Wait
	WaitForJobs bool
	Apply       Apply
	CRDs        CRDPolicy
	// These stand for Helm's --take-ownership, --force-conflicts, --no-hooks and --skip-schema-validation.
	TakesOwnership, ForcesConflicts, SkipsHooks, SkipsSchema bool
	// Forces, RollsBack and CreatesNamespace stand for Helm's --force, --atomic and --create-namespace.
	Forces, RollsBack, CreatesNamespace bool
	Reuse                               ValueReuse
	// ValidatesFirst is set if the tool may ask the cluster for the release's kinds before it installs any release.
	ValidatesFirst bool
	// SyncsByItself is set if Argo CD starts a sync when it finds a difference, and KeepsIgnored if a sync leaves
	// the release's IgnoredFields as they are.
	SyncsByItself, KeepsIgnored bool
	// Retries is set if the tool tries again after a failure.
	Retries bool
	// Prunes is set if a tool that does not run Helm deletes what is no longer declared, and Recreates if it
	// deletes and creates an object whose update the server refuses.
	Prunes, Recreates bool
	// SkipsDryRun is set if Argo CD starts a sync although the cluster does not know all of its kinds.
	SkipsDryRun bool
	// ReinstallsOtherChart is set if the tool uninstalls a release whose chart gets another name.
	ReinstallsOtherChart bool
	// ReinstallsOnFailure is set if it uninstalls a release whose upgrade has failed.
	ReinstallsOnFailure bool
}

// Release is one install or upgrade, or some plain objects that are applied together.
type Release struct {
	Method
	// UpgradeMethod takes the place of Method in an upgrade, if the tool has settings for each.
	UpgradeMethod *Method
	Name          string
	Namespace     string
	// Part tells apart what Argo CD or Flux applies under one name.
	Part string
	// RecordNamespace is where Helm keeps its record of the release, if that is not Namespace.
	RecordNamespace string
	// Chart is the path of a chart's folder or archive. For plain objects it is empty, and Manifests is set.
	Chart     string
	Manifests []File
	// ChartName is the chart's own name, and BuildMetadata what the tool adds to its version after a plus sign.
	ChartName, BuildMetadata string
	// Kinds, if set, limits Manifests to the objects of these kinds.
	Kinds  []string
	Values Values
	// PostRenderers each hold the patches and images of a kustomization, which change what the chart renders.
	PostRenderers []File
	// PatchesHooks is set if those get the hooks too, where Helm allows that.
	PatchesHooks bool
	// PartialValues is set if some of the values are not known, such as those in a Secret
	// that was not given. A missing required value is then no finding.
	PartialValues bool
	// LeftOut is set if it hits a limit. It then counts as a release that was not seen.
	LeftOut bool
	// After lists the earlier releases of a concurrent stack that end before this one starts.
	After []int
	// Bootstrapped is set if it was installed before all others, so that none can race against it.
	Bootstrapped bool
	Change       Change
	// InBase is set if its chart is read from the job's base.
	InBase bool
	// HasTodaysChart is set, in a job on the base, if the change has left its chart as it is.
	HasTodaysChart bool
	// Within names the Application that it belongs to, after those that deploy that one. Argo CD orders their objects
	// among each other in ways that After cannot tell.
	Within []string
	// SourceIndex is its place among the sources of its Application. Of two with one object, the later one's counts.
	SourceIndex int
	// HasOtherSources is set if its Application has more than one.
	HasOtherSources bool
	// Project is what its Application's project allows, or nil if that is not known.
	Project *Project
	// IgnoredFields are those in which Argo CD looks for no difference.
	IgnoredFields []IgnoredFields
	// Owners are the tool's objects that lead to it, from the cluster's root down to the one that declares it.
	Owners []Owner
	// IsReplaced is set for a removal that nobody asked for: the tool uninstalls it because something got another name.
	IsReplaced bool
	// NotModelled changes with the settings of its declaration that chartguard does not act on.
	NotModelled string
	// At is where a tool's file declares it. IsForeign is set if its chart is from elsewhere.
	At        Location
	IsForeign bool
	// Digest is the same for releases that render alike, on whatever cluster.
	Digest string
}

// IsPlain reports whether it is plain objects and no chart.
func (r *Release) IsPlain() bool { return len(r.Manifests) > 0 }

// ReleaseKey tells the releases of a cluster apart.
type ReleaseKey struct{ Namespace, Name, Part string }

// Key is the same for an install and for its upgrades.
func (r *Release) Key() ReleaseKey { return ReleaseKey{r.Namespace, r.Name, r.Part} }

// Is reports whether both install or upgrade the same release.
func (r *Release) Is(other *Release) bool { return r.Key() == other.Key() }

// SharesApplication reports whether both are the same source of one Application. Argo CD tracks its objects by that one's name,
// so it keeps them when the destination's namespace or the release's name changes.
func (r *Release) SharesApplication(other *Release) bool {
	return r.Deployer == ArgoCD && other.Deployer == ArgoCD && r.SourceIndex == other.SourceIndex && len(r.Owners) > 0 && len(other.Owners) > 0 &&
		r.Owners[len(r.Owners)-1].ID == other.Owners[len(other.Owners)-1].ID
}

// UnknownText stands in for a text that the repository does not have, such as a secret's. It is valid in any name.
const UnknownText = "value-not-known"

// Flaw is a fault in a tool's own files, for which it deploys something never or not at all.
type Flaw struct {
	Kind FaultKind
	Tool Tool
	At   Location
	// Subject is what is not deployed, and Cause says why.
	Subject, Cause string
	// Names holds the missing dependency and perhaps a like one, or the members of a cycle.
	Names []string
}
