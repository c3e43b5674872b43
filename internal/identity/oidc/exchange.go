package oidc

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// Tokens is a token endpoint's answer (RFC 6749, section 5): the tokens, or else why there are none.
type Tokens struct {
	IDToken      string      `json:"id_token,omitempty"`
	AccessToken  string      `json:"access_token,omitempty"`
	RefreshToken string      `json:"refresh_token,omitempty"`
	TokenType    string      `json:"token_type,omitempty"`
	Scope        string      `json:"scope,omitempty"`
	ExpiresIn    json.Number `json:"expires_in,omitempty"`
	Error        string      `json:"error,omitempty"`
	Description  string      `json:"error_description,omitempty"`
}

// grants holds all that the secret is lent to, with the fields that each needs. Any other grant would give out the client's own tokens.
var grants = map[string][]string{
	"authorization_code": {"code", "code_verifier", "redirect_uri"},
	"refresh_token":      {"refresh_token"},
}

const callbackPath = "/sign-in/callback"

// stayPut keeps the secret from following a redirect.
var stayPut = &http.Client{Timeout: fetchTimeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// Exchange sends a console's grant to the issuer, with the client's secret, which no browser may see.
func (i *Issuer) Exchange(ctx context.Context, asked url.Values) (Tokens, error) {
	fields, known := grants[asked.Get("grant_type")]
	if !known {
		return Tokens{Error: "unsupported_grant_type", Description: "grant_type must be authorization_code or refresh_token"}, nil
	}
	form := url.Values{"grant_type": {asked.Get("grant_type")}}
	for _, field := range fields {
		if asked.Get(field) == "" {
			return Tokens{Error: "invalid_request", Description: field + " is missing"}, nil
		}
		form.Set(field, asked.Get(field))
	}
	// Another application may share the client, and the secret must not redeem its codes.
	if form.Has("redirect_uri") && !isCallback(form.Get("redirect_uri")) {
		return Tokens{Error: "invalid_request", Description: "redirect_uri must be the console's " + callbackPath}, nil
	}
	request, err := i.tokenRequest(ctx, form)
	if err != nil {
		return Tokens{}, err
	}
	response, err := stayPut.Do(request)
	if err != nil {
		return Tokens{}, err
	}
	defer response.Body.Close()
	var tokens Tokens
	err = json.NewDecoder(io.LimitReader(response.Body, maxDocument)).Decode(&tokens)
	if err != nil || (response.StatusCode != http.StatusOK && tokens.Error == "") {
		return Tokens{}, fmt.Errorf("the token endpoint gave neither tokens nor a reason (HTTP %d)", response.StatusCode)
	}
	tokens.Description = strings.ReplaceAll(tokens.Description, i.clientSecret, "[secret]")
	return tokens, nil
}

// isCallback cannot test the host, which a proxy may hide.
func isCallback(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && parsed.Path == callbackPath
}

func (i *Issuer) tokenRequest(ctx context.Context, form url.Values) (*http.Request, error) {
	found, err := i.find()
	if err != nil {
		return nil, err
	}
	if !isProtected(found.TokenEndpoint) {
		return nil, errors.New("the issuer's token_endpoint is not an https:// URL")
	}
	inBody := slices.Contains(found.AuthMethods, "client_secret_post")
	if inBody {
		form.Set("client_id", i.clientID)
		form.Set("client_secret", i.clientSecret)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, found.TokenEndpoint, strings.NewReader(form.Encode()))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	if !inBody {
		request.SetBasicAuth(url.QueryEscape(i.clientID), url.QueryEscape(i.clientSecret))
	}
	return request, nil
}
