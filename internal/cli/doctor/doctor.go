// Package doctor checks what a server needs, and names the remedy for each fault.
package doctor

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"net/http"
	"slices"
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/sandbox"
	"github.com/gatehouse-agents/gatehouse/internal/agent/supported/hosted"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/internal/run/gateway"
)

// CheckTimeout bounds the check of one part.
const CheckTimeout = 2 * time.Minute

// Status grades a Finding.
type Status string

// Absent is for a part that is optional and was not set up.
const (
	OK      Status = "ok"
	Absent  Status = "absent"
	Warning Status = "warning"
	Failed  Status = "FAILED"
)

// Finding is the state of one part. Its Detail is for the operator, and may hold paths.
type Finding struct {
	Part   string
	Status Status
	Detail string
}

// Config is what to check.
type Config struct {
	// Database connects, and describes what it reached.
	Database func(context.Context) (string, error)
	// Skew is nil when the database did not tell its time.
	Skew               *postgres.Skew
	Agents             agent.Config
	ModelURL, ModelKey string
}

// Check yields each finding as soon as it has it.
func Check(ctx context.Context, config Config) iter.Seq[Finding] {
	type check struct {
		part string
		run  func(context.Context) (Status, string)
	}
	registry := hosted.NewRegistry(config.Agents)
	checks := []check{
		{"database", config.checkDatabase},
		{"sandbox", func(context.Context) (Status, string) { return config.checkSandbox(registry) }},
	}
	if !config.Agents.Unsandboxed {
		checks = append(checks, check{"nesting", func(ctx context.Context) (Status, string) { return config.checkNesting(ctx, registry) }})
	}
	checks = append(checks, check{"model", config.checkModel})
	if config.Skew != nil {
		checks = slices.Insert(checks, 1, check{"clock", config.checkClock})
	}
	for _, id := range registry.IDs() {
		if !registry.Traits(id).InProcess { // it has no program to try
			checks = append(checks, check{id, func(ctx context.Context) (Status, string) { return config.checkAgent(ctx, registry, id) }})
		}
	}
	return func(yield func(Finding) bool) {
		for _, check := range checks {
			ctx, cancel := context.WithTimeout(ctx, CheckTimeout)
			status, detail := check.run(ctx)
			cancel()
			if !yield(Finding{check.part, status, detail}) {
				return
			}
		}
	}
}

func (c Config) checkDatabase(ctx context.Context) (Status, string) {
	reached, err := c.Database(ctx)
	if err != nil {
		return Failed, err.Error()
	}
	return OK, reached
}

func (c Config) checkClock(context.Context) (Status, string) {
	if c.Skew.Matters() {
		return Warning, fmt.Sprintf("Clock skew: this machine's is %v, so things expire at the wrong time. Synchronise both, as with NTP.", c.Skew)
	}
	return OK, fmt.Sprintf("It is within %v of the database's.", postgres.MaxSkew)
}

func (c Config) checkSandbox(registry *agent.Registry) (Status, string) {
	if c.Agents.Unsandboxed {
		return Warning, "It is off: agents can reach all that the server can. Leave out --unsandboxed."
	}
	if err := registry.CheckSandbox(); err != nil {
		return Failed, explain(err)
	}
	return OK, "Bubblewrap starts, and can write in the data folder."
}

// checkNesting only warns, since not every agent needs it. One that does fails its own check.
func (c Config) checkNesting(ctx context.Context, registry *agent.Registry) (Status, string) {
	if registry.CheckSandbox() != nil {
		return Warning, "It was not tried, since the sandbox does not start."
	}
	if err := sandbox.ProbeNesting(ctx, sandbox.Config{DataDir: c.Agents.DataDir, Limits: c.Agents.Limits}); err != nil {
		return Warning, explain(err)
	}
	return OK, "Bubblewrap starts inside the sandbox too, for an agent that confines its own shell."
}

const checkAddress = " Check --model, and --model-url, which usually ends in /v1, or for Azure in /openai/deployments/NAME?api-version=VERSION."

func remedyFor(status int) string {
	switch {
	case status == http.StatusForbidden:
		return " Check that the provider serves this region and this machine's address, and that the account may use --model."
	case status == http.StatusUnauthorized || status == http.StatusPaymentRequired || status >= http.StatusRequestTimeout:
		return "" // The cause says it all.
	}
	return checkAddress
}

func (c Config) checkModel(ctx context.Context) (Status, string) {
	if c.ModelURL == "" {
		return Absent, "Chat needs one, and so does an agent that has none of its own. Set --model-url, --model and GATEHOUSE_MODEL_API_KEY."
	}
	model := gateway.Model{URL: c.ModelURL, Key: c.ModelKey}
	response, err := model.Send(ctx, map[string]any{"model": c.Agents.Model, "messages": []agent.Message{{Role: "user", Content: "Reply with the word OK."}}})
	if err != nil {
		return Failed, fmt.Sprintf("It cannot be reached (%v). Check --model-url.", err)
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		failure := model.Failed(response)
		return Failed, failure.Cause + remedyFor(failure.Status)
	}
	var reply struct{ Choices []json.RawMessage }
	if json.NewDecoder(response.Body).Decode(&reply) != nil || len(reply.Choices) == 0 {
		return Failed, "Its answer is not a chat completion." + checkAddress
	}
	return OK, c.Agents.Model + " replies."
}
