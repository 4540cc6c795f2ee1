package plan

import (
	"regexp"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
)

// brokenImage matches a name with an empty part, or with what a template prints for a missing value.
var brokenImage = regexp.MustCompile(`^[:/@]|[:/@]$|[:/][:/@]|<nil>|%!`)

func (p *Plan) establishUnstartable(item *Item) {
	if p.judgedBefore(item) {
		return
	}
	spec := item.Workload.Spec
	for _, container := range slices.Concat(spec.Get("initContainers").Items(), spec.Get("containers").Items()) {
		image := container.Get("image")
		add := func(cause string, at manifest.Field) {
			p.Facts.Unstartable = append(p.Facts.Unstartable, facts.Unstartable{
				Object: item.Ref(), Step: item.step.facts, Gate: item.gateFacts(), Path: at.Path, Starts: p.replicas(item) > 0,
				Container: container.Get("name").Text(), Cause: cause, Image: image.Text(),
			})
		}
		if brokenImage.MatchString(image.Text()) {
			add("image", image)
		}
		if user := securitySetting(spec, container, "runAsUser"); user.Value == int64(0) && securitySetting(spec, container, "runAsNonRoot").True() {
			add("root", user)
		}
	}
}

// securitySetting returns the container's own setting, or else its pod's.
func securitySetting(pod, container manifest.Field, name string) manifest.Field {
	if own := container.Get("securityContext", name); own.Set() {
		return own
	}
	return pod.Get("securityContext", name)
}
