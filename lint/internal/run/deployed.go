package run

import (
	"slices"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/target"
)

// excuseDefaults makes latent what only the bare defaults of a chart show, if the repository deploys it with other
// values. Nobody installs it so, and it need not render so either.
func excuseDefaults(targets []target.Target, results []model.Result) {
	for i, t := range targets {
		if !t.IsDeployed {
			continue
		}
		for j := range results[i].Findings {
			finding := &results[i].Findings[j].Finding
			finding.Latent = finding.Latent || slices.Equal(finding.When.ValueSets, []string{"defaults"})
		}
		for j := range results[i].Skipped {
			results[i].Skipped[j].Incomplete = false
		}
	}
}

// excuseSharedValues drops a finding that a key is unread, if the same line also goes to another chart that may read it.
func excuseSharedValues(targets []target.Target, results []model.Result) {
	type verdict struct {
		at  model.Location
		key string
	}
	isRead := map[verdict]bool{}
	for i := range results {
		if !targets[i].Job.Concurrent {
			continue
		}
		results[i].Findings = slices.DeleteFunc(results[i].Findings, func(sourced model.Sourced) bool {
			f := sourced.Finding
			if f.Rule != "values/unread" {
				return false
			}
			v := verdict{model.Location{File: f.Location.File, Line: f.Location.Line}, f.Value.Key}
			if _, isKnown := isRead[v]; !isKnown {
				isRead[v] = mayBeRead(targets, results, v.at, model.ParseKey(v.key))
			}
			return isRead[v]
		})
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
