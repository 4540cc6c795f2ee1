package argo

import "github.com/chartguard/chartguard/lint/internal/deployer"

const group = "argoproj.io"

// The objects by which Argo CD declares what it deploys.
var (
	application    = deployer.Kind{Group: group, Name: "Application"}
	applicationSet = deployer.Kind{Group: group, Name: "ApplicationSet"}
	Kinds          = []deployer.Kind{application, applicationSet}
)

// Project is the kind that says what Applications may deploy.
var Project = deployer.Kind{Group: group, Name: "AppProject"}

// Formats accounts for the fields, options and annotations that the reader and the timeline look at.
var Formats = []*deployer.Format{applicationFormat, setFormat, projectFormat, optionFormat, annotationFormat}

const (
	sources   = "{source,sources}"
	ownTarget = "it is checked with the run's Kubernetes version and APIs"
	asAllowed = "each Application is taken to be allowed"
)

var applicationFormat = &deployer.Format{
	Kind: application,
	Followed: `destination.{name,namespace,server} project ignoreDifferences.{group,kind,name,namespace,jsonPointers,jqPathExpressions}
		syncPolicy.{automated.enabled,automated.prune,retry.limit,syncOptions} sourceHydrator.drySource ` +
		deployer.Below(sources, `repoURL path chart targetRevision ref plugin.name directory.{recurse,include,exclude,jsonnet}
			helm.{releaseName,namespace,values,valuesObject,valueFiles,ignoreMissingValueFiles,skipCrds,skipSchemaValidation}
			helm.parameters.{name,value,forceString} helm.fileParameters.{name,path}
			kustomize.{namespace,namePrefix,nameSuffix,images,replicas.name,replicas.count,components,ignoreMissingComponents}
			kustomize.{commonLabels,labelWithoutSelector,labelIncludeTemplates,commonAnnotations,commonAnnotationsEnvsubst}
			kustomize.patches.{patch,path,options} kustomize.patches.target.{group,version,kind,name,namespace,labelSelector,annotationSelector}`),
	// Argo CD runs no chart's tests.
	NoEffect: `info revisionHistoryLimit syncPolicy.automated.{allowEmpty,selfHeal} syncPolicy.retry.{backoff,refresh} sourceHydrator.{hydrateTo,syncSource} ` +
		deployer.Below(sources, "name tagPrefix plugin.{env,parameters} helm.{passCredentials,skipTests,version} kustomize.{forceCommonLabels,forceCommonAnnotations}"),
	NotModelled: map[string]string{
		sources + ".{helm,kustomize}.{kubeVersion,apiVersions}": ownTarget,
		sources + ".kustomize.version":                          "it is built with chartguard's own kustomize",
		sources + ".directory.disableExtensionFilter":           "only files of YAML and JSON are read",
		"syncPolicy.managedNamespaceMetadata":                   "its namespace is checked without those labels and annotations",
		"ignoreDifferences.managedFieldsManagers":               "an update is checked with the fields of those managers",
	},
}

var setFormat = &deployer.Format{
	Kind: applicationSet,
	Followed: `goTemplate goTemplateOptions template.{metadata,spec} templatePatch syncPolicy.{applicationsSync,preserveResourcesOnDeletion}
		strategy.{type,rollingSync.steps.matchExpressions} generators.selector.{matchLabels,matchExpressions}
		generators.list.{elements,elementsYaml,template} generators.{matrix,merge}.{generators,template} generators.merge.mergeKeys
		generators.git.{repoURL,pathParamPrefix,values,template} generators.git.{directories,files}.{path,exclude}
		generators.{clusters,clusterDecisionResource,oci,plugin,pullRequest,scmProvider}`,
	NoEffect: `applyNestedSelectors ignoreApplicationDifferences preservedFields strategy.{deletionOrder,rollingSync.steps.maxUpdate}
		generators.git.{revision,requeueAfterSeconds}`,
}

var projectFormat = &deployer.Format{
	Kind:     Project,
	Followed: "sourceRepos clusterResource{Whitelist,Blacklist}.{group,kind,name} namespaceResource{Whitelist,Blacklist}.{group,kind}",
	NoEffect: "description orphanedResources roles syncWindows signatureKeys sourceIntegrity",
	NotModelled: map[string]string{
		"{destinations,sourceNamespaces,permitOnlyProjectScopedClusters}": asAllowed,
		"destinationServiceAccounts":                                      "the accounts are taken to have all rights",
	},
}

// optionFormat is for the sync options of an Application and of an object.
var optionFormat = &deployer.Format{
	Name:        "Argo CD's sync options",
	Followed:    "CreateNamespace ServerSideApply Replace Force Prune Delete SkipDryRunOnMissingResource RespectIgnoreDifferences",
	NoEffect:    "ApplyOutOfSyncOnly PrunePropagationPolicy PruneLast Validate ClientSideApplyMigration",
	NotModelled: map[string]string{"FailOnSharedResource": "an object that two Applications have is reported as a warning"},
}

const annotationPrefix = "argocd.argoproj.io/"

var annotationFormat = &deployer.Format{
	Name:     "Argo CD's annotations",
	Followed: "hook hook-delete-policy sync-wave sync-options",
	NoEffect: `application-set-refresh auto-label-cluster-info client-side-apply-migration-manager compare-options deletion-approved hydrate
		hydrate-timestamp ignore-default-links ignore-differences ignore-restart-policy installation-id kubernetes-version managed-by-url manifest-generate-paths
		refresh refresh-timestamp secret-type tracking-id`,
	NotModelled: map[string]string{
		"ignore-healthcheck": "a sync is taken to wait for the object",
		"skip-reconcile":     "it is checked as it will be deployed once that is lifted",
	},
}
