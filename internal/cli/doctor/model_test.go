package doctor

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gatehouse-agents/gatehouse/internal/agent/scripted"
)

func TestAnAzureDeploymentIsChecked(t *testing.T) {
	const deployment, version = "/openai/deployments/ours", "?api-version=2024-10-21"
	model := scripted.New(scripted.Steps())
	azure := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.RequestURI != deployment+"/chat/completions"+version:
			http.NotFound(w, r)
		case r.Header.Get("Api-Key") != "0123456789abcdef":
			w.WriteHeader(http.StatusUnauthorized)
		default:
			model.ServeHTTP(w, r)
		}
	}))
	defer azure.Close()
	check := func(path string) (Status, string) {
		return Config{ModelURL: azure.URL + path, ModelKey: "0123456789abcdef"}.checkModel(t.Context())
	}
	for _, path := range []string{deployment + version, deployment + "/" + version, deployment + "/chat/completions" + version} {
		status, detail := check(path)
		assert.Equal(t, OK, status, detail)
	}
	_, detail := check(deployment)
	assert.Contains(t, detail, "?api-version=VERSION")

	model.Play(scripted.Steps(scripted.Reply{Status: http.StatusForbidden, Text: "Access denied due to firewall rules"}))
	status, detail := check(deployment + version)
	assert.Equal(t, Failed, status)
	assert.Contains(t, detail, "firewall rules")
	assert.NotRegexp(t, "(?i)key", detail)
}
