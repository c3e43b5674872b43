package snapshot

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

var noon = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)

func newView() View {
	return View{
		Global: &Global{Projects: map[string]*models.Project{"own": {}, "foreign": {}}},
		User: &User{
			User:        models.User{ID: "owner"},
			Memberships: map[string]models.ProjectMember{"own": {}},
			Callers: map[string]*models.Caller{
				"curator": {ID: "curator", IsCurator: true, TokenHash: []byte("hash")},
				"hosted":  {ID: "hosted", IsCurator: true, HostedProfileID: "profile"},
				"expired": {ID: "expired", TokenHash: []byte("hash"), ExpiresAt: &noon},
			},
		},
	}
}

func TestATokenHoldsOnlyAsTheSnapshotHasIt(t *testing.T) {
	view := newView()
	caller := func(id, hash string) auth.Principal {
		return auth.Principal{UserID: "owner", CallerID: id, TokenHash: hash}
	}
	for p, want := range map[auth.Principal]error{
		caller("curator", "hash"):          nil,
		caller("curator", "replaced"):      ErrTokenUnknown,
		caller("revoked", "hash"):          ErrTokenUnknown,
		caller("expired", "hash"):          fault.ErrTokenExpired,
		{UserID: "owner", ExpiresAt: noon}: fault.ErrTokenExpired,
	} {
		assert.Equal(t, want, view.Admit(p, noon), p)
	}
	view.User.Disabled = true
	assert.Equal(t, ErrDisabled, view.Admit(caller("curator", "hash"), noon))
	assert.Equal(t, ErrDisabled, view.Admit(auth.Principal{UserID: "owner"}, noon))
}

func TestAWithdrawnRightLeavesOnlyHostedCallersCurators(t *testing.T) {
	view := newView()
	isCurator := func(id string) bool {
		c, err := view.Case(models.Check{CallerID: id}, models.Surroundings{}, noon)
		require.NoError(t, err)
		return c.Request.Caller.Curator
	}
	assert.False(t, isCurator("curator"))
	assert.True(t, isCurator("hosted"))
	view.User.CanCreateCurators = true
	assert.True(t, isCurator("curator"))
	assert.False(t, isCurator("expired"))
}

func TestACheckNamesOnlyAProjectOfItsOwner(t *testing.T) {
	for project, want := range map[string]fault.Code{"": "", "own": "", "foreign": fault.Forbidden, "deleted": fault.NotFound} {
		_, err := newView().Case(models.Check{CallerID: "curator", ProjectID: project}, models.Surroundings{}, noon)
		assert.Equal(t, want, fault.CodeOf(err), project)
	}
}

func TestASkillFollowsTheAdminThenTheUserThenItsDefault(t *testing.T) {
	for _, c := range []struct {
		offForAll, byDefault bool
		switches             map[string]bool
		want                 bool
	}{
		{false, true, nil, true},
		{false, false, nil, false},
		{false, false, map[string]bool{"notes": true}, true},
		{false, true, map[string]bool{"notes": false}, false},
		{true, true, map[string]bool{"notes": true}, false},
	} {
		view := newView()
		view.User.skillSwitches = c.switches
		view.Global.BuiltinSkills = []BuiltinSkill{{
			BuiltinSkillPolicy: models.BuiltinSkillPolicy{SkillName: "notes", EnabledByDefault: c.byDefault, TurnedOffForAll: c.offForAll},
		}}
		assert.Equal(t, c.want, view.SkillEnabled("notes"), c)
	}
}

func TestRootsGetNoMoreThanTheirInnermostLiveGrant(t *testing.T) {
	user := &User{directories: []*models.DirectoryGrant{
		{Path: "/srv/work", Access: policy.Write},
		{Path: "/srv/work/books", Access: policy.Read},
		{Path: "/srv/lapsed", Access: policy.Write, ExpiresAt: &noon},
	}}
	writable := func(path string) policy.Root { return policy.Root{Path: path, Access: policy.Write} }
	readOnly := func(path string) policy.Root { return policy.Root{Path: path, Access: policy.Read} }
	for asked, want := range map[policy.Root][]policy.Root{
		writable("/srv/work"):         {writable("/srv/work"), readOnly("/srv/work/books")},
		readOnly("/srv/work"):         {readOnly("/srv/work")},
		writable("/srv/work/books/a"): {readOnly("/srv/work/books/a")},
		writable("/srv/workshop"):     nil,
		writable("/srv/lapsed"):       nil,
	} {
		assert.Equal(t, want, user.Confine([]policy.Root{asked}, noon), asked)
	}
}
