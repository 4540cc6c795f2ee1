package facts

// Version changes only if a field is removed or changes its meaning.
const Version = 1

// Input holds the facts of one case: some releases, applied in order by one version of Helm to one cluster.
type Input struct {
	Version int     `json:"version"`
	Helm    Helm    `json:"helm"`
	Cluster Cluster `json:"cluster"`

	// Releases holds each release of a chart, with its metadata and its values.
	Releases []Release `json:"releases"`
	// Objects holds each object that a step applies, in the order of applying.
	Objects []Object `json:"objects"`
	// OtherHooks holds the hooks that no install or upgrade runs: those for tests, for deleting and for rolling back.
	OtherHooks []Object `json:"other_hooks"`
	// Faults are the reasons for which Helm would stop before it applies anything.
	Faults []Fault `json:"faults"`
	// Settings are the keys of the values that do not have the effect that they seem to have.
	Settings []ValueProblem `json:"settings"`
	// Violations are the fields that break Kubernetes' types or its validation.
	Violations []Violation `json:"violations"`
	// Nameless are the objects without a name, and those with both a name and generateName.
	Nameless []Nameless `json:"nameless"`
	// Unserved are the objects whose kind the cluster does not serve when Helm asks for it.
	Unserved []Unserved `json:"unserved"`
	// Collisions are the objects that are created while another of their name exists.
	Collisions []Collision `json:"collisions"`
	// LateNamespaces are the Namespaces that Helm makes after they are needed.
	LateNamespaces []LateNamespace `json:"late_namespaces"`
	// DroppedHooks are the objects that Helm leaves out because it does not know their hook.
	DroppedHooks []DroppedHook `json:"dropped"`
	// Pods describes the containers of each workload.
	Pods []Pod `json:"pods"`
	// Unstartable are the containers that the API server takes and the kubelet does not start.
	Unstartable []Unstartable `json:"unstartable"`
	// ScriptSlips are the mistakes in the shell scripts of containers and ConfigMaps.
	ScriptSlips []ScriptSlip `json:"script_slips"`
	// SwitchesToRecreate are the Deployments that an upgrade moves to Recreate from a rolling update left to its defaults.
	SwitchesToRecreate []SwitchToRecreate `json:"recreations"`
	// Rollouts describes each workload whose pods cannot all share a node or a volume.
	Rollouts []Rollout `json:"rollouts"`
	// PortClashes are the pairs of workloads that want one host port. Of others that are placed alike, the largest stands for all.
	PortClashes []PortClash `json:"port_clashes"`
	// SharedClaims are the claims that only one pod or node may mount, and that several pods do.
	SharedClaims []SharedClaim `json:"shared_claims"`
	// AntiAffinityGroups are the groups of workloads that required anti-affinity keeps off each other's nodes.
	AntiAffinityGroups []AntiAffinityGroup `json:"repulsions"`
	// Changes are the changes that an upgrade makes to immutable fields.
	Changes  []Change  `json:"changes"`
	Services []Service `json:"services"`
	Claims   []Claim   `json:"claims"`
	// BrokenBackends are the backends of Ingresses that miss a Service of their own chart, by name or by port.
	BrokenBackends []BrokenBackend `json:"dead_ends"`
	// Dangling are the references of other kinds that miss an object of their own release.
	Dangling []Dangling `json:"dangling"`
	// BrokenReferences are those that led to a declared object before a change, and lead to nothing after it.
	BrokenReferences []BrokenReference `json:"broken_references"`
	// UnusedSecrets are those that a release with pods makes, and that nothing names or may read.
	UnusedSecrets []UnusedSecret `json:"unused_secrets"`
	// Needs are the objects that a pod needs and does not find in time.
	Needs []Need `json:"needs"`
	// Webhooks describes each admission webhook that is served from inside the cluster.
	Webhooks []Webhook `json:"webhooks"`
	// Admissions are the requests that reach a webhook before it is known to answer.
	Admissions []Admission `json:"admissions"`
	// Deletions are the claims, CRDs and Namespaces that a step deletes, and the hooks that an upgrade deletes by mistake.
	Deletions []Deletion `json:"deletions"`
	// Conflicts are the fields that a server-side apply states while another manager has them.
	Conflicts []Conflict `json:"conflicts"`
	// ChangedSecrets are the values of Secrets that an upgrade changes by itself.
	ChangedSecrets []ChangedSecret `json:"changed_secrets"`
	// Resets are the blank fields that an upgrade writes again, after a controller of the release has filled them.
	Resets []Conflict `json:"resets"`
	// Irreversible are the changes of an upgrade that the API server does not let a rollback take back.
	Irreversible []Change `json:"irreversible"`
	// FailedHooks are the hooks that stay if they fail, under a name that the next attempt needs.
	FailedHooks []FailedHook `json:"failed_hooks"`
	// StaleCRDs are the files of crds/ that are new or have changed, and that the upgrade does not apply.
	StaleCRDs []StaleCRD `json:"stale_crds"`
	// Finalized are the custom resources that an uninstall deletes after the controller which has to let them go.
	Finalized []Finalized `json:"finalized"`
	// Drifts are the reasons for which Argo CD is wrong about whether an Application is in sync.
	Drifts []Drift `json:"drifts"`
	// BrokenCalls are the Services that the API server is told to call, and cannot.
	BrokenCalls []BrokenCall `json:"broken_calls"`
	// Differences are what one version of Helm does with the case and another does not.
	Differences []Difference `json:"differences"`
}

// Helm is the version of Helm that applies the case.
type Helm struct {
	// Version is for messages. A rule should test a behaviour, such as server_side_apply, instead.
	Version         string `json:"version"`
	ServerSideApply bool   `json:"server_side_apply"`
}

// Cluster is what the user has said of the cluster.
type Cluster struct {
	// KubeMinor is 34 for Kubernetes 1.34.
	KubeMinor int `json:"kube_minor"`
	// Nodes is 0 if it is unknown.
	Nodes int `json:"nodes"`
	// LoadBalancer is "present", "absent" or "unknown".
	LoadBalancer string `json:"load_balancer"`
	// StorageBinding is "Immediate", "WaitForFirstConsumer", "none" or "unknown".
	StorageBinding string `json:"storage_binding"`
}

// Ref names an object at one step. A rule returns it to say which object a finding is about.
type Ref struct {
	ID        string `json:"id"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	Release   string `json:"release"`
	// Phase is "crds", "regular" or a hook's event, such as "pre-install". It is "existing" for what the cluster has already.
	Phase string `json:"phase"`
}

// Step is one command.
type Step struct {
	// Action is "install", "upgrade", "rollback", "uninstall" or "reinstall". For one of the other hooks it may also be "test".
	Action string `json:"action"`
	// Declared is true for a step that the user asked for, and false for the later ones that chartguard adds.
	Declared bool `json:"declared"`
	// Deployer is "helm", "argocd" or "kubectl".
	Deployer string `json:"deployer"`
	// Wait is "none", "legacy" for Helm 3's, "watcher" for Helm 4's, or "health" for Argo CD's.
	Wait string `json:"wait"`
	// Tool is "flux", "argocd", "helmfile", "terraform", "fleet", "k3s" or "kustomize" if one of those runs the step, and else empty.
	Tool string `json:"tool"`
	// ServerSide is set if the objects are applied server-side.
	ServerSide bool `json:"server_side"`
	// TakesOwnership is set if the step takes over an object that belongs to another.
	TakesOwnership bool `json:"takes_ownership"`
	// Retries is set if the tool tries the step again after a failure.
	Retries bool `json:"retries"`
	// Forces, RollsBack, CreatesNamespace and ReusesValues stand for Helm's --force, --atomic, --create-namespace and
	// --reuse-values, or for a deployer's settings to that effect.
	Forces           bool `json:"forces"`
	RollsBack        bool `json:"rolls_back"`
	CreatesNamespace bool `json:"creates_namespace"`
	ReusesValues     bool `json:"reuses_values"`
}
