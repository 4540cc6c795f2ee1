package apiserver

import (
	"cmp"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	apiservice "k8s.io/kubernetes/pkg/api/service"
	"k8s.io/kubernetes/pkg/apis/core"

	"github.com/chartguard/chartguard/lint/internal/manifest"
)

// What the cluster chooses is not known. These stand for it, and equal nothing that a manifest would say.
const (
	assignedAddress = "192.0.2.254"
	assignedPort    = 65535
	assignedName    = "assigned-by-the-cluster"
)

// beforeCreate does what admission and a kind's storage do before its strategy gets a new object.
func beforeCreate(object runtime.Object) field.ErrorList {
	switch o := object.(type) {
	case *core.Pod:
		o.Spec.ServiceAccountName = cmp.Or(o.Spec.ServiceAccountName, "default")
		o.Spec.DeprecatedServiceAccount = o.Spec.ServiceAccountName //nolint:staticcheck // Validation wants the two to agree.
	case *core.Service:
		return allocate(o)
	}
	return nil
}

func allocate(service *core.Service) field.ErrorList {
	spec := &service.Spec
	if spec.ClusterIP != "" && len(spec.ClusterIPs) == 0 {
		spec.ClusterIPs = []string{spec.ClusterIP}
	}
	if apiservice.NeedsHealthCheck(service) {
		spec.HealthCheckNodePort = cmp.Or(spec.HealthCheckNodePort, assignedPort)
	}
	if policy := spec.IPFamilyPolicy; len(spec.IPFamilies) > 1 && spec.Type != core.ServiceTypeExternalName &&
		(policy != nil && *policy == core.IPFamilyPolicySingleStack || policy == nil && (spec.ClusterIP != core.ClusterIPNone || len(spec.Selector) > 0)) {
		return field.ErrorList{field.Invalid(field.NewPath("spec", "ipFamilyPolicy"), core.IPFamilyPolicySingleStack, "two IP families need PreferDualStack or RequireDualStack")}
	}
	return nil
}

// fillIn adds to a new object what the cluster soon does: an address, a node, a bound volume, a CRD's acceptance. next is the
// update that follows. Where the cluster's choice is unknown, next is taken to repeat it.
func fillIn(object, next runtime.Object) {
	switch o := object.(type) {
	case *core.Service:
		if o.Spec.ClusterIP == "" && o.Spec.Type != core.ServiceTypeExternalName {
			o.Spec.ClusterIP = assignedAddress
			if later, given := next.(*core.Service); given && later.Spec.ClusterIP != core.ClusterIPNone {
				o.Spec.ClusterIP = cmp.Or(later.Spec.ClusterIP, assignedAddress)
			}
			o.Spec.ClusterIPs = []string{o.Spec.ClusterIP}
		}
	case *core.Pod:
		o.Spec.NodeName = cmp.Or(o.Spec.NodeName, assignedName)
	case *core.PersistentVolumeClaim:
		later, _ := next.(*core.PersistentVolumeClaim)
		bind(o, cmp.Or(later, o))
	case *apiextensions.CustomResourceDefinition:
		apiextensions.SetCRDCondition(o, apiextensions.CustomResourceDefinitionCondition{Type: apiextensions.Established, Status: apiextensions.ConditionTrue})
		o.Status.AcceptedNames = o.Spec.Names
	}
}

func bind(claim, next *core.PersistentVolumeClaim) {
	if _, annotated := claim.Annotations[core.BetaStorageClassAnnotation]; claim.Spec.StorageClassName == nil && !annotated {
		class := assignedName
		if next.Spec.StorageClassName != nil {
			class = cmp.Or(*next.Spec.StorageClassName, class)
		}
		claim.Spec.StorageClassName = &class
	}
	claim.Spec.VolumeName = cmp.Or(claim.Spec.VolumeName, next.Spec.VolumeName, assignedName)
	claim.Status = core.PersistentVolumeClaimStatus{Phase: core.ClaimBound, Capacity: claim.Spec.Resources.Requests.DeepCopy()}
}

// beforeUpdate does what a kind's storage does before its strategy gets an update: a Service keeps its address.
func beforeUpdate(object, stored runtime.Object) {
	service, isService := object.(*core.Service)
	if !isService {
		return
	}
	old := stored.(*core.Service)
	if service.Spec.ClusterIP == "" && service.Spec.Type != core.ServiceTypeExternalName {
		service.Spec.ClusterIP = old.Spec.ClusterIP
	}
	if len(service.Spec.ClusterIPs) == 0 || slices.Equal(service.Spec.ClusterIPs, old.Spec.ClusterIPs) && service.Spec.ClusterIP != old.Spec.ClusterIP {
		service.Spec.ClusterIPs = nil
	}
	allocate(service)
}

// Stored returns a built-in object as the server would once it has taken it, or nil if the library cannot say.
func (s *Server) Stored(o *manifest.Object) map[string]any {
	return s.bodies.get(o, func() map[string]any {
		defer s.holdGates()()
		if stored := store(o, nil); stored != nil {
			return stored.body
		}
		return nil
	})
}
