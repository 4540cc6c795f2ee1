// Package facts is the input of the rules: what Go has established and Rego judges.
// policies/input.schema.json is generated from these types and their comments.
package facts

// Version changes only if a field is removed or changes its meaning.
const Version = 1

// Input holds the facts of one case: some releases, applied in order by one Helm to one cluster.
type Input struct {
	Version int     `json:"version"`
	Helm    Helm    `json:"helm"`
	Cluster Cluster `json:"cluster"`

	// Objects holds each object that a step applies, in the order of applying.
	Objects []Object `json:"objects"`
	// Faults are the reasons for which Helm would stop before it applies anything.
	Faults []Fault `json:"faults"`
	// Settings are the keys of the values that do not do what they seem to.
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
	// Dropped are the objects that Helm leaves out because it does not know their hook.
	Dropped []Dropped `json:"dropped"`
	// Pods describes the containers of each workload.
	Pods []Pod `json:"pods"`
	// Unstartable are the containers that the API server takes and the kubelet does not start.
	Unstartable []Unstartable `json:"unstartable"`
	// Recreations are the Deployments that an upgrade moves to Recreate from a rolling update left to its defaults.
	Recreations []Recreation `json:"recreations"`
	// Rollouts describes each workload whose pods cannot all share a node or a volume.
	Rollouts []Rollout `json:"rollouts"`
	// PortClashes are the pairs of workloads that want one host port.
	PortClashes []PortClash `json:"port_clashes"`
	// SharedClaims are the claims that only one pod or node may mount, and that several pods do.
	SharedClaims []SharedClaim `json:"shared_claims"`
	// Repulsions are the groups of workloads that required anti-affinity keeps off each other's nodes.
	Repulsions []Repulsion `json:"repulsions"`
	// Changes are the changes that an upgrade makes to immutable fields.
	Changes  []Change  `json:"changes"`
	Services []Service `json:"services"`
	Claims   []Claim   `json:"claims"`
	// DeadEnds are the backends of Ingresses that miss a Service of their own chart.
	DeadEnds []DeadEnd `json:"dead_ends"`
	// Needs are the objects that a pod needs and does not find in time.
	Needs []Need `json:"needs"`
	// Webhooks describes each admission webhook that is served from inside the cluster.
	Webhooks []Webhook `json:"webhooks"`
	// Admissions are the requests that reach a webhook before it is known to answer.
	Admissions []Admission `json:"admissions"`
	// Differences are what one Helm does with the case and another does not.
	Differences []Difference `json:"differences"`
}

// Helm is the release that applies the case.
type Helm struct {
	// Version is there for messages. Test the behaviours instead.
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

// Ref names an object at one step. A finding hands it back as its object.
type Ref struct {
	ID        string `json:"id"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	Release   string `json:"release"`
	// Phase is "crds", "regular" or a hook's event, such as "pre-install".
	Phase string `json:"phase"`
}

// Step is one install or upgrade.
type Step struct {
	// Action is "install" or "upgrade".
	Action string `json:"action"`
	// Declared is false for the upgrade that follows what was declared, some day.
	Declared bool `json:"declared"`
	// Deployer is "helm", "argocd" or "kubectl".
	Deployer string `json:"deployer"`
	// Wait is "none", "legacy" for Helm 3's, "watcher" for Helm 4's, or "health" for Argo CD's.
	Wait string `json:"wait"`
}

// Object is a manifest.
type Object struct {
	Object Ref            `json:"object"`
	Step   Step           `json:"step"`
	Body   map[string]any `json:"body"`
}

// Place is a line of a file. Line is 0 if it is not known.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// Fault is a reason for which a chart does not render.
type Fault struct {
	// Kind is "chart", "values", "schema", "bad-schema", "kube-version", "syntax", "too-new",
	// "execution", "required", "fail" or "yaml"; or "too-large", for a release that renders and cannot be stored.
	Kind  string `json:"kind"`
	Step  Step   `json:"step"`
	Place Place  `json:"place"`
	Cause string `json:"cause"`
	// Expression is the part of the template that went wrong, if one did.
	Expression string `json:"expression"`
	Symptom    string `json:"symptom"`
	// Value is the key at fault, if that is known.
	Value string `json:"value"`
	// AfterLookup is set if the chart refuses in a file that has looked for something in the cluster.
	AfterLookup bool `json:"after_lookup"`
	// Releases words the Helm releases that can parse the template, for "too-new".
	Releases string `json:"releases"`
}

// ValueProblem is a key of the values with a problem.
type ValueProblem struct {
	// Problem is "unread", "repeated", "quoted-boolean", "placeholder", "wrong-shape", "swallowed",
	// "exponent", "altered" or "unrendered".
	Problem string `json:"problem"`
	Key     string `json:"key"`
	Place   Place  `json:"place"`
	// ByUser is false for a key that only the chart's own values.yaml sets.
	ByUser bool `json:"by_user"`
	// Meant is a key that is read and that an unread one resembles, if there is one.
	Meant string `json:"meant"`
	// Resembles says how: "case", "spelling", "dotted", "nesting", "wrapped" or "subchart".
	Resembles string `json:"resembles"`
	// Documented is set if the chart's values.yaml has the key.
	Documented bool `json:"documented"`
	// Detail is a few words or a number that depend on the problem. It is never a secret.
	Detail string `json:"detail"`
}

// Violation is a field that the API server does not take as it stands.
type Violation struct {
	Object Ref  `json:"object"`
	Step   Step `json:"step"`
	// Reason is "wrong-type", "unknown-field", "repeated-key", "repeated-item", "invalid-name",
	// "empty-reference", "missing-volume", "exclusive-fields", "selector-mismatch", "headless-type" or "invalid-value".
	Reason string   `json:"reason"`
	Path   []string `json:"path"`
	// Field is Path as Kubernetes writes it.
	Field string `json:"field"`
	// Detail completes a sentence that begins with the field.
	Detail string `json:"detail"`
	// Fix is the cure, where the general one of the reason would mislead. Otherwise it is empty.
	Fix string `json:"fix"`
	// Blank is set if the field is written, but with nothing in it.
	Blank bool `json:"blank"`
	// Tolerated is set if the object is accepted, and its pods are not always.
	Tolerated bool `json:"tolerated"`
	// UntilMinor is the release of Kubernetes that lifts the restriction, or 0.
	UntilMinor int `json:"until_minor"`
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
	// it is "no-crd", "crd-later", "crd-not-upgraded", "crd-unordered" or "version-not-served".
	Reason string `json:"reason"`
	// Minor is the release of Kubernetes that removed or added the kind.
	Minor int `json:"minor"`
	// Instead is an apiVersion under which the kind is served, if there is one.
	Instead string `json:"instead"`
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
	// Existed is set if the release already had an object of this name, which is then patched.
	Existed bool `json:"existed"`
}

// LateNamespace is a Namespace that comes after its first use.
type LateNamespace struct {
	// Object is the first object in it, or the Namespace itself if the release is installed into it.
	Object    Ref  `json:"object"`
	Step      Step `json:"step"`
	Namespace Ref  `json:"namespace"`
}

// Dropped is an object with a hook that Helm does not know.
type Dropped struct {
	Object Ref    `json:"object"`
	Hook   string `json:"hook"`
}

// AwaitedPods says how much of a workload the deployer waits for.
type AwaitedPods struct {
	// Awaited is "all", "some" or "none" of its pods.
	Awaited string `json:"awaited"`
	// Pods is the number of ready pods that end the wait, if that is known.
	Pods int `json:"pods"`
}

// Pod is the pod template of a workload.
type Pod struct {
	Object Ref         `json:"object"`
	Step   Step        `json:"step"`
	Gate   AwaitedPods `json:"gate"`
	// Starts is false for a CronJob and for 0 replicas.
	Starts        bool        `json:"starts"`
	Paused        bool        `json:"paused"`
	RestartPolicy string      `json:"restart_policy"`
	SharesPIDs    bool        `json:"shares_pids"`
	Containers    []Container `json:"containers"`
	// ServicePorts are the ports of the Services that select the pods.
	ServicePorts []ServicePort `json:"service_ports"`
	// Injection holds what asks for a sidecar or says how it is to run, for a pod that is meant to end.
	Injection []Mark `json:"injection"`
}

// Mark is a label or an annotation.
type Mark struct {
	Path  []string `json:"path"`
	Key   string   `json:"key"`
	Value string   `json:"value"`
}

// Container is a container of a pod, or an init container.
type Container struct {
	Path []string `json:"path"`
	Name string   `json:"name"`
	Init bool     `json:"init"`
	// Image is the last part of the image's name, without its tag.
	Image string `json:"image"`
	// Script is the command, its arguments and the scripts of ConfigMaps that they name, for a pod that is meant to end.
	Script string          `json:"script"`
	Ports  []ContainerPort `json:"ports"`
	Probes []Probe         `json:"probes"`
	// Numbers holds those of the probes' port numbers that its arguments or variables mention.
	Numbers []int `json:"numbers"`
}

// Unstartable is a container that the kubelet does not start.
type Unstartable struct {
	Object Ref         `json:"object"`
	Step   Step        `json:"step"`
	Gate   AwaitedPods `json:"gate"`
	Path   []string    `json:"path"`
	// Starts is false for a CronJob and for 0 replicas.
	Starts    bool   `json:"starts"`
	Container string `json:"container"`
	// Cause is "image" if the image's name does not parse, "root" if it must and must not run as root,
	// or "memory" if its limit is less than a mebibyte.
	Cause string `json:"cause"`
	Image string `json:"image"`
}

// Recreation is a Deployment whose strategy becomes Recreate.
type Recreation struct {
	Object Ref  `json:"object"`
	Step   Step `json:"step"`
}

// NodePort is a port that a Service asks for on every node.
type NodePort struct {
	Path []string `json:"path"`
	Port int      `json:"port"`
	// Holders are the other Services that have it when this one is applied.
	Holders []Ref `json:"holders"`
}

// ContainerPort is a port that a container declares.
type ContainerPort struct {
	Name   string `json:"name"`
	Number int    `json:"number"`
}

// Probe is a probe that connects to a port.
type Probe struct {
	// Type is "readinessProbe", "startupProbe" or "livenessProbe".
	Type string   `json:"type"`
	Path []string `json:"path"`
	// PortName is empty if Port is given, and the other way round.
	PortName string `json:"port_name"`
	Port     int    `json:"port"`
}

// ServicePort is a port of a Service.
type ServicePort struct {
	Path []string `json:"path"`
	Port int      `json:"port"`
	// TargetName is empty if Target is given, and the other way round.
	TargetName string `json:"target_name"`
	Target     int    `json:"target"`
	Protocol   string `json:"protocol"`
}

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

// Rollout is a workload whose pods exclude each other.
type Rollout struct {
	Object Ref         `json:"object"`
	Step   Step        `json:"step"`
	Gate   AwaitedPods `json:"gate"`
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

// MountedClaim is a claim with the volume that mounts it.
type MountedClaim struct {
	Claim Ref      `json:"claim"`
	Path  []string `json:"path"`
	// Mode is "ReadWriteOnce" or "ReadWriteOncePod".
	Mode string `json:"mode"`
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

// SharedClaim is a workload that mounts an exclusive claim beside other pods.
type SharedClaim struct {
	Object  Ref          `json:"object"`
	Step    Step         `json:"step"`
	Gate    AwaitedPods  `json:"gate"`
	Mounted MountedClaim `json:"mounted"`
	// Other holds a workload that has the claim already. It is empty if only the object's own pods share it.
	Other []Ref `json:"other"`
	// Static is set if the claim can bind to a volume that exists, which may be a folder of the nodes or a share.
	Static bool `json:"static"`
	// Placement is "together" if the pods are kept on one node, "apart" if they are kept on several, or "free".
	Placement string `json:"placement"`
}

// Repulsion is a workload with those before it, of which no two can share a node.
type Repulsion struct {
	Object Ref         `json:"object"`
	Step   Step        `json:"step"`
	Gate   AwaitedPods `json:"gate"`
	Others []Ref       `json:"others"`
	// Owner has the term, at Path, that keeps the object and the first of the others apart.
	Owner Ref      `json:"owner"`
	Path  []string `json:"path"`
	// Nodes is the least number of nodes that they need together.
	Nodes int `json:"nodes"`
	// Cornered is set if no number helps, because one is a DaemonSet on the other's nodes or both are pinned to one.
	Cornered bool `json:"cornered"`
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
}

// Service is a Service with the workloads behind it.
type Service struct {
	Object Ref  `json:"object"`
	Step   Step `json:"step"`
	// Type is "Ingress" for an Ingress, which is listed only where its address is awaited.
	Type        string            `json:"type"`
	Annotations map[string]string `json:"annotations"`
	// AwaitsAddress is set if the deployer waits until a load balancer has given it an address.
	AwaitsAddress bool          `json:"awaits_address"`
	Ports         []ServicePort `json:"ports"`
	NodePorts     []NodePort    `json:"node_ports"`
	Backends      []Backend     `json:"backends"`
	// NearMisses are the workloads of its chart that it does not select, if it selects none.
	NearMisses []NearMiss `json:"near_misses"`
	// Balancers are the LoadBalancer Services of the same release, if it is not one itself.
	Balancers []Balancer `json:"balancers"`
}

// Backend is a workload that a Service selects.
type Backend struct {
	Object Ref `json:"object"`
	// OnHost is set if its pods use hostNetwork or a host port.
	OnHost    bool     `json:"on_host"`
	PortNames []string `json:"port_names"`
	// PortProtocols holds the protocol of each of PortNames.
	PortProtocols []string `json:"port_protocols"`
	// Injected is set if its pods ask for a sidecar, which may bring ports of its own.
	Injected bool `json:"injected"`
}

// NearMiss is a workload that a Service might have been meant for.
type NearMiss struct {
	Object Ref `json:"object"`
	// Matching, Differing and Missing sort the selector's keys by what the pods' labels have.
	Matching  []string `json:"matching"`
	Differing []string `json:"differing"`
	Missing   []string `json:"missing"`
	// HasPorts is set if it declares every port that the Service targets.
	HasPorts bool `json:"has_ports"`
	// Selected is set if another Service selects it.
	Selected bool `json:"selected"`
}

// DeadEnd is a backend of an Ingress that leads nowhere.
type DeadEnd struct {
	Object Ref      `json:"object"`
	Path   []string `json:"path"`
	// Name and Port are what the backend asks for. Port is a number or a name.
	Name string `json:"name"`
	Port string `json:"port"`
	// Service has that name and lacks the port, or has the port and a similar name.
	Service Ref `json:"service"`
}

// Balancer is a LoadBalancer Service.
type Balancer struct {
	Object Ref `json:"object"`
	// Annotations holds the keys only.
	Annotations []string `json:"annotations"`
}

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

// Need is an object that a pod needs and does not find in time.
type Need struct {
	Object Ref         `json:"object"`
	Step   Step        `json:"step"`
	Gate   AwaitedPods `json:"gate"`
	Path   []string    `json:"path"`
	// Kind, Name and Key say what is needed. Key is empty unless the object is there without it.
	Kind string `json:"kind"`
	Name string `json:"name"`
	Key  string `json:"key"`
	// State is "late" if it comes only after the wait for the pod, "deleted" if it is gone by then,
	// "circular" if it waits for the pod in turn, "no-key" or "absent".
	State string `json:"state"`
	// Provider holds the object or the Job that makes it, unless it is absent. For "circular" it holds the
	// workloads that wait for each other in order, of which the pod's own is the last.
	Provider []Ref `json:"provider"`
	// Inferred says from what the need or its provider was guessed. It is empty for a plain reference.
	Inferred string `json:"inferred"`
	// OwnName is set if the name is built from the release's, and no value spells it out.
	OwnName bool `json:"own_name"`
	// Delegated is set if something else may supply it: the values switch its creation off,
	// another object names it, or a part of the chart was not rendered.
	Delegated bool `json:"delegated"`
}

// Webhook is one webhook of a configuration.
type Webhook struct {
	Object Ref      `json:"object"`
	Step   Step     `json:"step"`
	Path   []string `json:"path"`
	Name   string   `json:"name"`
	// FailsClosed is set if a request fails when the webhook does not answer.
	FailsClosed bool `json:"fails_closed"`
	// Conditional is set if it has matchConditions, which are not evaluated.
	Conditional bool     `json:"conditional"`
	Resources   []string `json:"resources"`
	Service     string   `json:"service"`
	// Backend is "found", "no-service", "no-port", "no-pods" or "unknown".
	Backend string `json:"backend"`
	// Servers are the workloads behind its Service.
	Servers []Server `json:"servers"`
	// Alone is set if no other release follows in the case.
	Alone bool `json:"alone"`
}

// Server is a workload that answers a webhook.
type Server struct {
	Object Ref         `json:"object"`
	Gate   AwaitedPods `json:"gate"`
	// Intercepted is set if the webhook is asked about the workload's own pods.
	Intercepted bool `json:"intercepted"`
	// AfterWebhook is set if the webhook is registered at a time when none of its pods runs.
	AfterWebhook bool `json:"after_webhook"`
}

// Admission is a request that reaches a webhook before that is known to answer.
type Admission struct {
	Object Ref  `json:"object"`
	Step   Step `json:"step"`
	// Operation is "CREATE" or "UPDATE". ForPods is set if it is the object's pods that are intercepted.
	Operation     string `json:"operation"`
	ForPods       bool   `json:"for_pods"`
	Configuration Ref    `json:"configuration"`
	Webhook       string `json:"webhook"`
	FailsClosed   bool   `json:"fails_closed"`
	Conditional   bool   `json:"conditional"`
	Service       string `json:"service"`
	Server        Ref    `json:"server"`
	// ServerStep and ServerGate say how the server was applied and awaited.
	ServerStep Step        `json:"server_step"`
	ServerGate AwaitedPods `json:"server_gate"`
	// State is "not-applied", "starting", "restarting" or "unordered".
	State string `json:"state"`
	// Paused is set if the deployer waited for something else, or began a new command, since the server was applied.
	Paused bool `json:"paused"`
}

// Difference is what one Helm does with the case and another does not.
type Difference struct {
	// Kind is "manifest", "order" or "oldest".
	Kind string `json:"kind"`
	// Object holds the first object that differs, if there is one.
	Object []Ref    `json:"object"`
	Path   []string `json:"path"`
	Place  Place    `json:"place"`
	// From and To are the two releases. For "oldest", To is the first that renders the chart.
	From string `json:"from"`
	To   string `json:"to"`
	// Detail says what differs, and Cause why.
	Detail string `json:"detail"`
	Cause  string `json:"cause"`
}
