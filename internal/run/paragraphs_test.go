package run

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/models"
)

func TestAToolCallEndsAParagraph(t *testing.T) {
	start, end := agent.ToolCall{ID: "1", Status: "pending"}, agent.ToolCall{ID: "1", Status: "completed"}
	silent := models.RunNotice{Kind: models.NoticeModelSilent, Seconds: new(15)}
	retry := models.RunNotice{Kind: models.NoticeModelRetrying, Reason: new("It broke off.")}
	for want, steps := range map[string][]any{
		"One.\n\nTwo.":     {"One.", start, end, "Tw", "o."},
		"One.\n\nTwo":      {"One.\n", start, "Two"},
		"One\r\n\r\nTwo":   {"One\r\n", "\r\n", start, "Two"},
		"One\n\nTwo":       {"One", start, "\n", "\nTwo"},
		"One":              {start, "O", end, "ne"},
		"A\n\nB\n\nC":      {"A", start, end, "B", start, end, "C"},
		"Hel\n\nHello you": {"Hel", retry, "Hel", silent, "lo you"},
	} {
		r := &recorder{wake: postgres.NewAlarm(), calls: map[string]models.RunToolCall{}}
		for _, step := range steps {
			switch step := step.(type) {
			case string:
				r.observe(agent.Event{Kind: agent.EventText, Text: step})
			case agent.ToolCall:
				r.observe(agent.Event{Kind: agent.EventToolCall, Tool: step})
			case models.RunNotice:
				r.notice(step)
			}
		}
		var output string
		for _, event := range r.take() {
			if event.Kind == models.EventText {
				output += *event.Text
			}
		}
		assert.Equal(t, want, output)
	}
}
