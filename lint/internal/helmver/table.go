package helmver

// row is a range of patch versions that behave alike. It inherits from the row before it.
type row struct {
	major, minor, firstPatch, lastPatch int
	// kube and client become the fields of Version.
	kube, client int
	gains, loses Traits
}

var table = []row{
	{3, 2, 0, 4, 16, 18, ExportsWin | ValidatesOnClient, 0},
	{3, 3, 0, 4, 18, 18, HelmVersionField, 0},
	{3, 4, 0, 2, 18, 19, 0, 0},
	{3, 5, 0, 1, 20, 20, NullOverwrites | YamlUnfolded | FuncsDig | WaitsForJobs, 0},
	{3, 5, 2, 4, 20, 20, StrictChartVersion, 0},
	{3, 6, 0, 3, 20, 21, MultilineActions, YamlUnfolded},
	{3, 7, 0, 1, 20, 22, SubchartsObject | GlobalMapsCopied, 0},
	{3, 7, 2, 2, 22, 22, 0, 0},
	{3, 8, 0, 0, 23, 23, EqMissing, 0},
	{3, 8, 1, 1, 23, 23, IngressClassOrdered, 0},
	{3, 8, 2, 2, 23, 23, 0, ExportsWin},
	{3, 9, 0, 4, 24, 24, 0, ValidatesOnClient},
	{3, 10, 0, 3, 25, 25, ShortCircuit | BreakContinue, 0},
	{3, 11, 0, 1, 26, 26, SemverZeroFixed, 0},
	{3, 11, 2, 3, 26, 26, DecimalInts | CamelKeepsInnerCapitals | CamelKeepsUpperWords, 0},
	{3, 12, 0, 2, 27, 27, EqMapNil | RangeAssigns, 0},
	{3, 12, 3, 3, 27, 27, PriorityClassFirst, 0},
	{3, 13, 0, 0, 28, 28, DefaultsKept | LinesTrimmed | LinesRefusesEmpty | ExportsWin | ImportsWin, 0},
	{3, 13, 1, 3, 28, 28, 0, ExportsWin | ImportsWin},
	{3, 14, 0, 4, 29, 29, TplSeesCaller | UniqueDependencies, 0},
	{3, 15, 0, 4, 30, 30, 0, 0},
	{3, 16, 0, 4, 31, 31, MapOverwritesScalar | FuncsSha512, CamelKeepsUpperWords},
	{3, 17, 0, 0, 32, 32, ElseWith | FuncsYamlPretty, 0},
	{3, 17, 1, 2, 32, 32, NullsDeferred, 0},
	{3, 17, 3, 4, 32, 32, FileSizeLimit | ArchiveSizeLimit, 0},
	{3, 18, 0, 0, 33, 33, RangeInt | JSONNumbers, 0},
	{3, 18, 1, 4, 33, 33, 0, JSONNumbers},
	{3, 18, 5, 6, 33, 33, ModernSchema, 0},
	{3, 19, 0, 4, 34, 34, SemverPrereleaseRange | KubeSuffixDropped, 0},
	{3, 19, 5, 5, 34, 34, NestedNullAlwaysDropped, 0},
	{3, 20, 0, 0, 35, 35, 0, 0},
	{3, 20, 1, 2, 35, 35, NullOnNullKept, NestedNullAlwaysDropped},
	{3, 21, 0, 1, 35, 35, 0, 0},
	{3, 21, 2, 3, 36, 36, 0, 0},
	{3, 21, 4, 4, 36, 36, 0, LinesRefusesEmpty},
	{3, 22, 0, 1, 37, 37, 0, 0},
	{3, 22, 2, 2, 37, 37, TreeSizeLimit, ArchiveSizeLimit},

	{4, 0, 0, 0, 20, 34, helm4 | NestedNullAlwaysDropped | LinesRefusesEmpty | ArchiveSizeLimit, NullOnNullKept | TreeSizeLimit},
	{4, 0, 1, 5, 34, 34, 0, 0},
	{4, 1, 0, 2, 35, 35, 0, KubeSuffixDropped},
	{4, 1, 3, 4, 35, 35, NullOnNullKept, NestedNullAlwaysDropped},
	{4, 2, 0, 3, 36, 36, DefaultNullsStripped | KeepsTrailingSpace | FuncsMustToml, 0},
	{4, 2, 4, 4, 36, 36, KeepsSpaceBeforeSeparator, 0},
	{4, 3, 0, 2, 37, 37, FuncsDuration | FolderSizeLimit, LinesRefusesEmpty | FileSizeLimit},
}

const helm4 = ChartIsMap | FuncsMustYaml | AliasesCopied | MultiDocumentValues | StrictAPIVersion |
	WebhooksBeforeCustomKinds | ServerSideApply | StatusWatcher
