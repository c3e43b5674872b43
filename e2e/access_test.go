package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

// cast is everyone who can knock. The caller is the owner's, and so is whatever a row acts on.
type cast struct {
	server                                             *Server
	anonymous, caller, stranger, owner, auditor, admin *Client
}

// accessRow says who may use one root field. Everyone else must be refused.
type accessRow struct {
	field string
	// allowed names members of the cast, separated by spaces.
	allowed string
	// operation returns the query, having made what it acts on afresh.
	operation func(c cast) string
}

const (
	admins    = "admin"
	overseers = "auditor admin"
	owners    = "owner admin"
	writers   = "stranger owner admin"
	users     = "stranger owner auditor admin"
)

// accessTable gets its rows from the access_*_test.go files.
var accessTable []accessRow

func addAccess(rows ...accessRow) bool {
	accessTable = append(accessTable, rows...)
	return true
}

func fixed(query string) func(cast) string { return func(cast) string { return query } }

func TestAccessTableNamesEveryRootField(t *testing.T) {
	t.Parallel()
	schema := Start(t).Bearer("").Do(`{__schema {queryType {fields {name}} mutationType {fields {name}} subscriptionType {fields {name}}}}`, nil)
	var listed []string
	for _, row := range accessTable {
		listed = append(listed, row.field)
	}
	slices.Sort(listed)
	assert.ElementsMatch(t, Strings(schema.Get("@values.#.fields.#.name|@flatten")), slices.Compact(listed))
}

func TestAccessTable(t *testing.T) {
	t.Parallel()
	server := Start(t, "--max-pending", "1000")
	for _, row := range accessTable {
		t.Run(row.field, func(t *testing.T) {
			c := cast{
				server: server, anonymous: server.Bearer("").In(t), stranger: server.User("stranger").In(t), owner: server.User("owner").In(t),
				auditor: server.User("auditor", "auditor").In(t), admin: server.Admin().In(t),
			}
			c.caller = c.owner.Curator()
			for name, client := range map[string]*Client{
				"anonymous": c.anonymous, "caller": c.caller, "stranger": c.stranger, "owner": c.owner, "auditor": c.auditor, "admin": c.admin,
			} {
				query := row.operation(c)
				require.Contains(t, query, row.field)
				code := outcome(client, query)
				switch {
				case name == "anonymous":
					assert.Contains(t, []string{"unauthenticated", "closed 4403", "closed 4401"}, code, name)
				case slices.Contains(strings.Fields(row.allowed), name):
					assert.Empty(t, code, name)
				default:
					assert.Contains(t, []string{"forbidden", "ai_profile_forbidden", "ai_profile_readonly"}, code, name)
				}
			}
		})
	}
}

// outcome returns "" if the operation gave data. A subscription's row must make an event for all who are allowed.
func outcome(client *Client, query string) string {
	if !strings.HasPrefix(query, "subscription") {
		return client.Try(query, nil).Code()
	}
	subscription := client.Subscribe(query, nil)
	defer subscription.Close()
	if _, received := subscription.Receive(); received {
		return ""
	}
	return subscription.End()
}
