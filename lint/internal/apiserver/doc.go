// Package apiserver says what the API server does with one object: it decodes, defaults, validates, admits and
// updates it with Kubernetes' own code, and turns the server's errors into violations of the manifest's fields.
//
// It is the only package that imports k8s.io/kubernetes, whose makers do not support that use: the proof suite
// compares it with a real server. It reads no file and uses no network, and knows nothing of time or of releases.
package apiserver
