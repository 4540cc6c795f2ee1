package flux_test

import (
	"reflect"
	"testing"

	helmv2 "github.com/fluxcd/helm-controller/api/v2"
	kustomizev1 "github.com/fluxcd/kustomize-controller/api/v1"
	sourcev1 "github.com/fluxcd/source-controller/api/v1"

	"github.com/chartguard/chartguard/lint/internal/deployer/deployertest"
	"github.com/chartguard/chartguard/lint/internal/deployer/flux"
)

// The Flux Operator's types cannot be linked, so the proof suite compares its formats with its CRDs.
func TestTheFormatsListAllFieldsOfFluxsOwnTypes(t *testing.T) {
	types := map[string]reflect.Type{
		"HelmRelease": reflect.TypeFor[helmv2.HelmReleaseSpec](), "Kustomization": reflect.TypeFor[kustomizev1.KustomizationSpec](),
		"GitRepository": reflect.TypeFor[sourcev1.GitRepositorySpec](), "HelmRepository": reflect.TypeFor[sourcev1.HelmRepositorySpec](),
		"OCIRepository": reflect.TypeFor[sourcev1.OCIRepositorySpec](), "HelmChart": reflect.TypeFor[sourcev1.HelmChartSpec](),
	}
	for _, format := range flux.Formats {
		if spec := types[format.Kind.Name]; spec != nil {
			deployertest.CompareFormat(t, format, deployertest.FieldsOf(spec, "json"))
			delete(types, format.Kind.Name)
		}
	}
	if len(types) > 0 {
		t.Errorf("no format for %v", types)
	}
}
