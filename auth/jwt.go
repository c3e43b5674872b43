package auth

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
)

// minSecretBytes is the size of HS256's hash, the least that RFC 7518 permits.
const minSecretBytes = 32

// notBeforeLeeway is how far an issuer's clock may be ahead of ours.
const notBeforeLeeway = time.Minute

// Identity is what a JWT says about a user.
type Identity struct {
	Principal
	Name  string
	Email string
	// Groups is nil for a token without the claim, and empty for one that names none.
	Groups []string
	// IssuedAt is zero if the token does not say.
	IssuedAt time.Time
}

// JWTConfig says which tokens are ours. Issuer and Audience are checked when set.
type JWTConfig struct {
	Secret   string
	Issuer   string
	Audience string
	// GroupsClaim is a claim's name or a dotted path; by default, groups. Our own tokens may always use that default.
	GroupsClaim string
	// Company, if set, is trusted beside Secret.
	Company *Company
}

// JWT signs and verifies users' tokens.
type JWT struct{ config JWTConfig }

var (
	ownParser = newParser("HS256")
	errOwnKey = fault.Unauthenticated.New("the token's signature was not made with this server's key; get one with `gatehouse token`")
)

// NewJWT pins the algorithm to HS256 and requires an expiry.
func NewJWT(config JWTConfig) (*JWT, error) {
	if len(config.Secret) < minSecretBytes {
		return nil, fmt.Errorf("the JWT secret needs at least %d bytes; make one with `openssl rand -hex 32`", minSecretBytes)
	}
	config.GroupsClaim = cmp.Or(config.GroupsClaim, defaultGroupsClaim)
	return &JWT{config}, nil
}

// Sign returns a token that says who. Unless who says otherwise, it is issued now.
func (j *JWT) Sign(who Identity) (string, error) {
	err := input.UserID(who.UserID)
	for _, group := range who.Groups {
		err = cmp.Or(err, input.Group("the group", group))
	}
	if err != nil {
		return "", err
	}
	issued := cmp.Or(who.IssuedAt, time.Now())
	claims := jwt.MapClaims{"sub": who.UserID, "exp": who.ExpiresAt.Unix(), "iat": issued.Unix(), "iss": j.config.Issuer, "name": who.Name, "email": who.Email}
	maps.DeleteFunc(claims, func(_ string, value any) bool { return value == "" })
	if j.config.Audience != "" {
		claims["aud"] = []string{j.config.Audience}
	}
	if who.ReadsAll() {
		claims["roles"] = []string{strings.ToLower(string(who.Role))}
	}
	if who.Groups != nil { // The fraction tells which of two tokens from one second is the newer.
		claims[defaultGroupsClaim], claims["iat"] = who.Groups, float64(issued.UnixMicro())/1e6
	}
	return jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString([]byte(j.config.Secret))
}

// Verify returns who a token names. It does not know whether they are disabled.
func (j *JWT) Verify(token string) (Identity, error) {
	claims := jwt.MapClaims{}
	parsed, verdict := ownParser.ParseWithClaims(token, claims, func(*jwt.Token) (any, error) { return []byte(j.config.Secret), nil })
	if errors.Is(verdict, jwt.ErrTokenMalformed) {
		return Identity{}, errMalformed
	}
	if company := j.config.Company; company != nil && parsed.Header["alg"] != "HS256" {
		return company.verify(token, claims, j.config.GroupsClaim)
	}
	if err := (expected{j.config.Issuer, j.config.Audience}).check(claims, verdict, errOwnKey); err != nil {
		return Identity{}, err
	}
	return identityIn(claims, roleIn(claims, "roles", "admin", "auditor"), j.config.GroupsClaim, defaultGroupsClaim)
}
