package gateway

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEachFormOfAddressLeadsToChatCompletions(t *testing.T) {
	const azure, version = "https://ours.openai.azure.com/openai", "?api-version=2024-10-21"
	for _, c := range []struct{ url, key, want, apiKey string }{
		{"https://api.example.com", "k", "https://api.example.com/chat/completions", ""},
		{" https://api.example.com/v1/\n", "k\r\n", "https://api.example.com/v1/chat/completions", ""},
		{"https://api.example.com/a%2Fb/chat/completions/", "k", "https://api.example.com/a%2Fb/chat/completions", ""},
		{azure + "/deployments/d" + version, "k", azure + "/deployments/d/chat/completions" + version, "k"},
		{azure + "/deployments/d/chat/completions" + version, "k", azure + "/deployments/d/chat/completions" + version, "k"},
		{azure + "/v1/", "k", azure + "/v1/chat/completions", "k"},
		{azure + "/v1", "eyJ.entra.token", azure + "/v1/chat/completions", ""},
		{"https://ai.example.com/models" + version, "k", "https://ai.example.com/models/chat/completions" + version, "k"},
	} {
		var sent *http.Request
		r := newRig(func(request *http.Request) (*http.Response, error) {
			sent = request
			return answer(http.StatusOK, "{}")
		})
		r.URL, r.Key = c.url, c.key
		require.NoError(t, r.Check())
		r.post(t.Context(), turn)
		assert.Equal(t, c.want, sent.URL.String())
		assert.Equal(t, c.apiKey, sent.Header.Get("Api-Key"), c.url)
		assert.Regexp(t, `^Bearer \S+$`, sent.Header.Get("Authorization"))
	}
}

func TestA403IsExplainedInTheProvidersWords(t *testing.T) {
	for body, want := range map[string]string{
		`{"error": {"code": "unsupported_country_region_territory", "message": "Region not supported"}}`: `403: "Region not supported".`,
		`[{"error": {"message": "No access\nto the model"}}]`:                                            `403: "No access to the model".`,
		`{"error": "Input was flagged"}`:                                                                 `403: "Input was flagged".`,
		`{"statusCode": 403, "message": "Firewall rules"}`:                                               `403: "Firewall rules".`,
		`{"detail": "Not yours"}`:                                                                        `403: "Not yours".`,
		"<html><TITLE>Blocked &amp; logged</TITLE><body>…":                                               `403: "Blocked & logged".`,
		"error code: 1020\n":                                                                             `403: "error code: 1020".`,
		"<html></html>":                                                                                  "403. ",
		"":                                                                                               "403. ",
		`{"message": "` + testKey + ` may not"}`:                                                         `403: "*** may not".`,
		`{"message": "sk-pr****TtYe, sk-...Ye, ****TtYe, Zq81Lw0fK or the one ending in TtYe. Wait..."}`: `403: "***, ***, ***, *** or the one ending in ***. Wait...".`,
	} {
		r := newRig(func(*http.Request) (*http.Response, error) { return answer(http.StatusForbidden, body) })
		response := r.post(t.Context(), turn)
		assert.Equal(t, http.StatusForbidden, response.Code)
		require.ErrorContains(t, r.Failure(), want)
		assert.NotRegexp(t, "(?i)key|TtYe|Zq81", fmt.Sprint(r.Failure(), response.Body))
	}
}

func TestAnEmptyAccountIsNotTriedAgain(t *testing.T) {
	for code, want := range map[string]string{"insufficient_quota": "false", "rate_limit_exceeded": ""} {
		r := newRig(func(*http.Request) (*http.Response, error) {
			return answer(http.StatusTooManyRequests, `{"error": {"code": "`+code+`"}}`)
		})
		assert.Equal(t, want, r.post(t.Context(), turn).Header().Get("X-Should-Retry"))
	}
}
