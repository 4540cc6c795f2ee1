package apiserver

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/kubernetes/pkg/apis/apps"
	"k8s.io/kubernetes/pkg/apis/batch"
	"k8s.io/kubernetes/pkg/apis/core"

	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// made is a pod or a claim as a workload's controller would send it to the server.
type made struct {
	object runtime.Object
	// template is where the workload's manifest has what it is made from.
	template model.Path
}

// madeBy returns the first pod and the first claims of a workload, which has the server's internal type.
func madeBy(o *manifest.Object, workload runtime.Object) []made {
	template := podTemplateOf(workload)
	var versioned corev1.PodTemplateSpec
	if template == nil || scheme().Convert(template.DeepCopy(), &versioned, nil) != nil {
		return nil
	}
	pod := &corev1.Pod{ObjectMeta: copiedMetadata(versioned.ObjectMeta), Spec: versioned.Spec}
	pod.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("Pod"))
	all := []made{{pod, o.Workload.Template.Path}}
	set, isSet := workload.(*apps.StatefulSet)
	if !isSet {
		return all
	}
	pod.Spec.Hostname, pod.Spec.Subdomain = "", set.Spec.ServiceName
	if len(set.Name) <= longestHashedName {
		pod.Spec.Hostname = set.Name + "-0"
	}
	for i := range set.Spec.VolumeClaimTemplates {
		claim := &corev1.PersistentVolumeClaim{}
		if scheme().Convert(set.Spec.VolumeClaimTemplates[i].DeepCopy(), claim, nil) != nil {
			continue
		}
		name := claim.Name
		claim.ObjectMeta = copiedMetadata(claim.ObjectMeta)
		claim.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("PersistentVolumeClaim"))
		all = append(all, made{claim, model.Path{"spec", "volumeClaimTemplates"}.At(i)})
		// A claim template replaces the volume of its name. Its place is kept, so that errors have the manifest's indexes.
		volume := corev1.Volume{Name: name, VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: "claim"}}}
		if at := slices.IndexFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == name }); at >= 0 {
			pod.Spec.Volumes[at] = volume
		} else {
			pod.Spec.Volumes = append(pod.Spec.Volumes, volume)
		}
	}
	return all
}

// copiedMetadata returns what a controller takes over from a template.
func copiedMetadata(template metav1.ObjectMeta) metav1.ObjectMeta {
	return metav1.ObjectMeta{Labels: template.Labels, Annotations: template.Annotations, Finalizers: template.Finalizers}
}

func podTemplateOf(workload runtime.Object) *core.PodTemplateSpec {
	switch w := workload.(type) {
	case *apps.Deployment:
		return &w.Spec.Template
	case *apps.StatefulSet:
		return &w.Spec.Template
	case *apps.DaemonSet:
		return &w.Spec.Template
	case *apps.ReplicaSet:
		return &w.Spec.Template
	case *core.ReplicationController:
		return w.Spec.Template
	case *batch.Job:
		return &w.Spec.Template
	case *batch.CronJob:
		return &w.Spec.JobTemplate.Spec.Template
	}
	return nil
}

// longestHashedName leaves room in a label for "-" and the ten characters of a revision's hash.
const longestHashedName = validation.LabelValueMaxLength - 11

// checkMade adds what the server refuses in the pods and claims of a workload that it has taken.
func (v *validator) checkMade(workload runtime.Object) {
	o := v.object
	if o.Workload == nil {
		return
	}
	before := len(v.found)
	if o.Kind == "StatefulSet" && len(o.Name) > longestHashedName {
		v.add(InvalidName, model.Path{"metadata", "name"}, "%q is invalid: must be no more than %d characters so that its pods' revision label fits, and has %d", o.Name, longestHashedName, len(o.Name))
	}
	for _, m := range madeBy(o, workload) {
		_, errs := create(strategies()[m.object.GetObjectKind().GroupVersionKind().Kind], m.object)
		template, _ := o.Get(m.template...).Value.(map[string]any)
		alone := &validator{Server: v.Server, object: &manifest.Object{Body: template}}
		v.addErrors(m.inTemplate(o, alone.withoutNewer(errs)))
	}
	for i := before; i < len(v.found); i++ {
		v.found[i].Tolerated = true
	}
}

// inTemplate moves the errors of a pod or a claim to the fields of the workload from which they come.
func (m made) inTemplate(o *manifest.Object, errs field.ErrorList) field.ErrorList {
	for _, err := range errs {
		var volume int
		_, notVolume := fmt.Sscanf(err.Field, "spec.volumes[%d]", &volume)
		switch claim := volume - len(o.Workload.Spec.Get("volumes").Items()); {
		case o.Kind == "StatefulSet" && err.Field == "spec.hostname":
			err.Field, err.BadValue = "metadata.name", o.Name
		case o.Kind == "StatefulSet" && err.Field == "spec.subdomain":
			err.Field = "spec.serviceName"
		case o.Kind == "StatefulSet" && notVolume == nil && claim >= 0:
			err.Field = fmt.Sprintf("spec.volumeClaimTemplates[%d].metadata.name", claim)
		default:
			err.Field = m.template.Field() + "." + err.Field
		}
	}
	return errs
}

// atWrittenVolumes gives the errors in a StatefulSet's volumes the indexes of its manifest. The server puts a volume
// for each claim template first, and drops those of the same names. The former get indexes past the manifest's.
func atWrittenVolumes(o *manifest.Object, errs field.ErrorList) field.ErrorList {
	if !o.Is("StatefulSet") || len(errs) == 0 {
		return errs
	}
	volumes, claims := o.Workload.Spec.Get("volumes").Items(), map[string]bool{}
	var written []int
	for _, claim := range o.Get("spec", "volumeClaimTemplates").Items() {
		if name := claim.Get("metadata", "name").Text(); !claims[name] {
			claims[name], written = true, append(written, len(volumes)+len(written))
		}
	}
	for i, volume := range volumes {
		if !claims[volume.Get("name").Text()] {
			written = append(written, i)
		}
	}
	const format = "spec.template.spec.volumes[%d]"
	for _, err := range errs {
		var index int
		if _, other := fmt.Sscanf(err.Field, format, &index); other == nil && index < len(written) {
			err.Field = strings.Replace(err.Field, fmt.Sprintf(format, index), fmt.Sprintf(format, written[index]), 1)
		}
	}
	return errs
}
