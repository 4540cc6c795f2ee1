package manifest

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/chartguard/chartguard/lint/internal/facts"
)

// Workload is an object that makes pods.
type Workload struct {
	// Template is the pod's template, and Spec the pod's spec.
	Template, Spec Field
	Labels         map[string]string
	// RunsToCompletion is set if the restartPolicy lets the pods exit, as a Job's does.
	RunsToCompletion bool
	Containers       []facts.Container
	HostPorts        []facts.HostPort
	References       []Reference
	// ClaimTemplates names those of a StatefulSet.
	ClaimTemplates []string
	// Scripts holds each container's command and environment, at the same index as in Containers.
	Scripts []Script
}

// Script is a container's command and environment.
type Script struct {
	// Command joins its command and arguments.
	Command string
	// Env holds the variables that have a plain value.
	Env [][2]string
}

// Reference is an object that a pod cannot start without.
type Reference struct {
	Kind, Name string
	// Key is the key that must be in it, if one must.
	Key  string
	Path []string
}

var podTemplates = map[string][]string{
	"Pod": {}, "Deployment": {"spec", "template"}, "StatefulSet": {"spec", "template"},
	"DaemonSet": {"spec", "template"}, "ReplicaSet": {"spec", "template"},
	"ReplicationController": {"spec", "template"}, "Job": {"spec", "template"},
	"CronJob": {"spec", "jobTemplate", "spec", "template"},
}

func workloadOf(o *Object) *Workload {
	at, makesPods := podTemplates[o.Kind]
	if !makesPods {
		return nil
	}
	template := o.Get(at...)
	w := &Workload{Template: template, Spec: template.Get("spec"), Labels: template.Get("metadata", "labels").Texts()}
	w.RunsToCompletion = cmp.Or(w.Spec.Get("restartPolicy").Text(), "Always") != "Always"
	for _, container := range w.Spec.Get("initContainers").Items() {
		w.addContainer(container, true)
	}
	for _, container := range w.Spec.Get("containers").Items() {
		w.addContainer(container, false)
	}
	for _, claim := range o.Get("spec", "volumeClaimTemplates").Items() {
		w.ClaimTemplates = append(w.ClaimTemplates, claim.Get("metadata", "name").Text())
	}
	w.addReferences()
	return w
}

var probeTypes = []string{"readinessProbe", "startupProbe", "livenessProbe"}

func (w *Workload) addContainer(container Field, init bool) {
	script := Script{Command: strings.Join(slices.Concat(container.Get("command").List(), container.Get("args").List()), " ")}
	for _, variable := range container.Get("env").Items() {
		if value := variable.Get("value").Text(); value != "" {
			script.Env = append(script.Env, [2]string{variable.Get("name").Text(), value})
		}
	}
	image, _, _ := strings.Cut(path.Base(container.Get("image").Text()), ":")
	described := facts.Container{Path: container.Path, Name: container.Get("name").Text(), Init: init, Image: strings.TrimSuffix(image, "@sha256")}
	for _, port := range container.Get("ports").Items() {
		described.Ports = append(described.Ports, facts.ContainerPort{Name: port.Get("name").Text(), Number: port.Get("containerPort").Int(0)})
		// The scheduler counts an init container's ports only if it runs on as a sidecar.
		if !init || container.Get("restartPolicy").Text() == "Always" {
			w.addHostPort(port)
		}
	}
	for _, kind := range probeTypes {
		for _, handler := range []string{"httpGet", "tcpSocket", "grpc"} {
			if port := container.Get(kind, handler, "port"); port.Set() {
				number, name := PortOf(port)
				described.Probes = append(described.Probes, facts.Probe{Type: kind, Path: port.Path, Port: number, PortName: name, Host: container.Get(kind, handler, "host").Text()})
				if number > 0 && script.Mentions(strconv.Itoa(number)) {
					described.Numbers = append(described.Numbers, number)
				}
			}
		}
	}
	w.Containers, w.Scripts = append(w.Containers, described), append(w.Scripts, script)
}

// PortOf reads a field that holds a port's number or its name.
func PortOf(port Field) (number int, name string) {
	if number, err := strconv.Atoi(port.Text()); err == nil {
		return number, ""
	}
	return 0, port.Text()
}

func (w *Workload) addHostPort(port Field) {
	number, cause, implied := port.Get("hostPort"), port.Get("hostPort"), false
	if hostNetwork := w.Spec.Get("hostNetwork"); number.Int(0) == 0 && hostNetwork.True() {
		number, cause, implied = port.Get("containerPort"), hostNetwork, true
	}
	if number.Int(0) > 0 {
		w.HostPorts = append(w.HostPorts, facts.HostPort{
			Path: cause.Path, Port: number.Int(0), Protocol: cmp.Or(port.Get("protocol").Text(), "TCP"),
			HostIP: strings.TrimPrefix(port.Get("hostIP").Text(), "0.0.0.0"), HostNetwork: implied,
		})
	}
}

func (w *Workload) addReferences() {
	need := func(kind string, source Field, nameField string, keys ...Field) {
		name := source.Get(nameField)
		if name.Text() == "" || source.Get("optional").True() {
			return
		}
		w.References = append(w.References, Reference{Kind: kind, Name: name.Text(), Path: name.Path})
		for _, key := range keys {
			w.References = append(w.References, Reference{kind, name.Text(), key.Text(), key.Path})
		}
	}
	itemKeys := func(source Field) (keys []Field) {
		for _, item := range source.Get("items").Items() {
			keys = append(keys, item.Get("key"))
		}
		return keys
	}
	if w.Spec.Get("serviceAccountName").Text() != "" {
		need("ServiceAccount", w.Spec, "serviceAccountName")
	} else {
		need("ServiceAccount", w.Spec, "serviceAccount")
	}
	mounted := map[string]bool{}
	for _, container := range slices.Concat(w.Spec.Get("initContainers").Items(), w.Spec.Get("containers").Items()) {
		for _, mount := range slices.Concat(container.Get("volumeMounts").Items(), container.Get("volumeDevices").Items()) {
			mounted[mount.Get("name").Text()] = true
		}
		for _, variable := range container.Get("env").Items() {
			if from := variable.Get("valueFrom"); from.Set() {
				need("Secret", from.Get("secretKeyRef"), "name", from.Get("secretKeyRef", "key"))
				need("ConfigMap", from.Get("configMapKeyRef"), "name", from.Get("configMapKeyRef", "key"))
			}
		}
		for _, from := range container.Get("envFrom").Items() {
			need("Secret", from.Get("secretRef"), "name")
			need("ConfigMap", from.Get("configMapRef"), "name")
		}
	}
	for _, volume := range w.Spec.Get("volumes").Items() {
		// A claim template replaces the volume of its name.
		if slices.Contains(w.ClaimTemplates, volume.Get("name").Text()) {
			continue
		}
		// The scheduler wants every claim, but the kubelet sets up only the volumes that are mounted.
		need("PersistentVolumeClaim", volume.Get("persistentVolumeClaim"), "claimName")
		if !mounted[volume.Get("name").Text()] {
			continue
		}
		need("Secret", volume.Get("secret"), "secretName", itemKeys(volume.Get("secret"))...)
		need("ConfigMap", volume.Get("configMap"), "name", itemKeys(volume.Get("configMap"))...)
		for _, source := range volume.Get("projected", "sources").Items() {
			need("Secret", source.Get("secret"), "name", itemKeys(source.Get("secret"))...)
			need("ConfigMap", source.Get("configMap"), "name", itemKeys(source.Get("configMap"))...)
		}
	}
}

// Refers reports whether the pods cannot start without an object.
func (w *Workload) Refers(kind, name string) bool {
	return slices.ContainsFunc(w.References, func(r Reference) bool { return r.Kind == kind && r.Name == name })
}

// Account is the name of the pods' ServiceAccount.
func (w *Workload) Account() string {
	return cmp.Or(w.Spec.Get("serviceAccountName").Text(), w.Spec.Get("serviceAccount").Text(), "default")
}

// Volume returns the pods' volume of a name. It is unset if there is none, or a claim template replaces it.
func (w *Workload) Volume(name string) Field {
	volumes := w.Spec.Get("volumes")
	list, _ := volumes.Value.([]any)
	for i, volume := range list {
		if fields, _ := volume.(map[string]any); (Field{Value: fields["name"]}).Text() == name && !slices.Contains(w.ClaimTemplates, name) {
			return Field{volume, volumes.Path.At(i)}
		}
	}
	return Field{}
}

// Selector parses a label selector. A missing one selects everything, and an invalid one nothing.
func Selector(selector Field) labels.Selector {
	spec := &metav1.LabelSelector{MatchLabels: selector.Get("matchLabels").Texts()}
	for _, term := range selector.Get("matchExpressions").Items() {
		spec.MatchExpressions = append(spec.MatchExpressions, metav1.LabelSelectorRequirement{
			Key: term.Get("key").Text(), Operator: metav1.LabelSelectorOperator(term.Get("operator").Text()),
			Values: term.Get("values").List(),
		})
	}
	parsed, err := metav1.LabelSelectorAsSelector(spec)
	if err != nil {
		return labels.Nothing()
	}
	return parsed
}

// Scaled resolves a count or a percentage of total, such as maxSurge. A missing one is fallback.
func Scaled(amount Field, fallback string, total int, roundUp bool) int {
	parsed := intstr.Parse(cmp.Or(amount.Text(), fallback))
	scaled, _ := intstr.GetScaledValueFromIntOrPercent(&parsed, total, roundUp)
	return scaled
}
