package lint

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

// daemonSet takes the rest of its container's and its pod's spec.
func daemonSet(name, rest string) string {
	return "\n---\n" + strings.NewReplacer("Deployment", "DaemonSet", "proxy", name).Replace(proxy) + rest
}

// gravity returns the severities of a rule's findings on a template.
func gravity(t *testing.T, template, rule string) string {
	t.Helper()
	var severities []string
	for _, finding := range lintChart(t, testfiles.Files{"templates/a.yaml": template}, Request{Explore: new(false)}).Findings {
		if finding.Rule == rule {
			severities = append(severities, string(finding.Severity))
		}
	}
	return strings.Join(severities, " ")
}

func TestAHostPortIsSharedOnlyOnCommonNodes(t *testing.T) {
	t.Parallel()
	const port = "          ports: [{containerPort: 80, hostPort: 80}]\n"
	affinity := func(terms string) string {
		return "      affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [" + terms + "]}}}"
	}
	first := daemonSet("first", port+"      nodeSelector: {pool: a}")
	for other, severity := range map[string]string{
		"{matchExpressions: [{key: pool, operator: In, values: [b, c]}]}":                                               "",
		"{matchExpressions: [{key: pool, operator: NotIn, values: [a]}]}":                                               "",
		"{matchExpressions: [{key: pool, operator: DoesNotExist}]}":                                                     "",
		"{matchExpressions: [{key: pool, operator: In, values: [a, b]}]}":                                               "warning",
		"{matchExpressions: [{key: pool, operator: NotIn, values: [b]}]}":                                               "warning",
		"{matchExpressions: [{key: pool, operator: DoesNotExist}]}, {matchExpressions: [{key: gpu, operator: Exists}]}": "warning",
	} {
		t.Run(other, func(t *testing.T) {
			want(t, gravity(t, first+daemonSet("second", port+affinity(other)), "rollout/shared-host-port"), severity)
		})
	}
}

func TestADaemonSetLeavesNoNodeToWhatRepelsIt(t *testing.T) {
	t.Parallel()
	for term, severity := range map[string]string{
		"labelSelector: {matchExpressions: [{key: app, operator: Exists}]}":                        "error",
		"labelSelector: {matchLabels: {app: proxy}}":                                               "",
		"labelSelector: {matchExpressions: [{key: app, operator: Exists}]}, matchLabelKeys: [app]": "",
		"labelSelector: {matchLabels: {app: agent}}, namespaces: [other]":                          "",
	} {
		t.Run(term, func(t *testing.T) {
			repels := "      affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, " + term + "}]}}"
			want(t, gravity(t, proxy+repels+daemonSet("agent", ""), "rollout/broad-anti-affinity"), severity)
		})
	}
}

func TestADaemonSetSpreadsAClaimOverNodes(t *testing.T) {
	t.Parallel()
	for mode, severity := range map[string]string{"[ReadWriteOnce]": "warning", "[ReadWriteMany]": "", "[ReadWriteOnce], volumeName: folder": ""} {
		t.Run(mode, func(t *testing.T) {
			claim := object("v1", "PersistentVolumeClaim", "data", "spec: {accessModes: "+mode+", resources: {requests: {storage: 1Gi}}}")
			mounts := daemonSet("agent", "      volumes: [{name: d, persistentVolumeClaim: {claimName: data}}]")
			want(t, gravity(t, claim+mounts, "rollout/shared-claim"), severity)
		})
	}
}

func TestThreeReplicasLeaveNoZoneSpare(t *testing.T) {
	t.Parallel()
	const zones = "      affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: " +
		"[{topologyKey: topology.kubernetes.io/zone, labelSelector: {matchLabels: {app: proxy}}}]}}\n"
	for replicas, severity := range map[string]string{"2": "", "3": "warning", "4": ""} {
		t.Run(replicas, func(t *testing.T) {
			want(t, gravity(t, proxy+zones+"  replicas: "+replicas, "rollout/anti-affinity"), severity)
		})
	}
}

func TestATolerationMayFindANodeWithoutTheDaemonSet(t *testing.T) {
	t.Parallel()
	const port = "          ports: [{containerPort: 80, hostPort: 80}]\n"
	edge := proxy + port + "      tolerations: [{key: edge, operator: Exists}]"
	want(t, gravity(t, edge+daemonSet("agent", port), "rollout/shared-host-port"), "warning")
	want(t, gravity(t, edge+daemonSet("agent", port+"      tolerations: [{operator: Exists}]"), "rollout/shared-host-port"), "error")
}

func TestAHookMayFreeAClaimForTheNext(t *testing.T) {
	t.Parallel()
	const mounts = "      volumes: [{name: d, persistentVolumeClaim: {claimName: data}}]"
	shared := proxy + mounts + object("v1", "PersistentVolumeClaim", "data", "spec: {accessModes: [ReadWriteOncePod], resources: {requests: {storage: 1Gi}}}") +
		fmt.Sprintf(hookJob, "post-install", "args: [seed]") + mounts
	scales := strings.ReplaceAll(fmt.Sprintf(hookJob, "post-install", "args: [kubectl scale deploy/proxy --replicas=0]"), "setup", "halt")
	want(t, gravity(t, shared, "rollout/shared-claim"), "error")
	want(t, gravity(t, shared+scales, "rollout/shared-claim"), "")
}
