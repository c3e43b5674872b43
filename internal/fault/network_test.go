package fault_test

import (
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

func TestOfNetworkNamesTheCause(t *testing.T) {
	hangsUp := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer hangsUp.Close()
	untrusted := httptest.NewUnstartedServer(http.NotFoundHandler())
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	closed := httptest.NewServer(http.NotFoundHandler())
	closed.Close()

	for url, words := range map[string]string{
		hangsUp.URL: "closed the connection without an answer",
		strings.Replace(hangsUp.URL, "http", "https", 1): "does not speak https",
		untrusted.URL: "does not trust",
		closed.URL:    "refused the connection",
	} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
		require.NoError(t, err)
		_, err = http.DefaultClient.Do(request) //nolint:bodyclose // There is no response.
		require.Error(t, err)
		assert.Contains(t, fault.OfNetwork(err), words)
	}
	assert.Contains(t, fault.OfNetwork(&net.OpError{Err: &net.DNSError{Name: "secret"}}), "no address")
	assert.Contains(t, fault.OfNetwork(context.DeadlineExceeded), "in time")
}
