// Package mcpconfig tells whether an agent's MCP server is Gatehouse's own gateway, which checks each call itself.
// A yes lets a call pass the hook unchecked, so whatever is not known is a no.
package mcpconfig

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/agent/machine"
	"github.com/gatehouse-agents/gatehouse/internal/lazy"
)

// Gateway is the one of the hook's own server.
type Gateway struct {
	// Server is that server's URL.
	Server string
	// AfterCall is set once the call has ended. A file may have changed while it waited for a person.
	AfterCall bool
}

// Is reports whether a server's definitions all lead to the gateway, so that it does not matter which wins, or how they merge.
// Each is a decoded entry of an agent's settings, or nil for none. One of them must give the address.
func (g Gateway) Is(entries ...any) bool {
	hasAddress := false
	for _, entry := range entries {
		fields, isObject := entry.(map[string]any)
		if !isObject && entry != nil {
			return false
		}
		for key, value := range fields {
			isAddress := slices.Contains(addressKeys, key)
			if address, _ := value.(string); isAddress && !g.has(address) || !isAddress && !isHarmless(key, value) {
				return false
			}
			hasAddress = hasAddress || isAddress
		}
	}
	return hasAddress
}

// Loaded reports whether files and folders are as the agent loaded them, or else might now.
func (g Gateway) Loaded(by machine.Process, files ...string) bool {
	return g.AfterCall || !slices.ContainsFunc(files, by.IsOlderThan)
}

var (
	addressKeys = []string{"url", "httpUrl"}
	// plainAddress leaves no room for what two parsers could read differently, such as a user, a backslash or an escape.
	plainAddress = lazy.Regexp(`^([A-Za-z]+://[\w.:\[\]-]+(?:/[\w.~-]+)*)/mcp/[\w-]+/?$`)
)

func (g Gateway) has(address string) bool {
	parts := plainAddress.FindStringSubmatch(address)
	return parts != nil && tidy(g.Server) != "" && tidy(parts[1]) == tidy(g.Server)
}

// tidy spells a server's URL in one way. It is empty for anything else.
func tidy(server string) string {
	u, err := url.Parse(server)
	if err != nil {
		return ""
	}
	usualPort, isWeb := map[string]string{"http": "80", "https": "443"}[u.Scheme]
	if !isWeb {
		return ""
	}
	return strings.Join([]string{u.Scheme, strings.ToLower(u.Hostname()), cmp.Or(u.Port(), usualPort), strings.TrimRight(u.Path, "/")}, " ")
}

// isHarmless knows the settings, in any agent, that cannot send a call elsewhere. A command or a proxy is not among them.
func isHarmless(key string, value any) bool {
	switch key {
	case "type", "transport":
		return slices.Contains([]any{"http", "streamable-http", "streamable_http", "remote"}, value)
	case "enabled": // Another server could have the name of one that is off.
		return value == true
	case "headers", "http_headers", "env_http_headers":
		headers, isObject := value.(map[string]any)
		for name := range headers {
			if !isHarmlessHeader(strings.ToLower(name)) {
				return false
			}
		}
		return isObject
	case "description", "required", "trust", "oauth", "bearer_token_env_var", "alwaysLoad", "sampling", "elicitation",
		"tools", "includeTools", "excludeTools", "enabled_tools", "disabled_tools", "default_tools_approval_mode", "supports_parallel_tool_calls":
		return true
	}
	return strings.Contains(strings.ToLower(key), "timeout")
}

// isHarmlessHeader is false for such as Host, by which a reverse proxy picks the server.
func isHarmlessHeader(name string) bool {
	return slices.Contains([]string{"authorization", "user-agent", "accept", "accept-encoding"}, name) ||
		strings.HasPrefix(name, "gatehouse-") || strings.HasPrefix(name, "mcp-")
}
