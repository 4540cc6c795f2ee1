// Package helmver is the one table of what each Helm version does when it
// renders, orders, applies and waits. Other packages test traits, never version numbers.
//
// It is plain data, and uses neither the disk nor the network.
package helmver

import (
	"iter"
	"math/bits"
)

// Traits is a set of behaviours. A stage that depends on a trait notes that it did,
// and its result then holds for every version that agrees on the noted traits.
type Traits uint64

// The behaviours in which versions differ. Changes describes each.
const (
	NullOverwrites Traits = 1 << iota
	MapOverwritesScalar
	ShortCircuit
	EqMissing
	EqMapNil
	RangeAssigns
	RangeInt
	TplSeesCaller
	LinesTrimmed
	LinesRefusesEmpty
	DecimalInts
	CamelKeepsInnerCapitals
	CamelKeepsUpperWords
	SemverZeroFixed
	SemverPrereleaseRange
	YamlUnfolded
	MultilineActions
	BreakContinue
	ElseWith
	SubchartsObject
	HelmVersionField
	ChartIsMap
	KubeSuffixDropped
	FuncsDig
	FuncsSha512
	FuncsYamlPretty
	FuncsMustYaml
	FuncsMustToml
	FuncsDuration

	NestedNullAlwaysDropped
	NullOnNullKept
	GlobalMapsCopied
	DefaultsKept
	NullsDeferred
	DefaultNullsStripped
	ExportsWin
	ImportsWin
	AliasesCopied
	JSONNumbers
	MultiDocumentValues
	ModernSchema
	StrictChartVersion
	UniqueDependencies
	StrictAPIVersion
	FileSizeLimit
	ArchiveSizeLimit
	FolderSizeLimit
	TreeSizeLimit

	KeepsTrailingSpace
	KeepsSpaceBeforeSeparator
	IngressClassOrdered
	PriorityClassFirst
	WebhooksBeforeCustomKinds
	ValidatesOnClient
	ServerSideApply
	StatusWatcher
	WaitsForJobs

	// ExactVersion is not a behaviour. It is noted by a result that depends on the version number itself.
	ExactVersion
)

// Has reports whether all of other is in t.
func (t Traits) Has(other Traits) bool { return t&other == other }

// Each yields the single traits of t.
func (t Traits) Each() iter.Seq[Traits] {
	return func(yield func(Traits) bool) {
		for rest := t; rest != 0; rest &= rest - 1 {
			if !yield(1 << bits.TrailingZeros64(uint64(rest))) {
				return
			}
		}
	}
}

// Evidence says how a change was established.
type Evidence string

// The kinds of evidence, from the strongest.
const (
	Binaries Evidence = "binaries"
	Rebuilds Evidence = "rebuilds"
	Source   Evidence = "source"
)

// Change describes a trait.
type Change struct {
	Trait Traits
	// Code names it in fingerprints, and so must never change.
	Code string
	// With and Without say what a version does that has the trait, and one that lacks it.
	With, Without string
	Evidence      Evidence
	// Inexact is set if the emulation only approximates one of the two sides.
	Inexact bool
}

// Describe returns the Change of a single trait.
func Describe(trait Traits) Change {
	for _, change := range Changes {
		if change.Trait == trait {
			return change
		}
	}
	return Change{Trait: trait}
}

// Changes describes every trait.
var Changes = []Change{
	{NullOverwrites, "null-overwrites", "`mergeOverwrite` lets a null overwrite", "`mergeOverwrite` skips nulls", Rebuilds, false},
	{MapOverwritesScalar, "map-overwrites-scalar", "`mergeOverwrite` puts a map over a scalar or a list", "`mergeOverwrite` keeps a scalar or a list when given a map", Binaries, false},
	{ShortCircuit, "short-circuit", "`and` and `or` stop at the deciding argument", "`and` and `or` evaluate every argument", Binaries, false},
	{EqMissing, "eq-missing", "`eq` on a missing value is false", "`eq` on a missing value is an error", Rebuilds, false},
	{EqMapNil, "eq-map-nil", "`eq` compares a map or a list with nil", "`eq` refuses a map or a list", Binaries, true},
	{RangeAssigns, "range-assigns", "`range $x =` assigns the named variable", "`range $x =` assigns the variable declared last", Binaries, true},
	{RangeInt, "range-int", "`range` takes an integer", "`range` refuses an integer", Binaries, false},
	{TplSeesCaller, "tpl-sees-caller", "`tpl` takes any context, sees the calling file's `define` and prefers its own", "`tpl` needs `.Template`, misses the calling file's `define` and prefers the chart's", Binaries, false},
	{LinesTrimmed, "lines-trimmed", "`.Files.Lines` drops the last, empty line", "`.Files.Lines` ends with an empty line", Binaries, false},
	{LinesRefusesEmpty, "lines-refuses-empty", "`.Files.Lines` fails on an empty file", "`.Files.Lines` takes an empty file", Source, false},
	{DecimalInts, "decimal-ints", "`int \"2.0\"` is 2", "`int \"2.0\"` is 0", Binaries, false},
	{CamelKeepsInnerCapitals, "camel-keeps-inner-capitals", "`camelcase` keeps capitals inside a word", "`camelcase` lowers capitals inside a word", Binaries, true},
	{CamelKeepsUpperWords, "camel-keeps-upper-words", "`camelcase` keeps a word in capitals", "`camelcase` lowers a word in capitals", Binaries, true},
	{SemverZeroFixed, "semver-zero-fixed", "`semverCompare` holds `^0.0.3` to its patch and lets `*-0` match a prerelease", "`semverCompare` lets `^0.0.3` match other minors and `*-0` no prerelease", Binaries, true},
	{SemverPrereleaseRange, "semver-prerelease-range", "a prerelease on one bound of `semverCompare` counts for the whole range", "each bound of `semverCompare` needs its own prerelease", Binaries, false},
	{YamlUnfolded, "yaml-unfolded", "`toYaml` keeps a long string on one line", "`toYaml` folds long strings", Rebuilds, true},
	{MultilineActions, "multiline-actions", "an action may span lines", "a line break inside an action is a parse error", Rebuilds, false},
	{BreakContinue, "break-continue", "`break` and `continue` exist", "`break` and `continue` are parse errors", Binaries, false},
	{ElseWith, "else-with", "`else with` exists", "`else with` is a parse error", Binaries, false},
	{SubchartsObject, "subcharts-object", "`.Subcharts` and `.Chart.IsRoot` exist", "`.Subcharts` and `.Chart.IsRoot` are missing", Rebuilds, false},
	{HelmVersionField, "helm-version-field", "`.Capabilities.HelmVersion` exists", "`.Capabilities.HelmVersion` is missing", Rebuilds, false},
	{ChartIsMap, "chart-is-map", "`.Chart` is a map", "`.Chart` is a struct", Binaries, false},
	{KubeSuffixDropped, "kube-suffix-dropped", "`--kube-version` loses a suffix such as `-gke.100`", "`--kube-version` keeps its suffix", Binaries, false},
	{FuncsDig, "funcs-dig", "`dig`, `all`, `any`, `chunk`, the float arithmetic and the other functions of sprig 3.2 exist", "`dig`, `all`, `any`, `chunk`, the float arithmetic and the other functions of sprig 3.2 are not defined", Rebuilds, false},
	{FuncsSha512, "funcs-sha512", "`sha512sum` exists", "`sha512sum` is not defined", Binaries, false},
	{FuncsYamlPretty, "funcs-yaml-pretty", "`toYamlPretty` and `fromToml` exist", "`toYamlPretty` and `fromToml` are not defined", Binaries, false},
	{FuncsMustYaml, "funcs-must-yaml", "`mustToYaml` exists", "`mustToYaml` is not defined", Binaries, false},
	{FuncsMustToml, "funcs-must-toml", "`mustToToml` exists", "`mustToToml` is not defined", Binaries, false},
	{FuncsDuration, "funcs-duration", "`durationSeconds` and the other duration functions exist", "`durationSeconds` and the other duration functions are not defined", Rebuilds, false},

	{NestedNullAlwaysDropped, "nested-null-always-dropped", "a nested null is dropped even if no default has its key", "a nested null stays if no default has its key", Binaries, false},
	{NullOnNullKept, "null-on-null-kept", "a nested null that meets a null default stays", "a nested null that meets a null default is dropped", Binaries, false},
	{GlobalMapsCopied, "global-maps-copied", "a subchart gets a copy of a global map", "a subchart shares its parent's global map, which replaces a scalar", Rebuilds, false},
	{DefaultsKept, "defaults-kept", "a parent's null reaches its subchart, and a disabled subchart leaves no defaults", "a parent's null is lost, and a disabled subchart's defaults stay visible", Binaries, false},
	{NullsDeferred, "nulls-deferred", "a null override removes a subchart's default", "a null override is used up before it reaches the subchart", Binaries, false},
	{DefaultNullsStripped, "default-nulls-stripped", "nulls in a chart's own defaults vanish", "nulls in a chart's own defaults stay", Binaries, false},
	{ExportsWin, "exports-win", "values imported from `exports` beat the parent's", "the parent's values beat those imported from `exports`", Rebuilds, false},
	{ImportsWin, "imports-win", "values imported by `child` and `parent` beat the parent's", "the parent's values beat those imported by `child` and `parent`", Rebuilds, false},
	{AliasesCopied, "aliases-copied", "each alias of a subchart has its own subcharts", "two aliases of a subchart share, and may lose, its subcharts", Binaries, true},
	{JSONNumbers, "json-numbers", "numbers in values.yaml are strings to a template, so 0 is true", "numbers in values.yaml are floats", Rebuilds, false},
	{MultiDocumentValues, "multi-document-values", "a values file is read line by line as UTF-8: all its documents are merged, only a comment may follow `---`, and a missing final newline is added", "a values file is parsed as it is: only its first document counts, and UTF-16 is read", Binaries, false},
	{ModernSchema, "modern-schema", "a schema without `$schema` is read as 2020-12, which does not enforce `format`", "a schema is read as draft 7 at most, and `format` is enforced", Binaries, false},
	{StrictChartVersion, "strict-chart-version", "a chart's version must be a semantic version", "a chart's version may be any text", Rebuilds, false},
	{UniqueDependencies, "unique-dependencies", "a dependency may be listed only once", "a dependency may be listed twice", Rebuilds, false},
	{StrictAPIVersion, "strict-api-version", "an unknown `apiVersion` in Chart.yaml is refused", "any `apiVersion` in Chart.yaml is taken", Rebuilds, false},
	{FileSizeLimit, "file-size-limit", "a chart with a file over 5 MiB is refused, and a subchart's archive counts as a file", "a chart's files may have any size", Binaries, false},
	{ArchiveSizeLimit, "archive-size-limit", "an archive that unpacks to 100 MiB or more is refused", "an archive may unpack to more than 100 MiB", Binaries, false},
	{FolderSizeLimit, "folder-size-limit", "a chart's folder over 100 MiB is refused", "a chart's folder may hold more than 100 MiB", Source, false},
	{TreeSizeLimit, "tree-size-limit", "a chart over 300 MiB with all its subcharts unpacked is refused", "a chart and its unpacked subcharts have no limit in common", Source, false},

	{KeepsTrailingSpace, "keeps-trailing-space", "white space at the end of a file is kept", "white space at the end of a file is cut", Binaries, false},
	{KeepsSpaceBeforeSeparator, "keeps-space-before-separator", "white space before `---` is kept", "white space before `---` is cut", Rebuilds, false},
	{IngressClassOrdered, "ingress-class-ordered", "an IngressClass is applied before an Ingress", "an IngressClass is applied after an Ingress", Rebuilds, false},
	{PriorityClassFirst, "priority-class-first", "a PriorityClass is applied first", "a PriorityClass is applied after the workloads", Rebuilds, false},
	{WebhooksBeforeCustomKinds, "webhooks-before-custom-kinds", "webhook configurations are applied before custom resources", "webhook configurations and custom resources are applied in the alphabetical order of their kinds", Binaries, false},
	{ValidatesOnClient, "validates-on-client", "the client checks objects against the cluster's schema, and refuses unknown fields", "the client leaves that check to a cluster that can make it", Source, false},
	{ServerSideApply, "server-side-apply", "objects are applied server-side, which refuses unknown fields and repeated list keys", "objects are created and patched by the client", Binaries, false},
	{StatusWatcher, "status-watcher", "`--wait` awaits every pod but no load balancer address", "`--wait` awaits load balancer addresses, and pods only up to `maxUnavailable`", Binaries, false},
	{WaitsForJobs, "waits-for-jobs", "`--wait-for-jobs` exists", "`--wait-for-jobs` does not exist", Source, false},
}
