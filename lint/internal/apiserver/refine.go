package apiserver

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/chartguard/chartguard/lint/internal/manifest"
)

// refine gives a violation the reason of a narrower rule, or a better field or fix, where there is one. It only
// sorts and words what the server has refused.
func refine(v *Violation, e serverError) {
	switch {
	case e.Type == field.ErrorTypeTypeInvalid:
		// The schema's validator gives the type that it found as the bad value.
		wanted, _, _ := strings.Cut(e.detail(), ":")
		v.Reason, v.Detail = WrongType, wanted+", and is "+describe(e.at.Value)
	case refineName(v, e), !e.object.BuiltIn():
	case isEmpty(e.at.Value) && e.isAt(references...):
		v.Reason, v.Detail, v.Fix = EmptyReference, "is empty", ""
	case e.Type == field.ErrorTypeNotFound && e.isAt("volumeMounts.name", "volumeDevices.name"):
		v.Reason, v.Detail = MissingVolume, "is "+e.quoted()+", and the pod has no such volume"
	case e.isSelectorMismatch() && e.object.Get("spec", "selector").Set():
		v.Reason, v.Path, v.Detail, v.Blank = SelectorMismatch, unmatchedLabel(e.object).Path, "does not match the labels of the pod template", false
	case e.isAt("spec.clusterIP") && e.value == "None":
		kind := e.object.Get("spec", "type")
		v.Reason, v.Path, v.Detail = HeadlessType, kind.Path, "is "+kind.Text()+", which a Service with clusterIP None cannot be"
	case e.object.Is("Secret") && e.Type == field.ErrorTypeRequired && e.at.Path[0] == "data" && len(e.at.Path) > 1:
		kind := e.object.Get("type")
		v.Path, v.Detail, v.Blank = kind.Path, "is "+kind.Text()+", so the data must have "+e.at.Path[1:].Field(), len(e.object.Data()) == 0
		v.Fix = "Put the data under the keys that the type asks for, or make the type Opaque."
	case refineExclusive(v, e):
	default:
		if at := slices.IndexFunc(fixes, func(f fix) bool { return f.errorType == e.Type && e.isAt(f.fields...) }); at >= 0 {
			v.Fix = fixes[at].text
		}
	}
}

// references holds the fields that name another object.
var references = []string{
	"secret.secretName", "configMap.name", "secret.name", "claimName", "secretKeyRef.name", "secretKeyRef.key", "configMapKeyRef.name",
	"configMapKeyRef.key", "secretRef.name", "configMapRef.name", "service.name", "service.namespace", "roleRef.name",
	"subjects.name", "subjects.namespace", "scaleTargetRef.name",
}

// unmatchedLabel returns the last label of a workload's selector that its pods lack, or else the selector.
func unmatchedLabel(o *manifest.Object) manifest.Field {
	at := o.Get("spec", "selector")
	wanted := at.Get("matchLabels")
	for _, key := range wanted.Keys() {
		if value, has := o.Workload.Labels[key]; !has || value != wanted.Get(key).Text() {
			at = wanted.Get(key)
		}
	}
	return at
}

// exclusion is an error that comes from two fields, and that the server reports at one of them or around both.
type exclusion struct {
	// at is where the server reports it, and among are the fields of which two must be set, relative to that.
	at    string
	among []string
}

var exclusions = []exclusion{
	{"valueFrom", []string{"../value", "."}},
	{"valueFrom", []string{"fieldRef", "resourceFieldRef", "configMapKeyRef", "secretKeyRef", "fileKeyRef"}},
	{"envFrom", []string{"configMapRef", "secretRef"}},
	{"tolerations.operator", []string{".", "../value"}},
	{"securityContext", []string{"privileged", "allowPrivilegeEscalation"}},
	{"clientConfig", []string{"service", "url"}},
	{"backend", []string{"service", "resource"}},
	{"defaultBackend", []string{"service", "resource"}},
	{"service.port", []string{"name", "number"}},
	{"backend", []string{"service/port/name", "service/port/number"}},
	{"defaultBackend", []string{"service/port/name", "service/port/number"}},
	{"spec", []string{"minAvailable", "maxUnavailable"}},
	{"kubernetes.io/ingress.class", []string{".", "/spec/ingressClassName"}},
	{"updateStrategy.rollingUpdate", []string{"../type", "."}},
	{"subPathExpr", []string{"../subPath", "."}},
}

// refineExclusive reports whether the error is about two fields that may not both be set as they are.
func refineExclusive(v *Violation, e serverError) bool {
	for _, x := range exclusions {
		if !e.isAt(x.at) || e.Type == field.ErrorTypeNotSupported {
			continue
		}
		if set := slices.DeleteFunc(e.relatives(x.among), func(f manifest.Field) bool { return isEmpty(f.Value) }); len(set) > 1 {
			v.Reason, v.Path, v.Detail, v.Fix = ExclusiveFields, set[len(set)-1].Path, "is not allowed: "+e.detail(), ""
			return true
		}
	}
	switch o := e.object; {
	case e.isAt("rollingUpdate.maxUnavailable", "rollingUpdate.maxSurge") && o.Is("DaemonSet") && manifest.Scaled(e.at, "0", 100, true) >= 0 && (e.Type == field.ErrorTypeRequired || e.isAt("maxSurge")):
		v.Path, v.Detail = e.parent().Path, "needs exactly one of maxSurge and maxUnavailable, which defaults to 1, to be 0"
		v.Fix = "To surge, set maxSurge above 0 and maxUnavailable to 0. Otherwise, set them the other way round."
	case e.isAt("rollingUpdate.maxUnavailable") && o.Is("Deployment") && (e.value == "0" || e.value == "0%"):
		v.Fix = "Raise maxSurge or maxUnavailable to 1 or more."
	case e.isAt("ports.hostPort") && e.Type == field.ErrorTypeInvalid && o.Workload != nil && o.Workload.Spec.Get("hostNetwork").True():
		v.Fix = "Leave hostPort out, since the pod listens on the node itself, or switch hostNetwork off."
	case e.isAt("externalTrafficPolicy", "loadBalancerClass") && e.Type != field.ErrorTypeNotSupported && o.Get("spec", "type").Text() != "LoadBalancer":
		v.Fix = ""
	case e.Type == field.ErrorTypeForbidden && o.Is("Service"):
		v.Fix = ""
	case e.Type == field.ErrorTypeForbidden && isAlternative(e):
		// The server names whichever it checks second.
		if v.Fix = ""; e.parent().Get("name").Set() {
			v.Path = e.parent().Path.With(slices.Max(slices.DeleteFunc(e.parent().Keys(), func(key string) bool { return key == "name" })))
		}
	default:
		return false
	}
	v.Reason = ExclusiveFields
	return true
}

// isAlternative reports whether a forbidden field is a second source of a volume, a second handler, or a strategy's
// settings under another strategy.
func isAlternative(e serverError) bool {
	around := e
	around.at = e.parent()
	return around.isAt("volumes", "readinessProbe", "livenessProbe", "startupProbe", "postStart", "preStop", "strategy") && len(around.at.Keys()) > 1
}

// relatives returns fields by their paths from the one at fault, written as the paths of files are.
func (e serverError) relatives(paths []string) []manifest.Field {
	fields := make([]manifest.Field, len(paths))
	for i, relative := range paths {
		fields[i] = e.at
		for n, step := range strings.Split(relative, "/") {
			switch {
			case step == "" && n == 0:
				fields[i] = e.object.Get()
			case step == "..":
				fields[i] = e.parent()
			case step != ".":
				fields[i] = fields[i].Get(step)
			}
		}
	}
	return fields
}

// fix is the edit that cures an error at some fields.
type fix struct {
	errorType field.ErrorType
	fields    []string
	text      string
}

var fixes = []fix{
	{field.ErrorTypeInvalid, []string{"spec.schedule"}, "Write five fields (minute, hour, day, month, weekday), or a word such as @daily. A zone goes into timeZone."},
	{field.ErrorTypeInvalid, []string{"spec.timeZone"}, "Give a name such as Europe/Paris, or leave the field out."},
	{field.ErrorTypeInvalid, []string{"paths.path"}, "Begin the path with /, and leave //, /./ and /../ out of it."},
	{field.ErrorTypeInvalid, []string{"defaultMode", "items.mode"}, "Write the mode with a leading zero, as in 0644, or in decimal, as in 420."},
	{field.ErrorTypeInvalid, []string{"loadBalancerSourceRanges", "ipBlock.cidr", "ipBlock.except"}, "Write an address with a prefix length, such as 192.0.2.1/32 for a single one."},
	{field.ErrorTypeInvalid, []string{".dockerconfigjson", ".dockercfg"}, "Build the text with toJson, and encode it once: under data with b64enc, under stringData without."},
	{field.ErrorTypeInvalid, []string{"fieldRef.fieldPath"}, "Use metadata.name, .namespace, .uid, .labels['KEY'] or .annotations['KEY'], spec.nodeName or .serviceAccountName, or status.podIP or .hostIP."},
	{field.ErrorTypeInvalid, []string{"matchExpressions.operator"}, "Write one of In, NotIn, Exists, DoesNotExist, with the same capitals."},
	{field.ErrorTypeDuplicate, []string{"ports.hostPort"}, "Give each port a hostPort of its own. Under hostNetwork, each containerPort is one."},
}
