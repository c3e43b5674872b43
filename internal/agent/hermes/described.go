package hermes

import (
	"encoding/json"
	"errors"

	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/mcpconfig"
	"github.com/gatehouse-agents/gatehouse/internal/agent/toolcall"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// described is what plugin/describe.py adds to a call. Hermes's own shell hooks give none of it.
type described struct {
	// Folders are where the call's relative paths may start. An empty list means anywhere.
	Folders []string
	MCP     *struct {
		Server, Tool string
		// Entry is what Hermes connected with, if the server has an address.
		Entry any
	}
}

func describedIn(c agent.Call) (d described, err error) {
	if len(c.Sent) > 0 && json.Unmarshal(c.Sent, &d) != nil {
		return d, errors.New("the input's folders or MCP names cannot be read")
	}
	return d, nil
}

func (Agent) CallsGateway(c agent.Call, g mcpconfig.Gateway) bool {
	d, err := describedIn(c)
	return err == nil && d.MCP != nil && g.Is(d.MCP.Entry)
}

func isFromPlugin(c agent.Call) bool { return gjson.GetBytes(c.Sent, "folders").IsArray() }

// Actions is Checks, with what the plugin says of a call in place of what can only be guessed.
func (s Shell) Actions(c agent.Call) ([]policy.Action, error) {
	d, err := describedIn(c)
	if err != nil {
		return nil, err
	}
	if d.MCP != nil {
		return toolcall.Invoke(c.Input, "", "mcp."+d.MCP.Server+"."+d.MCP.Tool), nil
	}
	if d.Folders != nil {
		s.Folders = d.Folders
	}
	return s.Checks(c.Tool, c.Input)
}
