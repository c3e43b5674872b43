package client_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/cli/client"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

const token = "a-token-that-is-never-shown"

func TestDo(t *testing.T) {
	for name, c := range map[string]struct {
		status int
		body   string
		code   fault.Code
	}{
		"data":               {200, `{"data":{"name":"x"}}`, ""},
		"an error":           {200, `{"errors":[{"message":"no","extensions":{"code":"forbidden"}}]}`, fault.Forbidden},
		"an error as a 401":  {401, `{"errors":[{"message":"no","extensions":{"code":"unauthenticated"}}]}`, fault.Unauthenticated},
		"an error, no code":  {200, `{"errors":[{"message":"no"}]}`, fault.Internal},
		"a proxy's page":     {502, `<html>`, fault.Unavailable},
		"JSON of other kind": {200, `{}`, fault.Unavailable},
		"a redirect":         {307, ``, fault.Unavailable},
	} {
		t.Run(name, func(t *testing.T) {
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				assert.Equal(t, "/graphql", r.URL.Path)
				assert.Equal(t, "Bearer "+token, r.Header.Get("Authorization"))
				w.Header().Set("Location", "/elsewhere")
				w.WriteHeader(c.status)
				_, _ = io.WriteString(w, c.body)
			}))
			defer server.Close()
			api, err := client.New(client.Config{URL: server.URL + "/graphql/", Token: token})
			require.NoError(t, err)
			var out struct{ Name string }
			err = api.Do(t.Context(), "{name}", nil, &out)
			assert.Equal(t, c.code, fault.CodeOf(err))
			assert.Equal(t, c.code == "", out.Name == "x")
			assert.NotContains(t, fmt.Sprint(err), token)
		})
	}
}

func TestLoad(t *testing.T) {
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME"} {
		t.Setenv(name, t.TempDir())
	}
	t.Setenv("GATEHOUSE_URL", "")
	t.Setenv("GATEHOUSE_TOKEN", "")
	_, err := client.Load()
	require.ErrorIs(t, err, client.ErrNotConfigured)

	saved := client.Config{URL: "https://a.example", Token: token}
	path, err := client.ConfigPath()
	require.NoError(t, err)
	require.NoError(t, client.WritePrivate(path, saved))
	loaded, err := client.Load()
	require.NoError(t, err)
	assert.Equal(t, saved, loaded)
	assert.NotContains(t, fmt.Sprintf("%v %+v", loaded, loaded), token)

	require.NoError(t, os.Chmod(path, 0o644))
	_, err = client.Load()
	require.ErrorContains(t, err, "chmod 600")
	require.NoError(t, os.Chmod(path, 0o600))

	t.Setenv("GATEHOUSE_URL", "https://b.example")
	_, err = client.Load()
	require.ErrorContains(t, err, "GATEHOUSE_TOKEN", "the saved token goes to no other server")

	t.Setenv("GATEHOUSE_TOKEN", "other")
	loaded, err = client.Load()
	require.NoError(t, err)
	assert.Equal(t, client.Config{URL: "https://b.example", Token: "other"}, loaded)
}
