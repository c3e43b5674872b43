package e2e

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

// upgradedFromCoding starts on a v0.1.0 database that holds the released coding rules, and this default callback.
func upgradedFromCoding(t *testing.T, defaultCallback *string) *Server {
	var file struct{ Rules []map[string]any }
	require.NoError(t, yaml.Unmarshal([]byte(releasedCoding(t)), &file))
	rules, err := json.Marshal(file.Rules)
	require.NoError(t, err)
	server := serverOfRelease(t, "testdata/releases/v0.1.0")
	server.SQL(`DELETE FROM acl_rules`)
	server.SQL(`INSERT INTO acl_rules SELECT gen_random_uuid(), n, r->>'permissionType', r->>'resourcePrefix', r->>'result', true, true, '', '', '', r->>'description'
		FROM json_array_elements($1) WITH ORDINALITY AS listed(r, n)`, string(rules))
	server.SQL(`UPDATE policy_state SET default_callback = $1`, defaultCallback)
	owner := server.Start().User("owner")
	for _, id := range Strings(owner.Do(`{permissionRequests {nodes {id status}}}`, nil).Get(`nodes.#(status=="PENDING")#.id`)) {
		owner.Deny(id)
	}
	return server
}

func TestTheReleasedCodingRulesStopLeakingOnUpgrade(t *testing.T) {
	t.Parallel()
	text, err := os.ReadFile("../internal/policyfile/defaults/testdata/v0.1.0.yaml")
	require.NoError(t, err)
	released := string(text)
	edited := strings.Replace(released, "  - bing.com\n", "", 1)
	for name, start := range map[string]func(*testing.T) *Server{
		"stored":                        func(t *testing.T) *Server { return upgradedFromCoding(t, nil) },
		"with a saved default callback": func(t *testing.T) *Server { return upgradedFromCoding(t, &released) },
		"edited":                        func(t *testing.T) *Server { return upgradedFromCoding(t, &edited) },
		"from a file": func(t *testing.T) *Server {
			server := Start(t)
			applyPolicy(server.Admin(), releasedCoding(t))
			return server
		},
	} {
		t.Run(name, func(t *testing.T) {
			server := start(t)
			admin, shop := server.Admin(), connectTrustedShop(t, server)
			shop.Write("Documents/taxes.txt", "")
			answers := map[string]string{
				`grep -r "" ~`: "ask", "cat ~/Documents/taxes.txt": "ask", "jq -n env": "ask", "go build -o ~/.local/bin/ls": "ask",
				"git status": "allow", "go test ./...": "allow", "go build -o bin/shop": "allow", "npm run lint": "allow", "grep -rn TODO src | head": "allow", "cat go.mod": "allow",
			}
			shop.expect(answers)

			// Only allowDescribedCommands allows this, since no released rule names git add.
			isEdited := admin.Do(`{defaultCallback {edited}}`, nil).Get("edited").Bool()
			assert.Equal(t, name == "edited", isEdited)
			if isEdited {
				shop.expect(map[string]string{"git add go.mod": "ask"})
				admin.Do(`mutation($text: String!) {defaultCallbackSet(document: $text) {edited}}`, Vars{"text": edited + "allowDescribedCommands: true\nallowScratch: true\n"})
			}
			shop.expect(map[string]string{"git add go.mod": "allow"})

			applyPreset(admin, "coding")
			assert.Equal(t, admin.Do(`{aclPresets {ruleCount}}`, nil).Get("0.ruleCount").Int(), savedRules(admin).Get("#").Int())
			shop.expect(answers)
		})
	}
}
