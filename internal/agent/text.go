package agent

import (
	"encoding/json"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/gatehouse-agents/gatehouse/internal/agent/acp"
	"github.com/gatehouse-agents/gatehouse/internal/agent/toolcall"
)

const (
	longText  = 64 << 10
	shortText = 500
)

// Clean makes an agent's text fit to store and to show.
func (s *Stage) Clean(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(strings.ToValidUTF8(text, "\ufffd"), "\x00", ""), s.Spec.Token, "[token]")
}

func (s *Stage) long(text string) string { return cut(s.Clean(text), longText) }

func (s *Stage) short(text string) string { return cut(s.Clean(text), shortText) }

func cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}

// diffOf shows an edit from the change that the agent attached, or else from the tool's input.
func diffOf(content []acp.Content, input json.RawMessage) string {
	var diff string
	for _, change := range content {
		if change.Type == "diff" {
			diff += udiff.Unified(change.Path, change.Path, change.OldText, change.NewText)
		}
	}
	if diff != "" {
		return diff
	}
	return toolcall.Diff(input)
}
