package flux

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/chartguard/chartguard/lint/internal/lazy"
)

// The minor versions of Flux 2 at which its behaviour has changed.
const (
	firstWithHelm4           = 8
	firstWithStrictVariables = 9
)

// firstMinors holds the minor version of Flux 2 that came with version 1.0 of a controller. From there they rise together.
var firstMinors = map[string]int{"kustomize-controller": 0, "helm-controller": 3}

var instanceVersion = lazy.Regexp(`^[v~]?2\.(\d+)\.`)

// minorOf returns the minor version of Flux 2 to which one of the tree's controllers belongs, if the tree shows it.
func (r *reader) minorOf(controller string) (minor int, isKnown bool) {
	image := regexp.MustCompile(`/` + controller + `:v([01])\.(\d+)\.`)
	for _, o := range slices.Backward(r.Objects()) {
		if match := instanceVersion().FindStringSubmatch(o.Get("spec", "distribution", "version").Value); match != nil && fluxInstance.Has(o) {
			minor, _ = strconv.Atoi(match[1])
			return minor, true
		}
		if o.Kind != "Deployment" {
			continue
		}
		if match := image.FindSubmatch(o.File.Data); match != nil && string(match[1]) == "0" {
			return 0, true
		} else if match != nil {
			minor, _ = strconv.Atoi(string(match[2]))
			return minor + firstMinors[controller], true
		}
	}
	return 0, false
}

// controllersHelm returns the major version of Helm in the tree's own helm-controller, if that is known.
func (r *reader) controllersHelm() string {
	switch minor, isKnown := r.minorOf("helm-controller"); {
	case !isKnown:
		return ""
	case minor < firstWithHelm4:
		return "3"
	}
	return "4"
}

// refusesUnsetVariables reports whether the tree's kustomize-controller is known to fail for a variable without a value.
func (r *reader) refusesUnsetVariables() bool {
	const gate = "StrictPostBuildSubstitutions"
	if len(r.unset) == 0 {
		return false
	}
	minor, _ := r.minorOf("kustomize-controller")
	return r.hasGate(gate) || minor >= firstWithStrictVariables && !r.Mentions(gate+"=false")
}

func (r *reader) hasGate(name string) bool {
	if _, known := r.gates[name]; !known {
		r.gates[name] = r.Mentions(name + "=true")
	}
	return r.gates[name]
}
