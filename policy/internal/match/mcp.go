package match

import "strings"

// Some agents write _ for every - or . in the name of an MCP tool, and one rule must hold in all agents.
// A server's name stays as it is, since a hook can look that up.

// LocalMCP stands for mcp where an agent's own server has a tool server's name.
const LocalMCP = "mcp-local"

// MCPServer reads mcp.SERVER.TOOL in the spellings that a deny takes. It returns the server in lower case, and the name from there on.
func MCPServer(name string) (server, fromServer string, isMCP bool) {
	first, rest := cutStep(strings.TrimLeft(strings.TrimSpace(name), nameSeparators))
	fromServer = strings.TrimLeft(rest, nameSeparators)
	server, _ = cutStep(fromServer)
	if !strings.EqualFold(first, "mcp") || server == "" {
		return "", "", false
	}
	return strings.ToLower(server), fromServer, true
}

func cutStep(name string) (step, rest string) {
	if end := strings.IndexAny(name, nameSeparators); end >= 0 {
		return name[:end], name[end:]
	}
	return name, ""
}

// cutTool splits mcp.SERVER.TOOL before the tool, and takes the spellings that a deny does. Any other name has no tool.
func cutTool(name string) (server, tool string) {
	tool = name
	for step := range 2 {
		tool = strings.TrimLeft(tool, nameSeparators)
		end := strings.IndexAny(tool, nameSeparators)
		if end < 0 || step == 0 && !strings.EqualFold(tool[:end], "mcp") && !strings.EqualFold(tool[:end], LocalMCP) {
			return name, ""
		}
		tool = tool[end+1:]
	}
	return name[:len(name)-len(tool)], tool
}

// withoutHyphens keeps the boundaries, on which a shorter prefix may end.
func withoutHyphens(function string) string {
	if server, tool := cutTool(function); strings.Contains(tool, "-") {
		return server + strings.ReplaceAll(tool, "-", "_")
	}
	return function
}

// PlainFunction is the spelling of a function that all agents' spellings come to.
func PlainFunction(function string) string {
	function = withoutHyphens(function)
	if server, tool := cutTool(function); strings.Contains(tool, ".") {
		return server + strings.ReplaceAll(tool, ".", "_")
	}
	return function
}
