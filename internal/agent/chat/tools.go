package chat

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/redact"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// maxTools is the most that OpenAI and DeepSeek take in one request.
const maxTools = 128

type object = map[string]any

// toolbox is the run's MCP server, which checks each call.
type toolbox struct {
	stage       *agent.Stage
	session     *mcp.ClientSession
	tools       map[string]*mcp.Tool
	definitions []definition
	calls       int
}

func openToolbox(ctx context.Context, s *agent.Stage, client *http.Client) (box *toolbox, err error) {
	box = &toolbox{stage: s, tools: map[string]*mcp.Tool{}}
	if len(s.Spec.Tools) == 0 {
		return box, nil
	}
	transport := &mcp.StreamableClientTransport{Endpoint: serverURL + "/mcp", HTTPClient: client, MaxRetries: -1, DisableStandaloneSSE: true}
	if box.session, err = mcp.NewClient(&mcp.Implementation{Name: ID, Version: "1"}, nil).Connect(ctx, transport, nil); err != nil {
		return nil, fmt.Errorf("connect to its tools: %w", err)
	}
	for tool, err := range box.session.Tools(ctx, nil) {
		if err != nil {
			box.close()
			return nil, fmt.Errorf("list its tools: %w", err)
		}
		box.tools[tool.Name] = tool
	}
	for _, name := range s.Spec.Tools { // The server's own come first.
		if tool := box.tools[name]; tool != nil {
			box.definitions = append(box.definitions, define(tool))
		}
	}
	return box, nil
}

// offer returns as many of the tools as a model takes.
func (b *toolbox) offer() []definition {
	return slices.Clone(b.definitions[:min(len(b.definitions), maxTools)])
}

// tellOfMissing tells the user which tools are not among those that the model took.
func (b *toolbox) tellOfMissing(taken []definition) {
	var names []string
	for _, tool := range b.definitions {
		if !slices.ContainsFunc(taken, func(other definition) bool { return other.Function.Name == tool.Function.Name }) {
			names = append(names, tool.Function.Name)
		}
	}
	text := fmt.Sprintf("The model does not take %d of the tools: %.200s", len(names), strings.Join(names, ", "))
	if len(taken) == 0 {
		text = "The model takes no tools, so it cannot read an attached page or change anything."
	}
	if len(names) > 0 {
		b.stage.Emit(agent.Event{Kind: agent.EventToolsLeftOut, Text: text})
	}
}

func (b *toolbox) close() {
	if b.session != nil {
		_ = b.session.Close() // The server keeps nothing of it.
	}
}

// definition is a tool as a model is told of it.
type definition struct {
	Type     string    `json:"type"`
	Function signature `json:"function"`
}

type signature struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Parameters  any    `json:"parameters"`
}

func define(tool *mcp.Tool) definition {
	if schema, ok := tool.InputSchema.(object); ok && schema["properties"] == nil {
		schema["properties"] = object{} // OpenAI refuses a schema without them.
	}
	return definition{"function", signature{tool.Name, tool.Description, tool.InputSchema}}
}

// run makes a call once, shows it, and returns what the model is told of it.
func (b *toolbox) run(ctx context.Context, name, arguments string) string {
	b.calls++ // A model's own ids may be missing, or the same in every reply.
	shown := agent.ToolCall{ID: fmt.Sprintf("call-%d", b.calls), Title: b.title(name, arguments), Status: "in_progress"}
	b.stage.Emit(agent.Event{Kind: agent.EventToolCall, Tool: shown})
	text, failed := b.call(ctx, name, arguments)
	if shown.Status = "completed"; failed {
		shown.Status, text = "failed", "Error: "+text
	}
	b.stage.Emit(agent.Event{Kind: agent.EventToolCall, Tool: shown})
	return text
}

func (b *toolbox) call(ctx context.Context, name, arguments string) (text string, failed bool) {
	if b.tools[name] == nil {
		return fmt.Sprintf("there is no tool named %.100q.", name), true
	}
	arguments = cmp.Or(strings.TrimSpace(arguments), "{}") // as some models call a tool that takes none
	if err := policy.CheckArguments(arguments); err != nil {
		return fmt.Sprintf("%v. The call was not made. You sent: %.500s", err, arguments), true
	}
	// Decoding them would round large numbers.
	result, err := b.session.CallTool(ctx, &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)})
	if err != nil {
		return err.Error(), true
	}
	return textOf(result), result.IsError
}

// subjects are the arguments that say what a call acts on.
var subjects = []string{"query", "path", "ref", "url", "resource", "id", "pageId", "page_id", "title", "name"}

func (b *toolbox) title(name, arguments string) string {
	if tool := b.tools[name]; tool != nil {
		name = cmp.Or(tool.Title, name)
	}
	found := gjson.GetMany(arguments, subjects...)
	if i := slices.IndexFunc(found, func(value gjson.Result) bool { return value.String() != "" }); i >= 0 {
		name += ": " + redact.Secrets(found[i].String())
	}
	return fmt.Sprintf("%.200s", strings.Join(strings.Fields(b.stage.Clean(name)), " "))
}

// textOf is all that a tool's message to a model can hold.
func textOf(result *mcp.CallToolResult) string {
	var parts []string
	for _, content := range result.Content {
		part := "(Something that is not text is left out.)"
		switch content := content.(type) {
		case *mcp.TextContent:
			part = content.Text
		case *mcp.ResourceLink:
			part = content.Name + " <" + content.URI + ">"
		case *mcp.EmbeddedResource:
			if content.Resource != nil {
				part = cmp.Or(content.Resource.Text, part)
			}
		}
		parts = append(parts, part)
	}
	text := strings.Join(parts, "\n")
	// A server should repeat its structured result as text, but may give only a summary.
	if result.StructuredContent != nil && !slices.ContainsFunc(parts, gjson.Valid) {
		structured, _ := json.Marshal(result.StructuredContent) // It was JSON.
		text = strings.TrimSpace(text + "\n" + string(structured))
	}
	return cmp.Or(text, "(The result is empty.)")
}
