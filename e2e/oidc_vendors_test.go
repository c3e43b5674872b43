package e2e

import (
	"crypto/rand"
	"crypto/sha1"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/MicahParks/jwkset"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

func TestOneFlawedKeyHarmsNoOther(t *testing.T) {
	t.Parallel()
	issuer, auth0, plain := newMockIssuer(t), rsaKey(t, "auth0"), ecKey(t, "plain")
	issuer.publish(auth0, plain)
	set := *issuer.keys.Load()
	certificate, err := x509.CreateCertificate(rand.Reader, &x509.Certificate{}, &x509.Certificate{}, auth0.private.Public(), auth0.private)
	require.NoError(t, err)
	set.Keys[0].X5C = []string{base64.StdEncoding.EncodeToString(certificate)}
	set.Keys[0].X5T = base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, "%X", sha1.Sum(certificate))) // Auth0 encodes the hex, not the bytes.
	set.Keys = append(set.Keys, jwkset.JWKMarshal{KTY: "RSA", KID: "broken", N: "!", E: "AQAB"}, jwkset.JWKMarshal{KTY: "new", KID: "new"})
	issuer.keys.Store(&set)

	server := Start(t, "--oidc-issuer", issuer.URL, "--oidc-client-id", "console", "--groups-claim", "https://example.com/teams")
	assert.Equal(t, "USER", roleOrCode(server, issuer.sign(plain, nil)))
	token := issuer.sign(auth0, Vars{"groups": []string{"ignored"}, "https://example.com/teams": []string{"sre"}})
	assert.Equal(t, []string{"sre"}, groupsOf(server.Bearer(token)))
}

func TestTheServerExchangesACodeWithItsSecret(t *testing.T) {
	t.Parallel()
	const secret = "s3cret+/="
	for name, methods := range map[string][]string{"in the body, as at Google": {"client_secret_post", "client_secret_basic"}, "in a header": nil} {
		issuer := newMockIssuer(t)
		issuer.authMethods, issuer.token = methods, func(w http.ResponseWriter, r *http.Request) {
			_, given, _ := r.BasicAuth()
			proven := given == url.QueryEscape(secret)
			if methods != nil {
				proven = r.PostFormValue("client_secret") == secret && r.PostFormValue("client_id") == "console"
			}
			answer := Vars{"id_token": "issued", "expires_in": 3599}
			if !proven || r.PostFormValue("code") != "once" || r.PostFormValue("code_verifier") != "proof" {
				w.WriteHeader(http.StatusBadRequest)
				answer = Vars{"error": "invalid_grant", "error_description": "Bad code for " + secret}
			}
			assert.NoError(t, json.NewEncoder(w).Encode(answer))
		}
		issuer.publish(ecKey(t, "key"))
		server := New(t, "--oidc-issuer", issuer.URL, "--oidc-client-id", "console")
		server.Env = append(server.Env, "GATEHOUSE_OIDC_CLIENT_SECRET="+secret)
		server.Start()
		post := func(form, site string) gjson.Result {
			request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, server.URL+"/console/token", strings.NewReader(form))
			require.NoError(t, err)
			request.Header = http.Header{"Content-Type": {"application/x-www-form-urlencoded"}, "Sec-Fetch-Site": {site}}
			response, err := http.DefaultClient.Do(request)
			require.NoError(t, err)
			defer response.Body.Close()
			body, err := io.ReadAll(response.Body)
			require.NoError(t, err)
			assert.NotContains(t, string(body), secret)
			return gjson.ParseBytes(body)
		}
		grant := "grant_type=authorization_code&redirect_uri=" + server.URL + "/sign-in/callback&code="
		assert.Equal(t, "invalid_request", post(strings.Replace(grant, "sign-in", "wiki", 1)+"once&code_verifier=proof", "same-origin").Get("error").Str)
		assert.JSONEq(t, `{"id_token": "issued", "expires_in": 3599}`, post(grant+"once&code_verifier=proof", "same-origin").Raw, name)
		assert.Equal(t, "invalid_grant", post(grant+"other&code_verifier=proof", "same-origin").Get("error").Str)
		assert.Equal(t, "invalid_request", post(grant+"once", "same-origin").Get("error").Str)
		assert.Equal(t, "invalid_request", post(grant+"once&code_verifier=proof", "cross-site").Get("error").Str)
		assert.Equal(t, "unsupported_grant_type", post("grant_type=client_credentials", "same-origin").Get("error").Str)
		assert.NotContains(t, server.Bearer("").Call("GET /console/config", nil).Raw+server.Log(), secret)
	}
}
