package console

import (
	"encoding/json"
	"log/slog"
	"net/http"

	"github.com/gatehouse-agents/gatehouse/internal/identity/oidc"
)

const maxGrant = 64 << 10

// exchange stands in for the issuer's token endpoint, and so answers in OAuth's form and not in ours.
func (o Options) exchange(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, maxGrant)
	status, tokens := o.tokensFor(r)
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(tokens) //nolint:gosec,errchkjson // Handing over the tokens is its job, and a broken connection has no reader.
}

func (o Options) tokensFor(r *http.Request) (status int, tokens oidc.Tokens) {
	switch {
	case o.OIDC == nil || o.OIDC.Exchange == nil:
		return http.StatusNotFound, oidc.Tokens{Error: "invalid_request", Description: "this server has no client secret; use the issuer's own token endpoint"}
	case http.NewCrossOriginProtection().Check(r) != nil:
		return http.StatusForbidden, oidc.Tokens{Error: "invalid_request", Description: "only the console's own pages can sign in here"}
	case r.ParseForm() != nil:
		return http.StatusBadRequest, oidc.Tokens{Error: "invalid_request", Description: "send a form of at most 64 KiB"}
	}
	tokens, err := o.OIDC.Exchange(r.Context(), r.PostForm)
	switch {
	case err != nil:
		slog.WarnContext(r.Context(), "a sign-in could not be completed at the issuer", "error", err)
		return http.StatusServiceUnavailable, oidc.Tokens{Error: "temporarily_unavailable", Description: "the server could not get tokens from the company's identity provider; try again"}
	case tokens.Error != "":
		return http.StatusBadRequest, tokens
	}
	return http.StatusOK, tokens
}
