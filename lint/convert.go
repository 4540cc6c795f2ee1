package lint

import (
	"context"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/run"
	"github.com/chartguard/chartguard/lint/internal/target"
)

// The public types are copied to and from the engine's, which are then free to change.

func (r Request) selection() target.Request {
	return target.Request{
		Root: r.Root, Overlay: r.Overlay, Paths: r.Paths, Stdin: r.Stdin, Config: r.Config,
		Repo: r.Repo, Version: r.Version, UpgradeFromVersion: r.UpgradeFromVersion, PlainHTTP: r.PlainHTTP,
		Values: target.ValueFlags(r.Values), ReleaseName: r.ReleaseName, Namespace: r.Namespace,
		KubeVersion: r.KubeVersion, APIVersions: r.APIVersions, Helm: r.Helm, Wait: model.Wait(r.Wait), WaitForJobs: r.WaitForJobs, UpgradeFrom: r.UpgradeFrom,
		Cluster: model.Cluster{
			Nodes: r.Cluster.Nodes, LoadBalancer: model.Presence(r.Cluster.LoadBalancer),
			StorageBinding: model.StorageBinding(r.Cluster.StorageBinding),
		},
		HelmFlags: r.helmFlags(), Existing: r.Existing, Explore: r.Explore, Budget: r.Budget, ListUnreached: r.ListUnreached, ShowDropped: r.ShowDropped,
		RepairsAll: r.RepairsAll, OnlyTemplate: r.OnlyTemplate, ShowSecrets: r.ShowSecrets, ShowAllLines: r.ShowAllLines,
		OnlyRules: r.OnlyRules, SkipRules: r.SkipRules,
		ChangedFiles: r.ChangedFiles, ChangedSince: r.ChangedSince, NewOnly: r.NewOnly, Shard: r.Shard, Shards: r.Shards,
		Baseline: r.Baseline, Limits: model.Limits(r.Limits),
	}
}

func (r Request) helmFlags() model.HelmFlags {
	flags := model.HelmFlags{}
	for flag, on := range r.HelmFlags {
		flags[model.HelmFlag(flag)] = on
	}
	return flags
}

func (r Request) options() run.Options {
	options := run.Options{
		StoresResults: r.StoresResults, Fetch: r.Fetch, UpdateBaseline: r.UpdateBaseline, AllowIncomplete: r.AllowIncomplete, FailCriteria: r.FailCriteria.internal(),
		Fix: model.FixLevel(r.Fix), DryRun: r.DryRun, Progress: r.Progress, FetchProgress: r.FetchProgress,
	}
	if r.Worker != nil {
		options.Worker = func(ctx context.Context, task []byte, limits model.Limits) ([]byte, error) {
			return r.Worker(ctx, task, Limits(limits))
		}
	}
	return options
}

func (c FailCriteria) internal() model.FailCriteria {
	return model.FailCriteria{FailOn: model.Severity(c.FailOn), Strict: c.Strict}
}

// each converts a list. An empty list stays empty and a nil one nil, since JSON tells them apart.
func each[From, To any](list []From, convert func(From) To) []To {
	if list == nil {
		return nil
	}
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}

func publicReport(r *model.Report) *Report {
	return &Report{
		Version: r.Version, Findings: each(r.Findings, publicFinding), Summary: Summary(r.Summary), Inputs: r.Inputs, Printed: r.Printed, NeededCRDs: r.NeededCRDs,
		Changes: each(r.Changes, func(c model.FileChange) Change { return Change{c.File, ChangeStatus(c.Status), c.Reason} }),
		Dropped: each(r.Dropped, func(d model.Dropped) Dropped {
			return Dropped{publicFinding(d.Finding), string(d.Reason), d.Lowered, d.Explanation}
		}),
		Skipped: each(r.Skipped, publicSkipped),
		Fixed:   each(r.Fixed, func(f model.FixedFile) FixedFile { return FixedFile(f) }),
		Releases: each(r.Releases, func(s model.ReleaseStatus) Release {
			return Release{s.Name, s.Namespace, s.Chart, s.Version, s.Deployer, s.Cluster, Location(s.Location), s.Checked}
		}),
		Unreached: each(r.Unreached, func(b model.Branch) Branch { return Branch{Location(b.Location), b.Side} }),
	}
}

func publicSkipped(s model.Skipped) Skipped { return Skipped{s.Chart, s.Reason, string(s.Code)} }

func publicComparison(c *model.Comparison) *Comparison {
	releases := each(c.Releases, func(r model.ComparedRelease) ComparedRelease {
		return ComparedRelease{
			Title: r.Title, Name: r.Name, Namespace: r.Namespace, Clusters: r.Clusters, Chart: r.Chart, FromVersion: r.FromVersion, ToVersion: r.ToVersion,
			ValueSets: r.ValueSets, Latent: r.Latent, Set: r.Set, SetJSON: r.SetJSON, APIVersions: r.APIVersions,
			Objects: each(r.Objects, func(o model.ComparedObject) ComparedObject {
				return ComparedObject{Object(o.Object), Effect(o.Effect), o.Description, o.Cause, o.Diff, o.RoutineLines}
			}),
		}
	})
	return &Comparison{Version: 1, Releases: append([]ComparedRelease{}, releases...), NotCompared: append([]Skipped{}, each(c.NotCompared, publicSkipped)...)}
}

func publicFinding(f model.Finding) Finding {
	return Finding{
		Rule: f.Rule, Severity: Severity(f.Severity), Latent: f.Latent, New: f.New, Message: f.Message, Fix: f.Fix, Symptom: f.Symptom,
		Assumes: f.Assumes, Steps: f.Steps, Chart: f.Chart, Release: f.Release, Object: Object(f.Object), Location: Location(f.Location),
		Value: Setting{f.Value.Key, Location(f.Value.Location)}, When: When(f.When), Fingerprint: f.Fingerprint,
		Related:  each(f.Related, func(r model.Related) Related { return Related{Object(r.Object), Location(r.Location), r.Note} }),
		Causes:   each(f.Causes, func(c model.Cause) Cause { return Cause{c.Message, Location(c.Location)} }),
		Rendered: each(f.Rendered, func(l model.RenderedLine) RenderedLine { return RenderedLine(l) }), Repair: publicRepair(f.Repair),
	}
}

func publicRepair(r *model.Repair) *Repair {
	if r == nil {
		return nil
	}
	return &Repair{r.Safe, each(r.Edits, func(e model.TextEdit) Edit { return Edit(e) })}
}

func publicRule(r model.Rule) Rule {
	return Rule{
		ID: r.ID, Title: r.Title, Description: r.Description, Severity: Severity(r.Severity), Symptom: r.Symptom,
		Fix: r.Fix, Evidence: r.Evidence, Example: r.Example, Cure: r.Cure,
	}
}
