package argo_test

import (
	"reflect"
	"testing"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/deployer/deployertest"
)

// Argo CD's own types cannot be linked, so the proof suite compares the other formats with its CRDs and its source.
func TestTheFormatListsAllFieldsOfHelmCharts(t *testing.T) {
	deployertest.CompareFormat(t, deployer.InflatedFormat, deployertest.FieldsOf(reflect.TypeFor[types.HelmChart](), "json"))
}
