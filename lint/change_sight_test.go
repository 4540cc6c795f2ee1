package lint

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

func application(name, source string) string {
	return fmt.Sprintf("apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: %s}\nspec:\n  destination: {namespace: web}\n  %s\n", name, source)
}

func fluxKustomization(name, rest string) string {
	return fmt.Sprintf("---\napiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: %s, namespace: web}\n"+
		"spec: {sourceRef: {kind: GitRepository, name: own}, %s}\n", name, rest)
}

func TestAChangeThatHidesReleasesDoesNotPass(t *testing.T) {
	t.Parallel()
	const namespace = "apiVersion: v1\nkind: Namespace\nmetadata: {name: data}\n"
	app := func(revision string) string {
		return application("shop", "source: {repoURL: 'https://example.com/ops', path: c, targetRevision: "+revision+"}")
	}
	cluster := func(path, needed string) string {
		return fluxKustomization("base", "prune: true, path: "+path) + fluxKustomization("far", "path: far, dependsOn: [{name: "+needed+"}]")
	}
	flux := testfiles.Files{"prod/all.yaml": cluster("base", "base"), "base/a.yaml": namespace, "base/kustomization.yaml": "resources: [a.yaml]"}
	helmfile := testfiles.Files{
		"helmfile.yaml": "environments: {default: {}, prod: {}}\n---\nreleases: [{name: a, chart: ./c, values: ['{{ .Environment.Name }}.yaml']}]",
		"default.yaml":  "{}", "prod.yaml": "{}",
	}
	for name, c := range map[string]struct {
		before, after testfiles.Files
		want, reason  string
	}{
		"broken YAML":         {testfiles.Files{"a.yaml": app("HEAD")}, testfiles.Files{"a.yaml": app("HEAD") + "bad: ["}, "incomplete", "cannot be read"},
		"the same in a set":   {testfiles.Files{"a.yaml": app("HEAD")}, testfiles.Files{"a.yaml": app("HEAD") + "# {{ a }}\nbad: ["}, "incomplete", "cannot be read"},
		"a new broken file":   {testfiles.Files{}, testfiles.Files{"a.yaml": app("HEAD") + "bad: ["}, "incomplete", "cannot be read"},
		"a new template":      {testfiles.Files{}, testfiles.Files{"a.yaml": app("HEAD") + "{{ if a }}"}, "incomplete", "nothing says what fills it in"},
		"another revision":    {testfiles.Files{"apps/docs/a.yaml": app("v1")}, testfiles.Files{"apps/docs/a.yaml": app("v2")}, "incomplete", "another git revision"},
		"a misspelt path":     {flux, testfiles.Files{"prod/all.yaml": cluster("bse", "base")}, "incomplete", "taken to keep running"},
		"a misspelt need":     {flux, testfiles.Files{"prod/all.yaml": cluster("base", "bse")}, "incomplete", "needs web/bse"},
		"a broken build":      {flux, testfiles.Files{"base/kustomization.yaml": "resources: [a.yaml, b.yaml]"}, "failed, render/declaration at prod/all.yaml", "taken to keep running"},
		"a lost default file": {helmfile, testfiles.Files{"default.yaml": ""}, "incomplete", "default environment"},
	} {
		t.Run(name, func(t *testing.T) {
			c.before["c/Chart.yaml"], c.before["c/templates/a.yaml"] = chartFile, proxy
			change(t, c.before, c.after)
			got, report := judgeChange(t, Request{NewOnly: true})
			if want(t, got, c.want); c.reason != "" {
				wantSkipped(t, report, c.reason)
			}
			text, err := diffIn(t, Request{ChangedSince: "main"})
			testfiles.Equal(t, []bool{false, c.reason != ""}, []bool{strings.Contains(string(text), "deleted"), errors.Is(err, ErrIncomplete)})
		})
	}
}

func TestRemovingTheLastReleaseIsAnUninstall(t *testing.T) {
	t.Parallel()
	change(t, testfiles.Files{"c/Chart.yaml": chartFile, "c/templates/a.yaml": proxy, "apps/a.yaml": helmRelease("a", "c", "")}, testfiles.Files{"apps": ""})
	text, err := diffIn(t, Request{ChangedSince: "main"})
	testfiles.Must(t, err)
	want(t, strings.Contains(string(text), "# Deployment proxy is deleted"), "true")
}

func TestALostFileOfTheOwnRepositoryFailsItsApplication(t *testing.T) {
	t.Parallel()
	sources := "sources: [{repoURL: 'https://example.com/ops', path: c, helm: {valueFiles: [$v/prod.yaml]}}, {repoURL: 'https://example.com/ops', ref: v}]"
	change(t, testfiles.Files{"c/Chart.yaml": chartFile, "c/templates/a.yaml": proxy, "a.yaml": application("a", sources), "prod.yaml": "{}"}, testfiles.Files{"prod.yaml": ""})
	got, _ := judgeChange(t, Request{})
	want(t, got, "failed, render/declaration at a.yaml")
}

func TestAFindingThatSpreadsToTheDefaultsIsNew(t *testing.T) {
	t.Parallel()
	files := testfiles.Files{"c/Chart.yaml": chartFile, "c/templates/a.yaml": fmt.Sprintf(configMap, "{{ .Values.name }}", "b"), "c/values.yaml": "name: good", "c/ci/odd-values.yaml": "name: Bad"}
	for values, verdict := range map[string]string{"name: Bad": "failed, name/invalid at c/templates/a.yaml", "name: better": "passed"} {
		t.Run(values, func(t *testing.T) {
			change(t, files, testfiles.Files{"c/values.yaml": values})
			got, _ := judgeChange(t, Request{NewOnly: true})
			want(t, got, verdict)
		})
	}
}

func TestAClusterOfPlainManifestsIsChecked(t *testing.T) {
	t.Parallel()
	testfiles.Make(t, testfiles.Files{"prod/all.yaml": fluxKustomization("base", "path: base"), "base/a.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, namespace: web}\n"})
	report, err := runIn(t, Request{})
	testfiles.Must(t, err)
	want(t, report.Summary.Verdict, "passed")
	text, err := inspectIn(t, Request{})
	testfiles.Must(t, err)
	want(t, strings.Contains(string(text), `"deployer": "flux"`), "true")
}

func TestAFindingOnAKustomizationNamesNoHelmVersion(t *testing.T) {
	t.Parallel()
	const claim = "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {name: a, namespace: default}\n" +
		"spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}"
	testfiles.Make(t, testfiles.Files{"prod/all.yaml": fluxKustomization("base", "path: base, wait: true"), "base/a.yaml": claim})
	report, err := runIn(t, Request{})
	testfiles.Must(t, err)
	finding := only(t, report, "wait/unmounted-claim")
	want(t, []bool{len(finding.When.Helm) > 0, strings.Contains(finding.Fix, "Helm")}, "[false false]")
}

func TestAPatternListsNoFolderOutsideTheRepository(t *testing.T) {
	t.Parallel()
	change(t, testfiles.Files{"c/Chart.yaml": chartFile, "c/templates/a.yaml": proxy, "../outside/private.yaml": "{}"},
		testfiles.Files{"helmfile.yaml": "releases: [{name: a, chart: ./c, values: ['../outside/*']}]"})
	_, report := judgeChange(t, Request{})
	message := only(t, report, "render/declaration").Message
	testfiles.Equal(t, []bool{true, false}, []bool{strings.Contains(message, "outside the repository"), strings.Contains(message, "private")})
}

func TestTheChangeThatMeetsAKnownFaultHasANewFinding(t *testing.T) {
	t.Parallel()
	const template = "c/templates/a.yaml"
	pods := proxy + "          ports: [{containerPort: 80, hostPort: 80}]\n"
	for name, c := range map[string]struct{ after, want string }{
		"the pods change": {strings.Replace(pods, "image: proxy", "image: proxy:2", 1), "failed, rollout/host-port at " + template},
		"the pods stay":   {pods + object("v1", "ConfigMap", "settings", ""), "passed"},
	} {
		t.Run(name, func(t *testing.T) {
			change(t, testfiles.Files{"c/Chart.yaml": chartFile, template: pods}, testfiles.Files{template: c.after})
			got, _ := judgeChange(t, Request{NewOnly: true})
			want(t, got, c.want)
		})
	}
}

func TestTheBaseIsJudgedUnderItsOwnKubernetes(t *testing.T) {
	t.Parallel()
	budget := object("policy/v1beta1", "PodDisruptionBudget", "proxy", "spec: {maxUnavailable: 1}")
	for version, verdict := range map[string]string{"1.24": "failed, api/not-served at c/templates/a.yaml", "1.25": "passed"} {
		t.Run(version, func(t *testing.T) {
			before := testfiles.Files{"c/Chart.yaml": chartFile, "c/templates/a.yaml": budget, ".chartguard.yaml": "kubeVersion: '" + version + "'"}
			change(t, before, testfiles.Files{".chartguard.yaml": "kubeVersion: '1.26'"})
			got, _ := judgeChange(t, Request{NewOnly: true})
			want(t, got, verdict)
		})
	}
}

func TestAFindingOnAPlainObjectSpeaksOfItsOwnTool(t *testing.T) {
	t.Parallel()
	const claim = "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {name: a, namespace: data}\n" +
		"spec: {storageClassName: %s, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}"
	before := testfiles.Files{
		"prod/all.yaml": fluxKustomization("base", "prune: true, path: base"), "base/claim.yaml": fmt.Sprintf(claim, "slow"), "base/namespace.yaml": object("v1", "Namespace", "data", ""),
	}
	for rule, after := range map[string]testfiles.Files{
		"rollout/immutable-field": {"base/claim.yaml": fmt.Sprintf(claim, "fast")},
		"rollout/data-loss":       {"base/namespace.yaml": ""},
	} {
		t.Run(rule, func(t *testing.T) {
			change(t, before, after)
			_, report := judgeChange(t, Request{})
			finding := only(t, report, rule)
			want(t, strings.HasPrefix(finding.Message, "the apply "), "true")
			advice := strings.ToLower(finding.Symptom + finding.Fix)
			want(t, []bool{strings.Contains(advice, "helm"), strings.Contains(advice, "upgrade")}, "[false false]")
		})
	}
}
