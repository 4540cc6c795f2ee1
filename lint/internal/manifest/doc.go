// Package manifest parses rendered text into Kubernetes objects, and says what can be said of one object without
// looking at another: its hook, its pod template and its data. It keeps nameless
// and invalid objects, because those are what a linter has to report.
//
// The package only computes. It reads no file and uses no network, and of its neighbours it imports facts, helmver,
// kube, model, yamlblock and yamlpos.
package manifest
