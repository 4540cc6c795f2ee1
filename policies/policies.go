// Package policies holds chartguard's rules, which are written in Rego.
package policies

import "embed"

// Files holds FAMILY/RULE.rego, the helpers under lib/ and the JSON schema of the rules' input.
// Their names and contents may change with any release.
//
//go:embed */*.rego input.schema.json
var Files embed.FS
