package run

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/target"
)

// inspectedCluster is a deployer's stack as inspect prints it.
type inspectedCluster struct {
	Name     string `json:"name"`
	Deployer string `json:"deployer"`
	Root     string `json:"root"`
	// Releases are in an order in which they could be installed.
	Releases []inspectedRelease `json:"releases"`
}

type inspectedRelease struct {
	Name      string         `json:"name"`
	Namespace string         `json:"namespace"`
	Chart     string         `json:"chart"`
	Version   string         `json:"version"`
	Location  model.Location `json:"location"`
	After     []string       `json:"after"`
	// Skipped says why it cannot be checked.
	Skipped string `json:"skipped,omitempty"`
}

// Inspect returns, as JSON, the input that the rules get for the request's one chart, file of manifests or stack,
// and the clusters that deployers' files declare. If Helm would refuse a chart, the error wraps [ErrRefused].
func Inspect(ctx context.Context, request target.Request, options Options) (_ []byte, err error) {
	defer concealError(&err)
	targets, err := namedTargets(ctx, request, options, model.TaskInspect)
	if err != nil {
		return nil, err
	}
	clusters := clustersOf(targets)
	if !request.ShowSecrets {
		concealClusters(clusters)
	}
	job, err := onlyJob(slices.DeleteFunc(targets, func(t target.Target) bool { return t.IsFound && t.Job.Stack }), model.TaskInspect)
	var input []byte
	if err == nil {
		if input, err = output(ctx, job, options.Worker); err != nil {
			return nil, err
		}
	}
	if len(clusters) == 0 {
		return input, err
	}
	parts := map[string]json.RawMessage{}
	if input != nil {
		if err := json.Unmarshal(input, &parts); err != nil {
			return nil, err
		}
	}
	if parts["clusters"], err = json.Marshal(clusters); err != nil {
		return nil, err
	}
	text, err := json.MarshalIndent(parts, "", "  ")
	return append(text, '\n'), err
}

func clustersOf(targets []target.Target) (clusters []inspectedCluster) {
	for _, t := range targets {
		if t.Tool == "" || len(t.Releases)+len(t.Job.Releases) == 0 {
			continue
		}
		cluster := inspectedCluster{Name: t.Job.ClusterName, Deployer: string(t.Tool), Root: t.Path, Releases: []inspectedRelease{}}
		for _, r := range t.Releases {
			cluster.Releases = append(cluster.Releases, inspectedRelease{r.Name, r.Namespace, r.Chart, r.Version, r.Location, orEmpty(r.After), r.Reason})
		}
		clusters = append(clusters, cluster)
	}
	return clusters
}
