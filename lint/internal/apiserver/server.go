package apiserver

import (
	"context"
	"sync"
	_ "time/tzdata" // A CronJob's time zone must not depend on the zones that this machine knows.

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/apiserver/pkg/util/feature"
	"k8s.io/component-base/featuregate"

	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/reuse"
)

// Server stands for the API server of one Kubernetes version. It judges each object once, and is safe for
// concurrent use. What its methods return is shared, and must not be modified.
type Server struct {
	minor       int
	creations   memo[creation, []Violation]
	updates     memo[update, Refusal]
	bodies      memo[*manifest.Object, map[string]any]
	definitions memo[customKind, *definition]
	unusedSoFar memo[customKind, *commonParts]
	// validParts holds the digests of the parts of CRDs' schemas that are known to be valid.
	validParts sync.Map
}

// New returns the server of a Kubernetes version.
func New(v kube.Version) *Server { return &Server{minor: v.Minor} }

// memo computes the value of each key once.
type memo[K comparable, V any] struct{ values sync.Map }

func (m *memo[K, V]) get(key K, compute func() V) V {
	if reuse.IsOff() {
		return compute()
	}
	known, ok := m.values.Load(key)
	if !ok {
		known, _ = m.values.LoadOrStore(key, sync.OnceValue(compute))
	}
	return known.(func() V)()
}

// gates guards Kubernetes' feature gates, which belong to the whole process. minor is the version that they are set to.
var gates struct {
	sync.RWMutex
	minor int
}

// holdGates sets the feature gates to the defaults of the server's version, and keeps them so until release is called.
func (s *Server) holdGates() (release func()) {
	minor := min(s.minor, kube.NewestMinor)
	for {
		if gates.RLock(); gates.minor == minor {
			return gates.RUnlock
		}
		gates.RUnlock()
		gates.Lock()
		emulate(minor)
		gates.minor = minor
		gates.Unlock()
	}
}

func emulate(minor int) {
	type withLogger interface {
		featuregate.MutableVersionedFeatureGate
		SetEmulationVersionWithLogger(logr.Logger, *version.Version) error
	}
	// It fails only for a gate that was set by hand, and none is.
	_ = feature.DefaultMutableFeatureGate.(withLogger).SetEmulationVersionWithLogger(logr.Discard(), version.MajorMinor(1, uint(minor)))
}

// anyNamespace is where an object is put whose manifest names none. No validation depends on it.
const anyNamespace = "default"

// requestFor returns the context in which the server would handle a kind. Nothing that it logs is printed.
func requestFor(kind schema.GroupVersionKind) context.Context {
	ctx := request.WithNamespace(logr.NewContext(context.Background(), logr.Discard()), anyNamespace)
	return request.WithRequestInfo(ctx, &request.RequestInfo{IsResourceRequest: true, APIGroup: kind.Group, APIVersion: kind.Version})
}

func kindOf(o *manifest.Object) schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(o.APIVersion, o.Kind)
}
