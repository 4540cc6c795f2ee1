package flux

import "github.com/chartguard/chartguard/lint/internal/deployer"

// The objects by which Flux and its operator declare what they deploy.
var (
	HelmRelease   = deployer.Kind{Group: "helm.toolkit.fluxcd.io", Name: "HelmRelease"}
	Kustomization = deployer.Kind{Group: "kustomize.toolkit.fluxcd.io", Name: "Kustomization"}
	resourceSet   = deployer.Kind{Group: operatorGroup, Name: "ResourceSet"}
	fluxInstance  = deployer.Kind{Group: operatorGroup, Name: "FluxInstance"}

	// Appliers are the kinds that apply further objects, and Kinds all that lead to releases.
	Appliers = []deployer.Kind{Kustomization, resourceSet, fluxInstance}
	Kinds    = []deployer.Kind{HelmRelease, Kustomization, resourceSet, fluxInstance}
)

const (
	sourceGroup   = "source.toolkit.fluxcd.io"
	operatorGroup = "fluxcd.controlplane.io"
)

// Formats accounts for the fields of all objects that the reader looks at.
var Formats = []*deployer.Format{
	helmReleaseFormat, kustomizationFormat, annotationFormat, resourceSetFormat, instanceFormat,
	gitRepositoryFormat, helmRepositoryFormat, ociRepositoryFormat, helmChartFormat,
}

const (
	patchFields  = "patch target.{group,version,kind,name,namespace,labelSelector,annotationSelector}"
	imageFields  = "{name,newName,newTag,digest}"
	asIfResumed  = "it is checked as it will be deployed once it is resumed"
	asIfAllowed  = "the account is taken to have all rights"
	usualHealth  = "objects count as ready by the usual rules"
	onlyReady    = "the dependency counts as met once it is ready"
	wholeSource  = "the whole repository is taken to be in the source"
	anyTag       = "the newest tag of the range is taken"
	anyReference = "{apiVersion,kind,name,namespace}"
)

// From helm-controller 1.7 on, a HelmRelease may hold the spec of an OCIRepository.
const (
	inlineSourceFollowed = "chart.kind chart.spec.{url,insecure,ref.digest,ref.semver,ref.tag}"
	inlineSourceNoEffect = "chart.spec.{certSecretRef,ignore,layerSelector,provider,proxySecretRef,secretRef,serviceAccountName,timeout}"
)

var helmReleaseFormat = &deployer.Format{
	Kind: HelmRelease,
	Followed: inlineSourceFollowed + ` chart.spec.{chart,version,reconcileStrategy,valuesFile,valuesFiles,ignoreMissingValuesFiles}
		{chart.spec.sourceRef,chartRef}.` + anyReference + ` dependsOn.{name,namespace} commonMetadata.{labels,annotations} kubeConfig.{secretRef,configMapRef}
		releaseName targetNamespace install.createNamespace storageNamespace values valuesFrom.{kind,name,valuesKey,targetPath,optional,literal}
		{install,upgrade}.{crds,disableHooks,disableSchemaValidation,disableTakeOwnership,disableWait,disableWaitForJobs,serverSideApply}
		{install,upgrade}.{remediation.retries,strategy.name} upgrade.{chartNameChangeStrategy,force,preserveValues,remediation.strategy,remediation.remediateLastFailure} waitStrategy.name
		postRenderStrategy postRenderers.kustomize.images.` + imageFields + " " + deployer.Below("postRenderers.kustomize.patches", patchFields),
	// helm-controller no longer reads skipCRDs.
	NoEffect: inlineSourceNoEffect + ` interval timeout maxHistory persistentClient chart.metadata chart.spec.{interval,verify} driftDetection.{mode,ignore}
		{install,upgrade}.{timeout,disableOpenAPIValidation,strategy.retryInterval,remediation.ignoreTestFailures}
		install.{replace,skipCRDs,remediation.remediateLastFailure} upgrade.cleanupOnFail test.{filters,ignoreFailures,timeout}
		rollback.{cleanupOnFail,disableWait,disableWaitForJobs,recreate,serverSideApply,timeout}
		uninstall.{disableWait,keepHistory,timeout,deletionPropagation}`,
	NotModelled: map[string]string{
		"suspend": asIfResumed, "serviceAccountName": asIfAllowed, "healthCheckExprs": usualHealth, "dependsOn.readyExpr": onlyReady,
		"chart.spec.suspend": asIfResumed, "chart.spec.ref.semverFilter": anyTag,
		"test.enable":                   "the chart's tests are validated, and not run",
		"rollback.{disableHooks,force}": "a rollback is checked with the settings of the upgrade",
		"uninstall.disableHooks":        "an uninstall is checked with its hooks",
		"postRenderers.kustomize.{patchesStrategicMerge,patchesJson6902}": "these patches were not applied",
	},
	OtherVersions: "chart.spec.{valuesFile,suspend,ref.semverFilter} postRenderers.kustomize.{patchesStrategicMerge,patchesJson6902} " +
		inlineSourceFollowed + " " + inlineSourceNoEffect,
}

var kustomizationFormat = &deployer.Format{
	Kind: Kustomization,
	Followed: `path prune force wait deletionPolicy targetNamespace namePrefix nameSuffix components ignoreMissingComponents
		{sourceRef,healthChecks}.` + anyReference + ` dependsOn.{name,namespace} commonMetadata.{labels,annotations} kubeConfig.{secretRef,configMapRef}
		decryption.provider postBuild.{substitute,substituteStrategy} postBuild.substituteFrom.{kind,name,optional}
		images.` + imageFields + " " + deployer.Below("patches", patchFields),
	NoEffect: "interval retryInterval timeout buildMetadata decryption.{secretRef,serviceAccountName} validation",
	NotModelled: map[string]string{
		"suspend": asIfResumed, "serviceAccountName": asIfAllowed, "healthCheckExprs": usualHealth, "dependsOn.readyExpr": onlyReady,
		"ignore": "an update is checked with all of its fields",
		"{patchesStrategicMerge,patchesJson6902}": "these patches were not applied",
	},
	OtherVersions: "validation patchesStrategicMerge patchesJson6902",
}

// annotationPrefix begins the annotations and labels by which an object tells kustomize-controller how to treat it.
const annotationPrefix = "kustomize.toolkit.fluxcd.io/"

var annotationFormat = &deployer.Format{Name: "Flux's annotations", Followed: "prune force ssa reconcile substitute", NoEffect: "name namespace checksum"}

var resourceSetFormat = &deployer.Format{
	Kind: resourceSet,
	Followed: `inputs inputsFrom inputStrategy.name resources resourcesTemplate steps.{resources,resourcesTemplate} wait
		dependsOn.{apiVersion,kind,name,namespace,ready}`,
	NoEffect: "steps.{name,timeout} inputStrategy.includeEmptyProviders",
	NotModelled: map[string]string{
		"serviceAccountName": asIfAllowed, "dependsOn.readyExpr": onlyReady, "commonMetadata": "its objects are checked without those labels and annotations",
	},
}

var instanceFormat = &deployer.Format{
	Kind:     fluxInstance,
	Followed: "distribution.version sync.{kind,name,path,ref,url} kustomize.patches",
	NoEffect: `distribution.{artifact,artifactPullSecret,imagePullSecret,registry,variant} sync.{interval,provider,pullSecret}
		cluster.{domain,networkPolicy,size,type,objectLevelWorkloadIdentity,multitenantWorkloadIdentity}
		cluster.{tenantDefaultServiceAccount,tenantDefaultDecryptionServiceAccount,tenantDefaultKubeConfigServiceAccount}
		commonMetadata components migrateResources sharding storage wait`,
	NotModelled: map[string]string{"cluster.multitenant": "references across namespaces are taken to be allowed"},
}

var gitRepositoryFormat = &deployer.Format{
	Kind:          deployer.Kind{Group: sourceGroup, Name: "GitRepository"},
	Followed:      "url ref.{branch,commit,name,semver,tag} ignore include",
	NoEffect:      "interval timeout provider secretRef proxySecretRef serviceAccountName verify recurseSubmodules gitImplementation accessFrom",
	NotModelled:   map[string]string{"suspend": asIfResumed, "sparseCheckout": wholeSource},
	OtherVersions: "gitImplementation accessFrom",
}

var helmRepositoryFormat = &deployer.Format{
	Kind:        deployer.Kind{Group: sourceGroup, Name: "HelmRepository"},
	Followed:    "url insecure type",
	NoEffect:    "interval timeout provider secretRef certSecretRef passCredentials accessFrom",
	NotModelled: map[string]string{"suspend": asIfResumed},
}

var ociRepositoryFormat = &deployer.Format{
	Kind:        deployer.Kind{Group: sourceGroup, Name: "OCIRepository"},
	Followed:    "url insecure ref.{digest,semver,tag} ignore",
	NoEffect:    "interval timeout provider secretRef certSecretRef proxySecretRef serviceAccountName verify layerSelector",
	NotModelled: map[string]string{"suspend": asIfResumed, "ref.semverFilter": anyTag},
}

var helmChartFormat = &deployer.Format{
	Kind:          deployer.Kind{Group: sourceGroup, Name: "HelmChart"},
	Followed:      "chart version reconcileStrategy valuesFile valuesFiles ignoreMissingValuesFiles sourceRef.{apiVersion,kind,name}",
	NoEffect:      "interval verify accessFrom",
	NotModelled:   map[string]string{"suspend": asIfResumed},
	OtherVersions: "valuesFile accessFrom",
}

// allKinds are those of the groups in which a misspelt kind would hide a release.
var allKinds = append([]deployer.Kind{
	gitRepositoryFormat.Kind, helmRepositoryFormat.Kind, ociRepositoryFormat.Kind, helmChartFormat.Kind,
	{Group: sourceGroup, Name: "Bucket"}, {Group: sourceGroup, Name: "ExternalArtifact"},
}, Kinds...)
