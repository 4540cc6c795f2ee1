package main

import (
	"errors"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/chartguard/chartguard/lint"
)

// helmFlags are the switches of Helm that change what an install or an upgrade does.
var helmFlags = []struct {
	name  string
	flag  lint.HelmFlag
	usage string
}{
	{"reuse-values", lint.ReuseValues, "an upgrade keeps the last values, and the last chart's defaults"},
	{"reset-then-reuse-values", lint.ResetThenReuseValues, "an upgrade lays the last values over the new defaults"},
	{"reset-values", lint.ResetValues, "an upgrade keeps none of the last values"},
	{"force", lint.Force, "an upgrade replaces each object"},
	{"force-replace", lint.Force, "Helm 4's name for --force"},
	{"atomic", lint.Atomic, "a failed upgrade is rolled back"},
	{"rollback-on-failure", lint.Atomic, "Helm 4's name for --atomic"},
	{"take-ownership", lint.TakeOwnership, "objects that exist are taken over"},
	{"no-hooks", lint.NoHooks, "no hook runs"},
	{"skip-crds", lint.SkipCRDs, "crds/ is not installed"},
	{"create-namespace", lint.CreateNamespace, "Helm creates the release's namespace"},
	{"force-conflicts", lint.ForceConflicts, "Helm 4 takes fields from other managers"},
	{"server-side", lint.ServerSide, "with =false, Helm 4 applies as Helm 3 does"},
	{"skip-schema-validation", lint.SkipSchemaValidation, "the values are not held against the chart's schema"},
}

func addHelmFlags(cmd *cobra.Command, req *lint.Request) {
	// These change nothing that is checked. They are taken so that a Helm command can be pasted.
	for _, name := range []string{"install", "cleanup-on-fail", "hide-notes", "render-subchart-notes"} {
		cmd.Flags().Bool(name, false, "")
		cmd.Flags().Lookup(name).Hidden = true
	}
	cmd.Flags().Int("history-max", 0, "")
	cmd.Flags().Lookup("history-max").Hidden = true
	for _, known := range helmFlags {
		cmd.Flags().BoolFunc(known.name, known.usage, func(text string) error {
			on, err := strconv.ParseBool(text)
			if err != nil {
				return errors.New("want true or false")
			}
			if req.HelmFlags == nil {
				req.HelmFlags = map[lint.HelmFlag]bool{}
			}
			req.HelmFlags[known.flag] = on
			return nil
		})
	}
}
