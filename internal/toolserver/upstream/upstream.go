// Package upstream is the MCP client of one tool server. Its errors are faults that hold neither the URL nor the token.
package upstream

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

// Limits bound what one server can cost.
type Limits struct {
	// Reach bounds a wait for a turn, the opening of a session, and a whole listing. Call bounds the wait for a call's result.
	Reach, Call time.Duration
	// Bytes bounds a result, and all pages of a listing together.
	Bytes        int64
	Tools, Pages int
	// Calls and CallsPerUser bound what one process has under way.
	Calls, CallsPerUser int
}

// DefaultLimits are those that the manual states.
var DefaultLimits = Limits{Reach: 10 * time.Second, Call: 2 * time.Minute, Bytes: 4 << 20, Tools: 500, Pages: 100, Calls: 128, CallsPerUser: 16}

// Client is safe for concurrent use.
type Client struct {
	limits Limits
	turns  *turns
	pool   *pool
}

// New returns a Client, which connects when it first needs to. The token may be empty.
func New(url, token string, limits Limits) *Client {
	return &Client{limits: limits, turns: newTurns(limits), pool: newPool(url, token, limits)}
}

// Tidy ends the sessions that have long been idle.
func (c *Client) Tidy() { c.pool.endIdle(maxIdle) }

// Close ends the sessions. Calls that are under way finish first.
func (c *Client) Close() { c.pool.close() }

// Tools returns each tool's definition as the server wrote it.
func (c *Client) Tools(ctx context.Context) ([]json.RawMessage, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, c.limits.Reach, tooSlow(c.limits.Reach))
	defer cancel()
	// Unlike a call, a listing can be tried again, so it needs no proof that its session lives.
	if session := c.pool.pop(); session != nil {
		tools, err := c.list(ctx, session)
		if c.pool.giveBack(session); err == nil || fault.CodeOf(err) == fault.LimitExceeded {
			return tools, err
		}
	}
	session, err := c.pool.connect(ctx)
	if err != nil {
		return nil, err
	}
	defer c.pool.giveBack(session)
	return c.list(ctx, session)
}

func (c *Client) list(ctx context.Context, session *session) (tools []json.RawMessage, err error) {
	_, err = session.exchange(ctx, c.limits.Reach, nil, func(ctx context.Context) error {
		cursor := ""
		for range c.limits.Pages {
			// The SDK's own reading would round numbers, drop fields, and fail all tools for the sake of one.
			listed, err := session.mcp.ListTools(ctx, &mcp.ListToolsParams{Cursor: cursor})
			if err == nil {
				listed.TTLMs = 0 // or the SDK would answer the next listing from its cache
			}
			page := session.result()
			if !page.Get("tools").IsArray() {
				return cmp.Or(err, errNonsense)
			}
			page.Get("tools").ForEach(func(_, tool gjson.Result) bool {
				tools = append(tools, json.RawMessage(tool.Raw))
				return len(tools) <= c.limits.Tools
			})
			if len(tools) > c.limits.Tools {
				return fault.LimitExceeded.New("it lists more than %d tools", c.limits.Tools)
			}
			if cursor = page.Get("nextCursor").Str; cursor == "" {
				return nil
			}
		}
		return fault.LimitExceeded.New("its list of tools has more than %d pages", c.limits.Pages)
	})
	return tools, err
}

// Call sends one call, once, with the headers given. Its error says whether the call may have run.
func (c *Client) Call(ctx context.Context, userID string, tool *mcp.Tool, arguments json.RawMessage, header http.Header) (*mcp.CallToolResult, error) {
	release, err := c.turns.take(ctx, userID)
	if err != nil {
		return nil, withOutcome(err, false)
	}
	defer release()
	session, err := c.pool.take(ctx)
	if err != nil {
		return nil, withOutcome(err, false)
	}
	defer c.pool.giveBack(session)
	// The SDK copies an argument into a header only if this session has listed the tool.
	if schema, _ := tool.InputSchema.(json.RawMessage); !session.listed[tool] && bytes.Contains(schema, []byte("x-mcp-header")) {
		if _, err := c.list(ctx, session); err != nil {
			return nil, withOutcome(err, false)
		}
		session.listed[tool] = true
	}
	params := &mcp.CallToolParams{Name: tool.Name}
	if len(arguments) > 0 {
		params.Arguments = arguments
	}
	var result *mcp.CallToolResult
	mayHaveRun, err := session.exchange(ctx, c.limits.Call, header, func(ctx context.Context) (err error) {
		if result, err = session.mcp.CallTool(ctx, params); err == nil {
			result, err = relayable(result, session.result())
		}
		return err
	})
	if err != nil {
		return nil, withOutcome(err, mayHaveRun)
	}
	return result, nil
}

// relayable keeps numbers as they were written, and leaves out what concerns only our own session.
// Clients of MCP's 2025 versions take only an object as structured content, so any other becomes text.
func relayable(result *mcp.CallToolResult, raw gjson.Result) (*mcp.CallToolResult, error) {
	kept, structured := &mcp.CallToolResult{Content: result.Content, IsError: result.IsError}, raw.Get("structuredContent")
	switch {
	case result.NeedsInput():
		return nil, fault.Unavailable.New("it asked for more input, and Gatehouse offers no sampling, elicitation or roots")
	case !raw.Get("content").IsArray() && structured.Type == gjson.Null && !kept.IsError, slices.ContainsFunc(kept.Content, isStray):
		return nil, errNonsense
	case structured.IsObject():
		kept.StructuredContent = json.RawMessage(structured.Raw)
	}
	// Many agents show their model only text.
	if structured.Type != gjson.Null && (len(kept.Content) == 0 || !structured.IsObject() && !holds(raw, structured)) {
		kept.Content = append(kept.Content, &mcp.TextContent{Text: structured.Raw})
	}
	return kept, nil
}

// isStray reports what the SDK decodes, and no tool's result may hold.
func isStray(content mcp.Content) bool {
	switch content := content.(type) {
	case *mcp.TextContent, *mcp.ImageContent, *mcp.AudioContent, *mcp.ResourceLink:
		return false
	case *mcp.EmbeddedResource:
		return content.Resource == nil
	}
	return true
}

// holds reports whether a result has a value among its texts, as the SDKs put it there.
func holds(result, value gjson.Result) bool {
	return slices.ContainsFunc(result.Get("content.#.text").Array(), func(text gjson.Result) bool {
		return text.Str == value.String() || gjson.Get(text.Str, "@ugly").Raw == value.Get("@ugly").Raw
	})
}
