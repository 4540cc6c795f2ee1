package render

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	k8sschema "k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"

	"github.com/chartguard/chartguard/lint/internal/emulator"
)

// lookupClient answers the lookups of Helm's engines from the objects of earlier releases, with no cluster.
// The engines call no method of the embedded interface but those below.
type lookupClient struct {
	dynamic.NamespaceableResourceInterface
	answer func(emulator.Query) map[string]any
	query  emulator.Query
}

func (c lookupClient) GetClientFor(apiVersion, kind string) (dynamic.NamespaceableResourceInterface, bool, error) {
	c.query = emulator.Query{APIVersion: apiVersion, Kind: kind}
	return c, true, nil
}

func (c lookupClient) Namespace(namespace string) dynamic.ResourceInterface {
	c.query.Namespace = namespace
	return c
}

func (c lookupClient) find(name string) (map[string]any, error) {
	if c.query.Name = name; c.answer != nil {
		if found := c.answer(c.query); len(found) > 0 {
			return found, nil
		}
	}
	return nil, apierrors.NewNotFound(k8sschema.GroupResource{Resource: c.query.Kind}, name)
}

func (c lookupClient) Get(_ context.Context, name string, _ metav1.GetOptions, _ ...string) (*unstructured.Unstructured, error) {
	found, err := c.find(name)
	return &unstructured.Unstructured{Object: found}, err
}

func (c lookupClient) List(context.Context, metav1.ListOptions) (*unstructured.UnstructuredList, error) {
	found, err := c.find("")
	list := &unstructured.UnstructuredList{}
	list.SetUnstructuredContent(found)
	return list, err
}
