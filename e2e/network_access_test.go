package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

const rememberAddressOp = `mutation($prefix: String!, $access: Access) {rememberedAnswerCreate(
	input: {permissionType: NETWORK_ACCESS, prefix: $prefix, access: $access, result: ALLOWED, seconds: 3600}) {access}}`

// methodsAllowed says what agent may do at host, with a command and with a tool.
func methodsAllowed(agent *Client, host string) (allowed []string) {
	for name, check := range map[string]Vars{
		"curl": Shell("curl https://" + host), "curl -d": Shell("curl -d x https://" + host),
		"get": Network(host, Vars{"tool": "network:get"}), "post": Network(host, Vars{"tool": "network:post"}),
	} {
		if agent.Evaluate(check).Get("result").Str == "ALLOWED" {
			allowed = append(allowed, name)
		}
	}
	return allowed
}

func TestAnAllowOfAnAddressCanBeLimitedToReadingOrSending(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, owner := server.Admin(), server.User("owner")
	agent := owner.Curator()
	applyPolicy(admin, `rules:
- {permissionType: NETWORK_ACCESS, resourcePrefix: any.file.example, result: ALLOWED, includeCurators: true}
- {permissionType: NETWORK_ACCESS, resourcePrefix: READ.file.example, result: ALLOWED, includeCurators: true, access: READ}
- {permissionType: NETWORK_ACCESS, resourcePrefix: WRITE.file.example, result: ALLOWED, includeCurators: true, access: WRITE}`)
	for name, want := range map[string][]string{"any": {"curl", "get", "post"}, "READ": {"curl", "get"}, "WRITE": {"curl -d", "post"}} {
		limit := Vars{}
		if name != "any" {
			limit["access"] = name
		}
		admin.AddRules(Rule("ALLOWED", "NETWORK_ACCESS", name+".rule.example", limit, Vars{"includeCurators": true}))
		owner.Do(rememberAddressOp, With(limit, Vars{"prefix": name + ".answer.example"}))
		for _, source := range []string{".file.example", ".rule.example", ".answer.example"} {
			assert.ElementsMatch(t, want, methodsAllowed(agent, name+source), name+source)
		}
	}

	admin.AddRules(Rule("DENIED", "NETWORK_ACCESS", "READ.answer.example", Vars{"access": "WRITE"}))
	assert.Equal(t, "DENIED ENFORCED_RULE", Verdict(agent.Evaluate(Shell("curl -d x https://READ.answer.example"))))
	assert.ElementsMatch(t, []string{"curl", "get"}, methodsAllowed(agent, "READ.answer.example"))
	assert.False(t, applyPolicy(admin, exportPolicy(admin)).Get("changed").Bool())
}

func TestAnAddressRememberedBeforeTheUpgradeAllowsNoCommandsSend(t *testing.T) {
	t.Parallel()
	server := Start(t)
	agent := server.User("owner").Curator()
	server.User("owner").Do(rememberAddressOp, Vars{"prefix": "example.com", "access": "WRITE"})
	server.SQL(`DELETE FROM goose_db_version WHERE version_id = 40`)
	server.Stop()
	server.Start()
	assert.ElementsMatch(t, []string{"curl", "get", "post"}, methodsAllowed(agent.On(server), "example.com"))
}
