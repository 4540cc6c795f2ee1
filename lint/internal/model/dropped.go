package model

// Excuse is a reason for which a finding is dropped or lowered. Package triage says what each does, and words it.
type Excuse string

// The excuses that a job, or the run as a whole, can give a finding.
const (
	UnseenInput    Excuse = "unseen-input"
	NotConfirmed   Excuse = "not-confirmed"
	Superseded     Excuse = "superseded"
	ReadElsewhere  Excuse = "read-elsewhere"
	NewMajor       Excuse = "new-major-version"
	WantsValues    Excuse = "wants-values"
	NotTheCharts   Excuse = "not-the-charts"
	TestValues     Excuse = "test-values"
	HasEffect      Excuse = "has-effect"
	Leftover       Excuse = "leftover"
	UnusualInput   Excuse = "unusual-input"
	SecondRelease  Excuse = "second-release"
	TriedValues    Excuse = "tried-values"
	NotJudged      Excuse = "not-judged"
	NeverInstalled Excuse = "never-installed-so"
	NotDeployed    Excuse = "not-deployed"
)

// The excuses that the user's settings give.
const (
	LoweredByConfig Excuse = "rule-level"
	Ignored         Excuse = "ignored"
	InBaseline      Excuse = "baseline"
	InBase          Excuse = "old"
)

// Dropped is a finding as it was before it was dropped or lowered.
type Dropped struct {
	Finding
	Reason Excuse `json:"reason"`
	// Lowered is set if the report still has it, as a milder or a latent one.
	Lowered bool `json:"lowered"`
	// Explanation is the reason in words.
	Explanation string `json:"explanation"`
}
