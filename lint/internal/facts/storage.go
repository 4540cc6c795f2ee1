package facts

// Claim is a PersistentVolumeClaim or a StatefulSet's template for one.
type Claim struct {
	Object Ref      `json:"object"`
	Step   Step     `json:"step"`
	Path   []string `json:"path"`
	// Awaited is set if the deployer waits until it is bound.
	Awaited bool `json:"awaited"`
	// Class is "default" if it names none, "named", or "static" if it can bind to a volume that exists.
	Class string `json:"class"`
	// Binding is the mode of its class, if the case defines that class.
	Binding string `json:"binding"`
	// Running are the workloads that mount it during the wait, and Idle those that mount it later or never.
	Running []Ref `json:"running"`
	Idle    []Ref `json:"idle"`
	// InUseBy are the workloads that have it mounted when Helm deletes it, to make it anew as a hook.
	InUseBy []Ref `json:"in_use_by"`
}

// MountedClaim is a claim with the volume that mounts it.
type MountedClaim struct {
	Claim Ref      `json:"claim"`
	Path  []string `json:"path"`
	// Mode is "ReadWriteOnce" or "ReadWriteOncePod".
	Mode string `json:"mode"`
}

// SharedClaim is a workload that mounts an exclusive claim beside other pods.
type SharedClaim struct {
	Object      Ref          `json:"object"`
	Step        Step         `json:"step"`
	AwaitedPods AwaitedPods  `json:"gate"`
	Mounted     MountedClaim `json:"mounted"`
	// Other holds a workload that has the claim already. It is empty if only the object's own pods share it.
	Other []Ref `json:"other"`
	// Static is set if the claim can bind to a volume that exists, which may be a folder of the nodes or a share.
	Static bool `json:"static"`
	// Placement is "together" if the pods are kept on one node, "apart" if they are kept on several, or "free".
	Placement string `json:"placement"`
}
