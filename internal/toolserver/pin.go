package toolserver

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/toolserver/schema"
	"github.com/gatehouse-agents/gatehouse/models"
)

const (
	maxToolName   = 128
	maxDefinition = 128 << 10
	maxDepth      = 64
)

var toolName = regexp.MustCompile(`^[\w-]+(\.[\w-]+)*$`)

// Tool is a tool as an admin accepted it. It is shared, so do not change it.
type Tool struct {
	*mcp.Tool
	// Schema is InputSchema, compiled.
	Schema *schema.Schema

	definition string
	// since is the revision of its server from which this process has had it.
	since int64
}

// merge returns the rows of a server's tools after a listing, by name. It never changes what was accepted.
func merge(serverID string, stored []*models.ToolServerTool, listed []json.RawMessage) []*models.ToolServerTool {
	rows := map[string]*models.ToolServerTool{}
	for _, old := range stored {
		if old.AcceptedDefinition != nil {
			rows[old.Name] = &models.ToolServerTool{ServerID: serverID, Name: old.Name, AcceptedDefinition: old.AcceptedDefinition}
		}
	}
	alike := map[string][]*models.ToolServerTool{}
	for _, raw := range listed {
		name := gjson.GetBytes(raw, "name").Str
		definition, err := canonical(raw)
		// Most readings find what is accepted, and that has been compiled before.
		if known := rows[name]; err == nil && (known == nil || text(known.AcceptedDefinition) != definition) {
			_, err = compile(name, definition)
		}
		name = cmp.Or(input.Cut(name, maxToolName), "(no name)")
		row := cmp.Or(rows[name], &models.ToolServerTool{ServerID: serverID, Name: name})
		if row.Definition != nil {
			row.Problem = new("the server lists this name more than once")
			continue
		}
		if row.Definition = &definition; err != nil {
			row.Problem = new(input.Cut(err.Error(), input.MaxNote))
		}
		rows[name], alike[plain(name)] = row, append(alike[plain(name)], row)
	}
	for _, twins := range alike {
		markTwins(twins)
	}
	return slices.SortedFunc(maps.Values(rows), func(a, b *models.ToolServerTool) int { return strings.Compare(a.Name, b.Name) })
}

// markTwins withholds tools that one rule or answer would cover. An accepted one keeps its place against newcomers.
func markTwins(twins []*models.ToolServerTool) {
	for _, tool := range twins {
		for _, other := range twins {
			if other != tool && tool.Problem == nil && (tool.AcceptedDefinition == nil || other.AcceptedDefinition != nil) {
				tool.Problem = new(fmt.Sprintf("rules and agents cannot tell it from %q, since they overlook letter case and take - and . for _; rename one", other.Name))
			}
		}
	}
}

func find(tools []*models.ToolServerTool, name string) *models.ToolServerTool {
	if i := slices.IndexFunc(tools, func(tool *models.ToolServerTool) bool { return tool.Name == name }); i >= 0 {
		return tools[i]
	}
	return nil
}

// canonical sorts the keys and indents, so that only a change of meaning is a change. What is too big to show comes out as {}.
func canonical(raw []byte) (string, error) {
	tree, err := schema.Decode(raw)
	if err != nil || len(raw) > maxDefinition || depthOf(tree) > maxDepth {
		return "{}\n", fmt.Errorf("its definition must be JSON of at most %d bytes and %d levels", maxDefinition, maxDepth)
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err = encoder.Encode(tree)
	return text.String(), err
}

func depthOf(value any) (depth int) {
	items, _ := value.([]any)
	if object, ok := value.(map[string]any); ok {
		items = slices.Collect(maps.Values(object))
	}
	for _, item := range items {
		depth = max(depth, 1+depthOf(item))
	}
	return depth
}

// compile makes a tool of a canonical definition, or says why it is unusable.
func compile(name, definition string) (tool *Tool, err error) {
	if len(name) > maxToolName || !toolName.MatchString(name) {
		return nil, fmt.Errorf("its name must be 1 to %d ASCII letters, digits, _ and -, with single dots between them", maxToolName)
	}
	tool = &Tool{Tool: &mcp.Tool{}, definition: definition}
	if err := json.Unmarshal([]byte(definition), tool.Tool); err != nil {
		return nil, fmt.Errorf("it is not a tool's definition: %w", err)
	}
	in, out := gjson.Get(definition, "inputSchema"), gjson.Get(definition, "outputSchema")
	if tool.Name != name {
		return nil, errors.New("its definition has more than one name")
	}
	if in.Get("type").Str != "object" {
		return nil, errors.New(`its inputSchema must have "type": "object"`)
	}
	// Kept as text, since decoding would round their numbers.
	tool.InputSchema, tool.OutputSchema = json.RawMessage(in.Raw), nil
	if tool.Schema, err = schema.Compile(in.Raw); err != nil {
		return nil, fmt.Errorf("its inputSchema cannot be used: %w", err)
	}
	// A client of MCP's 2025 versions would refuse the whole list for one of another type.
	if out.Get("type").Str == "object" {
		if err := schema.CheckReferences(out.Raw); err != nil {
			return nil, fmt.Errorf("its outputSchema cannot be used: %w", err)
		}
		tool.OutputSchema = json.RawMessage(out.Raw)
	}
	return tool, servable(tool.Tool)
}

// servable applies the SDK's own rules, such as those on x-mcp-header, which it states only by a panic.
func servable(tool *mcp.Tool) (err error) {
	defer func() {
		if refusal := recover(); refusal != nil {
			err = fmt.Errorf("MCP does not allow it: %v", refusal)
		}
	}()
	mcp.NewServer(&mcp.Implementation{}, nil).AddTool(tool, nil)
	return nil
}
