package acp

import sdk "github.com/coder/acp-go-sdk"

// How an agent starts the bridge, which serves a ToolServer over stdio. The token
// is in a variable, since other users can read a command line.
const (
	BridgeCommand       = "mcp-bridge"
	BridgeTokenVariable = "GATEHOUSE_TOOLS_TOKEN"
)

// ToolServer is an MCP server that takes a bearer token over HTTP.
type ToolServer struct {
	Name, URL, Token string
	// Self is where the agent finds this executable, which has the bridge.
	Self string
	// Unadvertised means that the agent takes HTTP though it does not say so.
	Unadvertised bool
}

// offerTo falls back on stdio, the one transport that the protocol requires of every agent.
func (t ToolServer) offerTo(agent sdk.AgentCapabilities) []sdk.McpServer {
	switch {
	case t.URL == "":
		return []sdk.McpServer{} // some agents refuse null
	case agent.McpCapabilities.Http || t.Unadvertised:
		return []sdk.McpServer{{Http: &sdk.McpServerHttpInline{
			Type: "http", Name: t.Name, Url: t.URL,
			Headers: []sdk.HttpHeader{{Name: "Authorization", Value: "Bearer " + t.Token}},
		}}}
	default:
		return []sdk.McpServer{{Stdio: &sdk.McpServerStdio{
			Name: t.Name, Command: t.Self, Args: []string{BridgeCommand, t.URL},
			Env: []sdk.EnvVariable{{Name: BridgeTokenVariable, Value: t.Token}},
		}}}
	}
}
