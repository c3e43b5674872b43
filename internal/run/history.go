package run

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/models"
)

const (
	maxEarlierRuns = 50
	maxRetoldCalls = 100
)

// history returns a conversation's earlier turns, oldest first. One that was cut off counts even if it said nothing, so that it can be continued.
func (s *Service) history(ctx context.Context, conversationID string) (messages []agent.Message, err error) {
	var earlier []struct {
		ID, Prompt, Output string
		CutOff             bool
	}
	err = s.db.WithContext(ctx).Raw(`SELECT id, prompt, output, cut_off FROM runs, LATERAL (
		SELECT EXISTS (SELECT FROM run_receipts WHERE run_id = runs.id AND stop_reason IN ('max_tokens', 'max_turn_requests')) AS cut_off
	) ending WHERE conversation_id = ? AND (output <> '' OR cut_off) ORDER BY id DESC LIMIT ?`, conversationID, maxEarlierRuns).Scan(&earlier).Error
	if err != nil {
		return nil, err
	}
	for _, past := range slices.Backward(earlier) {
		if past.CutOff {
			if past.Output, err = s.unfinished(ctx, past.ID, past.Output); err != nil {
				return nil, err
			}
		}
		messages = append(messages, agent.Message{Role: "user", Content: past.Prompt}, agent.Message{Role: "assistant", Content: past.Output})
	}
	return messages, nil
}

// unfinished retells a reply that was cut off with its tool calls, which must not be made again. It is never blank, which providers refuse.
func (s *Service) unfinished(ctx context.Context, runID, output string) (string, error) {
	var events []models.RunEvent
	err := s.db.WithContext(ctx).Order("number DESC").Limit(maxRetoldCalls).
		Find(&events, "run_id = ? AND kind = ? AND tool_call ->> 'status' IN ?", runID, models.EventToolCall, []models.ToolCallStatus{models.ToolCallCompleted, models.ToolCallFailed}).Error
	var calls []string
	for _, event := range slices.Backward(events) {
		calls = append(calls, fmt.Sprintf("%q (%s)", event.ToolCall.Title, strings.ToLower(string(event.ToolCall.Status))))
	}
	if strings.TrimSpace(output) == "" {
		output = "[This reply was cut off before it had any text.]"
	}
	if len(calls) > 0 {
		output += "\n\n[Tool calls made before the reply was cut off: " + strings.Join(calls, ", ") + ".]"
	}
	return output, err
}
