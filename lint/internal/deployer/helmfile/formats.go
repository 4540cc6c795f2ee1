package helmfile

import (
	"fmt"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// Formats accounts for the keys of a state file. helmfile refuses any other.
var Formats = []*deployer.Format{stateFormat, environmentFormat, releaseFormat}

// The keys that helmDefaults and a release share.
const (
	sharedFollowed = "kubeContext wait waitForJobs atomic rollbackOnFailure forceConflicts takeOwnership serverSide skipSchemaValidation skipDeps trackMode " +
		"force reuseValues createNamespace disableValidation"
	// A release's namespace is taken to exist.
	sharedNoEffect = `verify keyring enableDNS waitRetries timeout recreatePods cleanupOnFail historyMax skipRefresh postRendererArgs cascade
		suppressOutputLineRegex disableAutoDetectedKubeVersionForDiff disableOpenAPIValidation insecureSkipTLSVerify plainHttp
		deleteWait deleteTimeout syncReleaseLabels helmStuckGrace resolveOCIVersions`
	// formerKeys are those that helmfile has dropped with version 1.
	formerKeys = "tillerNamespace tillerless tls tlsCACert tlsKey tlsCert"
)

const (
	noCommands   = "no command is run"
	ownTarget    = "it is checked with the run's Kubernetes version and APIs"
	noPrerelease = "the newest version that is no pre-release is taken"
)

var stateFormat = &deployer.Format{
	Name: "helmfile's state",
	Followed: `values environments bases kubeContext namespace commonLabels releases templates defaultInherit missingFileHandler lockFilePath
		helmfiles.{path,values,selectors,selectorsInherited} repositories.{name,url,oci,plainHttp} helmDefaults.{args,syncArgs,skipCRDs} ` +
		deployer.Below("helmDefaults", sharedFollowed),
	// A login comes from where `helm repo add` and `helm registry login` keep it.
	NoEffect: `helmBinary kustomizeBinary llm missingFileHandlerConfig helmDefaults.{diffArgs,templateArgs} filepath renderedvalues
		repositories.{caFile,certFile,keyFile,username,password,registryConfig,managed,verify,keyring,passCredentials,skipTLSVerify} ` +
		deployer.Below("helmDefaults", sharedNoEffect+" "+formerKeys),
	NotModelled: map[string]string{
		"{hooks,helmDefaults.postRenderer}": noCommands, "{apiVersions,kubeVersion}": ownTarget, "helmDefaults.devel": noPrerelease,
		"chart":              "each release is checked with its own chart",
		"helmfiles.inherits": "a listed file is read by itself",
		"{charts,context}":   "the file is checked without it",
	},
	OtherVersions: "charts context " + deployer.Below("helmDefaults", formerKeys),
}

var environmentFormat = &deployer.Format{
	Name: "helmfile's environments", Followed: "values secrets kubeContext missingFileHandler mergeStrategy", NoEffect: "missingFileHandlerConfig",
}

var releaseFormat = &deployer.Format{
	Name: "helmfile's releases",
	Followed: sharedFollowed + ` name namespace chart version labels needs installed condition missingFileHandler inherit.{template,except}
		values secrets valuesTemplate {set,setString,setTemplate}.{name,value,file,values}
		waitTemplate installedTemplate conditionTemplate jsonPatches strategicMergePatches disableValidationOnInstall`,
	NoEffect: sharedNoEffect + " " + formerKeys + ` description unitTests env verifyTemplate missingFileHandlerConfig forceGoGetter
		suppressDiff trackTimeout trackLogs trackFailedLogs trackKinds skipKinds trackResources kubedogQPS kubedogBurst trackFailOnError`,
	NotModelled: map[string]string{
		"{hooks,postRenderer}": noCommands, "{apiVersions,kubeVersion}": ownTarget, "devel": noPrerelease,
		"updateStrategy": "an upgrade that is refused is not followed by a reinstall",
		"{transformers,dependencies,forceNamespace}": "the chart is checked as it is",
		"{chartPath,directory}":                      "only the key chart says where the chart is",
		"valuesPathPrefix":                           "the paths of its values are taken as they are written",
		"adopt":                                      "objects that exist are not taken over",
	},
	OtherVersions: formerKeys,
}

// account holds a map against a format, and reports each key for which helmfile refuses the file.
func (r *reader) account(d *deployer.Release, format *deployer.Format, source yamlpos.Source) {
	for _, field := range d.Account(format, source) {
		cause := fmt.Sprintf("helmfile refuses the key %s, which it does not know", field.Path)
		if field.Meant != "" {
			cause += "; did you mean " + field.Meant + "?"
		}
		r.Report(model.Flaw{Kind: model.FaultDeclaration, At: field.At, Subject: d.Title, Cause: cause})
	}
}
