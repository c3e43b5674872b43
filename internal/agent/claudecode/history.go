package claudecode

import (
	"encoding/json"
	"errors"

	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
)

func (Agent) HistoryFolder() string { return "projects" }

func (Agent) Recorded(line []byte) (calls []agent.Recorded, _ error) {
	if !gjson.ValidBytes(line) {
		return nil, errors.New("it is not JSON")
	}
	entry := gjson.ParseBytes(line)
	// A subagent's calls have a file of their own, or are reported as its parent's progress.
	for _, content := range []string{"message.content", "data.message.message.content"} {
		for _, use := range entry.Get(content + `.#(type=="tool_use")#`).Array() {
			calls = append(calls, agent.Recorded{ID: use.Get("id").Str, Time: entry.Get("timestamp").Time(), Call: agent.Call{
				Event: hookEvent, Tool: use.Get("name").Str, Input: json.RawMessage(use.Get("input").Raw),
				Session: entry.Get("sessionId").Str, Cwd: entry.Get("cwd").Str,
			}})
		}
	}
	return calls, nil
}
