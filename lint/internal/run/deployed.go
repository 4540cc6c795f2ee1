package run

import (
	"slices"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/target"
	"github.com/chartguard/chartguard/lint/internal/triage"
)

// excuseDefaults excuses what only the bare defaults of a chart show, if the repository deploys it with other
// values. Nobody installs it so, and it need not render so either. Nor need a chart that a change does not
// affect, or one that a GitOps repository does not deploy.
func excuseDefaults(targets []target.Target, results []model.Result) {
	for i, t := range targets {
		for j, f := range results[i].Findings {
			if t.IsDeployed && !f.Finding.Latent && f.Excuse == "" && slices.Equal(f.Finding.When.ValueSets, []string{model.DefaultsSet}) {
				results[i].Findings[j].Excuse = model.NeverInstalled
			} else if t.IsSpare && !f.Finding.Latent && f.Excuse == "" {
				results[i].Findings[j].Excuse = model.NotDeployed
			}
		}
		if t.IsDeployed || t.IsUnaffected || t.IsSpare && !t.Job.IsNew && t.Job.Base == nil {
			for _, list := range [][]model.Skipped{results[i].Skipped, t.Skipped} {
				for j := range list {
					list[j].Incomplete = false
				}
			}
		}
	}
}

// excuseSharedValues excuses a finding that a key is unread, if the same line also goes to another chart that may read it.
func excuseSharedValues(targets []target.Target, results []model.Result) {
	type verdict struct {
		at  model.Location
		key string
	}
	isRead := map[verdict]bool{}
	for i := range results {
		for j, sourced := range results[i].Findings {
			if !targets[i].Job.Concurrent || !sourced.Traits.IsAboutUnreadKey || triage.Drops(sourced.Excuse) {
				continue
			}
			f := sourced.Finding
			v := verdict{model.Location{File: f.Location.File, Line: f.Location.Line}, f.Value.Key}
			if _, isKnown := isRead[v]; !isKnown {
				isRead[v] = mayBeRead(targets, results, v.at, model.ParseKey(v.key))
			}
			if isRead[v] {
				results[i].Findings[j].Excuse = model.ReadElsewhere
			}
		}
	}
}

// mayBeRead reports whether a line of values goes to a chart of which no release is known to leave its key unread.
func mayBeRead(targets []target.Target, results []model.Result, at model.Location, key model.Path) bool {
	isUnreadBy, receivers := map[string]bool{}, 0
	var parents []string
	for i, t := range targets {
		for _, release := range t.Releases {
			if !slices.ContainsFunc(release.Values, func(file model.File) bool { return file.LineFor(at) > 0 }) {
				continue
			}
			isUnreadBy[release.Chart] = isUnreadBy[release.Chart] || slices.ContainsFunc(results[i].Unread[release.Index], func(unread string) bool {
				_, isBelow := key.Below(model.ParseKey(unread))
				return isBelow
			})
			if release.Declares {
				parents = append(parents, release.Chart)
			} else {
				receivers++
			}
		}
	}
	for chart, isUnread := range isUnreadBy {
		// A chart that hands a key on to one release alone has not read it for itself.
		if !isUnread && (receivers > 1 || !slices.Contains(parents, chart)) {
			return true
		}
	}
	return false
}
