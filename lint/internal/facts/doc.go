// Package facts is the input of the rules: what Go has established and Rego judges. It holds plain data and imports
// nothing.
//
// The JSON names and their meanings are released, since users' rules read them: add fields, but do not rename or
// remove any. policies/input.schema.json is generated from these types and their comments, by `go test
// ./lint/internal/policy -update`.
package facts
