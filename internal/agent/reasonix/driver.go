package reasonix

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/toolcall"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// ID is the agent's id.
const ID = "reasonix"

// Agent is an agent.Driver.
type Agent struct{}

func (Agent) ID() string   { return ID }
func (Agent) Name() string { return "Reasonix" }

func (Agent) Traits() agent.Traits {
	return agent.Traits{
		Command: "reasonix", Remedy: "Run npm install -g reasonix@1.38.11, or name it with --reasonix-command.", Native: native,
		NeedsModel: true, SkillKind: "REASONIX", BundledSkills: bundledSkills, Transcripts: transcripts,
		MemorySwitch: func(preferences *models.Preferences) bool { return preferences.ReasonixMemoryEnabled },
	}
}

func (Agent) Run(ctx context.Context, s *agent.Stage) (agent.Outcome, error) {
	prepare(s, "acp")
	return s.Converse(ctx, agent.Dialect{
		Options:    map[string]string{"tool_approval": "workspace-write"}, // The preset above this one skips ask rules.
		ToolHint:   "Call one through use_capability, with the capability_id mcp-tool:" + agent.ToolServer + "/NAME.\n",
		IsQuestion: func(toolCallID string) bool { return strings.HasPrefix(toolCallID, "ask-") },
		Usage:      usage, Actions: actions,
	})
}

func prepare(s *agent.Stage, args ...string) {
	launch := Launch{Home: s.HomePath, URL: s.URL(), Token: s.Spec.Token, Model: s.Config.Model, ContextWindow: s.Config.ContextWindow, Memory: s.Spec.Memory}
	for _, root := range s.Spec.Roots {
		if root.Writable || s.Box.Confined() { // where a read-only root is mounted so
			launch.WritableRoots = append(launch.WritableRoots, root.Path)
		}
	}
	files, err := launch.Files()
	s.Note(err)
	for name, content := range files {
		s.Pin(name, content)
	}
	if !s.Spec.Memory {
		s.Hide(memoryPaths...)
	}
	s.Hide(commandPaths...)
	s.SetEnv(launch.Env()...)
	s.Args = append(s.Args, args...)
}

// kinds correct the ACP kind of the tools that Reasonix calls "other".
var kinds = map[string]string{"web_fetch": "fetch", "code_index": "search"}

func actions(call *toolcall.ACPCall) ([]policy.Action, bool, error) {
	tool, _, _ := strings.Cut(call.Title, " ")
	call.Kind, call.InputIsWhole = cmp.Or(kinds[tool], call.Kind), true
	return agent.PlainActions(call)
}

// usage reads the turn's token counts from one of Reasonix's own notifications.
func usage(method string, params json.RawMessage) (agent.Usage, bool) {
	var update struct {
		Status struct {
			Usage struct {
				Turn struct{ PromptTokens, CompletionTokens int64 }
			}
		}
	}
	if method != "_reasonix.io/session/status_update" || json.Unmarshal(params, &update) != nil {
		return agent.Usage{}, false
	}
	turn := update.Status.Usage.Turn
	return agent.Usage{InputTokens: turn.PromptTokens, OutputTokens: turn.CompletionTokens}, turn.PromptTokens > 0
}

func bundledSkills(ctx context.Context, s *agent.Stage) ([]agent.Skill, error) {
	prepare(s, "doctor", "capabilities", "--json")
	process, err := s.Start()
	if err != nil {
		return nil, err
	}
	process.CloseInput()
	defer context.AfterFunc(ctx, func() { process.Stop(0) })()
	var capabilities struct {
		Skills struct{ Entries []agent.Skill }
	}
	err = json.NewDecoder(process).Decode(&capabilities)
	if process.Stop(0); err != nil {
		return nil, fmt.Errorf("read its capabilities: %w; its last output: %q", err, process.Stderr())
	}
	return capabilities.Skills.Entries, nil
}
