// Package conceal keeps secrets out of all that a job prints: findings, Helm's refusals, the rules' input and the diff.
//
// It finds the secrets among a release's values, renders the release again with decoys, and hides what the two renders
// differ in. Package secret says why that is enough. Whatever prints a part of a chart's output goes through here.
// If a finding does not come up with the decoys, each word of a secret is taken out of it.
package conceal
