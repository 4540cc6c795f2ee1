package facts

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
	// NearMisses are the workloads of its chart that it does not select, if it selects none. Two stand for all that miss alike.
	NearMisses []NearMiss `json:"near_misses"`
	// LoadBalancers are the LoadBalancer Services of the same release, if it is not one itself.
	LoadBalancers []LoadBalancerService `json:"balancers"`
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

// NodePort is a port that a Service asks for on every node.
type NodePort struct {
	Path []string `json:"path"`
	Port int      `json:"port"`
	// Holders are the other Services that have it when this one is applied.
	Holders []Ref `json:"holders"`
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

// BrokenBackend is a backend of an Ingress that names no Service, or no port of its Service.
type BrokenBackend struct {
	Object Ref      `json:"object"`
	Path   []string `json:"path"`
	// Name and Port are what the backend asks for. Port is a number or a name.
	Name string `json:"name"`
	Port string `json:"port"`
	// Service has that name and lacks the port, or has the port and a similar name.
	Service Ref `json:"service"`
}

// LoadBalancerService is a LoadBalancer Service.
type LoadBalancerService struct {
	Object Ref `json:"object"`
	// Annotations holds the keys only.
	Annotations []string `json:"annotations"`
}
