package codex

import (
	"os"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/machine"
	"github.com/gatehouse-agents/gatehouse/internal/agent/toolcall"
)

// Codex can bring one call to the hook three times: as a command, as the patch in that command, and as its own prompt.
// So each turn has a file, with digests of the calls that Gatehouse allowed in it.

const keepTurns = 24 * time.Hour

// noteAllowed never fails the call: without the note, the person is only asked again.
func noteAllowed(c agent.Call) error {
	name, ok := turnFile(c)
	if !ok {
		return nil
	}
	if _, err := os.Stat(name); err != nil {
		machine.MakeRoomFor(name, keepTurns)
	}
	if file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600); err == nil {
		_, _ = file.WriteString(promptDigest(c) + "\n" + callDigest(c, sent(c, "tool_use_id")) + "\n")
		_ = file.Close()
	}
	return nil
}

// repeatsAllowedPatch reports whether this is the patch of a command that was judged as that very patch.
func repeatsAllowedPatch(c agent.Call) bool {
	command := sent(c, "parent_tool_use_id")
	return c.Tool == patchTool && command != "" && isNoted(c, callDigest(c, command))
}

// promptsForAllowedCall is false when Codex asks about a host that a running command wants to reach, which Gatehouse has not judged.
func promptsForAllowedCall(c agent.Call) bool {
	args, _ := toolcall.Parse(c.Input) // It has been read once already.
	if c.Tool == shellTool && strings.HasPrefix(args.Text("description"), "network-access") {
		return false
	}
	return isNoted(c, promptDigest(c))
}

func callDigest(c agent.Call, id string) string { return machine.Digest(id, c.Cwd, promptDigest(c)) }

// promptDigest covers what a call and its prompt have in common.
func promptDigest(c agent.Call) string {
	args, _ := toolcall.Parse(c.Input) // It has been read once already.
	switch c.Tool {
	case shellTool:
		return machine.Digest(c.Tool, c.Cwd, args.Text("command"))
	case patchTool: // The prompt has the session's folder, and not the patch's.
		return machine.Digest(c.Tool, strings.TrimSpace(args.Text("command")))
	}
	return machine.Digest(c.Tool, string(c.Input))
}

func isNoted(c agent.Call, digest string) bool {
	name, ok := turnFile(c)
	text, _ := os.ReadFile(name) // What cannot be read holds nothing.
	return ok && strings.Contains(string(text), digest)
}

func turnFile(c agent.Call) (name string, ok bool) {
	turn := sent(c, "turn_id")
	name, ok = machine.NoteFile("turns", c.Session, turn)
	return name, ok && turn != ""
}

func sent(c agent.Call, field string) string { return gjson.GetBytes(c.Sent, field).Str }
