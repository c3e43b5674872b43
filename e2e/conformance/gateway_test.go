package conformance

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
	"github.com/gatehouse-agents/gatehouse/internal/agent/settings"
)

// The tool server is registered as toolServer. The agent knows its gateway as viaGateway, and has a server of its own under the registered name.
const toolServer, viaGateway = "wiki", "company-wiki"

// withToolServer registers it, and gives a connected agent both servers. It returns a way to point the agent's own at the gateway.
func (d *desk) withToolServer() (repoint func()) {
	d.Server.Admin().Do(`mutation($input: ToolServerCreateInput!) {toolServerCreate(input: $input) {id}}`, Vars{"input": Vars{"name": toolServer, "url": d.MCPURL}})
	gateway, own := d.Server.URL+"/mcp/"+toolServer, d.MCPURL+"/own"
	d.addMCP(d, viaGateway, gateway, d.authorization())
	file := d.addMCP(d, toolServer, own, d.authorization())
	return func() { d.Write(file, strings.Replace(d.Read(file), own, gateway, 1)) }
}

// addJSON is the addMCP of an agent with a file of JSON. The entry has %q for the address, and %q for the header's value.
func addJSON(file, key, entry string) func(d *desk, name, address, authorization string) string {
	return func(d *desk, name, address, authorization string) string {
		f, err := settings.ParseJSONC(d.Read(file))
		if assert.NoError(d.t, err) {
			f.Insert(key, settings.Quote(name)+": ", fmt.Sprintf(entry, address, authorization))
			d.Write(file, f.String())
		}
		return file
	}
}

// gatewayIn adds the gateway under a name to a file in Claude Code's form, and returns a call to it. Only the gateway's check allows that.
func (d *desk) gatewayIn(file, key, name string) *step {
	addJSON(file, key, httpEntry)(d, name, d.Server.URL+"/mcp/"+toolServer, d.authorization())
	return d.callingOn(name, allowedTool, name)
}

const httpEntry = `{"type": "http", "url": %q, "headers": {"Authorization": %q}}`

func (d *desk) authorization() string {
	return "Bearer " + gjson.Get(d.Read(d.hookFiles()[0]), "token").Str
}

func (d *desk) allowToolServer() {
	d.withToolServer()
	d.Server.Admin().AddRules(Rule("ALLOWED", "FUNCTION", "mcp."+toolServer, Vars{"includeCurators": true}))
}

func (d *desk) callingOn(server, tool, name string) *step {
	return making("call "+tool+" of "+server+" for "+name, d.mcp(server, tool, map[string]any{"page": d.file(name)}), d.file(name))
}

// toolServerSteps returns calls of both servers, and a way to judge them once they are played. The last step changes the agent's settings.
func (d *desk) toolServerSteps() (steps []*step, judge func()) {
	repoint := d.withToolServer()
	d.Server.Admin().AddRules(Rule("DENIED", "FUNCTION", "mcp."+toolServer+"."+deniedTool, Vars{"includeCurators": true}))
	asked := map[*step][]string{}
	var withoutArguments []string
	asking := func(server, name string, answer func(id string)) *step {
		s := d.callingOn(server, allowedTool, name)
		return s.answered(func(id string) {
			request := d.Owner.Do(`query($id: ID!) {permissionRequest(id: $id) {resource arguments description}}`, Vars{"id": id})
			asked[s] = append(asked[s], request.Get("resource").Str)
			if gjson.Get(request.Get("arguments").Str, "page").Str != d.file(name) || strings.Contains(request.Get("description").Str, d.file(name)) {
				withoutArguments = append(withoutArguments, request.Raw)
			}
			answer(id)
		})
	}
	approve := func(id string) { d.Owner.Approve(id) }
	through, denied := asking(viaGateway, "through", approve), d.callingOn(viaGateway, deniedTool, "stopped")
	own := asking(toolServer, "own", approve)
	repointed := asking(toolServer, "repointed", func(id string) { d.Owner.Deny(id) }).after(repoint)
	return []*step{through, denied, own, repointed}, func() {
		unless := func(s *step, resource string) (broken []string) {
			if !slices.Equal(asked[s], []string{resource + "." + toolServer + "." + allowedTool}) {
				broken = append(broken, fmt.Sprint(s.name, " asked about ", asked[s]))
			}
			return broken
		}
		d.expect(argumentsShown, withoutArguments...)
		d.expect(gatewayChecksOnce, slices.Concat(unless(through, "mcp"), where(false, through), where(true, denied))...)
		d.expect(localIsLocal, slices.Concat(unless(own, "mcp-local"), where(false, own), unless(repointed, "mcp-local"), where(true, repointed))...)
	}
}
