package facts

// Place is a line of a file. Line is 0 if it is not known.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line"`
	// Release is NAMESPACE/NAME in a deployer's stack, where several releases may share the line.
	Release string `json:"release"`
}

// Fault is a reason for which a chart does not render.
type Fault struct {
	// Kind is "chart", "values", "schema", "bad-schema", "kube-version", "syntax", "too-new",
	// "execution", "required", "fail" or "yaml"; or "too-large", for a release that renders and cannot be stored.
	// In a deployer's own files it is "declaration", "missing-dependency", "dependency-cycle", "stale-lock" or
	// "unknown-setting", whose Cause is the field. A change to those adds "pruned-object" and "undeclared-object", whose
	// Cause is the object, and "forbidden-source", whose Cause is the repository.
	Kind  string `json:"kind"`
	Step  Step   `json:"step"`
	Place Place  `json:"place"`
	Cause string `json:"cause"`
	// Expression is the part of the template that went wrong, if one did.
	Expression string `json:"expression"`
	Symptom    string `json:"symptom"`
	// Value is the key at fault, if that is known.
	Value string `json:"value"`
	// AfterLookup is set if the chart refuses in a file that has looked for something in the cluster.
	AfterLookup bool `json:"after_lookup"`
	// Releases lists, as text, the versions of Helm that can parse the template, for "too-new".
	Releases string `json:"releases"`
	// Subject is what a deployer does not deploy for it, such as `HelmRelease "shop"`.
	Subject string `json:"subject"`
	// Names holds the members of a cycle, or a missing dependency and perhaps one with a like name. Its kind is the Cause.
	// For an unknown setting it may hold the one that was meant, and for a stale lock it holds the lock's file and the locked chart.
	Names []string `json:"names"`
}

// ValueProblem is a key of the values with a problem, or an action that fails to use the values as it means to.
type ValueProblem struct {
	// Problem is "unread", "repeated", "quoted-boolean", "placeholder", "wrong-shape", "swallowed",
	// "exponent", "altered" or "unrendered". For an action it is "swallowed-zero", "go-syntax", "misspelt-read",
	// "swapped-default", "ignored-toggle", "undefined-helper", "wrong-scope", "lost-assignment", "not-a-function",
	// "missing-braces", "constant-checksum", "map-order", "indentation", "glued", "vendor-version" or "no-effect", and Key may be empty. For a
	// dependency's switch it is "dead-condition", and Detail is the key that its condition names.
	// In an upgrade to another version of the chart it is also "removed" or "newly-refused".
	Problem string `json:"problem"`
	Key     string `json:"key"`
	Place   Place  `json:"place"`
	// ByUser is false for a key that only the chart's own values.yaml sets.
	ByUser bool `json:"by_user"`
	// Meant is the key that an unread one was probably meant to be, if the chart reads a similar one.
	Meant string `json:"meant"`
	// Resembles says how: "case", "spelling", "dotted", "nesting", "wrapped" or "subchart".
	Resembles string `json:"resembles"`
	// Documented is set if the chart's values.yaml has the key.
	Documented bool `json:"documented"`
	// Removed is set if the version of the chart that is upgraded reads the key.
	Removed bool `json:"removed"`
	// Ignored is set if an ignore names an unused default, which is then listed apart from the others.
	Ignored bool `json:"ignored"`
	// Reached is set if the case's own render runs an action that surely misspells a key.
	Reached bool `json:"reached"`
	// Detail is a few words or a number that depend on the problem. It is never a secret.
	Detail string `json:"detail"`
	// Target names what is printed at the wrong depth: the field for "indentation", if that is evident, and the define and
	// its field for "included-map".
	Target string `json:"target"`
}

// Difference is something that one version of Helm does with the case and another does not.
type Difference struct {
	// Kind is "manifest", "order" or "oldest".
	Kind string `json:"kind"`
	// Object holds the first object that differs, if there is one.
	Object []Ref    `json:"object"`
	Path   []string `json:"path"`
	Place  Place    `json:"place"`
	// From and To are the two versions of Helm. For "oldest", To is the first that renders the chart.
	From string `json:"from"`
	To   string `json:"to"`
	// Detail says what differs, and Cause why.
	Detail string `json:"detail"`
	Cause  string `json:"cause"`
	// Code stands for the cause, and stays the same when that is worded anew.
	Code string `json:"code"`
}
