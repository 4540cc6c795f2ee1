package facts

// HostPort is a port of the node that a pod takes.
type HostPort struct {
	Path     []string `json:"path"`
	Port     int      `json:"port"`
	Protocol string   `json:"protocol"`
	// HostIP is empty for all of the node's addresses.
	HostIP string `json:"host_ip"`
	// HostNetwork is set if it is a containerPort that counts because of hostNetwork.
	HostNetwork bool `json:"host_network"`
}

// Rollout is a workload whose pods cannot all share a node or a volume.
type Rollout struct {
	Object      Ref         `json:"object"`
	Step        Step        `json:"step"`
	AwaitedPods AwaitedPods `json:"gate"`
	// Changed is set if this step replaces running pods, and Last if no later declared step applies the workload.
	Changed bool `json:"changed"`
	Last    bool `json:"last"`
	// Replicas is 1 for a DaemonSet.
	Replicas int `json:"replicas"`
	// Surges is set if a new pod must be ready before any old one goes, by the controller's arithmetic.
	Surges bool `json:"surges"`
	// Pinned is set if the pods can run on one node only.
	Pinned bool `json:"pinned"`
	// HostPorts are the pods' ports, and HeldPorts those of them that the pods being replaced hold too.
	HostPorts []HostPort `json:"host_ports"`
	HeldPorts []HostPort `json:"held_ports"`
	// AntiAffinity holds the required terms by which the pods keep off each other's node.
	AntiAffinity []AntiAffinity `json:"anti_affinity"`
	// ZoneAntiAffinity holds those by which they keep out of each other's zone.
	ZoneAntiAffinity []AntiAffinity `json:"zone_anti_affinity"`
	// Claims are the claims, shared by all replicas, that only one node or one pod may mount.
	Claims        []MountedClaim `json:"claims"`
	ServesWebhook bool           `json:"serves_webhook"`
}

// AntiAffinity is a required term that matches the pods themselves.
type AntiAffinity struct {
	Path []string `json:"path"`
	// PerRevision is set if it leaves out the pods of other revisions.
	PerRevision bool `json:"per_revision"`
}

// PortClash is a workload that wants a host port which another has.
type PortClash struct {
	Object Ref      `json:"object"`
	Step   Step     `json:"step"`
	Other  Ref      `json:"other"`
	Port   HostPort `json:"port"`
	// Pods is the sum of both replica counts.
	Pods int `json:"pods"`
	// Nodes is "same", "disjoint" or "unknown", by what both ask of their nodes.
	Nodes string `json:"nodes"`
	// Pinned is set if both can run on one node only.
	Pinned bool `json:"pinned"`
}

// AntiAffinityGroup is a workload and others that run beside it, of which required anti-affinity lets no two share a
// node.
type AntiAffinityGroup struct {
	Object      Ref         `json:"object"`
	Step        Step        `json:"step"`
	AwaitedPods AwaitedPods `json:"gate"`
	Others      []Ref       `json:"others"`
	// Owner has the term, at Path, that keeps the object and the first of the others apart.
	Owner Ref      `json:"owner"`
	Path  []string `json:"path"`
	// Nodes is the least number of nodes that they need together.
	Nodes int `json:"nodes"`
	// Unsatisfiable is set if more nodes would not help: one is a DaemonSet on the other's nodes, or both are pinned to
	// one node.
	Unsatisfiable bool `json:"cornered"`
}
