package console_test

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/pgtest"
	"github.com/gatehouse-agents/gatehouse/internal/server"
	"github.com/gatehouse-agents/gatehouse/internal/server/console"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

var built = fstest.MapFS{
	"index.html":                 {Data: []byte("<!doctype html><title>console</title>")},
	"assets/index-abc.js":        {Data: []byte(strings.Repeat("console.log(1);\n", 500))},
	"embed/gatehouse-sidebar.js": {Data: []byte("sidebar();")},
}

// visit is a request that comes from the server's own machine, unless it says otherwise.
type visit struct {
	path, body, host, peer string
	header                 http.Header
}

func (v visit) to(t *testing.T, options console.Options) *httptest.ResponseRecorder {
	method := http.MethodGet
	if v.body != "" {
		method = http.MethodPost
	}
	request := httptest.NewRequestWithContext(t.Context(), method, v.path, strings.NewReader(v.body))
	request.Host, request.RemoteAddr = cmp.Or(v.host, "127.0.0.1:8080"), cmp.Or(v.peer, "127.0.0.1:50000")
	if v.header != nil {
		request.Header = v.header
	}
	mux, response := server.Routes(server.RoutesOptions{}), httptest.NewRecorder()
	console.Mount(mux.ServeMux, options)
	mux.ServeHTTP(response, request)
	return response
}

func newSigner(t *testing.T) *auth.JWT {
	signer, err := auth.NewJWT(auth.JWTConfig{Secret: strings.Repeat("s", 32)})
	require.NoError(t, err)
	return signer
}

func signedIn(t *testing.T, signer *auth.JWT, response *httptest.ResponseRecorder) auth.Identity {
	t.Helper()
	require.Equal(t, http.StatusOK, response.Code, response.Body.String())
	assert.Equal(t, "no-store", response.Header().Get("Cache-Control"))
	var answer struct{ Token string }
	require.NoError(t, json.Unmarshal(response.Body.Bytes(), &answer))
	who, err := signer.Verify(answer.Token)
	require.NoError(t, err)
	return who
}

func TestPagesAreServedAndOtherRoutesAreNotSwallowed(t *testing.T) {
	options := console.Options{Files: built}
	for _, path := range []string{"/", "/inbox?request=1", "/settings/hermes", "/admin/rules", "/playground", "/sign-in/callback"} {
		response := visit{path: path}.to(t, options)
		assert.Contains(t, response.Body.String(), "<title>console</title>", path)
		policy := response.Header().Get("Content-Security-Policy")
		assert.Contains(t, policy, "default-src 'none'; script-src 'self';", path)
		assert.NotContains(t, policy, "unsafe", path)
	}
	for _, path := range []string{"/graphq", "/v1/check", "/.well-known/anything", "/assets/", "/assets/gone.js", "/assets/..%2Findex.html"} {
		assert.Equal(t, http.StatusNotFound, visit{path: path}.to(t, options).Code, path)
	}
}

func TestABinaryWithoutTheConsoleSaysHowToGetIt(t *testing.T) {
	for _, path := range []string{"/", "/playground"} {
		assert.Contains(t, visit{path: path}.to(t, console.Options{Files: fstest.MapFS{}}).Body.String(), "make build", path)
	}
}

func TestFilesAreCompressedAndCached(t *testing.T) {
	options := console.Options{Files: built}
	asset := visit{path: "/assets/index-abc.js", header: http.Header{"Accept-Encoding": {"gzip"}}}.to(t, options)
	assert.Equal(t, "gzip", asset.Header().Get("Content-Encoding"))
	assert.Contains(t, asset.Header().Get("Cache-Control"), "immutable")

	script := visit{path: "/embed/gatehouse-sidebar.js"}
	first := script.to(t, options)
	assert.Equal(t, "no-cache", first.Header().Get("Cache-Control"), "its name does not change with an upgrade")
	script.header = http.Header{"If-None-Match": {first.Header().Get("ETag")}}
	assert.Equal(t, http.StatusNotModified, script.to(t, options).Code)
}

func TestThePolicyAdmitsTheIssuerAndNothingThatItSmuggles(t *testing.T) {
	for endpoint, sources := range map[string]string{
		"":                               "https://id.example",
		"https://id.example/token":       "https://id.example",
		"https://tokens.example/token":   "https://id.example https://tokens.example",
		"https://*/token":                "https://id.example",
		"https://a.example;script-src/x": "https://id.example",
	} {
		oidc := &console.OIDC{Issuer: "https://id.example/realm", TokenEndpoint: func() string { return endpoint }}
		policy := visit{path: "/"}.to(t, console.Options{Files: built, OIDC: oidc}).Header().Get("Content-Security-Policy")
		_, got, _ := strings.Cut(policy, "connect-src 'self' ")
		assert.Equal(t, sources, got, endpoint)
	}
}

func TestDemoUsersAreOnlyForTheDemoOnItsOwnMachine(t *testing.T) {
	signer := newSigner(t)
	demo := console.Options{Signer: signer, DemoUsers: []auth.Identity{{Principal: auth.Principal{UserID: "user-a"}}}}
	choose := visit{path: "/console/demo", body: `{"userId": "user-a"}`}

	assert.Equal(t, "user-a", signedIn(t, signer, choose.to(t, demo)).UserID)
	assert.JSONEq(t, `{"demoUsers": [{"id": "user-a", "name": "user-a", "admin": false}]}`, visit{path: "/console/config", host: "[::1]:8080"}.to(t, demo).Body.String())
	assert.JSONEq(t, `{}`, visit{path: "/console/config", host: "gatehouse.example"}.to(t, demo).Body.String())
	assert.Equal(t, http.StatusNotFound, choose.to(t, console.Options{Signer: signer}).Code)
	assert.Equal(t, http.StatusNotFound, visit{path: choose.path, body: `{"userId": "admin"}`}.to(t, demo).Code)
	assert.Equal(t, http.StatusBadRequest, visit{path: choose.path, body: `user-a`}.to(t, demo).Code)
	assert.Contains(t, visit{path: choose.path, body: `{}`}.to(t, demo).Body.String(), `{"error":{"code":"not_found"`)

	for name, refused := range map[string]visit{
		"another name":    {host: "localhost.example:8080"},
		"another machine": {peer: "192.0.2.1:50000"},
		"a proxy":         {header: http.Header{"X-Forwarded-For": {"192.0.2.1"}}},
		"another site":    {header: http.Header{"Sec-Fetch-Site": {"cross-site"}}},
		"another port":    {header: http.Header{"Origin": {"http://127.0.0.1:3000"}}},
	} {
		refused.path, refused.body = choose.path, choose.body
		assert.Equal(t, http.StatusForbidden, refused.to(t, demo).Code, name)
	}
}

func newLink(t *testing.T, links *console.Links) visit {
	link, err := links.Issue(t.Context(), "http://127.0.0.1:8080")
	require.NoError(t, err)
	code, inFragment := strings.CutPrefix(link, "http://127.0.0.1:8080/#code=")
	require.True(t, inFragment, link)
	return visit{path: "/console/link", body: `{"code": "` + code + `"}`}
}

func TestALinkSignsInAnAdminOnce(t *testing.T) {
	db, signer := pgtest.Open(t), newSigner(t)
	replica := func() console.Options { return console.Options{Signer: signer, Links: &console.Links{DB: db}} }

	link := newLink(t, replica().Links)
	assert.Equal(t, http.StatusNotFound, link.to(t, console.Options{Signer: signer}).Code, "a server that prints no links takes none")
	assert.True(t, signedIn(t, signer, link.to(t, replica())).IsAdmin())
	assert.Equal(t, http.StatusUnauthorized, link.to(t, replica()).Code)

	contested := newLink(t, replica().Links)
	var winners atomic.Int32
	var racers sync.WaitGroup
	for range 10 {
		racers.Go(func() {
			if contested.to(t, replica()).Code == http.StatusOK {
				winners.Add(1)
			}
		})
	}
	racers.Wait()
	assert.EqualValues(t, 1, winners.Load())

	old := newLink(t, replica().Links)
	_, err := db.Pool.Exec(t.Context(), `UPDATE sign_in_links SET expires_at = expires_at - $1::interval`, console.LinkLifetime)
	require.NoError(t, err)
	assert.Equal(t, http.StatusUnauthorized, old.to(t, replica()).Code)
}
