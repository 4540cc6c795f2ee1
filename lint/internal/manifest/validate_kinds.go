package manifest

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
)

var kindChecks = map[string]func(*validator){
	"Service":                        (*validator).checkService,
	"Ingress":                        (*validator).checkIngress,
	"ConfigMap":                      (*validator).checkData,
	"Secret":                         (*validator).checkSecret,
	"CustomResourceDefinition":       (*validator).checkDefinition,
	"PersistentVolumeClaim":          (*validator).checkClaim,
	"RoleBinding":                    (*validator).checkBinding,
	"ClusterRoleBinding":             (*validator).checkBinding,
	"Role":                           (*validator).checkRole,
	"ClusterRole":                    (*validator).checkRole,
	"HorizontalPodAutoscaler":        (*validator).checkAutoscaler,
	"MutatingWebhookConfiguration":   (*validator).checkWebhooks,
	"ValidatingWebhookConfiguration": (*validator).checkWebhooks,
	"PodDisruptionBudget":            (*validator).checkBudget,
}

const fixBareHost = "Give a host's name alone, in lower case, with no scheme, port or path."

func (v *validator) checkService() {
	spec := v.object.Get("spec")
	kind, headless := cmp.Or(spec.Get("type").Text(), "ClusterIP"), spec.Get("clusterIP").Text() == "None"
	v.oneOf(spec.Get("type"), "ClusterIP", "NodePort", "LoadBalancer", "ExternalName")
	v.checkLabels(spec.Get("selector"))
	external := kind == "NodePort" || kind == "LoadBalancer"
	switch {
	case headless && external:
		v.add(HeadlessType, spec.Get("type"), "is %s, which a Service with clusterIP None cannot be", kind)
	case kind == "ExternalName":
		if name := spec.Get("externalName"); v.require(name) {
			v.name(name, func(host string) []string { return validation.IsDNS1123Subdomain(strings.TrimSuffix(host, ".")) }).Fix = fixBareHost
		}
	case !headless:
		v.require(spec.Get("ports"))
	}
	if policy := spec.Get("externalTrafficPolicy"); policy.Text() != "" && kind == "ClusterIP" && isEmpty(spec.Get("externalIPs").Value) {
		v.add(ExclusiveFields, policy, "may not be set when the type is ClusterIP")
	}
	for _, field := range []Field{spec.Get("loadBalancerSourceRanges"), spec.Get("loadBalancerClass"), spec.Get("allocateLoadBalancerNodePorts")} {
		if !isEmpty(field.Value) && kind != "LoadBalancer" {
			v.add(ExclusiveFields, field, "may be set only when the type is LoadBalancer")
		}
	}
	for _, sources := range spec.Get("loadBalancerSourceRanges").Items() {
		if kind == "LoadBalancer" && len(validation.IsValidCIDRForLegacyField(nil, strings.TrimSpace(sources.Text()), false, nil)) > 0 {
			v.add(InvalidValue, sources, "is %q, which is not a range of addresses", sources.Text()).
				Fix = "Write an address with a prefix length, such as 192.0.2.1/32 for a single one."
		}
	}
	// Unlike other lists with keys, this one is refused by every way of applying.
	for i, found := range v.found {
		if found.Reason == RepeatedItem && found.Path[0] == "spec" {
			v.found[i].Reason = InvalidValue
		}
	}
	ports := spec.Get("ports").Items()
	v.unique(ports, "name")
	for _, port := range ports {
		if len(ports) > 1 {
			v.require(port.Get("name"))
		}
		v.name(port.Get("name"), validation.IsDNS1123Label)
		v.port(port.Get("port"))
		v.oneOf(port.Get("protocol"), protocols...)
		if target := port.Get("targetPort"); !isEmpty(target.Value) && target.Value != int64(0) {
			v.portOrName(target)
		}
		if port.Get("nodePort").Int(0) != 0 && kind == "ClusterIP" {
			v.add(ExclusiveFields, port.Get("nodePort"), "may not be set when the type is ClusterIP")
		}
	}
}

func (v *validator) checkIngress() {
	spec := v.object.Get("spec")
	if v.object.APIVersion != "networking.k8s.io/v1" {
		return
	}
	if isEmpty(spec.Get("rules").Value) && !spec.Get("defaultBackend").Set() {
		v.add(InvalidValue, spec.Get("rules"), "is required unless there is a defaultBackend")
	}
	class, annotated := spec.Get("ingressClassName"), v.object.Annotations["kubernetes.io/ingress.class"]
	if class.Text() != "" && annotated != "" && class.Text() != annotated {
		v.add(ExclusiveFields, class, "must equal the annotation kubernetes.io/ingress.class if both are set")
	}
	backend := func(backend Field) {
		if v.exactlyOne(backend, "service", "resource"); backend.Get("service").Set() {
			v.reference(backend.Get("service", "name"))
			v.name(backend.Get("service", "name"), validation.IsDNS1123Label)
			// A number of 0 counts as none.
			if port := backend.Get("service", "port"); port.Get("number").Value != int64(0) || port.Get("name").Text() == "" {
				v.exactlyOne(port, "name", "number")
			}
			v.name(backend.Get("service", "port", "name"), validation.IsValidPortName)
		}
	}
	if spec.Get("defaultBackend").Set() {
		backend(spec.Get("defaultBackend"))
	}
	for _, rule := range spec.Get("rules").Items() {
		v.name(rule.Get("host"), func(host string) []string { return validation.IsDNS1123Subdomain(strings.TrimPrefix(host, "*.")) }).Fix = fixBareHost
		if rule.Get("http").Set() {
			v.require(rule.Get("http", "paths"))
		}
		for _, path := range rule.Get("http", "paths").Items() {
			if v.require(path.Get("pathType")) {
				v.oneOf(path.Get("pathType"), "Exact", "Prefix", "ImplementationSpecific")
			}
			v.checkIngressPath(path.Get("path"), path.Get("pathType").Text())
			backend(path.Get("backend"))
		}
	}
}

func (v *validator) checkIngressPath(path Field, pathType string) {
	mayBeEmpty := pathType != "Exact" && pathType != "Prefix"
	if text := path.Text(); !strings.HasPrefix(text, "/") && (text != "" || !mayBeEmpty) {
		v.add(InvalidValue, path, "must begin with a slash").Fix = "Begin the path with /."
	}
}

func (v *validator) checkDefinition() {
	plural, group := v.object.Get("spec", "names", "plural"), v.object.Get("spec", "group")
	if want := plural.Text() + "." + group.Text(); plural.Text() != "" && group.Text() != "" && v.object.Name != "" && v.object.Name != want {
		v.add(InvalidName, v.object.Get("metadata", "name"), "must be the plural and the group, %q", want).
			Fix = "Name the definition " + want + "."
	}
}

// secretKeys are the keys that a type of Secret must have, even if they are empty.
var secretKeys = map[string][]string{
	"kubernetes.io/tls":              {"tls.crt", "tls.key"},
	"kubernetes.io/dockerconfigjson": {".dockerconfigjson"},
	"kubernetes.io/dockercfg":        {".dockercfg"},
	"kubernetes.io/ssh-auth":         {"ssh-privatekey"},
}

func (v *validator) checkSecret() {
	v.checkData()
	kind, keys := v.object.Get("type"), slices.Collect(maps.Keys(v.object.Data()))
	missing := slices.DeleteFunc(slices.Clone(secretKeys[kind.Text()]), func(key string) bool { return slices.Contains(keys, key) })
	if len(missing) > 0 {
		violation := v.add(InvalidValue, kind, "is %s, so the data must have %s", kind.Text(), strings.Join(missing, " and "))
		violation.Fix, violation.Blank = "Put the data under the keys that the type asks for, or make the type Opaque.", len(keys) == 0
	} else if strings.HasPrefix(kind.Text(), "kubernetes.io/docker") && secretKeys[kind.Text()] != nil {
		v.checkRegistryLogin(secretKeys[kind.Text()][0])
	}
}

func (v *validator) checkRegistryLogin(key string) {
	entry := v.object.Data()[key]
	// A variable is there for a tool to fill in.
	if !strings.HasPrefix(entry.Field.Text(), "${") && json.Unmarshal([]byte(entry.Text), new(map[string]json.RawMessage)) != nil {
		v.add(InvalidValue, entry.Field, "must hold a JSON object").Fix = "Build the text with toJson, and encode it once: under data with b64enc, under stringData without."
	}
}

// maxDataSize is what a ConfigMap or a Secret may hold.
const maxDataSize = 1 << 20

func (v *validator) checkData() {
	size := 0
	for key, entry := range v.object.Data() {
		v.text(entry.Field, key, validation.IsConfigMapKey)
		size += len(entry.Text)
	}
	if size > maxDataSize {
		v.add(InvalidValue, v.object.Get("data"), "may hold %d bytes, and holds %d", maxDataSize, size)
	}
}

func (v *validator) checkClaim() {
	spec := v.object.Get("spec")
	v.require(spec.Get("accessModes"))
	v.require(spec.Get("resources", "requests", "storage"))
	class := spec.Get("storageClassName")
	if violation := v.name(class, validation.IsDNS1123Subdomain); class.Text() == "-" {
		violation.Fix = `For no class, render storageClassName: "". A "-" means that only in charts whose templates translate it.`
	}
	for _, mode := range spec.Get("accessModes").Items() {
		v.oneOf(mode, "ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany", "ReadWriteOncePod")
	}
}

func (v *validator) checkBinding() {
	v.reference(v.object.Get("roleRef", "name"))
	for _, subject := range v.object.Get("subjects").Items() {
		v.reference(subject.Get("name"))
		if subject.Get("kind").Text() == "ServiceAccount" && v.object.Kind == "ClusterRoleBinding" {
			v.reference(subject.Get("namespace"))
		}
	}
}

func (v *validator) checkRole() {
	for _, rule := range v.object.Get("rules").Items() {
		if v.require(rule.Get("verbs")) && isEmpty(rule.Get("nonResourceURLs").Value) {
			v.require(rule.Get("apiGroups"))
			v.require(rule.Get("resources"))
		}
	}
}

func (v *validator) checkAutoscaler() {
	spec := v.object.Get("spec")
	v.reference(spec.Get("scaleTargetRef", "name"))
	if most := spec.Get("maxReplicas"); v.require(most) && most.Int(0) < max(spec.Get("minReplicas").Int(1), 1) {
		v.add(InvalidValue, most, "must be at least minReplicas, and at least 1")
	}
}

func (v *validator) checkBudget() {
	spec := v.object.Get("spec")
	v.atMostOne(spec, "minAvailable", "maxUnavailable")
	for _, bound := range []Field{spec.Get("minAvailable"), spec.Get("maxUnavailable")} {
		if bound.Value == "" {
			v.add(InvalidValue, bound, "must be a number or a percentage, and is an empty string")
		}
	}
}

func (v *validator) checkWebhooks() {
	for _, webhook := range v.object.Get("webhooks").Items() {
		v.exactlyOne(webhook.Get("clientConfig"), "service", "url")
		v.oneOf(webhook.Get("failurePolicy"), "Fail", "Ignore")
		if service := webhook.Get("clientConfig", "service"); service.Set() {
			v.reference(service.Get("name"))
			v.reference(service.Get("namespace"))
		}
		if strings.HasSuffix(v.object.APIVersion, "/v1") {
			v.require(webhook.Get("sideEffects"))
			v.require(webhook.Get("admissionReviewVersions"))
		}
	}
}
