package apiserver

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/kubernetes/pkg/apis/core"
	"k8s.io/kubernetes/plugin/pkg/admission/limitranger"
	"k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"

	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// Namespace is what admission reads of the namespace in which an object is created.
type Namespace struct {
	Labels      map[string]string
	LimitRanges []*manifest.Object
}

// Admission is the way of an object, and of one pod and one set of claims that it makes, through admission.
type Admission struct {
	Denials  []Denial
	requests []admitted
}

// Denial is a violation that another object causes.
type Denial struct {
	Violation
	// By is the LimitRange or the ResourceQuota. It is nil for the namespace's labels.
	By *manifest.Object
	// Exceeds is set if a quota refuses it for its size, and not for what it leaves unsaid.
	Exceeds bool
}

// admitted is one request to create, with the defaults that admission has added.
type admitted struct {
	// object has the internal type for a pod, a claim or a Service, and is nil for another kind.
	object runtime.Object
	kind   schema.GroupVersionKind
	// template is where the manifest has it, and isMade is set if a controller sends it.
	template model.Path
	isMade   bool
}

// podSecurityMinor is the first version in which Pod Security admission is on.
const podSecurityMinor = 23

// EnforcesPodSecurity reports whether a namespace's labels restrict its pods.
func EnforcesPodSecurity(labels map[string]string) bool {
	level, labelled := labels[api.EnforceLevelLabel]
	return labelled && level != string(api.LevelPrivileged)
}

// Admit returns what Pod Security and LimitRanges say of an object that is valid.
func (s *Server) Admit(o *manifest.Object, namespace Namespace) Admission {
	defer s.holdGates()()
	a := Admission{requests: []admitted{{kind: kindOf(o)}}}
	if stored := store(o, nil); stored != nil && (o.Workload != nil || o.Is("Service") || o.Is("PersistentVolumeClaim")) {
		a.requests[0].object = stored.internal
		for _, m := range madeBy(o, stored.internal) {
			kind := m.object.GetObjectKind().GroupVersionKind()
			if object, errs := create(strategies()[kind.Kind], m.object); len(errs) == 0 {
				a.requests = append(a.requests, admitted{object, kind, m.template, true})
			}
		}
	}
	for _, r := range a.requests {
		a.checkLimitRanges(r, namespace.LimitRanges)
		if pod, isPod := r.object.(*core.Pod); isPod && s.minor >= podSecurityMinor && EnforcesPodSecurity(namespace.Labels) {
			a.checkPodSecurity(r, pod, namespace.Labels, min(s.minor, kube.NewestMinor))
		}
	}
	return a
}

// deny adds a denial at the spec of a pod, a claim or another object.
func (a *Admission) deny(r admitted, reason Reason, by *manifest.Object, detail string) {
	a.Denials = append(a.Denials, r.denial(reason, by, detail))
}

func (r admitted) denial(reason Reason, by *manifest.Object, detail string) Denial {
	return Denial{Violation: Violation{Reason: reason, Path: r.template.With("spec"), Detail: detail, Tolerated: r.isMade}, By: by}
}

func (a *Admission) checkLimitRanges(r admitted, ranges []*manifest.Object) {
	decoded := make([]*corev1.LimitRange, len(ranges))
	pod, isPod := r.object.(*core.Pod)
	for i, written := range ranges {
		decoded[i] = &corev1.LimitRange{}
		if runtime.DefaultUnstructuredConverter.FromUnstructured(written.Body, decoded[i]) != nil {
			return
		}
		scheme().Default(decoded[i])
		if !isPod {
			continue
		}
		// A default limit may be less than what the container requests.
		_ = limitranger.PodMutateLimitFunc(decoded[i], pod)
		if errs := strategies()["Pod"].Validate(requestFor(r.kind), pod); len(errs) > 0 {
			a.deny(r, LimitRange, written, "with its defaults, "+strings.TrimPrefix(errs[0].Field, "spec.")+" "+errs[0].Detail)
			return
		}
	}
	for i, limits := range decoded {
		var err error
		if claim, isClaim := r.object.(*core.PersistentVolumeClaim); isClaim {
			err = limitranger.PersistentVolumeClaimValidateLimitFunc(limits, claim)
		} else if isPod {
			err = limitranger.PodValidateLimitFunc(limits, pod)
		}
		if err != nil {
			a.deny(r, LimitRange, ranges[i], strings.Trim(err.Error(), "[]"))
			return
		}
	}
}

func (a *Admission) checkPodSecurity(r admitted, pod *core.Pod, labels map[string]string, minor int) {
	// A level that does not parse counts as the strictest, as it does on the server.
	enforced, _ := api.PolicyToEvaluate(labels, api.Policy{Enforce: api.LevelVersion{Level: api.LevelPrivileged, Version: api.LatestVersion()}})
	evaluator, err := policy.NewEvaluator(policy.DefaultChecks(), new(api.MajorMinorVersion(1, minor)))
	var versioned corev1.Pod
	if cmp.Or(err, scheme().Convert(pod, &versioned, nil)) != nil {
		return
	}
	if result := policy.AggregateCheckResults(evaluator.EvaluatePod(enforced.Enforce, &versioned.ObjectMeta, &versioned.Spec)); !result.Allowed {
		a.deny(r, PodSecurity, nil, "the level "+string(enforced.Enforce.Level)+" forbids "+result.ForbiddenReason())
		a.Denials[len(a.Denials)-1].Fix = "Change the pod: " + strings.Join(slices.Compact(result.ForbiddenDetails), "; ") + "."
	}
}
