package agent

import (
	"context"
	"encoding/json"
	"io/fs"

	"github.com/gatehouse-agents/gatehouse/internal/agent/acp"
	"github.com/gatehouse-agents/gatehouse/internal/agent/toolcall"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// Driver hosts an agent on the server.
type Driver interface {
	Agent
	Traits() Traits
	// Run holds one turn. Most drivers prepare the stage, and then call its Converse.
	Run(context.Context, *Stage) (Outcome, error)
}

// Traits are what the rest of the server knows of a hosted agent. Any may be left out.
type Traits struct {
	// InProcess means that it has no program, and so no sandbox, home or memory. Its only tools are the built-in ones.
	InProcess  bool
	NeedsModel bool
	// Command is its program, unless Config names another. Remedy says how to install it.
	Command, Remedy string
	// Native returns the executable behind a launcher.
	Native func(command string) string
	// HomeParent is a folder that its home must be in, under the profile's name.
	HomeParent string
	// Editable profiles start from the template, and have skills, config and an .env that users change.
	Editable bool
	// FirstIDIsKnown gives each user's first profile the id USER_default. Only the default agent has it.
	FirstIDIsKnown bool
	// SkillKind is the schema's kind for its skills, and BundledSkills lists those that come with its program.
	SkillKind     string
	BundledSkills func(context.Context, *Stage) ([]Skill, error)
	// MemorySwitch reads the preference that turns its memory on. Without one, a personal profile has memory.
	MemorySwitch func(*models.Preferences) bool
	// Transcripts lists what in a home may hold the text of sessions other than
	// those to keep, and says whether removing it spares these.
	Transcripts func(home fs.FS, keep []string) (paths []string, spared bool)
}

// Dialect is how an agent departs from plain ACP. Any part may be left out.
type Dialect struct {
	// Options are the session's settings.
	Options map[string]string
	// ToolHint tells its model how to call a built-in tool.
	ToolHint string
	// TakesHTTPTools is for an agent that takes an MCP server over HTTP without advertising it.
	TakesHTTPTools bool
	// Ready is asked once the agent has opened or refused a session. After an error it gets no prompt.
	Ready func() error
	// Usage reads the turn's token counts from a notification.
	Usage func(method string, params json.RawMessage) (usage Usage, ok bool)
	// IsQuestion reports whether a permission request is really a question for the user.
	IsQuestion func(toolCallID string) bool
	// Actions stands in for toolcall.ACP, and may correct the call. One that has passed was allowed already.
	Actions func(*toolcall.ACPCall) (checks []policy.Action, passed bool, err error)
	// Watch sees all news of tool calls. An error stops the run.
	Watch func(acp.ToolCall) error
	// Hook decides a call that the agent's hook relayed. Its driver must be a Hook too.
	Hook func(context.Context, Call) Verdict
}
