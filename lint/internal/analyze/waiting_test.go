package analyze

import "testing"

// A late provider and a cycle are found by different code, which must agree on the containers that hold a pod back.
func TestWhichContainersHoldAPodBack(t *testing.T) {
	const (
		waits   = "args: [kubectl wait job/setup]"
		sidecar = waits + ", restartPolicy: Always"
		probe   = "Probe: {tcpSocket: {port: 80}}"
	)
	asInit := func(fields string) string {
		return "initContainers: " + container(fields) + ", containers: [{name: app, image: app}]"
	}
	for _, c := range []struct {
		name, podSpec string
		holds         bool
	}{
		{"an init container", asInit(waits), true},
		{"a command in a variable", asInit("args: [$(RUN)], env: [{name: RUN, value: kubectl wait job/setup}]"), true},
		{"a list of Jobs in a variable", asInit("env: [{name: DEPENDENCY_JOBS, value: 'other,setup'}]"), true},
		{"a sidecar", asInit(sidecar), false},
		{"a sidecar with a startup probe", asInit(sidecar + ", startup" + probe), true},
		{"a sidecar with a readiness probe", asInit(sidecar + ", readiness" + probe), true},
		{"a sidecar with a liveness probe", asInit(sidecar + ", liveness" + probe), false},
		{"a server", "containers: " + container(waits), false},
		{"a server with a readiness probe", "containers: " + container(waits+", readiness"+probe), true},
		{"a server with a liveness probe", "containers: " + container(waits+", liveness"+probe), false},
	} {
		late, cycle := "", ""
		if c.holds {
			late, cycle = "api needs Job/setup: late", "setup needs Deployment/api: circular"
		}
		api := deployment("api", c.podSpec)
		expect(t, c.name+" and a later Job", needsOf(install(t, api, job("setup"+postInstall, "containers: "+container("")))), late)
		expect(t, c.name+" in a cycle", needsOf(install(t, api, job("setup", "containers: "+container("args: [kubectl rollout status deploy/api]")))), cycle)
	}
}

func TestOnlyAStartupProbeLetsASidecarDelayAJob(t *testing.T) {
	for fields, want := range map[string]string{
		"args: ['until nc -z db 443; do :; done']":                                          "",
		"args: ['until nc -z db 443; do :; done'], readinessProbe: {tcpSocket: {port: 80}}": "",
		"args: ['until nc -z db 443; do :; done'], startupProbe: {tcpSocket: {port: 80}}":   "setup needs Service/db: late",
		"env: [{name: DB_HOST, value: db}], startupProbe: {tcpSocket: {port: 80}}":          "",
	} {
		hook := job("setup"+preInstall, "initContainers: "+container("restartPolicy: Always, "+fields)+", containers: [{name: task, image: task}]")
		expect(t, fields, needsOf(install(t, hook, service("db"))), want)
	}
}
