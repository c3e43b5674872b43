package gemini

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
)

// failClosed lets a call through only on the hook's own allow, given within hookTimeout. Status 2 alone would
// not do: Gemini CLI goes ahead on no output, and on JSON with no decision, whatever the status. It reads
// stderr only if stdout is empty, so the denial written there first holds even if the shell is killed.
const failClosed = `echo '{"decision":"deny","reason":"The Gatehouse hook was ended before it answered."}' >&2; ` +
	`read -rd '' -t 600 reply < <(exec 2>&1; %s || echo '(failed)'); set -- "` + replyVariable + `"; ` +
	`case "$*" in '{"decision":"allow"'*'}') printf %%s "$*";; '{"decision":"deny"'*'}') printf %%s "$*"; exit 2;; ` +
	`*) echo "The Gatehouse hook did not allow this. $*"; exit 2;; esac`

const hookTimeout = 600 * time.Second

// replyVariable is $reply to bash. Gemini CLI would fill in a plainer spelling from its environment or a .env file.
const replyVariable = "${reply#}"

// reply has its fields in the order that failClosed expects.
type reply struct {
	Decision string                     `json:"decision"`
	Reason   string                     `json:"reason,omitempty"`
	Output   map[string]json.RawMessage `json:"hookSpecificOutput,omitempty"`
}

// earlyResolvers follow their path's links as the model's reply arrives, before the calls ahead of them have run.
var earlyResolvers = []string{"read_file", "write_file", "replace"}

// Reply cannot spare a person Gemini CLI's own prompt. Only a rule in its policy files
// could, and that would also hold where no hook runs.
func (Agent) Reply(c agent.Call, v *agent.Verdict) any {
	if v != nil && !v.Allowed {
		return reply{Decision: "deny", Reason: v.Reason}
	}
	allow := reply{Decision: "allow"}
	if slices.Contains(earlyResolvers, c.Tool) { // Given its input back, a tool looks again, and finds the file that was checked.
		allow.Output = map[string]json.RawMessage{"tool_input": inASCII(c.Input)}
	}
	return allow
}

// inASCII escapes all else, since Gemini CLI decodes a reply piece by piece and would spoil a letter that two pieces share.
func inASCII(value json.RawMessage) json.RawMessage {
	escaped := make([]byte, 0, len(value))
	for _, r := range string(value) {
		if r < utf8.RuneSelf {
			escaped = append(escaped, byte(r))
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, unit)
		}
	}
	return escaped
}
