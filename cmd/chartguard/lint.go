package main

import (
	"cmp"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/chartguard/chartguard/cmd/chartguard/internal/output"
	"github.com/chartguard/chartguard/lint"
)

type lintOptions struct {
	noCache        bool
	request        lint.Request
	shard          shard
	format         output.Format
	quiet, verbose bool
	// withDiff adds the diff to the Markdown, and comments puts that on the pull request.
	withDiff, comments bool
	files              reportFiles
}

func newLintCommand(l linter) *cobra.Command {
	options := &lintOptions{format: output.Text}
	cmd := &cobra.Command{
		Use:   "lint [PATH...]",
		Short: "Check charts for what would hang or fail",
		Long: `Check charts for what would make helm install or helm upgrade hang or fail.

A PATH is a chart's folder or archive, a file inside a chart, a folder to search, a file of
manifests or -, or a deployer's file, such as Flux's or Terraform's. With none, what the config
file lists is checked, or else the working folder is searched for charts and releases.

A chart may be remote, as in Helm: oci://HOST/PATH/CHART, CHART --repo URL, or ALIAS/CHART.
Only that, --fetch, --comment and the fetch command use the network.

Exit status: 0 passed; 1 findings at or above --fail-on; 2 the run could not be completed,
or checked too little to pass.`,
		Example: `  # The defaults, the ci/ values, and whatever toggles break the chart
  chartguard lint charts/edge

  # Mend what has one evident repair
  chartguard lint charts/edge --fix

  # Exactly what you deploy, on the cluster that you have
  chartguard lint charts/edge -f prod.yaml --helm 3.19 --nodes 1 --load-balancer=false

  # A third party's chart with your values, before you bump it
  chartguard lint oci://example.com/charts/db --version 2.0.0 --upgrade-from-version 1.4.0 -f prod.yaml

  # Every cluster of a Flux, Argo CD or helmfile repository
  chartguard lint --fetch

  # What a pull request breaks
  chartguard lint --changed-since origin/main --new-only --output sarif=chartguard.sarif

  # Plain manifests
  kustomize build overlays/prod | chartguard lint -`,
		Args: rejectDetachedValue,
		RunE: func(cmd *cobra.Command, paths []string) error { return options.run(cmd, l, paths) },
	}
	options.addFlags(cmd)
	return cmd
}

func (o *lintOptions) addFlags(cmd *cobra.Command) {
	req, flags := &o.request, cmd.Flags()
	addChartFlags(cmd, req, "`LIST` of Helm versions, such as 3, 3.14, 3.4.2, 3.10-3.14, all (default 3,4)")
	addDeployFlags(cmd, req)

	addSwitch(cmd, &req.Explore, "explore", new(true), new(false),
		"try other values and long release names (by default, unless values are given)")
	addFlag(cmd, &req.Budget, "budget", "N", parseCount, "how many renders exploring may spend on a chart")
	flags.BoolVar(&req.ListUnreached, "unreached", false, "list the template branches that no render took")

	flags.BoolVar(&req.ShowDropped, "show-dropped", false, "also list each finding that was dropped or lowered, and why")

	flags.BoolVar(&req.ChangedFiles, "changed-files", false, "the PATHs are changed files: check what they affect, if anything")
	flags.StringVar(&req.ChangedSince, "changed-since", "", "check what changed since this git `REF`, also as an upgrade")
	complete(cmd, "changed-since")
	flags.BoolVar(&req.NewOnly, "new-only", false, "report only the findings of a change that its base lacks")
	addFlag(cmd, &o.shard, "shard", "I/N", parseShard, "check only part I of N")
	flags.StringVar(&req.Baseline, "baseline", "", "hide the findings listed in this `FILE`")
	flags.BoolVar(&req.UpdateBaseline, "update-baseline", false, "first rewrite the baseline to list this run's findings")

	addChoice(cmd, &req.Fix, "fix", "", []lint.FixLevel{lint.FixSafe, lint.FixAll}, "apply the repairs that leave every working render as it is, or all").NoOptDefVal = string(lint.FixSafe)
	flags.BoolVar(&req.DryRun, "dry-run", false, "with --fix, print a diff and write nothing")
	flags.StringSliceVar(&req.OnlyRules, "only", nil, "report only these `RULES`, such as wait/*,name/empty")
	flags.StringSliceVar(&req.SkipRules, "skip", nil, "leave these `RULES` out")
	complete(cmd, "only")
	complete(cmd, "skip")

	addChoice(cmd, &req.FailCriteria.FailOn, "fail-on", "LEVEL", []lint.Severity{lint.Error, lint.Warning, lint.Never},
		"the least severity that fails the run").DefValue = string(lint.Warning)
	flags.BoolVar(&req.FailCriteria.Strict, "strict", false, "let latent findings fail the run too")
	addSwitch(cmd, &req.AllowIncomplete, "allow-incomplete", new(true), new(false),
		"pass also if a chart's own templates, all releases or a changed file were not checked")
	addChoice(cmd, &o.format, "format", "FORMAT", output.Formats(), "what to print")
	flags.BoolVarP(&o.quiet, "quiet", "q", false, "print only what fails the run, and the verdict")
	flags.BoolVarP(&o.verbose, "verbose", "v", false, "print every finding in full, however many charts have some")
	o.files.addFlag(cmd)
	flags.BoolVar(&o.withDiff, "with-diff", false, "add the diff of the change to the Markdown report")
	flags.BoolVar(&o.comments, "comment", false, "in GitHub Actions, keep the Markdown report in one comment on the pull request")
	addLimitFlags(cmd, &req.Limits)
	flags.BoolVar(&o.noCache, "no-cache", false, "neither read nor write stored results")
	groupFlags(cmd)
}

func (o *lintOptions) run(cmd *cobra.Command, l linter, paths []string) error {
	req := o.request
	req.Paths, req.Stdin, req.Worker = paths, cmd.InOrStdin(), l.worker
	req.Shard, req.Shards, req.StoresResults = o.shard.index, o.shard.count, !o.noCache
	if req.ChangedFiles {
		deleted, err := deletedFiles(cmd.Context())
		if err != nil {
			return err
		}
		req.Paths, req.ChangedSince = append(req.Paths, deleted...), cmp.Or(req.ChangedSince, hookBase())
	}

	if o.withDiff && req.ChangedSince == "" {
		return usageError(cmd, errors.New("--with-diff needs --changed-since"))
	}

	progress := output.StartProgress(cmd.ErrOrStderr())
	req.Progress, req.FetchProgress = progress.Update, progress.UpdateFetching
	report, runErr := l.run(cmd.Context(), req)
	progress.Stop()
	if report == nil || cmd.Context().Err() != nil {
		return runErr
	}

	output.Printed(cmd.ErrOrStderr(), report.Printed)
	outcome := output.Outcome{Report: report, Failure: runErr, FailCriteria: req.FailCriteria, Version: currentVersion()}
	var rulesErr error
	if o.format == output.SARIF || o.files.has(output.SARIF) {
		outcome.Rules, rulesErr = l.rules(req.Config)
	}
	if o.withDiff {
		outcome.Comparison = compareForReport(cmd.Context(), l, req)
	}
	if o.comments {
		commentOnPullRequest(cmd, req, outcome)
	}
	printed := outcome
	printed.Quiet, printed.Verbose = o.quiet, o.verbose
	var printErr error
	if req.DryRun {
		if printErr = output.Patch(cmd.OutOrStdout(), report.Fixed); len(report.Fixed) == 0 {
			cmd.PrintErrln("chartguard: there is no edit to show; without --dry-run, the report says what remains and what --fix=all would mend")
		}
	} else {
		printErr = output.Write(cmd.OutOrStdout(), o.format, printed)
	}
	if err := errors.Join(runErr, rulesErr, printErr, o.files.write(outcome)); err != nil {
		return reportedError{err}
	}
	if slices.ContainsFunc(report.Findings, req.FailCriteria.Fails) {
		return errFindings
	}
	return nil
}
