package manifest

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation"
)

func (v *validator) checkPodSpec(spec Field) {
	v.require(spec.Get("containers"))
	v.name(spec.Get("serviceAccountName"), validation.IsDNS1123Subdomain)
	v.name(spec.Get("priorityClassName"), validation.IsDNS1123Subdomain)
	// A StatefulSet overwrites both.
	if v.object.Kind != "StatefulSet" {
		v.name(spec.Get("hostname"), validation.IsDNS1123Label)
		v.name(spec.Get("subdomain"), validation.IsDNS1123Label)
	}
	v.oneOf(spec.Get("dnsPolicy"), "ClusterFirst", "ClusterFirstWithHostNet", "Default", "None")
	v.checkLabels(spec.Get("nodeSelector"))
	for _, toleration := range spec.Get("tolerations").Items() {
		if toleration.Get("operator").Text() == "Exists" && toleration.Get("value").Text() != "" {
			v.add(ExclusiveFields, toleration.Get("value"), "must be empty when the operator is Exists")
		}
	}
	v.checkSpread(spec.Get("topologySpreadConstraints").Items())
	v.checkHostPorts(spec.Get("containers").Items())
	volumes := v.checkVolumes(spec.Get("volumes").Items())
	inits := spec.Get("initContainers").Items()
	containers := slices.Concat(inits, spec.Get("containers").Items())
	v.unique(containers, "name")
	for i, container := range containers {
		v.checkContainer(container)
		// The API server does not hold an init container to the host's network.
		v.checkPorts(container.Get("ports").Items(), spec.Get("hostNetwork").True() && i >= len(inits))
		v.checkEnv(container)
		mounts := container.Get("volumeMounts").Items()
		v.unique(mounts, "mountPath")
		for _, mount := range mounts {
			v.require(mount.Get("mountPath"))
			if name := mount.Get("name"); v.require(name) && !volumes[name.Text()] {
				v.add(MissingVolume, name, "is %q, and the pod has no such volume", name.Text())
			}
			if strings.HasPrefix(mount.Get("subPath").Text(), "/") {
				v.add(InvalidValue, mount.Get("subPath"), "must be a relative path")
			}
		}
	}
}

func (v *validator) checkSpread(constraints []Field) {
	for _, constraint := range constraints {
		if skew := constraint.Get("maxSkew"); v.require(skew) && skew.Int(0) < 1 {
			v.add(InvalidValue, skew, "must be at least 1")
		}
		v.require(constraint.Get("topologyKey"))
		if action := constraint.Get("whenUnsatisfiable"); v.require(action) {
			v.oneOf(action, "DoNotSchedule", "ScheduleAnyway")
		}
	}
}

func (v *validator) checkHostPorts(containers []Field) {
	type binding struct {
		address, protocol string
		port              int
	}
	taken := map[binding]bool{}
	for _, container := range containers {
		for _, port := range container.Get("ports").Items() {
			wanted := binding{port.Get("hostIP").Text(), cmp.Or(port.Get("protocol").Text(), "TCP"), port.Get("hostPort").Int(0)}
			if wanted.port != 0 && taken[wanted] {
				v.add(InvalidValue, port.Get("hostPort"), "must be unique in the pod, and %d is taken", wanted.port).
					Fix = "Give each port a hostPort of its own."
			}
			taken[wanted] = true
		}
	}
}

func (v *validator) checkFileMode(mode Field) {
	if bits := mode.Int(0); bits < 0 || bits > 0o777 {
		v.add(InvalidValue, mode, "must be between 0 and 0777 in octal, and is %d in decimal", bits).
			Fix = "Write the mode with a leading zero, as in 0644, or in decimal, as in 420."
	}
}

// checkVolumes returns the names that a container may mount.
func (v *validator) checkVolumes(volumes []Field) map[string]bool {
	names := map[string]bool{}
	for _, claim := range v.object.Get("spec", "volumeClaimTemplates").Items() {
		names[claim.Get("metadata", "name").Text()] = true
		// The API server takes the StatefulSet, and refuses the claims that its controller makes.
		before := len(v.found)
		v.checkLabelsAndAnnotations(claim.Get("metadata"))
		for i := before; i < len(v.found); i++ {
			v.found[i].Tolerated = true
		}
	}
	// A StatefulSet drops the volumes that a claim template replaces.
	volumes = slices.DeleteFunc(volumes, func(volume Field) bool { return names[volume.Get("name").Text()] })
	v.unique(volumes, "name")
	for _, volume := range volumes {
		if name := volume.Get("name"); v.require(name) {
			v.name(name, validation.IsDNS1123Label)
			names[name.Text()] = true
		}
		v.atMostOne(volume, slices.DeleteFunc(volume.Keys(), func(key string) bool { return !volumeSources[key] })...)
		for source, field := range map[string]string{"secret": "secretName", "configMap": "name", "persistentVolumeClaim": "claimName"} {
			if volume.Get(source).Set() {
				v.reference(volume.Get(source, field))
			}
		}
		for _, source := range []string{"secret", "configMap", "downwardAPI", "projected"} {
			v.checkFileMode(volume.Get(source, "defaultMode"))
			for _, item := range volume.Get(source, "items").Items() {
				v.checkFileMode(item.Get("mode"))
			}
		}
		if volume.Get("hostPath").Set() {
			v.require(volume.Get("hostPath", "path"))
		}
	}
	return names
}

var volumeSources = map[string]bool{
	"secret": true, "configMap": true, "persistentVolumeClaim": true, "hostPath": true, "emptyDir": true,
	"projected": true, "downwardAPI": true, "csi": true, "nfs": true, "ephemeral": true, "image": true,
}

func (v *validator) checkContainer(container Field) {
	if name := container.Get("name"); v.require(name) {
		v.name(name, validation.IsDNS1123Label)
	}
	v.require(container.Get("image"))
	v.oneOf(container.Get("imagePullPolicy"), "Always", "IfNotPresent", "Never")
	for _, kind := range probeTypes {
		probe := container.Get(kind)
		if !probe.Set() {
			continue
		}
		v.exactlyOne(probe, "exec", "httpGet", "tcpSocket", "grpc")
		for _, handler := range []string{"httpGet", "tcpSocket"} {
			if probe.Get(handler).Set() {
				v.portOrName(probe.Get(handler, "port"))
			}
		}
		if threshold := probe.Get("successThreshold"); kind != "readinessProbe" && threshold.Int(1) > 1 {
			v.add(InvalidValue, threshold, "must be 1")
		}
	}
	security := container.Get("securityContext")
	if security.Get("privileged").True() && security.Get("allowPrivilegeEscalation").Value == false {
		v.add(ExclusiveFields, security.Get("allowPrivilegeEscalation"), "may not be false in a privileged container")
	}
	requests, limits := container.Get("resources", "requests"), container.Get("resources", "limits")
	for name, text := range limits.Texts() {
		request, requestErr := resource.ParseQuantity(requests.Get(name).Text())
		// A null that reaches the API server is a limit of 0.
		limit, limitErr := resource.ParseQuantity(cmp.Or(text, "0"))
		if cmp.Or(requestErr, limitErr) == nil && request.Cmp(limit) > 0 {
			v.add(InvalidValue, requests.Get(name), "is %s, above the limit of %s", request.String(), limit.String())
		}
	}
}

func (v *validator) portOrName(port Field) {
	if _, isName := port.Value.(string); !isName {
		v.port(port)
	} else if v.require(port) {
		violation := v.name(port, validation.IsValidPortName)
		if _, err := strconv.Atoi(port.Text()); err == nil {
			violation.Fix = "Write the number without quotes: a string is taken for a port's name."
		}
	}
}

var protocols = []string{"TCP", "UDP", "SCTP"}

func (v *validator) checkPorts(ports []Field, hostNetwork bool) {
	v.unique(ports, "name")
	for _, port := range ports {
		v.name(port.Get("name"), validation.IsValidPortName)
		v.port(port.Get("containerPort"))
		v.oneOf(port.Get("protocol"), protocols...)
		if host := port.Get("hostPort"); hostNetwork && host.Int(0) != 0 && host.Int(0) != port.Get("containerPort").Int(0) {
			v.add(ExclusiveFields, host, "must equal containerPort when hostNetwork is true").
				Fix = "Leave hostPort out, since the pod listens on the node itself, or switch hostNetwork off."
		}
	}
}

// podFields matches what a variable can take from its pod. spec.host is an old name of spec.nodeName.
var podFields = regexp.MustCompile(`^(metadata\.(name|namespace|uid|(labels|annotations)\['.+'\])|spec\.(nodeName|host|serviceAccountName)|status\.(host|pod)IPs?)$`)

func (v *validator) checkEnv(container Field) {
	for _, variable := range container.Get("env").Items() {
		v.require(variable.Get("name"))
		from := variable.Get("valueFrom")
		if !from.Set() {
			continue
		}
		v.atMostOne(variable, "value", "valueFrom")
		v.exactlyOne(from, "fieldRef", "resourceFieldRef", "configMapKeyRef", "secretKeyRef", "fileKeyRef")
		if path := from.Get("fieldRef", "fieldPath"); from.Get("fieldRef").Set() && v.require(path) && !podFields.MatchString(path.Text()) {
			v.add(InvalidValue, path, "is %q, which a variable cannot take from its pod", path.Text()).
				Fix = "Use metadata.name, .namespace, .uid, .labels['KEY'] or .annotations['KEY'], spec.nodeName or .serviceAccountName, or status.podIP or .hostIP."
		}
		for _, source := range []Field{from.Get("secretKeyRef"), from.Get("configMapKeyRef")} {
			if source.Set() {
				v.reference(source.Get("name"))
				v.name(source.Get("name"), validation.IsDNS1123Subdomain)
				v.reference(source.Get("key"))
			}
		}
	}
	for _, from := range container.Get("envFrom").Items() {
		v.exactlyOne(from, "configMapRef", "secretRef")
		for _, source := range []Field{from.Get("secretRef"), from.Get("configMapRef")} {
			if source.Set() {
				v.reference(source.Get("name"))
			}
		}
	}
}
