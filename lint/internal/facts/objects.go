package facts

// Object is a manifest.
type Object struct {
	Object Ref            `json:"object"`
	Step   Step           `json:"step"`
	Body   map[string]any `json:"body"`
}

// Violation is a field that the API server does not take as it stands.
type Violation struct {
	Object Ref  `json:"object"`
	Step   Step `json:"step"`
	// Reason is "wrong-type", "unknown-field", "repeated-key", "repeated-item", "invalid-name",
	// "empty-reference", "missing-volume", "exclusive-fields", "selector-mismatch", "headless-type", "invalid-value",
	// "null-field", "leftover-field", "unpatchable-item", "template-action", or, for what Flux leaves out of a plain object,
	// "lost-labels" and "dropped-field". From admission it is "pod-security", "limit-range", "quota" or "missing-class", and Detail is then a sentence of its own. With "project" a project of Argo CD
	// forbids the kind, and Detail is its name.
	Reason string   `json:"reason"`
	Path   []string `json:"path"`
	// Field is Path as Kubernetes writes it.
	Field string `json:"field"`
	// Detail completes a sentence that begins with the field.
	Detail string `json:"detail"`
	// Fix says what to change, where the rule's general advice would mislead. Otherwise it is empty.
	Fix string `json:"fix"`
	// Meant is the name that an unknown field is a slip for, or empty.
	Meant string `json:"meant"`
	// Blank is set if the field is written, but with nothing in it.
	Blank bool `json:"blank"`
	// Tolerated is set if the API server accepts the object, though it may refuse its pods.
	Tolerated bool `json:"tolerated"`
	// UntilMinor is the minor version of Kubernetes that lifts the restriction, or 0.
	UntilMinor int `json:"until_minor"`
	// Unlisted is set if the field takes one of a few values, and has another.
	Unlisted bool `json:"unlisted"`
	// RefusedByClient is set for an unknown field if Helm itself checks the object against the cluster's schema.
	RefusedByClient bool `json:"refused_by_client"`
	// Assumes lists what must hold for the cluster to agree.
	Assumes []string `json:"assumes"`
	// AwaitedPods and Starts are those of the workload, as in Pod, if the server refuses only its pods or claims.
	AwaitedPods AwaitedPods `json:"gate"`
	Starts      bool        `json:"starts"`
	// By holds the Namespace, the LimitRange or the ResourceQuota for which admission refuses it.
	By []Ref `json:"by"`
}

// Nameless is an object whose name is missing or in doubt.
type Nameless struct {
	Object       Ref  `json:"object"`
	Step         Step `json:"step"`
	HasMetadata  bool `json:"has_metadata"`
	GenerateName bool `json:"generate_name"`
	// DeletePolicies are those of a hook, with the default filled in.
	DeletePolicies []string `json:"delete_policies"`
}

// Unserved is an object of a kind that is not served.
type Unserved struct {
	Object     Ref    `json:"object"`
	Step       Step   `json:"step"`
	APIVersion string `json:"api_version"`
	// Reason is "removed", "too-new", "opt-in" or "no-such-kind" for a built-in group. For another
	// it is "no-crd", "crd-later", "crd-not-upgraded", "crd-unordered" or "version-not-served"; or "crd-in-child", if
	// the CRD comes with an Application that the same sync is to make; or "crd-after-diff", if it comes with an earlier
	// release, and `helmfile apply` asks for the kind before it installs any; or "crd-after-plan", if Terraform does for its plan. It is "stored" if only the release's last revision has a removed apiVersion.
	Reason string `json:"reason"`
	// Minor is the minor version of Kubernetes that removed or added the kind.
	Minor int `json:"minor"`
	// Instead is an apiVersion under which the kind is served, if there is one.
	Instead string `json:"instead"`
	// For "no-crd", Meant is a kind of the same group that it may be a slip for, and Unapplied is set if its own chart
	// has the CRD and does not install it.
	Meant     string `json:"meant"`
	Unapplied bool   `json:"unapplied"`
	// CRD holds the definition, if the case has it.
	CRD []Ref `json:"crd"`
}

// Collision is an object that is created while another of its name exists.
type Collision struct {
	Object Ref  `json:"object"`
	Step   Step `json:"step"`
	Other  Ref  `json:"other"`
	// SameStep is set if one command applies both.
	SameStep  bool `json:"same_step"`
	Identical bool `json:"identical"`
	// Unordered is set if the two releases may run in either order.
	Unordered bool `json:"unordered"`
	// Existed is set if the release already had an object of this name, which is then patched.
	Existed bool `json:"existed"`
	// Refused is set if Helm stops before it applies anything, because the other is not marked as this release's.
	Refused bool `json:"refused"`
	// Owner is "own" if the other comes from this release, "none" if it was there and belongs to no release, or "other".
	Owner string `json:"owner"`
	// OwnerNamespace is the namespace of the other's release.
	OwnerNamespace string `json:"owner_namespace"`
}

// LateNamespace is a Namespace that comes after its first use.
type LateNamespace struct {
	// Object is the first object in it, or the Namespace itself if the release is installed into it.
	Object    Ref  `json:"object"`
	Step      Step `json:"step"`
	Namespace Ref  `json:"namespace"`
}

// DroppedHook is an object with a hook that Helm does not know.
type DroppedHook struct {
	Object Ref `json:"object"`
	// Annotation is Helm's or Argo CD's, and Hook the event in it that the tool does not know.
	Annotation string `json:"annotation"`
	Hook       string `json:"hook"`
	// Absent is set if nothing else makes the object.
	Absent bool `json:"absent"`
}

// Change is a change to an immutable field. If the step is not declared, the chart's next version makes it.
type Change struct {
	Object Ref      `json:"object"`
	Step   Step     `json:"step"`
	Path   []string `json:"path"`
	// Immutable is the immutable field, and Field the first thing in it that changes.
	Immutable string `json:"immutable"`
	Field     string `json:"field"`
	// Expires is set for a Job that is removed some time after it ends.
	Expires bool `json:"expires"`
	// Replaced is set if the manifest changes nothing there, and is sent whole, without what the cluster has filled in.
	Replaced bool `json:"replaced"`
	// Detail has the server's words, if they say more than that the field is immutable.
	Detail string `json:"detail"`
}

// SwitchToRecreate is a Deployment whose strategy becomes Recreate.
type SwitchToRecreate struct {
	Object Ref  `json:"object"`
	Step   Step `json:"step"`
}

// Dangling is a reference, by name or by labels, that finds no object or not its port.
type Dangling struct {
	Object Ref      `json:"object"`
	Path   []string `json:"path"`
	// Kind is that of the target, and "Pod" for the pods of any workload. Name is empty for a selector.
	Kind string `json:"kind"`
	Name string `json:"name"`
	// State is "absent", "no-match" or "no-port".
	State string `json:"state"`
	// Nearest holds the object that lacks the port or, if there is one, the one that was probably meant.
	Nearest []Ref `json:"nearest"`
	// Label is a key of the selector that the nearest object does not match. It is empty if only its namespace differs.
	Label string `json:"label"`
	// Port is the one that is missing, and Ports are those that the nearest object has.
	Port  string   `json:"port"`
	Ports []string `json:"ports"`
}

// UnusedSecret is a Secret that nothing uses.
type UnusedSecret struct {
	// Object is the Secret, or the custom resource that makes it under Name.
	Object Ref    `json:"object"`
	Name   string `json:"name"`
	// Workload is one of the same chart.
	Workload Ref `json:"workload"`
}
