package fleet_test

import (
	"testing"

	"github.com/chartguard/chartguard/lint/internal/deployer/deployertest"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

const local = "helm: {chart: ../charts/a}\n"

func TestFleet(t *testing.T) {
	deployertest.Run(t, map[string]deployertest.Case{
		"a GitRepo names and picks the bundles": {
			Files: testfiles.Files{
				"repo.yaml":     "{apiVersion: fleet.cattle.io/v1alpha1, kind: GitRepo, metadata: {name: ops}, spec: {paths: [db, web]}}",
				"db/fleet.yaml": local, "web/fleet.yaml": local + "dependsOn: [{name: ops-db}]", "old/fleet.yaml": local,
			},
			Releases: []string{"default/ops-db charts/a wait=false", "default/ops-web charts/a wait=false jobs=false after=[ops-db]"},
		},
		"order by labels": {
			Files:    testfiles.Files{"a/fleet.yaml": local + "dependsOn: [{selector: {matchLabels: {tier: db}}}]", "b/fleet.yaml": local + "labels: {tier: db}"},
			Releases: []string{"default/b", "after=[b]"},
		},
		"the first customization that matches": {
			Files: testfiles.Files{"a/fleet.yaml": local + `targetCustomizations:
  - {name: prod, clusterSelector: {matchExpressions: [{key: env, operator: In, values: [prod]}]}, namespace: live}
  - {name: lab, clusterName: lab, doNotDeploy: true}
  - {name: rest, clusterSelector: {}, helm: {timeoutSeconds: 60}}`},
			Releases: []string{"for prod: live/a charts/a wait=false", "for rest: default/a charts/a wait=true"},
		},
		"a template": {
			Files:    testfiles.Files{"a/fleet.yaml": "helm:\n  chart: ../charts/a\n  values:\n    host: db.${ .ClusterName }"},
			Releases: []string{"a/fleet.yaml:4(host: db.value-not-known)"}, Skipped: []string{"its templates"},
		},
		"a cluster that no customization selects": {
			Files:    testfiles.Files{"a/fleet.yaml": local + "targetCustomizations: [{name: dev, clusterName: dev}]"},
			Releases: []string{"for dev: default/a", "partial=true cluster=other clusters"}, Skipped: []string{"none of which selects"},
		},
		"ignored files, and a folder outside": {
			Files: testfiles.Files{
				"a/fleet.yaml": "", "a/.fleetignore": "old/\n", "a/old/b.yaml": "{apiVersion: v1, kind: Secret, metadata: {name: b}}", "b/fleet.yaml": "kustomize: {dir: ../..}",
			},
			Plain: []string{}, Flaws: []string{"outside the repository"}, Skipped: []string{"outside the repository"},
		},
		"plain objects and a misspelt key": {
			Files: testfiles.Files{"a/fleet.yaml": "defaultNamspace: web", "a/b.yaml": "{apiVersion: v1, kind: Secret, metadata: {name: b}}"},
			Plain: []string{"a/b.yaml"}, Flaws: []string{"defaultNamspace [defaultNamespace]"},
		},
	})
}
