// Package fixtures holds a chart for each rule, with the cases in which the rule speaks and keeps quiet.
package fixtures

import "embed"

// Files holds FAMILY/RULE/, a chart with its cases.yaml. Their names and contents may change with any release.
//
//go:embed all:*/*
var Files embed.FS
