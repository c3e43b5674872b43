// Package console serves the browser pages, and the ways of signing in to them.
// Once signed in, the pages use only the public API.
package console

import (
	"cmp"
	"context"
	"io/fs"
	"net/http"
	"net/url"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/identity/oidc"
	"github.com/gatehouse-agents/gatehouse/internal/server"
)

// Options say what the console offers beside signing in with a pasted token.
type Options struct {
	// Files is the built console. Without an index.html, its pages say how to get one.
	Files fs.FS
	// Signer signs the tokens of links and demo users.
	Signer *auth.JWT
	// Links is nil for a server that takes no one-time links.
	Links *Links
	// DemoUsers can be chosen with no credential at all, from the server's own machine.
	DemoUsers []auth.Identity
	// OIDC is nil without company sign-in.
	OIDC *OIDC
}

// OIDC is what a page needs for the authorization code flow.
type OIDC struct {
	Issuer   string   `json:"issuer"`
	ClientID string   `json:"clientId"`
	Scopes   []string `json:"scopes"`
	Audience string   `json:"audience,omitempty"`
	// RolesClaim lets the page send the one of its tokens that has the roles.
	RolesClaim string `json:"rolesClaim,omitempty"`
	// Exchange is nil for a client with no secret, whose page goes to the issuer itself.
	Exchange func(context.Context, url.Values) (oidc.Tokens, error) `json:"-"`
	// TokenEndpoint gives the issuer's, or "" if it is not known. Some issuers keep it on another origin.
	TokenEndpoint func() string `json:"-"`
}

// pages are named one by one, so that a mistyped API route is a 404 and never a page.
var pages = []string{"/{$}", "/inbox", "/connect", "/sidebar", "/settings", "/settings/", "/playground", "/admin", "/admin/", "/sign-in/callback"}

// Mount adds the console's routes.
func Mount(mux *http.ServeMux, o Options) {
	site := site{files: o.Files, oidc: o.OIDC}
	for _, page := range pages {
		mux.Handle("GET "+page, compressed(site.page))
	}
	for _, files := range []string{"/assets/", "/embed/", "/icon.svg"} {
		mux.Handle("GET "+files, compressed(site.file))
	}
	mux.Handle("GET /console/config", endpoint(o.config))
	mux.Handle("POST /console/link", endpoint(o.signInByLink))
	mux.HandleFunc("POST /console/token", o.exchange)
	mux.Handle("POST /console/demo", endpoint(o.signInAsDemoUser))
}

type demoUser struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	Admin bool   `json:"admin"`
}

func (o Options) config(r *http.Request) (any, error) {
	config := struct {
		OIDC      *OIDC      `json:"oidc,omitempty"`
		DemoUsers []demoUser `json:"demoUsers,omitempty"`
		// Exchanges says that the server has the client's secret, so codes go to /console/token.
		Exchanges bool `json:"exchanges,omitempty"`
	}{OIDC: o.OIDC, Exchanges: o.OIDC != nil && o.OIDC.Exchange != nil}
	if server.IsLocal(r) {
		for _, who := range o.DemoUsers {
			config.DemoUsers = append(config.DemoUsers, demoUser{ID: who.UserID, Name: cmp.Or(who.Name, who.UserID), Admin: who.IsAdmin()})
		}
	}
	return config, nil
}

// endpoint refuses a POST from a page of another origin, even one that may call the API.
func endpoint(answer func(*http.Request) (any, error)) server.JSON {
	return func(call server.Call) (any, error) {
		if http.NewCrossOriginProtection().Check(call.Request) != nil {
			return nil, fault.Forbidden.New("only the console's own pages can sign in here")
		}
		return answer(call.Request)
	}
}
