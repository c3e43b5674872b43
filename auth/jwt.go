package auth

import (
	"errors"
	"fmt"
	"slices"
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
}

// JWTConfig says which tokens are ours. Issuer and Audience are checked when set.
type JWTConfig struct {
	Secret   string
	Issuer   string
	Audience string
	// Company, if set, is trusted beside Secret.
	Company *Company
}

// JWT signs and verifies users' tokens.
type JWT struct {
	config JWTConfig
	parser *jwt.Parser
}

type claims struct {
	jwt.RegisteredClaims
	Roles jwt.ClaimStrings `json:"roles,omitempty"`
	Name  string           `json:"name,omitempty"`
	Email string           `json:"email,omitempty"`
}

// NewJWT pins the algorithm to HS256 and requires an expiry.
func NewJWT(config JWTConfig) (*JWT, error) {
	if len(config.Secret) < minSecretBytes {
		return nil, fmt.Errorf("the JWT secret needs at least %d bytes; make one with `openssl rand -hex 32`", minSecretBytes)
	}
	options := []jwt.ParserOption{jwt.WithValidMethods([]string{"HS256"}), jwt.WithExpirationRequired(), jwt.WithIssuer(config.Issuer), jwt.WithLeeway(notBeforeLeeway)}
	if config.Audience != "" {
		options = append(options, jwt.WithAudience(config.Audience))
	}
	return &JWT{config: config, parser: jwt.NewParser(options...)}, nil
}

// Sign returns a token that says who.
func (j *JWT) Sign(who Identity) (string, error) {
	if err := input.UserID(who.UserID); err != nil {
		return "", err
	}
	c := claims{Name: who.Name, Email: who.Email}
	c.Subject, c.Issuer, c.ExpiresAt = who.UserID, j.config.Issuer, jwt.NewNumericDate(who.ExpiresAt)
	c.IssuedAt = jwt.NewNumericDate(time.Now())
	if j.config.Audience != "" {
		c.Audience = jwt.ClaimStrings{j.config.Audience}
	}
	if who.ReadsAll() {
		c.Roles = jwt.ClaimStrings{strings.ToLower(string(who.Role))}
	}
	return jwt.NewWithClaims(jwt.SigningMethodHS256, c).SignedString([]byte(j.config.Secret))
}

// Verify returns who a token names. It does not know whether they are disabled.
func (j *JWT) Verify(token string) (Identity, error) {
	var c claims
	parsed, err := j.parser.ParseWithClaims(token, &c, func(*jwt.Token) (any, error) { return []byte(j.config.Secret), nil })
	if issuer := j.config.Company; issuer != nil && parsed != nil && parsed.Header["alg"] != "HS256" {
		return issuer.verify(token)
	}
	if err != nil {
		return Identity{}, refusal(err)
	}
	return c.identity(highestRole(c.Roles, "admin", "auditor"))
}

func refusal(err error) error {
	if unavailable, ok := errors.AsType[*fault.Error](err); ok {
		return unavailable
	}
	switch {
	case errors.Is(err, jwt.ErrTokenExpired):
		return fault.ErrTokenExpired
	case errors.Is(err, jwt.ErrTokenInvalidClaims):
		return fault.Unauthenticated.New("the token's exp, nbf, iss or aud claim is missing or is not what this server expects")
	}
	return fault.Unauthenticated.New("the token is malformed or was not signed for this server; get one with `gatehouse token`")
}

func (c *claims) identity(role Role) (Identity, error) {
	if !time.Now().Before(c.ExpiresAt.Time) { // The parser gives exp the leeway too.
		return Identity{}, fault.ErrTokenExpired
	}
	if input.UserID(c.Subject) != nil {
		return Identity{}, fault.Unauthenticated.New("the token's sub claim must be 1 to %d bytes with no control character", input.MaxName)
	}
	return Identity{
		Principal: Principal{UserID: c.Subject, Role: role, ExpiresAt: c.ExpiresAt.Time},
		Name:      displayable(c.Name),
		Email:     displayable(c.Email),
	}, nil
}

// highestRole compares exactly: at an issuer, "Admin" may be a group that anyone can make.
func highestRole(names []string, admin, auditor string) Role {
	switch {
	case admin != "" && slices.Contains(names, admin):
		return RoleAdmin
	case auditor != "" && slices.Contains(names, auditor):
		return RoleAuditor
	}
	return RoleUser
}

// displayable drops a claim that cannot be shown, which is no reason to refuse the user.
func displayable(claim string) string {
	if input.Name("claim", claim) != nil {
		return ""
	}
	return claim
}
