// Package oidc finds a company issuer's signing keys, keeps them fresh, and exchanges codes there for a client that has a secret.
package oidc

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/MicahParks/keyfunc/v3"
	"github.com/golang-jwt/jwt/v5"
	"golang.org/x/time/rate"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

const (
	fetchTimeout = 5 * time.Second
	// refreshEvery bounds how long a key that the issuer withdrew is still trusted.
	refreshEvery = 5 * time.Minute
	// retryEvery keeps tokens with made-up key ids from flooding the issuer.
	retryEvery  = 2 * time.Second
	maxDocument = 1 << 20
)

// Config names an issuer, by its discovery document or by its keys alone.
type Config struct {
	Issuer, JWKSURL                    string
	ClientID, ClientSecret             string
	Scopes                             []string
	RolesClaim, AdminRole, AuditorRole string
}

// Issuer is a company's identity provider.
type Issuer struct {
	auth.Company
	life                   context.Context
	jwksURL                string
	clientID, clientSecret string
	found                  atomic.Pointer[found]
	finding                sync.Mutex
	attempts               *rate.Limiter
}

type found struct {
	discovery
	keys keyfunc.Keyfunc
}

// Open returns nil if config names no issuer. An issuer that is down is tried
// again on use, since agents' checks must not depend on it. Keys refresh until ctx ends.
func Open(ctx context.Context, config Config, own auth.JWTConfig) (*Issuer, error) {
	if config.Issuer == "" && config.ClientID != "" {
		return nil, errors.New("--oidc-client-id needs --oidc-issuer")
	}
	if config.ClientSecret != "" && config.ClientID == "" {
		return nil, errors.New("GATEHOUSE_OIDC_CLIENT_SECRET needs --oidc-client-id")
	}
	if config.Issuer == "" && config.JWKSURL == "" {
		return nil, nil
	}
	i := &Issuer{life: ctx, jwksURL: config.JWKSURL, clientID: config.ClientID, clientSecret: config.ClientSecret, attempts: rate.NewLimiter(rate.Every(retryEvery), 1)}
	i.Company = auth.Company{
		Issuer: cmp.Or(config.Issuer, own.Issuer), Audience: cmp.Or(own.Audience, config.ClientID), AudienceIsClient: own.Audience == "", Key: i.key,
		RolesClaim: config.RolesClaim, AdminRole: config.AdminRole, AuditorRole: config.AuditorRole,
	}
	switch {
	case i.Issuer == "":
		return nil, errors.New("--jwks-url needs --jwt-issuer or --oidc-issuer, to name the iss claim of its tokens")
	case i.Audience == "":
		return nil, errors.New("company sign-in needs --jwt-audience or --oidc-client-id, or a token for any other application would pass")
	case !isProtected(cmp.Or(config.JWKSURL, config.Issuer)), config.ClientSecret != "" && !isProtected(config.Issuer):
		return nil, errors.New("the issuer and its keys must be at https:// URLs, except on loopback")
	}
	if _, err := i.find(); err != nil {
		slog.WarnContext(ctx, "company sign-in is not working yet", "error", err)
	}
	return i, nil
}

// TokenEndpoint returns the issuer's, or "" while it is unknown.
func (i *Issuer) TokenEndpoint() string {
	if found, err := i.find(); err == nil {
		return found.TokenEndpoint
	}
	return ""
}

func (i *Issuer) key(token *jwt.Token) (any, error) {
	found, err := i.find()
	if err != nil {
		return nil, err
	}
	return found.keys.Keyfunc(token)
}

func (i *Issuer) find() (*found, error) {
	const unreachable = "the company's identity provider cannot be reached; try again"
	if known := i.found.Load(); known != nil {
		return known, nil
	}
	if !i.finding.TryLock() {
		return nil, fault.Unavailable.New(unreachable)
	}
	defer i.finding.Unlock()
	if !i.attempts.Allow() {
		return nil, fault.Unavailable.New(unreachable)
	}
	known, err := i.fetch()
	if err != nil {
		return nil, fault.Unavailable.Wrap(err, unreachable)
	}
	i.found.Store(known)
	return known, nil
}

func (i *Issuer) fetch() (known *found, err error) {
	var document discovery
	if i.jwksURL == "" || i.clientSecret != "" {
		if document, err = discover(i.life, i.Issuer); err != nil {
			return nil, err
		}
	}
	refreshing, stop := context.WithCancel(i.life)
	defer func() {
		if err != nil {
			stop()
		}
	}()
	keys, err := keyfunc.NewDefaultOverrideCtx(refreshing, []string{cmp.Or(i.jwksURL, document.JWKSURL)}, keyfunc.Override{
		Client: &http.Client{Transport: keySieve{}}, HTTPTimeout: fetchTimeout, RefreshInterval: refreshEvery, NoErrorReturnFirstHTTPReq: new(false),
		RefreshUnknownKID: rate.NewLimiter(rate.Every(retryEvery), 1), RateLimitWaitMax: fetchTimeout,
	})
	return &found{document, keys}, err
}

type discovery struct {
	Issuer        string   `json:"issuer"`
	JWKSURL       string   `json:"jwks_uri"`
	TokenEndpoint string   `json:"token_endpoint"`
	AuthMethods   []string `json:"token_endpoint_auth_methods_supported"`
}

func discover(ctx context.Context, issuer string) (document discovery, err error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimSuffix(issuer, "/")+"/.well-known/openid-configuration", nil)
	if err != nil {
		return document, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return document, err
	}
	defer response.Body.Close()
	switch err := json.NewDecoder(io.LimitReader(response.Body, maxDocument)).Decode(&document); {
	case err != nil || response.StatusCode != http.StatusOK:
		return document, fmt.Errorf("%s is not a discovery document (HTTP %d)", request.URL, response.StatusCode)
	case document.Issuer != issuer:
		return document, fmt.Errorf("the issuer calls itself %q; give exactly that as --oidc-issuer", document.Issuer)
	case !isProtected(document.JWKSURL):
		return document, errors.New("the issuer's jwks_uri is not an https:// URL")
	}
	return document, nil
}

// isProtected reports whether nobody on the network could swap what address serves.
func isProtected(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" {
		return false
	}
	ip, _ := netip.ParseAddr(parsed.Hostname()) // A name gives the zero address, which is not loopback.
	if isLocal := ip.IsLoopback() || parsed.Hostname() == "localhost"; isLocal && parsed.Scheme == "http" {
		return true
	}
	return parsed.Scheme == "https"
}
