package policy

// Decision is the answer to a request. Only a Result of Allowed permits it.
type Decision struct {
	Result  Result
	Stage   Stage // StageUser when a person must answer
	Reason  string
	Rule    *Rule    // the rule that decided, if one did; shared, so not to be changed
	Part    string   // the part that decided
	RuleIDs []string // every rule that settled a part
	// AskedBy is what raised an ask: the ids of ASK_USER rules and callbacks, and AskedAsCurator.
	AskedBy []string
	// Asking lists which actions ask, by their index in Request.Each. It is set only for a request with several.
	Asking []int
	// Required is whose approval the request lacks, even if it is denied. With none, the caller's owner can answer an ask.
	Required []Requirement
	// Approved holds the keys of the Requirements that were met already.
	Approved []string
	// AnsweredBy is who gave a remembered answer that the decision rests on.
	AnsweredBy string
	Warning    string // set when a part was not understood
	Trace      []Step // from Explain
	Parts      []Part // from Explain
}

// AskedAsCurator in Decision.AskedBy stands for a part that asks only because the caller is a curator.
const AskedAsCurator = "curator"

// Step is what one stage said about one part.
type Step struct {
	Stage    Stage
	Part     string
	Result   Result
	Reason   string
	RuleID   string
	Decisive bool // this step decided the request
}

// Part is one thing that a request does, and its own answer.
type Part struct {
	Type   Type
	Text   string
	Access Access
	// Effect says what a command does to Text, as in "reads /etc/hosts", or what only a person can allow of the command itself.
	Effect      string
	Result      Result
	Stage       Stage
	Suggestions []Prefix // for a part that asks, narrowest first
}

// verdict is the answer for one part. The zero verdict has no objection.
type verdict struct {
	result Result
	stage  Stage
	reason string
	rule   *Rule
}

// strictness orders verdicts: an allow, an ask, an ask of a group, a default deny, an explicit deny.
func (v verdict) strictness() int {
	switch {
	case v.result == NoOpinion:
		return 0
	case v.result == Allowed:
		return 1
	case v.result == AskUser && (v.rule == nil || v.rule.Approval == nil):
		return 2
	case v.result == AskUser:
		return 3
	case v.stage == StageDefaultDeny:
		return 4
	case v.stage == StageToolPolicy || v.stage == StageAllowedRoots || v.stage == StageEnforcedRule:
		return 6
	}
	return 5
}
