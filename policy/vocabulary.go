// Package policy decides what an agent may do. It is pure: it does no I/O and
// reads no clock, so the server, the command line and other programs all get
// the same answer from the same data.
package policy

// Type is the kind of thing that a request touches.
type Type string

// The types of request.
const (
	NetworkAccess Type = "NETWORK_ACCESS"
	FileAccess    Type = "FILE_ACCESS"
	CommandLine   Type = "COMMAND_LINE"
	Function      Type = "FUNCTION"
	DataAccess    Type = "DATA_ACCESS"
)

// Result is an answer. Only Allowed permits anything.
type Result string

// The answers that a stage can give.
const (
	NoOpinion Result = ""
	Allowed   Result = "ALLOWED"
	Denied    Result = "DENIED"
	AskUser   Result = "ASK_USER"
)

// Access says whether a request reads or writes.
type Access string

// A request with AnyAccess needs both; a rule with AnyAccess covers both.
const (
	AnyAccess Access = ""
	Read      Access = "READ"
	Write     Access = "WRITE"
)

// Stage is a step of the chain.
type Stage string

// The stages, in the order that they are consulted. StageUnanswered is never
// returned by a Chain: it labels a request that expired or was cancelled.
const (
	StageToolPolicy   Stage = "TOOL_POLICY"
	StageAllowedRoots Stage = "ALLOWED_ROOTS"
	StageEnforcedRule Stage = "ENFORCED_RULE"
	StageRemembered   Stage = "REMEMBERED"
	StageCallback     Stage = "CALLBACK"
	StageUser         Stage = "USER"
	StageACL          Stage = "ACL"
	StageDefaultDeny  Stage = "DEFAULT_DENY"
	StageUnanswered   Stage = "UNANSWERED"
)
