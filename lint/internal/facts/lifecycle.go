package facts

// Deletion is an object that a step deletes, or a volume that it stops using.
type Deletion struct {
	// Object is where to report it: what replaces the deleted object, the hook that deletes it, or else itself.
	Object  Ref  `json:"object"`
	Step    Step `json:"step"`
	Deleted Ref  `json:"deleted"`
	// Cause is "upgrade" if it left the manifest, "uninstall", "script", a hook's delete policy, or "unmounted" for a
	// claim, or a StatefulSet's claims, that the new pods do not get. It is "renamed" if a tool uninstalls the release
	// because that, its chart or an object above it has got another name, and "failure" if it does so after a failed upgrade.
	Cause string `json:"cause"`
	// Replaced is set if Object is new, and takes its place.
	Replaced bool `json:"replaced"`
	// Awaited is set if the step goes on only once it has gone.
	Awaited bool `json:"awaited"`
	// Holders are the workloads whose pods keep a claim from going, even if they have ended.
	Holders []Ref `json:"holders"`
	// Contents are the objects of the case that go with a Namespace or a CRD.
	Contents []Ref `json:"contents"`
	// Retained is set if the claim's volume is known to outlast it.
	Retained bool `json:"retained"`
	// Needed is set if a pod of the step needs it, which is then among the needs.
	Needed bool `json:"needed"`
}

// Conflict is a field that the manifest states, and that another manager has changed since the last step.
type Conflict struct {
	Object Ref      `json:"object"`
	Step   Step     `json:"step"`
	Path   []string `json:"path"`
	// Field is Path as Kubernetes writes it.
	Field string `json:"field"`
	// Manager is "autoscaler", "aggregation", "injector", "controller" or "script". By holds the object behind it, if there is one.
	Manager string `json:"manager"`
	By      []Ref  `json:"by"`
	// Certain is false if the manager only may have changed it.
	Certain bool `json:"certain"`
}

// ChangedSecret is a key of a Secret whose value an upgrade changes, though no one asked for that.
type ChangedSecret struct {
	Object Ref      `json:"object"`
	Step   Step     `json:"step"`
	Path   []string `json:"path"`
	Key    string   `json:"key"`
	// Change is "random" if it is drawn again, or "encoded" if the new value is the old one in base64.
	Change string `json:"change"`
	// Keepers are the workloads that get it and have a volume that outlasts their pods.
	Keepers []Keeper `json:"keepers"`
}

// Keeper is a workload that may have stored what it made of a secret.
type Keeper struct {
	Object Ref `json:"object"`
	// Name is that of the variable or the file as which it gets the value.
	Name string `json:"name"`
}

// FailedHook is a Job or a Pod whose delete policy leaves it in place after a failure.
type FailedHook struct {
	Object Ref  `json:"object"`
	Step   Step `json:"step"`
}

// StaleCRD is a CRD in the crds/ of an upgrade, of which the cluster keeps an older state or none.
type StaleCRD struct {
	Object Ref  `json:"object"`
	Step   Step `json:"step"`
	// Change is "new", "version" if it serves the further version Version, or "other".
	Change  string `json:"change"`
	Version string `json:"version"`
	// Watchers are the release's workloads whose roles name its resource.
	Watchers []Ref `json:"watchers"`
}

// Finalized is a custom resource with the workload of its own release that holds it with a finalizer.
type Finalized struct {
	Object     Ref `json:"object"`
	Controller Ref `json:"controller"`
	// Stated is set if the manifest has a finalizer. Otherwise only the controller's role suggests one.
	Stated bool `json:"stated"`
}

// Drift is an object about which Argo CD's comparison misleads.
type Drift struct {
	Object Ref `json:"object"`
	// Cause is "random" if the field at Path differs in each render, or "only-hooks" if the Application has nothing to compare.
	Cause string   `json:"cause"`
	Path  []string `json:"path"`
	// Field is Path as Kubernetes writes it.
	Field string `json:"field"`
}

// BrokenReference is a reference that led to a declared object before a change, and leads to nothing after it.
type BrokenReference struct {
	Object Ref      `json:"object"`
	Path   []string `json:"path"`
	// Kind and Name say what it names now.
	Kind string `json:"kind"`
	Name string `json:"name"`
	// Cause is "redirected" if the field names another object, "removed" if the change deletes the target, "no-port" if
	// the target lacks Port and has Ports, or "moved" if Object has moved to another namespace.
	Cause string   `json:"cause"`
	Port  string   `json:"port"`
	Ports []string `json:"ports"`
	// Former is the object that it led to. For "no-port" it is the target as it is now.
	Former Ref `json:"former"`
	// StillDeclared is set if the change keeps Former.
	StillDeclared bool `json:"still_declared"`
	// Similar is set if Name is near enough to that of Former to be a misspelling.
	Similar bool `json:"similar"`
}
