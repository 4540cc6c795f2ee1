package facts

// AwaitedPods says how much of a workload the deployer waits for.
type AwaitedPods struct {
	// Awaited is "all", "some" or "none" of its pods.
	Awaited string `json:"awaited"`
	// Pods is the number of ready pods that end the wait, if that is known.
	Pods int `json:"pods"`
}

// Pod is the pod template of a workload.
type Pod struct {
	Object      Ref         `json:"object"`
	Step        Step        `json:"step"`
	AwaitedPods AwaitedPods `json:"gate"`
	// Starts is false for a CronJob and for 0 replicas.
	Starts bool `json:"starts"`
	Paused bool `json:"paused"`
	// Suspended is set for a Job with spec.suspend, and ExpiresAfter is its ttlSecondsAfterFinished, or -1.
	Suspended    bool `json:"suspended"`
	ExpiresAfter int  `json:"expires_after"`
	// AwaitsOthers is set if the step also waits for the pods of another workload.
	AwaitsOthers bool `json:"awaits_others"`
	// Strategy is the type of its update strategy, and Replaced is set if an upgrade changes the pod template.
	Strategy      string      `json:"strategy"`
	Replaced      bool        `json:"replaced"`
	RestartPolicy string      `json:"restart_policy"`
	SharesPIDs    bool        `json:"shares_pids"`
	Containers    []Container `json:"containers"`
	// ServicePorts are the ports of the Services that select the pods.
	ServicePorts []ServicePort `json:"service_ports"`
	// Injection holds the labels and annotations about sidecars. It is filled only for pods that run to completion.
	Injection   []InjectionMark `json:"injection"`
	HostNetwork bool            `json:"host_network"`
}

// InjectionMark is a pod's label or annotation that asks for a sidecar or configures one.
type InjectionMark struct {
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
	// Script is the command, its arguments and the scripts of ConfigMaps that they name, for a pod that runs to completion.
	Script string `json:"script"`
	// Endless is set if its script cannot succeed and may run for ever, in a pod that runs to completion.
	Endless bool            `json:"endless"`
	Ports   []ContainerPort `json:"ports"`
	Probes  []Probe         `json:"probes"`
	// Numbers holds those of the probes' port numbers that also appear in the container's arguments or variables.
	Numbers []int `json:"numbers"`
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
	// Host is empty unless the probe names one in place of the pod's address.
	Host string `json:"host"`
}

// Unstartable is a container that the kubelet does not start.
type Unstartable struct {
	Object      Ref         `json:"object"`
	Step        Step        `json:"step"`
	AwaitedPods AwaitedPods `json:"gate"`
	Path        []string    `json:"path"`
	// Starts is false for a CronJob and for 0 replicas.
	Starts    bool   `json:"starts"`
	Container string `json:"container"`
	// Cause is "image" if the image's name does not parse, "root" if it must and must not run as root,
	// "memory" if its limit is less than a mebibyte, "command" if the program's name holds its arguments too,
	// "sub-path" if a subPathExpr has a variable that is not set, "working-dir" if that is relative, "other-container" if a variable asks for a container that is not there, "long-variable" if one has
	// 128 KiB, "root-mount" for a volume at /, "nested-file" for a file that is mounted within a ConfigMap's or a Secret's
	// volume, or "token-mount" if such a volume leaves no room for the account's token.
	Cause string `json:"cause"`
	Image string `json:"image"`
}

// Need is an object that a pod needs and does not find in time.
type Need struct {
	Object      Ref         `json:"object"`
	Step        Step        `json:"step"`
	AwaitedPods AwaitedPods `json:"gate"`
	Path        []string    `json:"path"`
	// Kind, Name and Key say what is needed. Key is empty unless the object is there without it.
	Kind string `json:"kind"`
	Name string `json:"name"`
	Key  string `json:"key"`
	// State is "late" if it comes only after the wait for the pod, "deleted" if it is gone by then,
	// "circular" if it waits for the pod in turn, "no-key" or "absent". A script may also find it "blocked" by a
	// NetworkPolicy, a Service with "no-port", a request "forbidden", "no-token" for one, or that what it creates "exists".
	// A Secret is "unmade" if the Provider, a custom resource, made the pod's Secret before a change, and nothing does now.
	State string `json:"state"`
	// Detail is the cause for "deleted", as in a deletion; the port for "no-port" and "blocked"; and the verb and the
	// resource for "forbidden"; and the name of the earlier Secret for "unmade".
	Detail string `json:"detail"`
	// Conditional is set for a "forbidden" request that the script makes only under some condition.
	Conditional bool `json:"conditional"`
	// Running is set if the pods run already and are not replaced, so that only the next one needs it.
	Running bool `json:"running"`
	// Provider holds the object or the Job that makes it. For "absent" that is one of its name in another namespace, if
	// any, and for "blocked" the policy. For "circular" it holds the workloads that wait for each other in order, of which
	// the pod's own is the last.
	Provider []Ref `json:"provider"`
	// Inferred says from what the need or its provider was guessed. It is empty for a plain reference.
	Inferred string `json:"inferred"`
	// ChartMadeName is set if the name is built from the release's, and no value spells it out.
	ChartMadeName bool `json:"own_name"`
	// SuppliedElsewhere is set if something else may supply it: the values switch its creation off,
	// another object names it, or a part of the chart was not rendered.
	SuppliedElsewhere bool `json:"delegated"`
}

// ScriptSlip is a mistake in the text of a shell script.
type ScriptSlip struct {
	Object Ref      `json:"object"`
	Path   []string `json:"path"`
	// Kind is "syntax", "unset" for a variable that nothing sets, "quoted" for one that single quotes keep as text, or
	// "arguments" if the words after `sh -c PROGRAM` do not reach the program.
	Kind     string `json:"kind"`
	Variable string `json:"variable"`
	// Line counts from the start of the script.
	Line int `json:"line"`
}
