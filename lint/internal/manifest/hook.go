package manifest

import (
	"slices"
	"strconv"
	"strings"
)

// Hook is what an object's annotations tell Helm of its hook.
type Hook struct {
	Events []string
	// Unknown is the first event that Helm does not know, for which it drops the object.
	Unknown        *string
	Weight         int
	DeletePolicies []string
}

// The delete policies that change what exists after a phase that succeeds.
const (
	BeforeCreation = "before-hook-creation"
	OnSuccess      = "hook-succeeded"
	OnFailure      = "hook-failed"
)

var hookEvents = []string{
	"pre-install", "post-install", "pre-upgrade", "post-upgrade", "pre-delete", "post-delete",
	"pre-rollback", "post-rollback", "test", "test-success",
}

func hookOf(annotations map[string]string) *Hook {
	events, isHook := annotations["helm.sh/hook"]
	if !isHook {
		return nil
	}
	hook := &Hook{Events: CommaList(events), DeletePolicies: []string{BeforeCreation}}
	if i := slices.IndexFunc(hook.Events, func(event string) bool { return !slices.Contains(hookEvents, event) }); i >= 0 {
		hook.Unknown = &hook.Events[i]
	}
	if weight, err := strconv.Atoi(annotations["helm.sh/hook-weight"]); err == nil {
		hook.Weight = weight
	}
	if policies, given := annotations["helm.sh/hook-delete-policy"]; given {
		hook.DeletePolicies = CommaList(policies)
	}
	return hook
}

// CommaList splits an annotation's value into lower-case words.
func CommaList(text string) []string {
	words := strings.Split(strings.ToLower(text), ",")
	for i, word := range words {
		words[i] = strings.TrimSpace(word)
	}
	return words
}

// The metadata by which Helm knows an object's release.
const (
	ReleaseNameAnnotation      = "meta.helm.sh/release-name"
	ReleaseNamespaceAnnotation = "meta.helm.sh/release-namespace"
	ManagedByLabel             = "app.kubernetes.io/managed-by"
)
