package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/chartguard/chartguard/lint"
)

// addChartFlags declares the flags of every command that renders a chart.
func addChartFlags(cmd *cobra.Command, req *lint.Request, helmUsage string) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringSliceVarP(&req.Values.Files, "values", "f", nil, "values `FILE`, or - for stdin (repeatable)")
	flags.StringArrayVar(&req.Values.Set, "set", nil, "set `KEY=VALUE`, as in Helm (repeatable)")
	flags.StringArrayVar(&req.Values.SetString, "set-string", nil, "set `KEY=VALUE` as a string")
	flags.StringArrayVar(&req.Values.SetJSON, "set-json", nil, "set `KEY=JSON`")
	flags.StringArrayVar(&req.Values.SetFile, "set-file", nil, "set `KEY=PATH` to the text of a file")
	flags.StringArrayVar(&req.Values.SetLiteral, "set-literal", nil, "set `KEY=VALUE` without reading commas or escapes")
	flags.StringVar(&req.ReleaseName, "release-name", "", "the release's `NAME`")
	flags.StringVarP(&req.Namespace, "namespace", "n", pluginNamespace(), "the release's `NAMESPACE`")
	flags.StringVar(&req.KubeVersion, "kube-version", "", "Kubernetes `VERSION`, such as 1.34; lint also takes lists and ranges, such as 1.28-1.34")
	flags.StringSliceVarP(&req.APIVersions, "api-versions", "a", nil, "further `API` that the cluster serves (repeatable)")
	flags.StringSliceVar(&req.Helm, "helm", nil, helmUsage)
	addRemoteFlags(cmd, req)
	flags.BoolVar(&req.Fetch, "fetch", false, "first download the dependencies and charts that are not at hand")
	addConfigFlag(cmd, &req.Config)

	for _, name := range []string{"set", "set-string", "set-json", "set-literal", "release-name", "namespace", "kube-version", "api-versions"} {
		complete(cmd, name)
	}
	complete(cmd, "helm", "3", "4", "all")
	cobra.CheckErr(cmd.MarkFlagFilename("values", "yaml", "yml", "json"))
}

// addRemoteFlags declares Helm's flags for a chart in a repository or a registry.
func addRemoteFlags(cmd *cobra.Command, req *lint.Request) {
	flags := cmd.Flags()
	flags.StringVar(&req.Repo, "repo", "", "the `URL` of the repository that has the named chart")
	flags.StringVar(&req.Version, "version", "", "the `VERSION` or range of a remote chart (default the newest)")
	flags.BoolVar(&req.PlainHTTP, "plain-http", false, "reach OCI registries without TLS")
	complete(cmd, "repo")
	complete(cmd, "version")
}

// pluginNamespace recovers the --namespace that Helm takes off a plugin's command line.
// Helm passes "default" when none is given, which must not override the config file.
func pluginNamespace() string {
	if namespace := os.Getenv("HELM_NAMESPACE"); os.Getenv("HELM_PLUGIN_NAME") == "chartguard" && namespace != "default" {
		return namespace
	}
	return ""
}

func addConfigFlag(cmd *cobra.Command, path *string) {
	cmd.Flags().StringVar(path, "config", "", "config `FILE` (default: the nearest .chartguard.yaml upwards)")
	cobra.CheckErr(cmd.MarkFlagFilename("config", "yaml", "yml"))
}

// addDeployFlags declares the flags that say how, and on what cluster, a chart is deployed.
func addDeployFlags(cmd *cobra.Command, req *lint.Request) {
	flags := cmd.Flags()
	wait := addChoice(cmd, &req.Wait, "wait", "", []lint.Wait{lint.WaitTrue, lint.WaitFalse, lint.WaitLegacy},
		"how you run Helm's --wait")
	wait.NoOptDefVal, wait.DefValue = string(lint.WaitTrue), string(lint.WaitTrue)
	addSwitch(cmd, &req.WaitForJobs, "wait-for-jobs", new(true), new(false), "you run Helm with --wait-for-jobs")
	addHelmFlags(cmd, req)
	flags.StringVar(&req.UpgradeFrom, "upgrade-from", "", "check the upgrade from this `CHART`")
	flags.StringVar(&req.UpgradeFromVersion, "upgrade-from-version", "", "check the upgrade from this `VERSION` of the remote chart")
	complete(cmd, "upgrade-from-version")
	addFlag(cmd, &req.Cluster.Nodes, "nodes", "N", parseCount, "how many nodes the cluster has")
	addSwitch(cmd, &req.Cluster.LoadBalancer, "load-balancer", lint.Present, lint.Absent,
		"whether LoadBalancer Services get an address")
	addChoice(cmd, &req.Cluster.StorageBinding, "storage-binding", "MODE",
		[]lint.StorageBinding{lint.BindImmediately, lint.BindOnFirstConsumer, lint.NoStorageClass},
		"the default storage class's mode")
	flags.StringArrayVar(&req.Existing, "existing", nil, "what the cluster has already: the `PATH` of kubectl's YAML, or of a chart (repeatable)")
}

func addLimitFlags(cmd *cobra.Command, limits *lint.Limits) {
	standard := lint.Limits{}.WithDefaults()
	addFlag(cmd, &limits.Timeout, "timeout", "TIME", parseTimeout,
		"longest time for one step, such as a render").DefValue = standard.Timeout.String()
	addSize(cmd, &limits.Memory, "max-memory", standard.Memory, "most memory for one chart")
	addSize(cmd, &limits.FileSize, "max-file-size", standard.FileSize, "largest file")
	addSize(cmd, &limits.ChartSize, "max-chart-size", standard.ChartSize, "largest chart, unpacked")
	addSize(cmd, &limits.RenderedSize, "max-rendered-size", standard.RenderedSize, "most text from one render")
}
