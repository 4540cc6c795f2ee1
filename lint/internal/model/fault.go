package model

// FaultKind says why Helm would stop before it applies anything.
type FaultKind string

// The kinds of fault.
const (
	// FaultChart is a chart that does not load.
	FaultChart FaultKind = "chart"
	// FaultValues is a values file that does not parse.
	FaultValues FaultKind = "values"
	// FaultSchema is values that break a schema, and FaultBadSchema a schema that does not compile.
	FaultSchema    FaultKind = "schema"
	FaultBadSchema FaultKind = "bad-schema"
	// FaultKubeVersion is a chart that does not support the cluster's version.
	FaultKubeVersion FaultKind = "kube-version"
	// FaultSyntax is a template that no release parses, and FaultTooNew one that only newer releases do.
	FaultSyntax FaultKind = "syntax"
	FaultTooNew FaultKind = "too-new"
	// FaultExecution is a template that goes wrong.
	FaultExecution FaultKind = "execution"
	// FaultRequired and FaultFail are calls of those two functions.
	FaultRequired FaultKind = "required"
	FaultFail     FaultKind = "fail"
	// FaultYAML is rendered text that is not YAML.
	FaultYAML FaultKind = "yaml"
	// FaultTooLarge is a release that Helm cannot store.
	FaultTooLarge FaultKind = "too-large"
	// FaultDeclaration is a deployer's file from which that deployer can make no objects or no values.
	FaultDeclaration FaultKind = "declaration"
	// FaultUnknownSetting is a field or a kind that a deployer's object has, and that deployer lacks.
	FaultUnknownSetting FaultKind = "unknown-setting"
	// FaultStaleLock is a lock file that disagrees with the dependencies of a deployed chart.
	FaultStaleLock FaultKind = "stale-lock"
	// FaultMissingDependency and FaultDependencyCycle keep a deployer waiting for ever.
	FaultMissingDependency FaultKind = "missing-dependency"
	FaultDependencyCycle   FaultKind = "dependency-cycle"
	// FaultPrunedObject and FaultUndeclaredObject are an object that a deployer needs, and that a change takes out of
	// the repository. The deployer deletes the first, and leaves the second in the cluster.
	FaultPrunedObject     FaultKind = "pruned-object"
	FaultUndeclaredObject FaultKind = "undeclared-object"
	// FaultForbiddenSource is a repository that a change takes off the sourceRepos of an Application's project.
	FaultForbiddenSource FaultKind = "forbidden-source"
)

// Deliberate reports whether the chart's author meant the chart to stop.
func (k FaultKind) Deliberate() bool {
	return k == FaultRequired || k == FaultFail || k == FaultSchema || k == FaultKubeVersion
}
