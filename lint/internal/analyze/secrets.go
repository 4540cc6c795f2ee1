package analyze

import (
	"encoding/base64"
	"maps"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// addChangedSecrets adds the values of a Secret that differ from the last step's, though the chart's values do not say so.
func (a *analyzer) addChangedSecrets(item *timeline.Item) {
	if !item.Run.Upgrade || !item.File.Random && !item.File.LooksUp {
		return
	}
	earlier := a.LiveAt(item.Key(), item.Run.Begin)
	if earlier == nil {
		return
	}
	for _, key := range slices.Sorted(maps.Keys(item.Data())) {
		entry, before := item.Data()[key], earlier.Data()[key].Text
		if before == "" || entry.Text == before {
			continue
		}
		changed := facts.ChangedSecret{Object: item.Ref(), Step: item.Run.Info, Path: entry.Field.Path, Key: key, Change: "encoded"}
		if entry.Text != base64.StdEncoding.EncodeToString([]byte(before)) {
			if !item.File.Random || !isDrawn(item, earlier, key) {
				continue
			}
			changed.Change = "random"
		}
		if item.KeepsLiveValue(model.Path{"data", key}) {
			continue
		}
		changed.Keepers = keepersOf(item, key, func(workload *timeline.Item) bool {
			w := workload.Workload
			return workload.Previous != nil && (len(w.ClaimTemplates) > 0 || slices.ContainsFunc(w.References, func(r manifest.Reference) bool { return r.Kind == claimKind }))
		})
		a.found.ChangedSecrets = append(a.found.ChangedSecrets, changed)
	}
}

// isDrawn reports whether a key's new value, in a file that draws at random, comes from that and not from the values.
func isDrawn(item, earlier *timeline.Item, key string) bool {
	before, after := earlier.Data()[key].Text, item.Data()[key].Text
	isGiven := func(_, text string) bool {
		return len(text) > 3 && strings.Contains(after, text) && !strings.Contains(before, text)
	}
	return !item.Run.Declared || len(before) == len(after) && (item.Run.Unrendered == nil || !item.Run.Unrendered.HasText(isGiven))
}

// keepersOf returns the workloads that get a key of a Secret, and have a volume from before its step.
func keepersOf(secret *timeline.Item, key string, hasOldVolume func(*timeline.Item) bool) []facts.Keeper {
	var keepers []facts.Keeper
	for _, item := range secret.Run.Items {
		if w := item.Workload; w == nil || w.RunsToCompletion || item.Namespace != secret.Namespace || !item.StartsPods() || !hasOldVolume(item) {
			continue
		}
		if name := nameIn(item, secret.Name, key); name != "" {
			keepers = append(keepers, facts.Keeper{Object: item.Ref(), Name: name})
		}
	}
	return keepers
}

// nameIn returns the name of the variable or the file as which a workload gets a key of a Secret, or "".
func nameIn(item *timeline.Item, secret, key string) (name string) {
	for _, reference := range item.Workload.References {
		if reference.Kind != "Secret" || reference.Name != secret {
			continue
		}
		source := item.Get(reference.Path[:len(reference.Path)-1]...)
		switch isOneKey := slices.Contains(reference.Path, "secretKeyRef"); {
		case reference.Key == key && isOneKey:
			// The path ends in valueFrom, secretKeyRef and key.
			return item.Get(reference.Path[:len(reference.Path)-3]...).Get("name").Text()
		case reference.Key == key, reference.Key == "" && !isOneKey && !source.Get("items").Set():
			name = key
		}
	}
	return name
}
