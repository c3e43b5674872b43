package copilot

import (
	"bufio"
	"cmp"
	"os"
	"path/filepath"
	"time"

	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
)

const (
	// Copilot names an MCP tool SERVER-TOOL, with a hyphen for most other signs too, and cuts that to longestName.
	longestName = 64
	// It logs the true names a tenth of a second after it starts the hook.
	logPatience, logPoll = 5 * time.Second, 20 * time.Millisecond
)

// functionsOf names a call that is to none of Copilot's known tools.
func (a Agent) functionsOf(c agent.Call) []string {
	unknown := []string{ID + "." + c.Tool}
	var readings []string
	for i, sign := range c.Tool {
		if sign == '-' {
			readings = append(readings, "mcp."+c.Tool[:i]+"."+c.Tool[i+1:])
		}
	}
	switch isWhole := len(c.Tool) < longestName; {
	case isWhole && len(readings) == 0:
		return unknown
	case isWhole && len(readings) == 1:
		return readings
	}
	switch start, _ := a.awaitStart(c); {
	case !start.Exists(): // Each reading can meet a deny, but none can vouch for the call.
		return append(readings, unknown...)
	case start.Get("mcpToolName").Exists():
		return []string{"mcp." + serverOf(start) + "." + start.Get("mcpToolName").Str}
	}
	return unknown
}

func serverOf(start gjson.Result) string {
	return cmp.Or(start.Get("mcpConfigServerName").Str, start.Get("mcpServerName").Str)
}

// awaitStart returns the log's record of the call, if there is a log, and whether the session has had a custom agent.
func (a Agent) awaitStart(c agent.Call) (start gjson.Result, isCustom bool) {
	folder, _ := a.Terms().Folder() // Without one, there is no log.
	sessions := sessionsOf(folder, c)
	for deadline := time.Now().Add(logPatience); len(sessions) > 0 && time.Now().Before(deadline); time.Sleep(logPoll) {
		for _, session := range sessions {
			if start, isCustom = openStart(filepath.Join(session, "events.jsonl"), c); start.Exists() {
				return start, isCustom
			}
		}
	}
	return gjson.Result{}, false
}

// sessionsOf returns the folders that may hold the call's log.
func sessionsOf(folder string, c agent.Call) (sessions []string) {
	for _, session := range sessionFolders(c) {
		if _, err := os.Stat(filepath.Join(folder, session)); err == nil {
			return []string{filepath.Join(folder, session)}
		}
	}
	// The subagent of a subagent is not told whose session it is in, but has just written there.
	if gjson.GetBytes(c.Sent, "agentId").Exists() {
		entries, _ := os.ReadDir(filepath.Join(folder, "session-state"))
		for _, entry := range entries {
			session := filepath.Join(folder, "session-state", entry.Name())
			if log, err := os.Stat(filepath.Join(session, "events.jsonl")); err == nil && time.Since(log.ModTime()) < time.Hour {
				sessions = append(sessions, session)
			}
		}
	}
	return sessions
}

// openStart finds the last start of this tool by this agent that has not ended. An earlier one may have met other servers.
func openStart(log string, c agent.Call) (start gjson.Result, isCustom bool) {
	file, err := os.Open(log)
	if err != nil {
		return start, isCustom
	}
	defer file.Close()
	subagent := gjson.GetBytes(c.Sent, "agentId").Str
	for lines := bufio.NewReaderSize(file, 1<<16); ; {
		line, err := lines.ReadBytes('\n')
		if err != nil { // A line with no end is still being written.
			return start, isCustom
		}
		switch kind := gjson.GetBytes(line, "type").Str; {
		case kind == "subagent.selected":
			isCustom = true
		case kind == "session.resume":
			start = gjson.Result{}
		case kind == "tool.execution_start":
			if event := gjson.ParseBytes(line); event.Get("data.toolName").Str == c.Tool && event.Get("agentId").Str == subagent {
				start = event.Get("data")
			}
		case kind == "tool.execution_complete" && start.Exists() && gjson.GetBytes(line, "data.toolCallId").Str == start.Get("toolCallId").Str:
			start = gjson.Result{}
		}
	}
}
