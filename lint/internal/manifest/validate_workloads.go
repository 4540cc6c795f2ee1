package manifest

import (
	"regexp"
	"strings"

	"github.com/robfig/cron/v3"
	"k8s.io/apimachinery/pkg/labels"
)

func (v *validator) checkWorkload() {
	o, w := v.object, v.object.Workload
	if o.Kind != "Pod" {
		v.checkLabelsAndAnnotations(w.Template.Get("metadata"))
	}
	switch policy := w.Spec.Get("restartPolicy"); o.Kind {
	case "Pod":
		v.oneOf(policy, "Always", "OnFailure", "Never")
	case "Job", "CronJob":
		if v.require(policy) {
			v.oneOf(policy, "OnFailure", "Never")
		}
	default:
		v.oneOf(policy, "Always")
		v.checkSelector()
		v.checkStrategy()
	}
	if o.Kind == "Deployment" {
		v.checkDeadline()
	}
	if o.Kind == "CronJob" {
		v.checkSchedule(o.Get("spec", "schedule"))
		v.checkTimeZone(o.Get("spec", "timeZone"))
		v.oneOf(o.Get("spec", "concurrencyPolicy"), "Allow", "Forbid", "Replace")
	}
	v.checkPodSpec(w.Spec)
}

func (v *validator) checkSchedule(schedule Field) {
	// Whether a zone may stand here depends on the release of Kubernetes, and a malformed one makes the parser panic.
	if !v.require(schedule) || strings.Contains(schedule.Text(), "TZ=") {
		return
	}
	if _, err := cron.ParseStandard(schedule.Text()); err != nil {
		v.add(InvalidValue, schedule, "is not a schedule: %v", err).
			Fix = "Write five fields (minute, hour, day, month, weekday), or a word such as @daily."
	}
}

// checkTimeZone goes by the form alone, since the server's list of zones may be newer than any that is at hand.
func (v *validator) checkTimeZone(zone Field) {
	if zone.Set() && (!zoneName.MatchString(zone.Text()) || noZone.MatchString(zone.Text())) {
		v.add(InvalidValue, zone, "is %q, which is not the name of a time zone", zone.Text()).
			Fix = "Give a name such as Europe/Paris, or leave the field out."
	}
}

var (
	zoneName = regexp.MustCompile(`^[\w.+-]+(/[\w.+-]+)*$`)
	noZone   = regexp.MustCompile(`^((?i:local)$|UTC[+-]|GMT[+-][1-9])`)
)

func (v *validator) checkDeadline() {
	const defaultDeadline = 600
	deadline, ready := v.object.Get("spec", "progressDeadlineSeconds"), v.object.Get("spec", "minReadySeconds")
	if deadline.Int(defaultDeadline) <= ready.Int(0) {
		v.add(InvalidValue, deadline, "must be greater than minReadySeconds, and is %d", deadline.Int(defaultDeadline))
	}
}

func (v *validator) checkSelector() {
	selector := v.object.Get("spec", "selector")
	if v.object.APIVersion != "apps/v1" || !v.require(selector) {
		return
	}
	before := len(v.found)
	if v.checkLabels(selector.Get("matchLabels")); len(v.found) > before {
		return
	}
	if parsed := Selector(selector); parsed.Empty() {
		v.add(InvalidValue, selector, "may not be empty")
	} else if podLabels := v.object.Workload.Labels; !parsed.Matches(labels.Set(podLabels)) {
		at := selector
		for _, key := range selector.Get("matchLabels").Keys() {
			if value, has := podLabels[key]; !has || value != selector.Get("matchLabels", key).Text() {
				at = selector.Get("matchLabels", key)
			}
		}
		v.add(SelectorMismatch, at, "does not match the labels of the pod template")
	}
}

func (v *validator) checkStrategy() {
	strategy, other := v.object.Get("spec", "updateStrategy"), "OnDelete"
	if v.object.Kind == "Deployment" {
		strategy, other = v.object.Get("spec", "strategy"), "Recreate"
	}
	v.oneOf(strategy.Get("type"), "RollingUpdate", other)
	rolling := strategy.Get("rollingUpdate")
	if strategy.Get("type").Text() == other {
		if rolling.Set() && v.object.Kind != "DaemonSet" {
			v.add(ExclusiveFields, rolling, "may not be set when the type is %s", other)
		}
		return
	}
	const hundred = 100 // Any total for which no percentage rounds to 0.
	switch surge, unavailable := rolling.Get("maxSurge"), rolling.Get("maxUnavailable"); v.object.Kind {
	case "Deployment":
		if Scaled(surge, "25%", hundred, true) == 0 && Scaled(unavailable, "25%", hundred, true) == 0 {
			v.add(ExclusiveFields, unavailable, "may not be 0 when maxSurge is 0").Fix = "Raise maxSurge or maxUnavailable to 1 or more."
		}
	case "DaemonSet":
		if surges := Scaled(surge, "0", hundred, true) > 0; surges == (Scaled(unavailable, "1", hundred, true) > 0) {
			v.add(ExclusiveFields, rolling, "needs exactly one of maxSurge and maxUnavailable, which defaults to 1, to be 0").
				Fix = "To surge, set maxSurge above 0 and maxUnavailable to 0. Otherwise, set them the other way round."
		}
	}
}
