//go:build proof && linux

package proof

import (
	"cmp"
	"context"
	"errors"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/restmapper"

	"github.com/chartguard/chartguard/lint/internal/fixture"
)

// apiServer takes single objects, as JSON, without Helm.
type apiServer struct {
	client    dynamic.Interface
	mapper    meta.RESTMapper
	namespace string
}

const fieldManager = "proof"

func newAPIServer(t *testing.T) apiServer {
	t.Helper()
	client, err := dynamic.NewForConfig(plane.config)
	must(t, err)
	groups, err := restmapper.GetAPIGroupResources(plane.client)
	must(t, err)
	return apiServer{client, restmapper.NewDiscoveryRESTMapper(groups), string(newSandbox(t, fixture.Cluster{}))}
}

func (s apiServer) resolve(t *testing.T, document []byte) (dynamic.ResourceInterface, *unstructured.Unstructured) {
	t.Helper()
	object := &unstructured.Unstructured{}
	must(t, object.UnmarshalJSON(document))
	mapping, err := s.mapper.RESTMapping(object.GroupVersionKind().GroupKind(), object.GroupVersionKind().Version)
	must(t, err)
	if mapping.Scope == meta.RESTScopeNamespace {
		return s.client.Resource(mapping.Resource).Namespace(s.namespace), object
	}
	return s.client.Resource(mapping.Resource), object
}

// try creates or applies an object in a dry run.
func (s apiServer) try(t *testing.T, document []byte, serverSide bool) (refusal error) {
	t.Helper()
	resource, object := s.resolve(t, document)
	dry := []string{metav1.DryRunAll}
	if serverSide {
		_, refusal = resource.Patch(t.Context(), object.GetName(), types.ApplyPatchType, document, metav1.PatchOptions{DryRun: dry, FieldManager: fieldManager})
	} else {
		_, refusal = resource.Create(t.Context(), object, metav1.CreateOptions{DryRun: dry})
	}
	return refusal
}

// store applies an object, and removes it when the test ends.
func (s apiServer) store(t *testing.T, document []byte) {
	t.Helper()
	ctx := context.WithoutCancel(t.Context())
	resource, object := s.resolve(t, document)
	_, err := resource.Apply(ctx, object.GetName(), object, metav1.ApplyOptions{FieldManager: fieldManager})
	must(t, err)
	t.Cleanup(func() {
		must(t, resource.Delete(ctx, object.GetName(), metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationBackground)}))
		must(t, eventually(ctx, func() error {
			if _, err := resource.Get(ctx, object.GetName(), metav1.GetOptions{}); !apierrors.IsNotFound(err) {
				return cmp.Or(err, errors.New("the object is still there"))
			}
			return nil
		}))
	})
}
