package auth

import (
	"github.com/golang-jwt/jwt/v5"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

// Company is an outside issuer of RS256 and ES256 tokens. Its Issuer and Audience are always checked.
type Company struct {
	Issuer   string
	Audience string
	// AudienceIsClient says that Audience is the console's client id, and not an API's own name.
	AudienceIsClient bool
	Key              jwt.Keyfunc
	// RolesClaim is a claim's name, or a path of names joined by dots.
	RolesClaim  string
	AdminRole   string
	AuditorRole string
}

var (
	companyParser = newParser("RS256", "ES256")
	errCompanyKey = fault.Unauthenticated.New("the token's signature matches no RS256 or ES256 key that the company's sign-in publishes; sign in again")
)

// verify takes the token's claims as they were read, not yet verified.
func (c *Company) verify(token string, unverified jwt.MapClaims, groupsClaim string) (Identity, error) {
	want := expected{c.Issuer, c.Audience}
	// Another issuer has other keys too, which is not the cause.
	if err := want.checkIssuer(unverified); err != nil {
		return Identity{}, err
	}
	claims := jwt.MapClaims{}
	_, verdict := companyParser.ParseWithClaims(token, claims, c.Key)
	byClient := c.goesByClient(claims)
	if byClient {
		want.audience = ""
	}
	if err := want.check(claims, verdict, errCompanyKey); err != nil {
		return Identity{}, err
	}
	if client, _ := claims["azp"].(string); byClient && client != c.Audience {
		return Identity{}, fault.Unauthenticated.New("the token is for another audience: it was issued to the client (azp) %.100q, and this server expects %q", client, c.Audience)
	}
	return identityIn(claims, roleIn(claims, c.RolesClaim, c.AdminRole, c.AuditorRole), groupsClaim)
}

// goesByClient knows Keycloak's access token, which alone has the roles. Only azp says whose it is:
// its aud leaves that client out, and lists every other in which the user has a role.
func (c *Company) goesByClient(claims jwt.MapClaims) bool {
	return c.AudienceIsClient && claims["typ"] == "Bearer" && claims["azp"] != nil
}
