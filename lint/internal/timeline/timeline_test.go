package timeline

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

// log is a cluster that writes down what it is asked: +name for an object that is applied, and -name for a deleted one.
type log struct {
	live   map[ObjectKey]*Item
	events []string
}

func (l *log) LiveAt(key ObjectKey, _ Moment) *Item { return l.live[key] }
func (l *log) Execute(*Item)                        {}

func (l *log) Apply(item *Item) {
	if earlier := l.live[item.Key()]; earlier != nil {
		earlier.Next = item
	}
	l.live[item.Key()], l.events = item, append(l.events, "+"+item.Name+item.Get("data", "v").Text())
}

func (l *log) Delete(d Deletion) {
	delete(l.live, d.Item.Key())
	l.events = append(l.events, "-"+d.Item.Name)
}

func settings(name, annotations string) string {
	name, version, _ := strings.Cut(name, " ")
	return fmt.Sprintf("---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: %s, annotations: {%s}}, data: {v: %q}}\n", name, annotations, version)
}

func step(release model.Release, documents ...string) *Step {
	parsed, _ := new(manifest.Parser).Parse(strings.Join(documents, ""), helmver.Newest(3))
	return &Step{Release: release, Declared: true, Files: []File{{Name: "all.yaml", Documents: parsed}}}
}

func play(steps ...*Step) (*Timeline, string) {
	cluster := &log{live: map[ObjectKey]*Item{}}
	t := New(Case{Helm: helmver.Newest(3)}, cluster)
	t.Play(steps...)
	return t, strings.Join(cluster.events, " ")
}

var (
	byHelm = model.Release{Name: "shop"}
	byArgo = model.Release{Name: "shop", Within: []string{"shop"}, Method: model.Method{Tool: model.Argo, Deployer: model.ArgoCD, Prunes: true}}
	byFlux = model.Release{Name: "shop", Manifests: []model.File{{}}, Method: model.Method{Tool: model.Flux, Deployer: model.Kubectl, Prunes: true}}
)

func changed(release model.Release, change func(*model.Release)) model.Release {
	change(&release)
	return release
}

func TestWhatEachDeployerAppliesAndDeletes(t *testing.T) {
	const hook, flux = "argocd.argoproj.io/hook: ", "kustomize.toolkit.fluxcd.io/"
	removed := func(r *model.Release) { r.Change = model.Removed }
	renamed := changed(byFlux, func(r *model.Release) { r.Name = "store" })
	for name, c := range map[string]struct {
		steps []*Step
		want  string
	}{
		"Helm runs its hooks around the other objects": {
			[]*Step{step(byHelm, settings("last", "helm.sh/hook: post-install"), settings("a", ""), settings("first", "helm.sh/hook: pre-install"))},
			"+first +a +last",
		},
		"Helm deletes what has left the manifest, unless it is to be kept": {
			[]*Step{step(byHelm, settings("a", ""), settings("b", "helm.sh/resource-policy: keep")), step(byHelm)}, "+a +b -a",
		},
		"Argo CD goes by phases, and then by waves": {
			[]*Step{step(byArgo, settings("a", ""), settings("b", "argocd.argoproj.io/sync-wave: '-1'"), settings("c", hook+"PreSync"))}, "+c +b +a",
		},
		"Argo CD knows a hook only in its exact spelling": {[]*Step{step(byArgo, settings("a", hook+"presync"), settings("b", hook+"Skip"))}, ""},
		"Argo CD makes a Sync hook anew": {
			[]*Step{step(byArgo, settings("a", hook+"Sync")), step(byArgo, settings("a", hook+"Sync"))}, "+a -a +a",
		},
		"Argo CD deletes a hook that has succeeded when the sync ends": {
			[]*Step{step(byArgo, settings("a", hook+"PreSync, argocd.argoproj.io/hook-delete-policy: HookSucceeded"), settings("b", ""))}, "+a +b -a",
		},
		"the later source of an Application wins": {
			[]*Step{step(byArgo, settings("a 1", "")), step(changed(byArgo, func(r *model.Release) { r.Part, r.SourceIndex = "1", 1 }), settings("a 2", ""))}, "+a2",
		},
		"Flux never updates an object with IfNotPresent": {
			[]*Step{step(byFlux, settings("a 1", "")), step(byFlux, settings("a 2", flux+"ssa: IfNotPresent"))}, "+a1 +a1",
		},
		"Flux never creates one that it ignores": {[]*Step{step(byFlux, settings("a", flux+"ssa: Ignore"))}, ""},
		"Flux leaves an object that has moved": {
			[]*Step{step(byFlux, settings("a", "")), step(changed(byFlux, removed)), step(renamed, settings("a", ""))}, "+a +a",
		},
		"Flux deletes it with a Kustomization that is renamed": {
			[]*Step{
				step(byFlux, settings("a", ""), settings("b", flux+"prune: disabled")),
				step(changed(byFlux, func(r *model.Release) { r.Change, r.IsReplaced = model.Removed, true })), step(renamed, settings("a", "")),
			},
			"+a +b -a +a",
		},
	} {
		t.Run(name, func(t *testing.T) {
			_, got := play(c.steps...)
			testfiles.Equal(t, c.want, got)
		})
	}
}

func TestAnIgnoredFieldCoversAllBelowIt(t *testing.T) {
	release := changed(byArgo, func(r *model.Release) {
		r.KeepsIgnored = true
		r.IgnoredFields = []model.IgnoredFields{{KindPattern: model.KindPattern{Kind: "Config*"}, Paths: []model.Path{{"spec", "claims", "*", "labels"}}}}
	})
	played, _ := play(step(release, settings("a", "")))
	for field, want := range map[string]bool{"spec.claims.0.labels.app": true, "spec.claims.0.size": false, "spec.claims": false} {
		if got := played.Items()[0].KeepsLiveValue(strings.Split(field, ".")); got != want {
			t.Errorf("%s: got %v, want %v", field, got, want)
		}
	}
}
