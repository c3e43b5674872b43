package e2e

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/MicahParks/jwkset"
	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

type signingKey struct {
	id      string
	method  jwt.SigningMethod
	private crypto.Signer
}

func rsaKey(t *testing.T, id string) signingKey {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	require.NoError(t, err)
	return signingKey{id, jwt.SigningMethodRS256, key}
}

func ecKey(t *testing.T, id string) signingKey {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(t, err)
	return signingKey{id, jwt.SigningMethodES256, key}
}

// mockIssuer is down until it publishes keys.
type mockIssuer struct {
	*httptest.Server
	t    *testing.T
	keys atomic.Pointer[jwkset.JWKSMarshal]
	// token serves the token endpoint, and authMethods says how a client may prove itself there.
	token       http.HandlerFunc
	authMethods []string
}

func newMockIssuer(t *testing.T) *mockIssuer {
	m := &mockIssuer{t: t}
	m.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch keys := m.keys.Load(); {
		case keys == nil:
			w.WriteHeader(http.StatusBadGateway)
		case r.URL.Path == "/keys":
			assert.NoError(t, json.NewEncoder(w).Encode(keys))
		case r.URL.Path == "/token":
			m.token(w, r)
		default:
			assert.NoError(t, json.NewEncoder(w).Encode(Vars{
				"issuer": m.URL, "jwks_uri": m.URL + "/keys", "token_endpoint": m.URL + "/token", "token_endpoint_auth_methods_supported": m.authMethods,
			}))
		}
	}))
	t.Cleanup(m.Close)
	return m
}

func (m *mockIssuer) publish(keys ...signingKey) {
	set := &jwkset.JWKSMarshal{}
	for _, key := range keys {
		jwk, err := jwkset.NewJWKFromKey(key.private.Public(), jwkset.JWKOptions{Metadata: jwkset.JWKMetadataOptions{KID: key.id}})
		require.NoError(m.t, err)
		set.Keys = append(set.Keys, jwk.Marshal())
	}
	m.keys.Store(set)
}

func (m *mockIssuer) unsigned(key signingKey, more Vars) *jwt.Token {
	token := jwt.NewWithClaims(key.method, jwt.MapClaims(With(Vars{"iss": m.URL, "aud": "console", "sub": "owner", "exp": time.Now().Add(time.Hour).Unix()}, more)))
	token.Header["kid"] = key.id
	return token
}

func (m *mockIssuer) sign(key signingKey, more Vars) string {
	token, err := m.unsigned(key, more).SignedString(key.private)
	require.NoError(m.t, err)
	return token
}

func roleOrCode(server *Server, token string) string {
	response, _ := server.Bearer(token).Send(viewerOp, nil)
	return response.Code() + response.Field().Get("role").Str
}

func TestCompanyTokens(t *testing.T) {
	t.Parallel()
	issuer, rs, es := newMockIssuer(t), rsaKey(t, "rs"), ecKey(t, "es")
	issuer.publish(rs, es)
	server := Start(t, "--oidc-issuer", issuer.URL, "--oidc-client-id", "console", "--roles-claim", "realm.groups", "--admin-role", "ops")
	public, err := x509.MarshalPKIXPublicKey(rs.private.Public())
	require.NoError(t, err)
	confused, err := issuer.unsigned(signingKey{id: "rs", method: jwt.SigningMethodHS256}, nil).SignedString(public)
	require.NoError(t, err)

	for want, tokens := range map[string][]string{
		"USER": {issuer.sign(rs, nil), issuer.sign(es, nil), issuer.sign(es, Vars{"roles": []string{"admin"}, "realm": Vars{"groups": []string{"admin", "OPS"}}})},
		"ADMIN": {
			issuer.sign(rs, Vars{"realm": Vars{"groups": []string{"staff", "ops"}}}), issuer.sign(rs, Vars{"realm.groups": "ops"}),
			server.Admin().Token,
		},
		"AUDITOR": {issuer.sign(es, Vars{"realm": Vars{"groups": "auditor"}})},
		"unauthenticated": {
			issuer.sign(rs, Vars{"aud": "another-app"}), issuer.sign(rs, Vars{"iss": "https://other.example"}), issuer.sign(rs, Vars{"exp": nil}),
			issuer.sign(rs, Vars{"exp": 1}), issuer.sign(rs, Vars{"sub": 7}), issuer.sign(ecKey(t, "es"), nil),
			issuer.sign(signingKey{"rs", jwt.SigningMethodRS512, rs.private}, nil), confused,
		},
	} {
		for i, token := range tokens {
			assert.Equal(t, want, roleOrCode(server, token), "token %d", i)
		}
	}
	assert.Equal(t, "console", server.Bearer("").Call("GET /console/config", nil).Get("oidc.clientId").Str)
}

func TestIssuerOutageAndKeyRotation(t *testing.T) {
	t.Parallel()
	issuer, old, next := newMockIssuer(t), ecKey(t, "old"), ecKey(t, "next")
	server := Start(t, "--jwks-url", issuer.URL+"/keys", "--jwt-issuer", issuer.URL, "--jwt-audience", "console")
	becomes := func(want, token string) {
		assert.Eventually(t, func() bool { return roleOrCode(server, token) == want }, Patience, Tick)
	}
	assert.Equal(t, "unavailable", roleOrCode(server, issuer.sign(old, nil)))
	issuer.publish(old)
	becomes("USER", issuer.sign(old, nil))
	issuer.publish(next)
	becomes("USER", issuer.sign(next, nil))
	assert.Equal(t, "unauthenticated", roleOrCode(server, issuer.sign(old, nil)))
}

func TestUnsafeSignInSettingsAreRefused(t *testing.T) {
	t.Parallel()
	server := New(t)
	for remedy, args := range map[string][]string{
		"--jwt-audience": {"--oidc-issuer", newMockIssuer(t).URL},
		"--jwt-issuer":   {"--jwks-url", newMockIssuer(t).URL, "--jwt-audience", "console"},
		"https://":       {"--oidc-issuer", "file:///issuer", "--oidc-client-id", "console"},
	} {
		output := Finish(t, server.Command(append([]string{"serve", "--listen", "127.0.0.1:0"}, args...)...))
		assert.Equal(t, 1, output.Status)
		assert.Contains(t, output.Stderr, remedy)
	}
}
