package fleet

import "github.com/chartguard/chartguard/lint/internal/deployer"

// Formats accounts for the fields of Fleet 0.16's fleet.yaml.
var Formats = []*deployer.Format{bundleFormat}

const (
	targets         = "{targetCustomizations,targets}"
	followedOptions = `defaultNamespace namespace createNamespace keepResources kustomize.dir correctDrift.force
		helm.{chart,repo,version,releaseName,values,valuesFiles,valuesFrom,templateValues,timeoutSeconds,force,takeOwnership,waitForJobs,atomic,disablePreProcess,skipSchemaValidation}`
	idleOptions = `forceSyncGeneration diff ignore deleteNamespace deleteCRDResources downstreamResources overwrites namespaceAnnotations
		allowedTargetNamespaceSelector correctDrift.{enabled,keepFailHistory} helm.{maxHistory,disableDNS,disableDependencyUpdate}`
)

var bundleFormat = &deployer.Format{
	Name: "Fleet's fleet.yaml",
	Followed: followedOptions + " name labels dependsOn targetCustomizationMode " + deployer.Below(targets, followedOptions) + " " +
		deployer.Below(targets, "name clusterName clusterSelector clusterGroup clusterGroupSelector doNotDeploy"),
	NoEffect: idleOptions + " rolloutStrategy imageScans resources contentsId helmOpOptions valuesHash " + deployer.Below(targets, idleOptions),
	NotModelled: map[string]string{
		"paused":                               "it is checked as if it were resumed",
		"{overrideTargets,targetRestrictions}": "it is taken to go to the clusters of the other bundles",
		everywhere("serviceAccount"):           "the account is taken to be allowed all",
		everywhere("namespaceLabels"):          "the namespace is checked without those labels",
		everywhere("yaml.overlays"):            "its files are checked without the overlays",
	},
}

// everywhere lists an option of the bundle, and the same of its customizations.
func everywhere(field string) string { return field + " " + deployer.Below(targets, field) }
