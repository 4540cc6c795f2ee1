// Package analyze turns a timeline into the facts that the rules judge: what a pod needs and does not get in time,
// which requests reach a webhook that cannot answer yet, which workloads compete for a node, and so on. It says what
// is so. The rules decide whether that is a finding, and word it.
//
// [Facts] is the entry point. Each file adds one family of facts. Some are read from shell scripts and names by
// patterns, and those say that they were inferred, so that a rule can grade them lower.
//
// The package only computes. It reads no file and uses no network, and of its neighbours it imports timeline, facts,
// helmver, kube, manifest and model.
package analyze
