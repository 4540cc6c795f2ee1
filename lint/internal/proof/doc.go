// Package proof runs the rules' fixtures with real Helm on a real control plane.
// It holds only tests, behind the build tag proof. See docs/proof.md.
//
// .ci/proof installs the programs and runs the tests. If etcd, kube-apiserver, kube-controller-manager, kube-scheduler,
// helm3, helm4, helmfile, flux, tofu and kubectl are on the PATH, this does the same:
//
//	go test -tags proof -parallel 10 -timeout 30m ./lint/internal/proof
//
// The servers keep their state in a temporary folder. The objects in testdata/validation.yaml hold the linter's use of
// Kubernetes' code to a real server: the order of its steps, and the differences between the two releases.
//
// An ordinary test holds that a rule's METADATA says "evidence: proved" exactly if this suite runs its first failing
// case and that case's cure.
package proof
