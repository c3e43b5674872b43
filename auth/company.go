package auth

import (
	"strings"

	"github.com/golang-jwt/jwt/v5"
)

// Company is an outside issuer of RS256 and ES256 tokens. Its Issuer and Audience are always checked.
type Company struct {
	Issuer   string
	Audience string
	Key      jwt.Keyfunc
	// RolesClaim is a claim's name, or a path of names joined by dots.
	RolesClaim  string
	AdminRole   string
	AuditorRole string
}

func (c *Company) verify(token string) (Identity, error) {
	all := jwt.MapClaims{}
	_, err := jwt.ParseWithClaims(token, all, c.Key, jwt.WithValidMethods([]string{"RS256", "ES256"}),
		jwt.WithExpirationRequired(), jwt.WithIssuer(c.Issuer), jwt.WithAudience(c.Audience), jwt.WithLeeway(notBeforeLeeway))
	if err != nil {
		return Identity{}, refusal(err)
	}
	var known claims
	known.ExpiresAt, _ = all.GetExpirationTime() // The parser has checked it.
	known.Subject, _ = all["sub"].(string)
	known.Name, _ = all["name"].(string)
	known.Email, _ = all["email"].(string)
	return known.identity(highestRole(names(claimAt(all, c.RolesClaim)), c.AdminRole, c.AuditorRole))
}

// claimAt tries the whole name first, since some issuers name claims by URL.
func claimAt(object map[string]any, path string) any {
	if value, ok := object[path]; ok {
		return value
	}
	first, rest, _ := strings.Cut(path, ".")
	if inner, ok := object[first].(map[string]any); ok {
		return claimAt(inner, rest)
	}
	return nil
}

func names(claim any) (list []string) {
	switch claim := claim.(type) {
	case string:
		return []string{claim}
	case []any:
		for _, item := range claim {
			list = append(list, names(item)...)
		}
	}
	return list
}
