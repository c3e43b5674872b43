package e2e

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

// metric reads one series from the client's server, with no token.
func metric(on *Client, series string) string {
	_, text := (&Client{URL: on.URL, T: on.T}).Get("/metrics")
	_, rest, _ := strings.Cut(text, "\n"+series+" ")
	value, _, _ := strings.Cut(rest, "\n")
	return value
}

func awaitMetric(on *Client, series, want string) {
	on.T.Helper()
	require.Eventually(on.T, func() bool { return metric(on, series) == want }, Patience, 4*Tick, "%s is not %s", series, want)
}

func TestMetricsCountAndNameNobody(t *testing.T) {
	t.Parallel()
	owner := Start(t).User("a-private-name")
	curator := owner.Curator()
	curator.Do(BatchOp, Vars{"input": []Vars{Shell("pwd"), Shell("pwd"), Shell("private-program")}})
	curator.Try(viewerOp, nil)
	for series, want := range map[string]string{
		`gatehouse_checks_total{decided_by="CALLBACK",result="ALLOWED"}`: "2",
		`gatehouse_checks_total{decided_by="USER",result="ASK_USER"}`:    "1",
		`gatehouse_check_duration_seconds_count`:                         "1",
		`gatehouse_errors_total{code="forbidden"}`:                       "1",
		`gatehouse_pending_requests`:                                     "1",
		`gatehouse_ready`:                                                "1",
		`gatehouse_audit_seal_lag_seconds`:                               "0",
	} {
		awaitMetric(owner, series, want)
	}
	_, text := (&Client{URL: owner.URL, T: t}).Get("/metrics")
	assert.NotContains(t, text, "private")
	assert.NotContains(t, text, curator.ID)
	for _, name := range regexp.MustCompile(`# TYPE (gatehouse_\w+)`).FindAllStringSubmatch(text, -1) {
		assert.Contains(t, operationsPage(t), "`"+name[1]+"`")
	}
}

func TestWhoMayReadMetrics(t *testing.T) {
	t.Parallel()
	status := func(as *Client, header ...string) int {
		status, _ := as.Get("/metrics", header...)
		return status
	}
	local := Start(t)
	assert.Equal(t, http.StatusOK, status(local.Bearer("")))
	assert.Equal(t, http.StatusUnauthorized, status(local.Bearer(""), "X-Forwarded-For", "192.0.2.1"))

	guarded := local.Replica()
	guarded.Env = []string{"GATEHOUSE_METRICS_TOKEN=for-the-scraper"}
	guarded.Start()
	assert.Equal(t, http.StatusOK, status(guarded.Bearer("for-the-scraper")))
	assert.Equal(t, http.StatusOK, status(guarded.User("auditor", "auditor")))
	assert.Equal(t, http.StatusUnauthorized, status(guarded.Bearer("")))
	assert.Equal(t, http.StatusUnauthorized, status(guarded.Bearer("another")))
	assert.Equal(t, http.StatusForbidden, status(guarded.User("owner")))
	assert.Equal(t, http.StatusForbidden, status(guarded.User("owner").Caller()))
}

func TestReadinessFollowsTheAuditLog(t *testing.T) {
	t.Parallel()
	server := Start(t)
	server.AwaitReady(true)
	server.SQL("ALTER TABLE audit_entries ADD CONSTRAINT refuse_all CHECK (false) NOT VALID")
	server.AwaitReady(false)
	server.SQL("ALTER TABLE audit_entries DROP CONSTRAINT refuse_all")
	server.AwaitReady(true)
	assert.Empty(t, server.Admin().Audit(nil), "the probe leaves no entry")
}

func TestLogsAreStructuredWithRequestIDsAndNoSecrets(t *testing.T) {
	t.Parallel()
	server := Start(t, "--log-format", "JSON", "--log-level", "debug")
	caller := server.User("owner").Caller()
	server.SQL(`CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN RAISE 'postgres://u:hunter2@db'; END$$;
		CREATE TRIGGER refuse BEFORE INSERT ON audit_entries EXECUTE FUNCTION refuse()`)
	caller.Get("/readyz?code=hunter2", "X-Request-Id", "find-me")
	server.Stop()

	var lines []string
	for line := range strings.Lines(server.Log()) {
		if gjson.Get(line, "request_id").Str == "find-me" {
			lines = append(lines, gjson.Get(line, "[level,msg,route]").Raw)
		}
	}
	assert.Equal(t, []string{`["WARN","not ready"]`, `["DEBUG","served","GET /readyz"]`}, lines)
	assert.Contains(t, server.Log(), "postgres://u:***@db")
	assert.NotContains(t, server.Log(), "hunter2")
	assert.NotContains(t, server.Log(), caller.Token)
}

func TestBadOperatingFlagsAreNamed(t *testing.T) {
	t.Parallel()
	server := New(t)
	for flag, want := range map[string]string{
		"--log-level=loud": "--log-level must be", "--log-format=xml": "--log-format must be",
		"--caller-rate=-1": "--caller-rate", "--max-subscriptions=-1": "--max-subscriptions", "--retention-days=-1": "--retention-days",
		"--tls-cert=cert.pem": "both a certificate and its key",
	} {
		refused := Finish(t, server.Command("serve", "--listen", "127.0.0.1:0", flag))
		assert.Equal(t, 1, refused.Status, flag)
		assert.Contains(t, refused.Stderr, want)
		assert.Empty(t, refused.Stdout, "it never said that it serves")
	}
}

func TestTLSFlags(t *testing.T) {
	t.Parallel()
	lender := httptest.NewTLSServer(nil) // It has a certificate for 127.0.0.1, and a client that trusts it.
	defer lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	require.NoError(t, err)
	dir := folderOf(t, map[string]string{
		"cert.pem": string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw})),
		"key.pem":  string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})),
	})
	server := Start(t, "--tls-cert", filepath.Join(dir, "cert.pem"), "--tls-key", filepath.Join(dir, "key.pem"))

	response, err := lender.Client().Get(server.URL + "/readyz")
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	assert.Equal(t, http.StatusOK, response.StatusCode)
	assert.NotEmpty(t, response.Header.Get("Strict-Transport-Security"))

	address := strings.TrimPrefix(server.URL, "https://")
	status, _ := (&Client{URL: "http://" + address, T: t}).Get("/readyz")
	assert.NotEqual(t, http.StatusOK, status)
	_, err = tls.Dial("tcp", address, &tls.Config{MinVersion: tls.VersionTLS10, MaxVersion: tls.VersionTLS11})
	assert.ErrorContains(t, err, "protocol version")
}
