package apiserver

import (
	"strings"
	"sync"
)

// addedFields holds, by minor version, the fields that it added to a type of k8s.io/api, leaving out those of a status.
var addedFields = map[int]string{
	18: `ConfigMap.immutable EndpointPort.appProtocol PodSecurityContext.fsGroupChangePolicy Secret.immutable
		ServicePort.appProtocol`,
	19: `CSIDriverSpec.fsGroupPolicy CSIDriverSpec.storageCapacity PodSecurityContext.seccompProfile
		PodSpec.setHostnameAsFQDN SecurityContext.seccompProfile VolumeSource.ephemeral`,
	20: `CSIDriverSpec.requiresRepublish CSIDriverSpec.tokenRequests MetricSpec.containerResource
		ServiceSpec.allocateLoadBalancerNodePorts ServiceSpec.clusterIPs ServiceSpec.ipFamilies
		ServiceSpec.ipFamilyPolicy`,
	21: `JobSpec.completionMode JobSpec.suspend NetworkPolicyPort.endPort PodAffinityTerm.namespaceSelector
		Probe.terminationGracePeriodSeconds RollingUpdateDaemonSet.maxSurge ServiceSpec.internalTrafficPolicy
		ServiceSpec.loadBalancerClass`,
	22: `PersistentVolumeClaimSpec.dataSourceRef StatefulSetSpec.minReadySeconds`,
	23: `PodSpec.os StatefulSetSpec.persistentVolumeClaimRetentionPolicy ProbeHandler.grpc`,
	24: `CronJobSpec.timeZone RollingUpdateStatefulSetStrategy.maxUnavailable TopologySpreadConstraint.minDomains`,
	25: `CSIDriverSpec.seLinuxMount CSIPersistentVolumeSource.nodeExpandSecretRef JobSpec.podFailurePolicy
		PodSpec.hostUsers TopologySpreadConstraint.matchLabelKeys TopologySpreadConstraint.nodeAffinityPolicy
		TopologySpreadConstraint.nodeTaintsPolicy`,
	26: `PodDisruptionBudgetSpec.unhealthyPodEvictionPolicy PodSpec.resourceClaims PodSpec.schedulingGates
		ResourceRequirements.claims StatefulSetSpec.ordinals`,
	27: `Container.resizePolicy MutatingWebhook.matchConditions ValidatingWebhook.matchConditions`,
	28: `Container.restartPolicy JobSpec.backoffLimitPerIndex JobSpec.maxFailedIndexes JobSpec.podReplacementPolicy`,
	29: `LifecycleHandler.sleep PersistentVolumeClaimSpec.volumeAttributesClassName
		PersistentVolumeSpec.volumeAttributesClassName PodAffinityTerm.matchLabelKeys
		PodAffinityTerm.mismatchLabelKeys VolumeProjection.clusterTrustBundle`,
	30: `JobSpec.managedBy JobSpec.successPolicy PodSecurityContext.appArmorProfile SecurityContext.appArmorProfile
		ServiceSpec.trafficDistribution VolumeMount.recursiveReadOnly`,
	31: `LeaseSpec.preferredHolder LeaseSpec.strategy PodResourceClaim.resourceClaimName
		PodResourceClaim.resourceClaimTemplateName PodSecurityContext.supplementalGroupsPolicy ResourceClaim.request
		VolumeSource.image`,
	32: `PodSecurityContext.seLinuxChangePolicy PodSpec.resources`,
	33: `CSIDriverSpec.nodeAllocatableUpdatePeriodSeconds EndpointHints.forNodes HPAScalingRules.tolerance
		Lifecycle.stopSignal`,
	34: `Container.restartPolicyRules EnvVarSource.fileKeyRef PodSpec.hostnameOverride VolumeProjection.podCertificate`,
	35: `CSIDriverSpec.serviceAccountTokenInSecrets PodCertificateProjection.userAnnotations`,
	36: `CSIDriverSpec.preventPodSchedulingIfMissing PodSpec.schedulingGroup`,
	37: `ClusterTrustBundleProjection.user ConfigMapVolumeSource.defaultUser DownwardAPIVolumeFile.user
		DownwardAPIVolumeSource.defaultUser EmptyDirVolumeSource.mode GRPCAction.mode HTTPGetAction.protocol
		JobSpec.scheduling KeyToPath.user PodCertificateProjection.user PodSpec.evictionResponders
		ProjectedVolumeSource.defaultUser SecretVolumeSource.defaultUser ServiceAccountTokenProjection.user
		VolumeMount.bindMountOptions`,
}

// removedFields holds the fields that the library no longer has, with the first minor version that lacks each.
var removedFields = map[string]int{
	"ServiceSpec.ipFamily": 20, "ServiceSpec.topologyKeys": 22, "ObjectMeta.clusterName": 25, "NetworkPolicy.status": 28,
	"PodResourceClaim.source": 31, "PodSpec.workloadRef": 36,
}

// fieldAddedIn holds the first minor version that has each of addedFields.
var fieldAddedIn = sync.OnceValue(func() map[string]int {
	minors := map[string]int{}
	for minor, names := range addedFields {
		for name := range strings.FieldsSeq(names) {
			minors[name] = minor
		}
	}
	return minors
})
