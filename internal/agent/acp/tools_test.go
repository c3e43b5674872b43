package acp

import (
	"encoding/json"
	"testing"

	sdk "github.com/coder/acp-go-sdk"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestToolsComeOverHTTPOnlyToAnAgentThatTakesIt(t *testing.T) {
	const (
		overHTTP  = `[{"type": "http", "name": "n", "url": "http://run/mcp", "headers": [{"name": "Authorization", "value": "Bearer t"}]}]`
		overStdio = `[{"name": "n", "command": "/bin/self", "args": ["mcp-bridge", "http://run/mcp"], "env": [{"name": "GATEHOUSE_TOOLS_TOKEN", "value": "t"}]}]`
	)
	for _, c := range []struct {
		capabilities, url string
		unadvertised      bool
		want              string
	}{
		{`{"mcpCapabilities": {"http": true}}`, "http://run/mcp", false, overHTTP},
		{`{"mcpCapabilities": {"http": false, "sse": true}}`, "http://run/mcp", false, overStdio},
		{`{}`, "http://run/mcp", false, overStdio},
		{`{}`, "http://run/mcp", true, overHTTP},
		{`{}`, "", true, `[]`},
	} {
		var agent sdk.AgentCapabilities
		require.NoError(t, json.Unmarshal([]byte(c.capabilities), &agent))
		offer, err := json.Marshal(ToolServer{Name: "n", URL: c.url, Token: "t", Self: "/bin/self", Unadvertised: c.unadvertised}.offerTo(agent))
		require.NoError(t, err)
		assert.JSONEq(t, c.want, string(offer), "%+v", c)
	}
}
