package auth

import (
	"errors"
	"slices"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

var errMalformed = fault.Unauthenticated.New("the token is malformed; get one with `gatehouse token`, or sign in again")

// expected is what a token's claims must say. An empty field is not checked.
type expected struct{ issuer, audience string }

// newParser checks all but the issuer and the audience, since its errors do not say which of them is missing.
func newParser(methods ...string) *jwt.Parser {
	return jwt.NewParser(jwt.WithValidMethods(methods), jwt.WithExpirationRequired(), jwt.WithLeeway(notBeforeLeeway))
}

// check says what is wrong with a token, given the parser's verdict: its key, issuer, audience or time.
func (e expected) check(claims jwt.MapClaims, verdict error, wrongKey error) error {
	if unavailable, ok := errors.AsType[*fault.Error](verdict); ok {
		return unavailable
	}
	if verdict != nil && !errors.Is(verdict, jwt.ErrTokenInvalidClaims) {
		return wrongKey
	}
	if err := e.checkIssuer(claims); err != nil {
		return err
	}
	if audiences, _ := claims.GetAudience(); e.audience != "" && !slices.Contains(audiences, e.audience) {
		return fault.Unauthenticated.New("the token's audience (aud) is %.100q, and this server expects %q", []string(audiences[:min(len(audiences), 5)]), e.audience)
	}
	switch {
	case verdict == nil:
		return nil
	case errors.Is(verdict, jwt.ErrTokenExpired):
		return fault.ErrTokenExpired
	case errors.Is(verdict, jwt.ErrTokenNotValidYet):
		return fault.Unauthenticated.New("the token is not valid yet: its start time (nbf) is after this server's time, %s; check both clocks", time.Now().UTC().Format(time.RFC3339))
	}
	return fault.Unauthenticated.New("the token needs an expiry time (exp); that and nbf must be numbers of seconds")
}

func (e expected) checkIssuer(claims jwt.MapClaims) error {
	if issuer, _ := claims.GetIssuer(); e.issuer != "" && issuer != e.issuer {
		return fault.Unauthenticated.New("the token's issuer (iss) is %.200q, and this server expects %q", issuer, e.issuer)
	}
	return nil
}
