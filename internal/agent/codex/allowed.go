package codex

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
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
		_ = os.MkdirAll(filepath.Dir(name), 0o700)
		forgetOldTurns(filepath.Dir(name))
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

func callDigest(c agent.Call, id string) string { return digest(id, c.Cwd, promptDigest(c)) }

// promptDigest covers what a call and its prompt have in common.
func promptDigest(c agent.Call) string {
	args, _ := toolcall.Parse(c.Input) // It has been read once already.
	switch c.Tool {
	case shellTool:
		return digest(c.Tool, c.Cwd, args.Text("command"))
	case patchTool: // The prompt has the session's folder, and not the patch's.
		return digest(c.Tool, strings.TrimSpace(args.Text("command")))
	}
	return digest(c.Tool, string(c.Input))
}

func isNoted(c agent.Call, digest string) bool {
	name, ok := turnFile(c)
	text, _ := os.ReadFile(name) // What cannot be read holds nothing.
	return ok && strings.Contains(string(text), digest)
}

func turnFile(c agent.Call) (name string, ok bool) {
	cache, err := os.UserCacheDir()
	turn := sent(c, "turn_id")
	return filepath.Join(cache, "gatehouse", "turns", digest(c.Session, turn)), err == nil && turn != ""
}

func forgetOldTurns(folder string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keepTurns {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}

func sent(c agent.Call, field string) string { return gjson.GetBytes(c.Sent, field).Str }

func digest(parts ...string) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}
