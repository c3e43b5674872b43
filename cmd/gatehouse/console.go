package main

import (
	"context"
	"fmt"
	"net"

	"github.com/gatehouse-agents/gatehouse/internal/app"
	"github.com/gatehouse-agents/gatehouse/internal/server/console"
	"github.com/gatehouse-agents/gatehouse/web"
)

// consoleOptions offer a one-time link only on loopback, where whoever reads the terminal is the operator.
func (o *serveOptions) consoleOptions(a *app.App) console.Options {
	options := console.Options{Files: web.Files(), Signer: a.JWT, DemoUsers: o.demoUsers}
	if config := a.Config.OIDC; config.ClientID != "" {
		options.OIDC = &console.OIDC{
			Issuer: config.Issuer, ClientID: config.ClientID, Scopes: config.Scopes, Audience: a.Config.JWT.Audience, TokenEndpoint: a.Issuer.TokenEndpoint,
			RolesClaim: config.RolesClaim,
		}
		if config.ClientSecret != "" {
			options.OIDC.Exchange = a.Issuer.Exchange
		}
	}
	if tcp, ok := o.address.(*net.TCPAddr); ok && tcp.IP.IsLoopback() && a.Issuer == nil {
		options.Links = &console.Links{DB: a.DB}
	}
	return options
}

// wayIn returns the console's address, as a one-time link where the server offers one.
func wayIn(ctx context.Context, pages console.Options, url string) (string, error) {
	if pages.Links == nil || !pages.Built() {
		return url + "/", nil
	}
	link, err := pages.Links.Issue(ctx, url)
	return fmt.Sprintf("%s  (signs in an admin, once, within %.0f minutes)", link, console.LinkLifetime.Minutes()), err
}
