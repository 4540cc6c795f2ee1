// Package proof runs the rules' fixtures with real Helm on a real control plane.
// It holds only tests, behind the build tag proof. See docs/proof.md.
package proof
