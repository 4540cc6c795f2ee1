// Package analyze turns a cluster's history into the facts that the rules judge: what a pod needs and does not get in
// time, which requests reach a webhook that cannot answer yet, which workloads compete for a node, and so on. It says
// what is so. The rules decide whether that is a finding, and word it.
//
// [Facts] is the entry point. Each file adds one family of facts. Those that come from scripts and names say that they
// were inferred, so that a rule can grade them lower.
package analyze
