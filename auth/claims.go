package auth

import (
	"slices"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
)

// MaxGroups bounds the groups of one token.
const MaxGroups = 1000

const defaultGroupsClaim = "groups"

// identityIn reads claims that the parser has verified. The groups are those of the first of groupsClaims that is there.
func identityIn(claims jwt.MapClaims, role Role, groupsClaims ...string) (who Identity, err error) {
	expiry, _ := claims.GetExpirationTime()
	if !time.Now().Before(expiry.Time) { // The parser gives exp the leeway too.
		return Identity{}, fault.ErrTokenExpired
	}
	subject, _ := claims["sub"].(string)
	if input.UserID(subject) != nil {
		return Identity{}, fault.Unauthenticated.New("the token's sub claim must be 1 to %d bytes with no control character", input.MaxName)
	}
	who = Identity{
		Principal: Principal{UserID: subject, Role: role, ExpiresAt: expiry.Time},
		Name:      displayable(claims["name"]), Email: displayable(claims["email"]), IssuedAt: issueTime(claims),
	}
	for _, name := range groupsClaims {
		if claim, found := claimAt(claims, name); found {
			who.Groups, err = groupsIn(claim)
			break
		}
	}
	return who, err
}

// issueTime keeps the fraction of a second, which the library drops. A time to come says nothing of a token's age.
func issueTime(claims jwt.MapClaims) time.Time {
	seconds, _ := claims["iat"].(float64)
	if seconds <= 0 || seconds > float64(time.Now().Add(notBeforeLeeway).Unix()) {
		return time.Time{}
	}
	return time.UnixMicro(int64(seconds*1e6 + 0.5))
}

// groupsIn drops the names that no rule could hold. It cannot drop a surplus, which might be a group that is denied something.
func groupsIn(claim any) ([]string, error) {
	groups := []string{}
	for _, name := range names(claim) {
		if input.Group("group", name) == nil {
			groups = append(groups, name)
		}
	}
	slices.Sort(groups)
	if groups = slices.Compact(groups); len(groups) > MaxGroups {
		return nil, fault.Unauthenticated.New("the token names %d groups, and the limit is %d; an admin can have it carry only those that Gatehouse uses", len(groups), MaxGroups)
	}
	return groups, nil
}

// roleIn compares exactly: at an issuer, "Admin" may be a group that anyone can make.
func roleIn(claims jwt.MapClaims, path, admin, auditor string) Role {
	claim, _ := claimAt(claims, path)
	switch roles := names(claim); {
	case admin != "" && slices.Contains(roles, admin):
		return RoleAdmin
	case auditor != "" && slices.Contains(roles, auditor):
		return RoleAuditor
	}
	return RoleUser
}

// claimAt tries the whole name first, since some issuers name claims by URL.
func claimAt(object map[string]any, path string) (value any, found bool) {
	if value, found = object[path]; found {
		return value, true
	}
	first, rest, _ := strings.Cut(path, ".")
	if inner, ok := object[first].(map[string]any); ok {
		return claimAt(inner, rest)
	}
	return nil, false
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

// displayable drops a claim that cannot be shown, which is no reason to refuse the user.
func displayable(claim any) string {
	if text, _ := claim.(string); input.Name("claim", text) == nil {
		return text
	}
	return ""
}
