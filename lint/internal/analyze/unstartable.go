package analyze

import (
	// An image's digest parses only if its algorithm is linked.
	_ "crypto/sha256"
	_ "crypto/sha512"
	"slices"
	"strings"

	"github.com/distribution/reference"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// leastMemory is well below what a container's runtime needs to start it.
const leastMemory = 1 << 20

func (a *analyzer) establishUnstartable(item *timeline.Item) {
	if a.judgedBefore(item) {
		return
	}
	spec := item.Workload.Spec
	for _, container := range slices.Concat(spec.Get("initContainers").Items(), spec.Get("containers").Items()) {
		image := container.Get("image")
		add := func(cause string, at manifest.Field) {
			a.found.Unstartable = append(a.found.Unstartable, facts.Unstartable{
				Object: item.Ref(), Step: item.Run.Info, Gate: item.AwaitedPods(), Path: at.Path, Starts: item.Replicas() > 0,
				Container: container.Get("name").Text(), Cause: cause, Image: image.Text(),
			})
		}
		if brokenImage(image.Text()) {
			add("image", image)
		}
		limit := container.Get("resources", "limits", "memory")
		if memory, err := resource.ParseQuantity(limit.Text()); err == nil && memory.Sign() > 0 && memory.CmpInt64(leastMemory) < 0 {
			add("memory", limit)
		}
		if user := securitySetting(spec, container, "runAsUser"); user.Value == int64(0) && securitySetting(spec, container, "runAsNonRoot").True() {
			add("root", user)
		}
	}
}

// brokenImage leaves a blank name to the API server, and one with a variable or ko's scheme to whatever fills that in.
func brokenImage(name string) bool {
	if strings.TrimSpace(name) == "" || strings.Contains(name, "${") || strings.Contains(name, "{{") || strings.HasPrefix(name, "ko://") {
		return false
	}
	_, err := reference.ParseNormalizedNamed(name)
	return err != nil
}

// securitySetting returns the container's own setting, or else its pod's.
func securitySetting(pod, container manifest.Field, name string) manifest.Field {
	if own := container.Get("securityContext", name); own.Set() {
		return own
	}
	return pod.Get("securityContext", name)
}
