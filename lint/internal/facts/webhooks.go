package facts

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
	// Broad is set if it intercepts built-in kinds, and nothing has to opt in with a label.
	Broad bool `json:"broad"`
	// Alone is set if no other release follows in the case.
	Alone bool `json:"alone"`
}

// Server is a workload that answers a webhook.
type Server struct {
	Object      Ref         `json:"object"`
	AwaitedPods AwaitedPods `json:"gate"`
	// Intercepted is set if the webhook is asked about the workload's own pods.
	Intercepted bool `json:"intercepted"`
	// AfterWebhook is set if the webhook is registered at a time when none of its pods runs.
	AfterWebhook bool `json:"after_webhook"`
}

// Admission is a request that reaches a webhook before the webhook is known to be ready.
type Admission struct {
	Object Ref  `json:"object"`
	Step   Step `json:"step"`
	// Operation is "CREATE", "UPDATE" or "DELETE". ForPods is set if it is the object's pods that are intercepted.
	Operation     string `json:"operation"`
	ForPods       bool   `json:"for_pods"`
	Configuration Ref    `json:"configuration"`
	Webhook       string `json:"webhook"`
	FailsClosed   bool   `json:"fails_closed"`
	Conditional   bool   `json:"conditional"`
	Service       string `json:"service"`
	Server        Ref    `json:"server"`
	// ServerStep and ServerAwaitedPods say how the server was applied and awaited.
	ServerStep        Step        `json:"server_step"`
	ServerAwaitedPods AwaitedPods `json:"server_gate"`
	// State is "not-applied", "starting", "restarting", "unordered" or "uninstalled".
	State string `json:"state"`
	// Paused is set if the deployer waited for something else, or began a new command, since the server was applied.
	Paused bool `json:"paused"`
}

// BrokenCall is a Service that a webhook, an APIService or a CRD's conversion names, and that the API server cannot call.
type BrokenCall struct {
	Object Ref      `json:"object"`
	Step   Step     `json:"step"`
	Path   []string `json:"path"`
	// Webhook is the name of an admission webhook, and Resources are those that it intercepts. Both are empty for the others.
	Webhook   string   `json:"webhook"`
	Resources []string `json:"resources"`
	// FailsClosed is set if a request fails when the call does.
	FailsClosed bool   `json:"fails_closed"`
	Service     string `json:"service"`
	Namespace   string `json:"namespace"`
	Port        int    `json:"port"`
	// Problem is "no-service", "other-namespace", "no-port", "no-pods", "blocked" by a NetworkPolicy, "wrong-name" if
	// the server's certificate is for other hosts, or "untrusted" if it is not from the CA in caBundle.
	Problem string `json:"problem"`
	// By holds the Service, the NetworkPolicy, the Certificate or the Secret that shows it.
	By []Ref `json:"by"`
}
