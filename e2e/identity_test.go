package e2e

import (
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

const (
	viewerOp     = `{viewer {id name email role}}`
	userUpdateOp = `mutation($input: UserUpdateInput!) {userUpdate(input: $input) {disabled}}`
)

func TestBadTokensAreRefused(t *testing.T) {
	t.Parallel()
	server := Start(t, "--jwt-issuer", "issuer", "--jwt-audience", "gatehouse")
	claims := func(more Vars) jwt.MapClaims {
		return With(Vars{"sub": "owner", "iss": "issuer", "aud": "gatehouse", "exp": time.Now().Add(time.Hour).Unix()}, more)
	}
	signed := func(method jwt.SigningMethod, key any) string {
		token, err := jwt.NewWithClaims(method, claims(nil)).SignedString(key)
		require.NoError(t, err)
		return token
	}
	for name, token := range map[string]string{
		"forged":          signed(jwt.SigningMethodHS256, []byte("another secret")),
		"unsigned":        signed(jwt.SigningMethodNone, jwt.UnsafeAllowNoneSignatureType),
		"other algorithm": signed(jwt.SigningMethodHS512, []byte(Secret)),
		"expired":         Token(t, claims(Vars{"exp": time.Now().Add(-time.Second).Unix()})),
		"no expiry":       Token(t, claims(Vars{"exp": nil})),
		"other issuer":    Token(t, claims(Vars{"iss": "other"})),
		"other audience":  Token(t, claims(Vars{"aud": "other"})),
		"no subject":      Token(t, claims(Vars{"sub": ""})),
		"NUL in subject":  Token(t, claims(Vars{"sub": "a\x00"})),
		"unknown caller":  "gatehouse_" + strings.Repeat("A", 52),
		"not a token":     "not.a.token",
	} {
		for _, op := range []string{viewerOp, CheckOp} {
			response := server.Bearer(token).Try(op, Vars{"input": Shell("pwd")})
			assert.Equal(t, "unauthenticated", response.Code(), name)
			assert.NotContains(t, response.Raw+server.Log(), token)
		}
	}
	issued := Finish(t, server.Command("token", "--user", "boss", "--admin", "--jwt-issuer", "issuer", "--jwt-audience", "gatehouse"))
	users := server.Bearer(strings.TrimSpace(issued.Stdout)).Do(`{users {nodes {id role}}}`, nil)
	assert.JSONEq(t, `[{"id": "boss", "role": "ADMIN"}]`, users.Get("nodes").Raw, "a refused token makes no user")
}

func TestUsersAreMadeOnFirstSight(t *testing.T) {
	t.Parallel()
	server := Start(t)
	for _, id := range []string{"auth0|Ab", "auth0|ab", "../x", "用户 1"} {
		user := server.Bearer(Token(t, jwt.MapClaims{"sub": id, "name": "Name", "email": "a@example.com", "exp": time.Now().Add(time.Hour).Unix()}))
		assert.Equal(t, []string{id, "Name", "a@example.com", "USER"}, Strings(user.Do(viewerOp, nil).Get("@values")))
		assert.Equal(t, "ALLOWED CALLBACK", Verdict(user.Caller().Check(Shell("pwd"))))
		assert.Len(t, user.Audit(nil), 1)
	}
	assert.Equal(t, []string{"auth0|Ab", "auth0|ab"}, Strings(server.Admin().Do(`{users(search: "AUTH0") {nodes {id}}}`, nil).Get("nodes.#.id")))
	assert.Equal(t, "invalid_input", server.User("unseen").Try(CheckOp, Vars{"input": Shell("pwd")}).Code(), "a user must name a caller")
}

func TestCallerTokensEnd(t *testing.T) {
	t.Parallel()
	server := Start(t)
	owner := server.User("owner")
	code := func(c *Client) string { return c.Try(CheckOp, Vars{"input": Shell("pwd")}).Code() }
	caller := owner.Curator()
	pending := caller.Ask(Shell("make"))

	rotated := server.Bearer(owner.Do(`mutation($id: ID!) {callerTokenRotate(id: $id) {token}}`, Vars{"id": caller.ID}).Get("token").Str)
	assert.Equal(t, "unauthenticated", code(caller))
	assert.Empty(t, code(rotated))

	owner.Do(`mutation($id: ID!) {callerRevoke(id: $id) {id}}`, Vars{"id": caller.ID})
	assert.Equal(t, "unauthenticated", code(rotated))
	assert.Equal(t, "not_found", owner.Try(CheckOp, Vars{"input": Shell("pwd", Vars{"callerId": caller.ID})}).Code())
	assert.Equal(t, "CANCELLED", owner.Request(pending).Get("status").Str)

	brief := owner.Caller(Vars{"expiresAt": time.Now().Add(time.Hour)})
	assert.Empty(t, code(brief))
	server.SQL("WITH bump AS (UPDATE users SET version = version + 1) UPDATE callers SET expires_at = now()")
	assert.Equal(t, "unauthenticated", code(brief))

	var stored string
	require.NoError(t, server.Postgres().QueryRow(t.Context(),
		"SELECT concat((SELECT json_agg(c) FROM callers c), (SELECT json_agg(e) FROM admin_events e))").Scan(&stored))
	assert.NotContains(t, stored, brief.Token)
}

func TestDisablingAUserStopsEverythingAndKeepsTheirAudit(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, owner := server.Admin(), server.User("owner")
	curator := owner.Curator()
	pending, inbox := curator.Ask(Shell("make")), owner.Subscribe(UpdatesOp, nil)
	inbox.Next()

	admin.Do(userUpdateOp, Vars{"input": Vars{"userId": "owner", "disabled": true}})
	assert.Equal(t, "unauthenticated", curator.Try(CheckOp, Vars{"input": Shell("pwd")}).Code())
	assert.Equal(t, "unauthenticated", owner.Try(viewerOp, nil).Code())
	_, received := inbox.Receive()
	assert.False(t, received, "the subscription ends with no further event")
	assert.Equal(t, "CANCELLED", admin.Request(pending).Get("status").Str)
	assert.Len(t, admin.Audit(Vars{"userId": "owner"}), 2)

	admin.Do(userUpdateOp, Vars{"input": Vars{"userId": "owner", "disabled": false}})
	assert.Equal(t, "ALLOWED CALLBACK", Verdict(curator.Check(Shell("pwd"))))
	assert.Equal(t, "invalid_input", admin.Try(userUpdateOp, Vars{"input": Vars{"userId": "admin", "disabled": true}}).Code())
}

func TestWithdrawnCuratorRight(t *testing.T) {
	t.Parallel()
	server := Start(t)
	owner := server.User("owner")
	curator, plain := owner.Curator(), owner.Caller()
	server.Admin().Do(userUpdateOp, Vars{"input": Vars{"userId": "owner", "canCreateCurators": false}})

	assert.Equal(t, "forbidden", owner.Try(CallerOp, Vars{"input": Vars{"name": "agent", "isCurator": true}}).Code())
	assert.Equal(t, "forbidden", owner.Try(`mutation($id: ID!) {callerUpdate(input: {id: $id, isCurator: true}) {id}}`, Vars{"id": plain.ID}).Code())
	assert.Equal(t, "forbidden", owner.Try(`mutation {rememberedAnswerCreate(input: {permissionType: COMMAND_LINE, prefix: "make", result: ALLOWED, seconds: 60}) {id}}`, nil).Code())
	assert.Equal(t, "DENIED DEFAULT_DENY", Verdict(curator.Check(Shell("make"))))
}

func TestSubscriptionEndsWithItsToken(t *testing.T) {
	t.Parallel()
	server := Start(t)
	brief := server.Bearer(Token(t, jwt.MapClaims{"sub": "owner", "exp": time.Now().Add(3 * time.Second).Unix()}))
	assert.Contains(t, []string{"closed 4403", "unauthenticated"}, brief.Subscribe(UpdatesOp, nil).End())
}

func TestUserWhomARestoreLostIsMadeAgain(t *testing.T) {
	t.Parallel()
	server := Start(t)
	owner := server.User("owner")
	agent := owner.Caller()
	agent.Evaluate(Shell("pwd"))
	server.SQL("DELETE FROM callers; DELETE FROM users")

	assert.Equal(t, "unauthenticated", agent.Try(EvaluateOp, Vars{"input": Shell("pwd")}).Code())
	assert.Equal(t, "owner", owner.Do(`{viewer {id}}`, nil).Get("id").Str)
}
