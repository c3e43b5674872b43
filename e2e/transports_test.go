package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

// step is one action of the shared scenario, and the audit that it must leave.
type step struct {
	permissionType, access, resource string
	audit                            []string
}

const scenarioCwd = "/"

var scenario = []step{
	{"FILE_ACCESS", "READ", "/srv/app/readme.md", []string{"ALLOWED ACL"}},
	{"FILE_ACCESS", "WRITE", "/srv/payroll/a.csv", []string{"DENIED ENFORCED_RULE"}},
	{"FILE_ACCESS", "WRITE", "/srv/site/main.go", []string{"ALLOWED ACL"}},
	{"FILE_ACCESS", "WRITE", "/srv/site/.git/hooks/refused", []string{"ASK_USER USER", "DENIED USER"}},
	{"COMMAND_LINE", "", "pwd && git -C /srv/app push", []string{"DENIED ENFORCED_RULE"}},
	{"COMMAND_LINE", "", "pwd", []string{"ALLOWED CALLBACK"}},
	{"COMMAND_LINE", "", "make approved", []string{"ASK_USER USER", "ALLOWED USER"}},
	{"COMMAND_LINE", "", "make approved", []string{"ALLOWED REMEMBERED"}},
	{"COMMAND_LINE", "", "make refused", []string{"ASK_USER USER", "DENIED USER"}},
	{"NETWORK_ACCESS", "READ", "https://github.com/", []string{"ALLOWED CALLBACK"}},
}

func (s step) input() Vars {
	input := Vars{"permissionType": s.permissionType, "resource": s.resource, "cwd": scenarioCwd}
	if s.access != "" {
		input["access"] = s.access
	}
	return input
}

// A transport says whether a step was allowed, having waited for the person where it must.
type transport func(t *testing.T, caller *Client, s step) bool

func awaited(caller *Client, requestID string) bool {
	return requestID != "" && caller.Do(RequestOp, Vars{"id": requestID, "wait": 80}).Get("status").Str == "APPROVED"
}

func viaHook(host string, tools map[string]func(string) (string, Vars), allowed func(*testing.T, Output) bool) transport {
	return func(t *testing.T, caller *Client, s step) bool {
		tool, input := tools[s.permissionType+s.access](s.resource)
		return allowed(t, NewLaptop(t).As(caller).Start(hookInput(scenarioCwd, tool, input), "hook", host).Finish())
	}
}

func toolWith(name, argument string) func(string) (string, Vars) {
	return func(resource string) (string, Vars) { return name, Vars{argument: resource} }
}

var transports = map[string]transport{
	"graphql": func(_ *testing.T, caller *Client, s step) bool {
		return caller.Do(CheckOp, Vars{"input": s.input(), "wait": 80}).Get("result").Str == "ALLOWED"
	},
	"batch": func(_ *testing.T, caller *Client, s step) bool {
		decision := caller.Do(BatchOp, Vars{"input": []Vars{s.input()}}).Get("0")
		return decision.Get("result").Str == "ALLOWED" || awaited(caller, decision.Get("request.id").Str)
	},
	"websocket": func(_ *testing.T, caller *Client, s step) bool {
		return caller.Subscribe(CheckOp, Vars{"input": s.input(), "wait": 80}).Next().Get("result").Str == "ALLOWED"
	},
	"authzen": func(_ *testing.T, caller *Client, s step) bool {
		action := map[string]string{"READ": "read", "WRITE": "write", "": "execute"}[s.access]
		reply := caller.Call(evaluationRoute, With(evaluation(caller, action, s.permissionType, s.resource), Vars{"context": Vars{"cwd": scenarioCwd}}))
		return reply.Get("decision").Bool() || awaited(caller, reply.Get("context.requestId").Str)
	},
	"terminal": func(t *testing.T, caller *Client, s step) bool {
		kind, _, _ := strings.Cut(strings.ToLower(s.permissionType), "_")
		args := []string{"check", kind, s.resource, "--wait", "--cwd", scenarioCwd}
		if s.access != "" {
			args = append(args, "--access", s.access)
		}
		output := NewLaptop(t).As(caller).Run(args...)
		require.Contains(t, []int{0, 2}, output.Status, output.Stderr)
		return output.Status == 0
	},
	"claude-code": viaHook("claude-code", map[string]func(string) (string, Vars){
		"FILE_ACCESSREAD": toolWith("Read", "file_path"), "FILE_ACCESSWRITE": toolWith("Write", "file_path"),
		"COMMAND_LINE": toolWith("Bash", "command"), "NETWORK_ACCESSREAD": toolWith("WebFetch", "url"),
	}, func(t *testing.T, output Output) bool { return strings.HasPrefix(claudeSays(t, output), "allow") }),
	"hermes": viaHook("hermes", map[string]func(string) (string, Vars){
		"FILE_ACCESSREAD": toolWith("read_file", "path"), "FILE_ACCESSWRITE": toolWith("write_file", "path"),
		"COMMAND_LINE": toolWith("terminal", "command"), "NETWORK_ACCESSREAD": toolWith("browser_navigate", "url"),
	}, func(t *testing.T, output Output) bool {
		require.Zero(t, output.Status, output.Stderr)
		return !gjson.Get(output.Stdout, "action").Exists()
	}),
}

// answerAsks plays the person: it approves and remembers one command, and denies any other.
func answerAsks(t *testing.T, owner *Client) {
	inbox, done := owner.Subscribe(UpdatesOp, nil), make(chan struct{})
	t.Cleanup(func() { inbox.Close(); <-done })
	go func() {
		defer close(done)
		for event, open := inbox.Receive(); open; event, open = inbox.Receive() {
			op, input := DenyOp, Vars{"id": event.Get("id").Str}
			if event.Get("resource").Str == "make approved" {
				op, input = ApproveOp, With(input, rememberAnHour)
			}
			if event.Get("status").Str == "PENDING" {
				_, err := owner.Send(op, Vars{"input": input})
				assert.NoError(t, err)
			}
		}
	}()
}

func TestEveryTransportGivesTheSameAnswersAndAudit(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin := server.Admin()
	// One rule comes in by each way of writing one.
	admin.AddRules(Rule("DENIED", "COMMAND_LINE", "git push"), Rule("ALLOWED", "FILE_ACCESS", "/srv/app", Vars{"access": "READ", "includeCurators": true}))
	admin.AddRules(Rule("ALLOWED", "FILE_ACCESS", "/srv/site", Vars{"includeCurators": true}))
	require.Equal(t, 200, admin.Call(saveRuleRoute, Vars{"permissionType": "FileAccess", "resourcePrefix": "/srv/payroll", "result": "Denied"}).Status)

	for name, check := range transports {
		t.Run(name, func(t *testing.T) {
			owner := server.User(name).In(t)
			caller := owner.Curator()
			answerAsks(t, owner)
			evaluate := permissionTool(t, caller)
			var want, audited []string
			for _, s := range scenario {
				assert.Equal(t, s.audit[0], Verdict(evaluate(s.input())), "the MCP tool's forecast of %v", s)
				assert.Equal(t, strings.HasPrefix(s.audit[len(s.audit)-1], "ALLOWED"), check(t, caller, s), s)
				want = append([]string{"FUNCTION  permission.evaluate ALLOWED CALLBACK"}, want...) // Using the MCP tool is itself a check.
				for _, verdict := range s.audit {
					want = append([]string{fmt.Sprint(s.permissionType, " ", s.access, " ", s.resource, " ", verdict)}, want...)
				}
			}
			for _, entry := range owner.Audit(nil) {
				audited = append(audited, strings.Join(Strings(entry.Get("[permissionType,access,resource,result,decidedBy]")), " "))
			}
			assert.Equal(t, want, audited)
		})
	}
}

func permissionTool(t *testing.T, caller *Client) func(Vars) gjson.Result {
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(),
		&mcp.StreamableClientTransport{Endpoint: caller.URL + "/mcp", HTTPClient: &http.Client{Transport: bearer(caller.Token)}}, nil)
	require.NoError(t, err)
	t.Cleanup(func() { _ = session.Close() })
	return func(input Vars) gjson.Result {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "permission", Arguments: input})
		require.NoError(t, err)
		return gjson.Parse(result.Content[0].(*mcp.TextContent).Text)
	}
}
