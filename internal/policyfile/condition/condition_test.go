package condition_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/policyfile/condition"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

func spec(expression string, result policy.Result) models.CallbackSpec {
	return models.CallbackSpec{Name: "sample", Condition: expression, Result: result, Enabled: true}
}

func request(of policy.Type, resource string) policy.Request {
	return policy.Request{
		Type: of, Resource: resource, Cwd: "/srv/app", ProjectID: "p1", Now: time.Date(2030, 7, 1, 6, 30, 0, 0, time.UTC),
		Caller: policy.Caller{ID: "c1", Name: "agent", UserID: "owner"},
	}
}

func decide(t testing.TB, r policy.Request, specs ...models.CallbackSpec) policy.Decision {
	decision, err := policy.Chain{Callbacks: condition.Callbacks(specs, func(id string) string { return "name of " + id })}.Decide(r)
	require.NoError(t, err)
	return decision
}

func TestVariables(t *testing.T) {
	file, address := request(policy.FileAccess, "a/../b.txt"), request(policy.NetworkAccess, "https://API.Example.com./v1/../v2")
	for expression, r := range map[string]policy.Request{
		`caller.id == "c1" && caller.name == "agent" && !caller.curator && user.id == "owner"`:       file,
		`project.id == "p1" && project.name == "name of p1" && request.cwd == "/srv/app"`:            file,
		`resource.path == "/srv/app/b.txt" && resource.access == "WRITE" && tool == "disk:write"`:    file,
		`resource.argv == [] && resource.argv[0] == "" && resource.host == "" && resource.port == 0`: file,
		`now.getHours("Europe/Prague") == 8 && now.getHours("-02:00") == 4 && now.getHours() == 6`:   file,
		`resource.host == "api.example.com" && resource.port == 443 && resource.path == "/v2"`:       address,
		`resource.host.startsWith("API.".lowerAscii()) && resource.program == ""`:                    address,
		`resource.program == "git" && resource.argv[1] == "a b" && resource.argv[2] == ""`:           request(policy.CommandLine, `pwd && env /usr/bin/Git 'a b'`),
		`resource.argv.exists(word, word == "$X") && resource.argv[size(resource.argv) - 9] == ""`:   request(policy.CommandLine, `echo $X`),
		`request.type == "COMMAND_LINE" && resource.type == "FILE_ACCESS" && !resource.argument`:     request(policy.CommandLine, "pwd > out"),
		`resource.argument && resource.path == "/srv/payroll"`:                                       request(policy.CommandLine, "ls ../payroll"),
	} {
		require.NoError(t, condition.Check(spec(expression, policy.Denied)), expression)
		assert.Equal(t, `the callback "sample" denies it`, decide(t, r, spec(expression, policy.Denied)).Reason, expression)
	}
}

// A zone that is not a literal takes CEL's own path.
func TestKeptZoneAgreesWithCEL(t *testing.T) {
	r := request(policy.Function, "f")
	for _, r.Caller.Name = range []string{"Europe/Prague", "America/St_Johns", "Pacific/Kiritimati", "UTC"} {
		for _, getter := range []string{"getFullYear", "getMonth", "getDayOfYear", "getDate", "getDayOfWeek", "getHours", "getMinutes"} {
			agrees := spec(fmt.Sprintf("now.%s(%q) == now.%[1]s(caller.name)", getter, r.Caller.Name), policy.Allowed)
			for _, at := range []string{"2030-03-31T00:59:00Z", "2030-03-31T01:00:00Z", "2030-10-27T01:00:00Z", "2030-12-31T23:30:00Z"} {
				require.NoError(t, r.Now.UnmarshalText([]byte(at)))
				assert.Equal(t, policy.Allowed, decide(t, r, agrees).Result, "%s at %s", agrees.Condition, at)
			}
		}
	}
}

func TestFieldThatDoesNotApplyIsNoError(t *testing.T) {
	mentionsAll := spec(`resource.argv[1] == "push" || resource.host.endsWith(".test") || resource.path.startsWith("/etc") || resource.port == 22`, policy.Denied)
	for _, of := range []policy.Type{policy.NetworkAccess, policy.FileAccess, policy.CommandLine, policy.Function, policy.DataAccess} {
		assert.Equal(t, policy.Allowed, decide(t, request(of, "example.com"), mentionsAll, spec("true", policy.Allowed)).Result, of)
	}
}

func TestCheckNamesThePlace(t *testing.T) {
	for expression, message := range map[string]string{
		"true &&\n  resource.hots == 'x'":         "line 2, column 11: undeclared reference to 'resource.hots'",
		"secrets == 1":                            "the variables are caller.curator,",
		"resource.port == '22'":                   "line 1, column 15: found no matching overload",
		"true &&":                                 "line 1, column 8: it ends too early",
		"(true":                                   "it ends too early",
		"true true":                               "line 1, column 6: this does not belong here",
		"resource.host == 'a":                     "close each quote",
		"resource.host":                           "must give true or false",
		"dyn(true)":                               "must give true or false",
		" ":                                       "empty",
		"resource.text.matches('(')":              "line 1, column 23",
		"now.getHours('Europe/Praha') < 8":        "line 1, column 14: \"Europe/Praha\" is not a time zone",
		"now.getHours('Local') < 8":               "not a time zone",
		"now.getHours('25:00') < 8":               "not a time zone",
		"resource.type == 'FileAccess'":           "line 1, column 18: resource.type is never \"FileAccess\"",
		"'write' != resource.access":              "resource.access is never",
		"request.type in ['FUNCTION', 'COMMAND']": "request.type is never \"COMMAND\"",
		"resource.argv.all(a, resource.argv.all(b, resource.argv.all(c, a == c)))": "nesting limit",
		strings.Repeat("(", 2000) + "true" + strings.Repeat(")", 2000):             "recursion",
	} {
		err := condition.Check(spec(expression, policy.Denied))
		assert.Equal(t, fault.InvalidInput, fault.CodeOf(err), expression)
		require.ErrorContains(t, err, message)
	}
	assert.Equal(t, fault.LimitExceeded, fault.CodeOf(condition.Check(spec(strings.Repeat("true || ", 600)+"true", policy.Denied))))
}

func TestFailureNeverAllows(t *testing.T) {
	long := request(policy.CommandLine, "echo"+strings.Repeat(" w", 1000))
	for expression, why := range map[string]string{
		"1 / resource.port == 1":                              "division by zero",
		"now.getHours(caller.name) < 24":                      "time zone",
		"resource.argv.all(a, resource.argv.all(b, a != ''))": "cost limit",
		"stored.by.another.version":                           "undeclared",
	} {
		decision := decide(t, long, spec(expression, policy.Allowed), spec("true", policy.Allowed))
		assert.Equal(t, policy.Denied, decision.Result, expression)
		assert.Contains(t, decision.Reason, `a callback failed: "sample"`)
		assert.Contains(t, decision.Reason, why)
	}
}

func BenchmarkCondition(b *testing.B) {
	for name, expression := range map[string]string{"text": `resource.text.matches("(?i)payroll|customers")`, "zone": `now.getHours("Europe/Prague") < 8`} {
		chain := policy.Chain{Callbacks: condition.Callbacks([]models.CallbackSpec{spec(expression, policy.Denied)}, nil)}
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, _ = chain.Decide(request(policy.NetworkAccess, "example.com"))
			}
		})
	}
}
