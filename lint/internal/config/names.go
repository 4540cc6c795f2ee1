package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// MaxReleaseName is the length that Helm allows a release's name.
const MaxReleaseName = 53

// The values of each choice.
var (
	Waits    = []model.Wait{model.WaitTrue, model.WaitFalse, model.WaitLegacy}
	Bindings = []model.StorageBinding{model.BindImmediately, model.BindOnFirstConsumer, model.NoStorageClass}
	levels   = []model.Severity{model.Error, model.Warning, model.Note, Off}
)

// UnknownError is the error for a name that is not one of the valid ones.
type UnknownError struct {
	What, Name string
	Valid      []string
}

func (e *UnknownError) Error() string {
	const longestName, fewChoices = 80, 4
	name := strings.ToValidUTF8(e.Name[:min(len(e.Name), longestName)], "")
	unknown := fmt.Sprintf("unknown %s %q", e.What, name)
	if len(e.Valid) <= fewChoices {
		return unknown + ": use one of " + strings.Join(e.Valid, ", ")
	}
	nearest := slices.MinFunc(e.Valid, func(a, b string) int {
		return cmp.Compare(distance(name, a), distance(name, b))
	})
	return fmt.Sprintf("%s: did you mean %q?", unknown, nearest)
}

// distance counts edits, and few for a name that is only a part of the other, as "host-port" is.
func distance(name, valid string) int {
	name, valid = strings.ToLower(name), strings.ToLower(valid)
	edits := levenshtein.ComputeDistance(name, valid)
	if len(name) > 3 && strings.Contains(valid, name) {
		return min(edits, 2)
	}
	return edits
}

// CheckChoice returns an error unless value is one of valid.
func CheckChoice[T ~string](what string, value T, valid []T) error {
	if slices.Contains(valid, value) {
		return nil
	}
	names := make([]string, len(valid))
	for i, name := range valid {
		names[i] = string(name)
	}
	return &UnknownError{What: what, Name: string(value), Valid: names}
}

// CheckReleaseName returns an error if Helm would refuse the name.
func CheckReleaseName(name string) error {
	if len(name) > MaxReleaseName || len(validation.IsDNS1123Subdomain(name)) > 0 {
		return fmt.Errorf(`%q is no release name: Helm takes up to %d lower-case letters, digits, "-" and "."`, name, MaxReleaseName)
	}
	return nil
}

// CheckNamespace returns an error if Kubernetes would refuse the name.
func CheckNamespace(name string) error {
	if len(validation.IsDNS1123Label(name)) > 0 {
		return fmt.Errorf(`%q is no namespace: Kubernetes takes up to 63 lower-case letters, digits and "-"`, name)
	}
	return nil
}
