package rest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/agent/supported"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/profile"
	"github.com/gatehouse-agents/gatehouse/internal/profile/skill"
	"github.com/gatehouse-agents/gatehouse/models"
)

func listProfiles(r request) (any, error) {
	profiles, err := r.app.Profiles.List(r.Context(), r.who, r.query("agentId"))
	return object{"profiles": each(profiles, func(p *profile.Access) object {
		shown := showRef(p.Ref())
		shown["agentId"], shown["canRun"], shown["canManageSkills"], shown["canManageConfig"] = p.AgentID, p.CanRun, p.CanManageSkills, p.CanManageConfig
		return shown
	})}, err
}

func showRef(ref models.ProfileRef) object {
	return object{
		"kind": strings.ToLower(string(ref.Kind)), "profileId": ref.ProfileID, "ownerUserId": ref.OwnerUserID,
		"baseProfile": ref.BaseProfile, "displayName": ref.DisplayName,
	}
}

// naming is the ways that a client names a profile.
type naming struct {
	ProfileID string `json:"profileId"`
	// Ref's other fields are the server's to resolve, so they are not read.
	Ref struct {
		ProfileID string `json:"profileId"`
	} `json:"agentProfileRef"`
	// Profile is Hermes's own name for it.
	Profile string `json:"profile"`
}

// profileID returns "" if neither the body nor the query names a profile.
// A bare name is looked for only among the profiles that the user may use.
func (r request) profileID(agentID string, named naming) (string, error) {
	named.Profile = cmp.Or(named.Profile, r.query("profile"))
	if id := cmp.Or(named.ProfileID, named.Ref.ProfileID, r.query("profileId")); id != "" || named.Profile == "" {
		return id, nil
	}
	usable, err := r.app.Profiles.List(r.Context(), r.who, agentID)
	if err != nil {
		return "", err
	}
	for _, matches := range []func(*profile.Access) bool{
		func(p *profile.Access) bool { return p.ID == named.Profile || p.IsolatedName == named.Profile },
		// Further personal profiles share the base name of the user's first.
		func(p *profile.Access) bool { return p.BaseProfile == named.Profile && p.Initial },
		func(p *profile.Access) bool { return p.BaseProfile == named.Profile },
	} {
		if i := slices.IndexFunc(usable, matches); i >= 0 {
			return usable[i].ID, nil
		}
	}
	return "", fault.ProfileNotFound.New("none of your profiles is called %.64q; send a profileId from /api/ai/agent-profiles", named.Profile)
}

func listSkills(r request) (any, error) {
	id, err := r.profileID(supported.Default, naming{})
	if err != nil {
		return nil, err
	}
	var named *string
	if id != "" {
		named = &id
	}
	skills, err := r.app.Skills.List(r.Context(), r.who, named)
	return object{"profileId": named, "skills": each(skills, showSkill)}, err
}

func showSkill(s *skill.Skill) object {
	scope := "profile"
	if s.ConfigScope() == skill.ScopeUser {
		scope = "user_sqlite" // The name that these clients know, whatever the database is.
	}
	return object{
		"name": s.Name, "description": s.Description, "category": s.Category, "skillKind": strings.ToLower(string(s.Kind)),
		"enabled": s.Enabled, "builtin": s.Builtin(), "configurable": s.Configurable(), "configScope": scope,
	}
}

func toggleSkill(r request) (any, error) {
	var body struct {
		naming
		SkillName string `json:"skillName"`
		SkillKind string `json:"skillKind"`
		Enabled   *bool  `json:"enabled"`
	}
	switch err := r.Decode(&body); {
	case err != nil:
		return nil, err
	case body.SkillName == "":
		return nil, missing("skillName")
	case body.Enabled == nil:
		return nil, missing("enabled")
	}
	id, err := r.profileID(supported.Default, body.naming)
	if err != nil {
		return nil, err
	}
	kind, err := r.kindOf(body.SkillKind, body.SkillName)
	if err != nil {
		return nil, err
	}
	if id != "" {
		if _, err := r.app.Profiles.Authorize(r.Context(), r.who, id, profile.See); err != nil {
			return nil, err
		}
	}
	var switched *skill.Skill
	switch {
	case kind == skill.KindBuiltin:
		switched, err = r.app.Skills.SetBuiltin(r.Context(), r.who, body.SkillName, *body.Enabled)
	case id == "":
		err = missing("profileId")
	default:
		switched, err = r.app.Skills.Set(r.Context(), r.who, id, body.SkillName, *body.Enabled)
	}
	if err != nil {
		return nil, err
	}
	return showSkill(switched), nil
}

// kindOf goes by the skill's name when the client states no kind.
func (r request) kindOf(stated, name string) (skill.Kind, error) {
	if stated != "" {
		return input.Choice("skillKind", stated, skill.KindBuiltin, skill.KindHermes)
	}
	builtins, err := r.app.Skills.List(r.Context(), r.who, nil)
	if slices.ContainsFunc(builtins, func(s *skill.Skill) bool { return s.Name == name }) {
		return skill.KindBuiltin, err
	}
	return skill.KindHermes, err
}
