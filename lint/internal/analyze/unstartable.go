package analyze

import (
	// An image's digest parses only if its algorithm is linked.
	_ "crypto/sha256"
	_ "crypto/sha512"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/distribution/reference"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// minMemoryLimit is well below what a container runtime needs to start a container.
const minMemoryLimit = 1 << 20

// maxVariable is the size from which Linux refuses one argument or variable of a new process.
const maxVariable = 128 << 10

// addUnstartable adds the containers that the API server accepts and the kubelet or the container runtime cannot start.
func (a *analyzer) addUnstartable(item *timeline.Item) {
	if a.isRepeatedHook(item) {
		return
	}
	spec := item.Workload.Spec
	containers := slices.Concat(spec.Get("initContainers").Items(), spec.Get("containers").Items())
	for _, container := range containers {
		image := container.Get("image")
		add := func(cause string, at manifest.Field) {
			a.found.Unstartable = append(a.found.Unstartable, facts.Unstartable{
				Object: item.Ref(), Step: item.Run.Info, AwaitedPods: item.AwaitedPods(), Path: at.Path, Starts: item.Replicas() > 0,
				Container: container.Get("name").Text(), Cause: cause, Image: image.Text(),
			})
		}
		if isInvalidImage(image.Text()) {
			add("image", image)
		}
		limit := container.Get("resources", "limits", "memory")
		if memory, err := resource.ParseQuantity(limit.Text()); err == nil && memory.Sign() > 0 && memory.CmpInt64(minMemoryLimit) < 0 {
			add("memory", limit)
		}
		if user := securityContextField(spec, container, "runAsUser"); user.Value == int64(0) && securityContextField(spec, container, "runAsNonRoot").True() {
			add("root", user)
		}
		if program := container.Get("command", "0"); commandLine().MatchString(program.Text()) {
			add("command", program)
		}
		for _, mount := range container.Get("volumeMounts").Items() {
			if expression := mount.Get("subPathExpr"); lacksVariable(container, expression.Text()) {
				add("sub-path", expression)
			}
			if cause := refusedMount(item.Workload, container, mount); cause != "" {
				add(cause, mount.Get("mountPath"))
			}
		}
		if folder := container.Get("workingDir"); folder.Text() != "" && !path.IsAbs(folder.Text()) && !strings.ContainsAny(folder.Text(), `:\`) {
			add("working-dir", folder)
		}
		for _, variable := range container.Get("env").Items() {
			if value := variable.Get("value"); len(value.Text()) >= maxVariable {
				add("long-variable", value)
			}
			source := variable.Get("valueFrom", "resourceFieldRef", "containerName")
			if source.Text() != "" && !slices.ContainsFunc(containers, func(other manifest.Field) bool { return other.Get("name").Text() == source.Text() }) {
				add("other-container", source)
			}
		}
	}
}

// refusedMount says why the container runtime cannot make a mount, or returns "".
func refusedMount(w *manifest.Workload, container, mount manifest.Field) string {
	target, isPart := path.Clean(mount.Get("mountPath").Text()), mount.Get("subPath").Text() != ""
	volume := w.Volume(mount.Get("name").Text())
	switch {
	case target == "/" && !isPart:
		return "root-mount"
	// The kubelet makes room for the token only below /var/run, and that is a link to /run in most images.
	case target == "/run/secrets" && isMadeOfKeys(volume) && !isPart && w.Spec.Get("automountServiceAccountToken").Value != false:
		return "token-mount"
	case !isPart || !isMadeOfKeys(volume):
		return ""
	}
	// Within such a volume the kubelet makes a folder for each further mount, and a file cannot be mounted on a folder.
	var outer manifest.Field
	for _, other := range container.Get("volumeMounts").Items() {
		if folder := path.Clean(other.Get("mountPath").Text()); strings.HasPrefix(target, folder+"/") && len(folder) > len(outer.Get("mountPath").Text()) {
			outer = other
		}
	}
	isFolder := slices.ContainsFunc(volume.Keys(), func(source string) bool { return volume.Get(source, "items").Set() || source == "projected" })
	if outer.Set() && outer.Get("subPath").Text() == "" && isMadeOfKeys(w.Volume(outer.Get("name").Text())) && (!isFolder || path.Ext(target) != "") {
		return "nested-file"
	}
	return ""
}

// isMadeOfKeys reports whether the kubelet writes a volume's files, and mounts it read-only.
func isMadeOfKeys(volume manifest.Field) bool {
	return slices.ContainsFunc([]string{"configMap", "secret", "projected", "downwardAPI"}, func(source string) bool { return volume.Get(source).Set() })
}

// isInvalidImage reports whether an image reference does not parse. A blank one is left to validation, and one with a
// variable or ko's scheme to the tool that fills it in.
func isInvalidImage(name string) bool {
	if strings.TrimSpace(name) == "" || strings.Contains(name, "${") || strings.Contains(name, "{{") || strings.HasPrefix(name, "ko://") {
		return false
	}
	invalid, known := invalidImages.Load(name)
	if !known {
		_, err := reference.ParseNormalizedNamed(name)
		invalid, _ = invalidImages.LoadOrStore(name, err != nil)
	}
	return invalid.(bool)
}

// invalidImages remembers the answers, since the parser's pattern is slow.
var invalidImages sync.Map

// securityContextField returns a field of the container's securityContext, or else of its pod's.
func securityContextField(pod, container manifest.Field, name string) manifest.Field {
	if own := container.Get("securityContext", name); own.Set() {
		return own
	}
	return pod.Get("securityContext", name)
}

var (
	// commandLine matches a program with its arguments. The path of a Windows program may hold spaces, and has backslashes.
	commandLine       = lazy.Regexp(`^[-\w./]+ +\S[^\\]*$`)
	variableReference = lazy.Regexp(`\$\((\w+)\)`)
)

// lacksVariable reports whether a text refers to a variable that a container is sure not to have.
func lacksVariable(container manifest.Field, text string) bool {
	return text != "" && len(container.Get("envFrom").Items()) == 0 && slices.ContainsFunc(variableReference().FindAllStringSubmatch(text, -1), func(match []string) bool {
		return !strings.Contains(match[1], "_SERVICE_") &&
			!slices.ContainsFunc(container.Get("env").Items(), func(variable manifest.Field) bool { return variable.Get("name").Text() == match[1] })
	})
}
