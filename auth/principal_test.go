package auth

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

func TestWhoMayDoWhat(t *testing.T) {
	const ok, no, who = fault.Code(""), fault.Forbidden, fault.Unauthenticated
	type rights struct{ anyone, user, auditor, admin, write, changeOwners, readOwners fault.Code }
	for name, c := range map[string]struct {
		p    Principal
		want rights
	}{
		"nobody":             {Principal{}, rights{who, who, who, who, who, who, who}},
		"the owner's caller": {Principal{UserID: "owner", CallerID: "agent"}, rights{ok, no, no, no, no, no, no}},
		"the owner":          {Principal{UserID: "owner", Role: RoleUser}, rights{ok, ok, no, no, ok, ok, ok}},
		"another user":       {Principal{UserID: "other", Role: RoleUser}, rights{ok, ok, no, no, ok, no, no}},
		"an auditor":         {Principal{UserID: "other", Role: RoleAuditor}, rights{ok, ok, ok, no, no, no, ok}},
		"an auditing owner":  {Principal{UserID: "owner", Role: RoleAuditor}, rights{ok, ok, ok, no, no, no, ok}},
		"an admin":           {Principal{UserID: "other", Role: RoleAdmin}, rights{ok, ok, ok, ok, ok, ok, ok}},
	} {
		p, code := c.p, fault.CodeOf
		assert.Equal(t, c.want, rights{
			code(p.RequireAnyone()), code(p.RequireRole(RoleUser)), code(p.RequireRole(RoleAuditor)), code(p.RequireRole(RoleAdmin)),
			code(p.RequireWriter()), code(p.RequireOwner("owner")), code(p.RequireReader("owner")),
		}, name)
	}
}

func TestOnlyTheBearerSchemeGivesAToken(t *testing.T) {
	for header, want := range map[string]string{"Bearer a": "a", " bearer  a ": "a", "Basic a": "", "a": "", "Bearer": ""} {
		assert.Equal(t, want, BearerToken(header), header)
	}
}
