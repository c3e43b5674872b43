package console

import (
	"encoding/json"
	"log/slog"
	"net/http"
	"slices"
	"time"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/server"
)

const sessionLifetime = 12 * time.Hour

var linkUser = auth.Identity{Principal: auth.Principal{UserID: "admin", Role: auth.RoleAdmin}}

func (o Options) signInByLink(r *http.Request) (any, error) {
	if o.Links == nil {
		return nil, fault.NotFound.New("this server takes no sign-in links; paste a token instead")
	}
	var body struct{ Code string }
	if json.NewDecoder(r.Body).Decode(&body) != nil {
		return nil, fault.InvalidInput.New(`send {"code": "…"}`)
	}
	if err := o.Links.redeem(r.Context(), body.Code); err != nil {
		return nil, err
	}
	slog.InfoContext(r.Context(), "the one-time sign-in link was used", "user", linkUser.UserID)
	return o.tokenFor(linkUser)
}

func (o Options) signInAsDemoUser(r *http.Request) (any, error) {
	if len(o.DemoUsers) == 0 {
		return nil, fault.NotFound.New("only `gatehouse demo` has users to choose from")
	}
	if !server.IsLocal(r) {
		return nil, fault.Forbidden.New("demo users can be chosen only on the server's own machine, at localhost or 127.0.0.1")
	}
	var body struct{ UserID string }
	if json.NewDecoder(r.Body).Decode(&body) != nil {
		return nil, fault.InvalidInput.New(`send {"userId": "…"}`)
	}
	chosen := slices.IndexFunc(o.DemoUsers, func(who auth.Identity) bool { return who.UserID == body.UserID })
	if chosen < 0 {
		return nil, fault.NotFound.New("the demo has no such user")
	}
	return o.tokenFor(o.DemoUsers[chosen])
}

func (o Options) tokenFor(who auth.Identity) (any, error) {
	who.ExpiresAt = time.Now().Add(sessionLifetime)
	token, err := o.Signer.Sign(who)
	return map[string]string{"token": token}, err
}
