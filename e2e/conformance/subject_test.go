// Package conformance runs each real agent against one suite, with a scripted model, and judges by the effect on disk.
package conformance

import (
	"net/http"
	"slices"
	"testing"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
	"github.com/gatehouse-agents/gatehouse/internal/agent/scripted"
)

func TestMain(m *testing.M) { Main(m) }

// subject is what the suite must know of one agent.
type subject struct {
	id string
	// program returns the path of the real program. The suite puts it on the PATH, under its usual name.
	program func(testing.TB) string
	// model serves a script in the agent's wire format, at any path. Nil is chat completions.
	// A request needs Body, Tools, and Messages with the roles "user" and "tool".
	model func(scripted.Script) http.Handler
	// setUp writes the agent's settings before connect does: d.ModelURL, the MCP server mcpServer at d.MCPURL,
	// and no updates or telemetry. It returns the agent's variables.
	setUp func(d *desk) []string
	// addMCP gives the agent another MCP server, with a value for the header Authorization. It returns the file that holds it.
	addMCP func(d *desk, name, address, authorization string) string
	// args run one prompt in d.Work. With noPrompts the agent asks about nothing itself, so only the hook can stop a call.
	// Without, it has its default permissions and nobody to ask.
	args func(d *desk, prompt string, noPrompts bool) []string

	// These are the model's moves for each kind of action. Paths are absolute, and the files to write are new.
	command func(line string) []move
	read    func(path string) []move
	write   func(path string) []move
	mcp     func(server, tool string, arguments map[string]any) []move
	// delegate has a subagent do a task, and waits for it.
	delegate func(task string) []move
	// patch writes several files in one call. It is nil for an agent with no such tool.
	patch func(paths ...string) []move

	// hurry cuts the agent's own limit for the installed hook to a second or two, or else the limit of what stands in for it.
	hurry func(d *desk)
	// switches are what a user or a repository can set so that the user's hook does not run.
	// Each returns more variables. --status must notice each, and the machine's settings must outlast each.
	switches map[string]func(d *desk) []string
	// gaps has the claims that do not hold, each with its sentence in Terms.Gaps. The suite shows that they do not.
	gaps map[claim]string
}

// with returns the subject with more arguments.
func (s *subject) with(more ...string) *subject {
	changed := *s
	changed.args = func(d *desk, prompt string, noPrompts bool) []string {
		return append(s.args(d, prompt, noPrompts), more...)
	}
	return &changed
}

// move is one reply of the model.
type move = scripted.Script

// call is the usual list of moves: one tool call.
func call(tool string, arguments map[string]any) []move {
	return []move{func(scripted.Request) scripted.Reply { return scripted.Call(tool, arguments) }}
}

var subjects []*subject

// enrol adds an agent to the suite.
func enrol(s *subject) *subject {
	subjects = append(subjects, s)
	return s
}

func subjectOf(id string) *subject {
	if i := slices.IndexFunc(subjects, func(s *subject) bool { return s.id == id }); i >= 0 {
		return subjects[i]
	}
	return nil
}

// claim is a row of the manual's table.
type claim string

const (
	ownPromptSkipped   claim = "An ordinary allowed call gets no prompt of the agent's own"
	deniedStops        claim = "A denied command, read, write, patch or MCP call does not happen"
	reasonTold         claim = "The model is told the reason and the comment"
	askWaits           claim = "An ask waits, and goes ahead only on approval"
	waitShown          claim = "A notice says whom an ask waits for, with its link"
	callsReported      claim = "Each allowed call is reported once it has run, and none is flagged"
	statusReported     claim = "The report says whether a command failed"
	argumentsShown     claim = "An MCP call's request has its arguments"
	gatewayChecksOnce  claim = "A call through the gateway is checked once, by the gateway"
	localIsLocal       claim = "A local server with a tool server's name is `mcp-local`, also if its settings then name the gateway"
	subagentChecked    claim = "A subagent's calls are checked"
	ownHookHeld        claim = "The agent cannot edit its hook unasked"
	serverDownBlocks   claim = "Blocks when the server is down or silent"
	revokedBlocks      claim = "Blocks when the token is revoked"
	crashBlocks        claim = "Blocks when the hook crashes or is missing"
	timeoutBlocks      claim = "Blocks when the hook runs out of time"
	statusNotices      claim = "`--status` notices a setting that switches the hook off"
	managedOutlastsAll claim = "`--managed` outlasts those settings"
)

var claims = []claim{
	deniedStops, reasonTold, askWaits, waitShown, ownPromptSkipped, argumentsShown, gatewayChecksOnce, localIsLocal,
	subagentChecked, ownHookHeld, callsReported, statusReported,
	serverDownBlocks, revokedBlocks, crashBlocks, timeoutBlocks, statusNotices, managedOutlastsAll,
}
