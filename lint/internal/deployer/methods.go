package deployer

import (
	"slices"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// Profile is how a tool applies, waits, retries and takes ownership, with the switches that change that.
// docs/deployers.md has a summary, and says which entries were run and which were only read from a tool's source.
type Profile struct {
	defaults model.Method
	switches []option
}

// option changes a method if a key has a value that passes a test. Later options win.
type option struct {
	key  string
	when func(value string) bool
	set  func(*model.Method)
}

// Method returns the method for some settings. valueOf returns "" for a key that is not set.
func (p Profile) Method(valueOf func(key string) string) model.Method {
	method := p.defaults
	for _, o := range p.switches {
		if o.when(valueOf(o.key)) {
			o.set(&method)
		}
	}
	return method
}

// The profiles. A key with "action" is read from a HelmRelease's install or upgrade, and one with "gate" is a
// feature gate of its controller. The key "action" itself says which of the two it is.
var (
	FluxRelease = Profile{
		model.Method{Tool: model.Flux, Wait: model.WaitTrue, WaitForJobs: true, TakesOwnership: true, ForcesConflicts: true, ReinstallsOtherChart: true},
		[]option{
			{"upgrade.chartNameChangeStrategy", is("InPlaceUpdate"), func(m *model.Method) { m.ReinstallsOtherChart = false }},
			{"action", is("upgrade"), crds(model.CreateCRDs)},
			{"gate.UseHelm3Defaults", on, func(m *model.Method) { m.Wait, m.Apply = model.WaitLegacy, model.ClientSide }},
			{"waitStrategy.name", is("legacy"), waits(model.WaitLegacy)},
			{"waitStrategy.name", is("poller"), waits(model.WaitTrue)},
			{"action.disableWait", on, func(m *model.Method) { m.Wait, m.WaitForJobs = model.WaitFalse, false }},
			{"action.disableWaitForJobs", on, func(m *model.Method) { m.WaitForJobs = false }},
			// An upgrade applies as the install did, unless it says otherwise.
			{"install.serverSideApply", is("false"), applies(model.ClientSide)},
			{"install.serverSideApply", on, applies(model.AsHelmDoes)},
			{"action.serverSideApply", is("false", "disabled"), applies(model.ClientSide)},
			{"action.serverSideApply", is("true", "enabled"), applies(model.AsHelmDoes)},
			{"action.disableTakeOwnership", on, func(m *model.Method) { m.TakesOwnership = false }},
			{"install.createNamespace", on, flag("createNamespace")},
			{"action.disableHooks", on, skipsHooks},
			{"action.disableSchemaValidation", on, skipsSchema},
			{"action.crds", is("Skip"), crds(model.SkipCRDs)},
			{"action.crds", is("Create"), crds(model.CreateCRDs)},
			{"action.crds", is("CreateReplace"), crds(model.UpdateCRDs)},
			{"gate.DefaultToRetryOnFailure", on, retries(true)},
			{"action.strategy.name", is("RemediateOnFailure"), retries(false)},
			{"action.strategy.name", is("RetryOnFailure"), retries(true)},
			{"action.remediation.retries", isNot("", "0"), retries(true)},
			{"action.force", on, flag("force")},
			{"action.preserveValues", on, flag("reuseValues")},
			{"upgrade.remediation.retries", isNot("", "0"), rollsBack(true)},
			{"upgrade.remediation.remediateLastFailure", on, rollsBack(true)},
			{"upgrade.remediation.strategy", is("uninstall"), rollsBack(false)},
			{"upgrade.strategy.name", is("RetryOnFailure"), rollsBack(false)},
		},
	}
	FluxKustomization = Profile{
		model.Method{
			Tool: model.Flux, Deployer: model.Kubectl, Wait: model.WaitFalse, Apply: model.ServerSide,
			TakesOwnership: true, ForcesConflicts: true, Retries: true,
		},
		[]option{
			{"wait", on, func(m *model.Method) { m.Wait, m.WaitForJobs = model.WaitTrue, true }},
			{"prune", on, prunes},
			{"force", on, recreates},
		},
	}
	// ArgoApplication's keys are fields of the source, the sync policy, and the sync options by their names.
	ArgoApplication = Profile{
		model.Method{
			Tool: model.Argo, Deployer: model.ArgoCD, Wait: model.WaitFalse, Apply: model.ClientSide, CRDs: model.UpdateCRDs,
			TakesOwnership: true, ForcesConflicts: true,
		},
		[]option{
			{"ServerSideApply", on, applies(model.ServerSide)},
			{"CreateNamespace", on, flag("createNamespace")},
			{"Replace", on, applies(model.Replace)},
			{"SkipDryRunOnMissingResource", on, func(m *model.Method) { m.SkipsDryRun = true }},
			{"syncPolicy.automated.prune", on, prunes},
			{"Prune", is("false", "confirm"), func(m *model.Method) { m.Prunes = false }},
			{"helm.skipCrds", on, crds(model.SkipCRDs)},
			{"helm.skipSchemaValidation", on, skipsSchema},
			{"RespectIgnoreDifferences", on, func(m *model.Method) { m.KeepsIgnored = true }},
			{"syncPolicy.automated", isNot(""), func(m *model.Method) { m.Retries, m.SyncsByItself = true, true }},
			{"syncPolicy.automated.enabled", is("false"), func(m *model.Method) { m.Retries, m.SyncsByItself = false, false }},
			{"syncPolicy.retry", isNot(""), retries(false)},
			{"syncPolicy.retry.limit", isNot("", "0"), retries(true)},
		},
	}
	// HelmfileRelease's keys are the release's or helmDefaults', and the flags among args.
	HelmfileRelease = Profile{
		model.Method{Tool: model.Helmfile, Wait: model.WaitFalse, ValidatesFirst: true},
		[]option{
			{"wait", on, waits(model.WaitTrue)},
			{"atomic", on, flag("atomic")},
			{"rollbackOnFailure", on, flag("atomic")},
			{"force", on, flag("force")},
			{"--force-replace", on, flag("force")},
			{"--reset-then-reuse-values", on, flag("resetThenReuseValues")},
			{"reuseValues", on, flag("reuseValues")},
			{"createNamespace", on, flag("createNamespace")},
			{"disableValidation", on, validatesLater},
			{"disableValidationOnInstall", on, validatesLater},
			{"trackMode", is("helm-legacy"), func(m *model.Method) {
				if m.Wait == model.WaitTrue {
					m.Wait = model.WaitLegacy
				}
			}},
			{"waitForJobs", on, waitsForJobs},
			{"takeOwnership", on, func(m *model.Method) { m.TakesOwnership = true }},
			{"forceConflicts", on, func(m *model.Method) { m.ForcesConflicts = true }},
			{"serverSide", is("false"), applies(model.ClientSide)},
			{"skipSchemaValidation", on, skipsSchema},
			{"skipCRDs", on, crds(model.SkipCRDs)},
			{"--no-hooks", on, skipsHooks},
		},
	}
	// TerraformRelease's keys are the arguments of helm_release. One that is unknown keeps its default.
	TerraformRelease = Profile{
		model.Method{Tool: model.Terraform, Wait: model.WaitTrue},
		[]option{
			{"wait", is("false"), waits(model.WaitFalse)},
			{"wait_for_jobs", on, waitsForJobs},
			{"atomic", on, flag("atomic")},
			{"force_update", on, flag("force")},
			{"reuse_values", on, flag("reuseValues")},
			{"reset_values", on, flag("resetValues")},
			{"create_namespace", on, flag("createNamespace")},
			{"take_ownership", on, flag("takeOwnership")},
			{"disable_webhooks", on, skipsHooks},
			{"skip_crds", on, crds(model.SkipCRDs)},
		},
	}
	// TerraformObject's one key is the type of the resource. A kubernetes_manifest needs its CRD for the plan.
	TerraformObject = Profile{
		model.Method{Tool: model.Terraform, Deployer: model.Kubectl, Wait: model.WaitFalse, Prunes: true, Recreates: true},
		[]option{{"resource", is("kubernetes_manifest"), func(m *model.Method) { m.ValidatesFirst = true }}},
	}
	FleetRelease = Profile{
		model.Method{Tool: model.Fleet, Wait: model.WaitFalse, Retries: true, CreatesNamespace: true},
		[]option{
			{"helm.timeoutSeconds", isNot("", "0", "-1"), waits(model.WaitTrue)},
			{"helm.waitForJobs", on, waitsForJobs},
			{"helm.atomic", on, flag("atomic")},
			{"helm.force", on, replacesWhole},
			{"correctDrift.force", on, replacesWhole},
			{"helm.takeOwnership", on, func(m *model.Method) { m.TakesOwnership, m.Apply = true, model.ClientSide }},
			{"helm.skipSchemaValidation", on, skipsSchema},
			{"createNamespace", is("false"), func(m *model.Method) { m.CreatesNamespace = false }},
		},
	}
	// FleetObjects is for a bundle without a chart.
	FleetObjects = model.Method{Tool: model.Fleet, Deployer: model.Kubectl, Wait: model.WaitFalse, Retries: true, Prunes: true}
	K3sRelease   = Profile{
		model.Method{Tool: model.K3s, Wait: model.WaitFalse, Retries: true},
		[]option{
			{"failurePolicy", is("", "reinstall"), func(m *model.Method) { m.ReinstallsOnFailure = true }},
			{"createNamespace", on, flag("createNamespace")},
			{"takeOwnership", on, flag("takeOwnership")},
			{"forceConflicts", on, flag("forceConflicts")},
			{"serverSide", is("false"), applies(model.ClientSide)},
		},
	}
	// KustomizeChart is for a build that nothing in the repository applies. Whatever does is taken to try again.
	KustomizeChart = model.Method{Tool: model.Kustomize, Deployer: model.Kubectl, Wait: model.WaitFalse, CRDs: model.UpdateCRDs, Retries: true}
)

func on(value string) bool { return value == "true" }

func is(values ...string) func(string) bool {
	return func(value string) bool { return slices.Contains(values, value) }
}

func isNot(values ...string) func(string) bool {
	return func(value string) bool { return !slices.Contains(values, value) }
}

func waits(wait model.Wait) func(*model.Method)     { return func(m *model.Method) { m.Wait = wait } }
func applies(apply model.Apply) func(*model.Method) { return func(m *model.Method) { m.Apply = apply } }
func crds(policy model.CRDPolicy) func(*model.Method) {
	return func(m *model.Method) { m.CRDs = policy }
}
func flag(name model.HelmFlag) func(*model.Method) {
	return func(m *model.Method) { *m = m.With(model.HelmFlags{name: true}) }
}
func rollsBack(does bool) func(*model.Method) { return func(m *model.Method) { m.RollsBack = does } }
func validatesLater(m *model.Method)          { m.ValidatesFirst = false }
func retries(again bool) func(*model.Method)  { return func(m *model.Method) { m.Retries = again } }
func skipsHooks(m *model.Method)              { m.SkipsHooks = true }
func skipsSchema(m *model.Method)             { m.SkipsSchema = true }
func prunes(m *model.Method)                  { m.Prunes = true }
func recreates(m *model.Method)               { m.Recreates = true }

func waitsForJobs(m *model.Method)  { m.WaitForJobs = true }
func replacesWhole(m *model.Method) { m.Forces, m.Apply = true, model.ClientSide }
