package main

import (
	"crypto/subtle"
	"net"
	"net/http"
	"os"

	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/app"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/server"
)

// metricsRoute is for the scraper's token, auditors and admins. Until a token is set,
// a server on loopback also answers its own machine.
func metricsRoute(a *app.App, address net.Addr) http.Handler {
	scraperToken := os.Getenv("GATEHOUSE_METRICS_TOKEN")
	tcp, isTCP := address.(*net.TCPAddr)
	openLocally := scraperToken == "" && isTCP && tcp.IP.IsLoopback()

	admit := func(r *http.Request) error {
		token := auth.BearerToken(r.Header.Get("Authorization"))
		switch {
		case token == "" && openLocally && server.IsLocal(r):
			return nil
		case token == "":
			return fault.Unauthenticated.New("send GATEHOUSE_METRICS_TOKEN, or an auditor's token, as `Authorization: Bearer <token>`")
		case subtle.ConstantTimeCompare([]byte(token), []byte(scraperToken)) == 1:
			return nil
		}
		p, err := a.Identity.Authenticate(r.Context(), token)
		if err != nil {
			return err
		}
		return p.RequireRole(auth.RoleAuditor)
	}
	show := promhttp.HandlerFor(a.Metrics(currentVersion()), promhttp.HandlerOpts{MaxRequestsInFlight: 4})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := admit(r); err != nil {
			server.JSON(func(server.Call) (any, error) { return nil, err }).ServeHTTP(w, r)
			return
		}
		show.ServeHTTP(w, r)
	})
}
