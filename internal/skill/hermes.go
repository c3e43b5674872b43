package skill

import (
	"context"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/hermes"
	"github.com/gatehouse-agents/gatehouse/internal/profile"
)

func fromHermes(found hermes.Skill) *Skill {
	skill := &Skill{Name: found.Name, Description: found.Description, Kind: KindHermes, Enabled: found.Enabled}
	if found.Category != "" {
		skill.Category = &found.Category
	}
	if !found.Switchable() {
		skill.Lock = new(LockRequiredByAgent)
	}
	return skill
}

func (s *Service) ofHermes(ctx context.Context, p auth.Principal, access *profile.Access) ([]*Skill, error) {
	home, err := s.profiles.Home(ctx, access)
	if err != nil {
		return nil, err
	}
	found, err := home.Skills()
	skills := make([]*Skill, len(found))
	for i := range found {
		switch skills[i] = fromHermes(found[i]); {
		case p.RequireWriter() != nil:
			skills[i].Lock = new(LockReadOnlyRole)
		case !access.CanManageSkills:
			skills[i].Lock = new(LockReadOnlyProfile)
		}
	}
	return skills, err
}

// Content returns the text of a Hermes skill.
func (s *Service) Content(ctx context.Context, p auth.Principal, profileID, name string) (string, error) {
	home, err := s.profiles.HermesHome(ctx, p, profileID, profile.ManageSkills)
	if err != nil {
		return "", err
	}
	return home.SkillContent(name)
}

// Set switches a Hermes skill, for everyone who runs the profile.
func (s *Service) Set(ctx context.Context, p auth.Principal, profileID, name string, enabled bool) (*Skill, error) {
	home, err := s.profiles.HermesHome(ctx, p, profileID, profile.ManageSkills)
	if err != nil {
		return nil, err
	}
	skill, err := home.SetSkillEnabled(ctx, name, enabled, func(before, after bool, write func() error) error {
		return s.profiles.RecordWrite(ctx, p, "profileSkill.set", profileID, switchValue{name, before}, switchValue{name, after}, write)
	})
	return fromHermes(skill), err
}

// Save adds a Hermes skill, or replaces its text.
func (s *Service) Save(ctx context.Context, p auth.Principal, profileID, name, content string) (*Skill, error) {
	home, err := s.profiles.HermesHome(ctx, p, profileID, profile.ManageSkills)
	if err != nil {
		return nil, err
	}
	if err := home.SaveSkill(ctx, name, content, s.recordText(ctx, p, "profileSkill.save", profileID, name)); err != nil {
		return nil, err
	}
	skill, err := home.Skill(name)
	return fromHermes(skill), err
}

// Remove deletes a Hermes skill with its files.
func (s *Service) Remove(ctx context.Context, p auth.Principal, profileID, name string) (*Skill, error) {
	home, err := s.profiles.HermesHome(ctx, p, profileID, profile.ManageSkills)
	if err != nil {
		return nil, err
	}
	skill, err := home.RemoveSkill(ctx, name, s.recordText(ctx, p, "profileSkill.remove", profileID, name))
	return fromHermes(skill), err
}

// The values of admin events.
type (
	switchValue struct {
		SkillName string `json:"skillName"`
		Enabled   bool   `json:"enabled"`
	}
	textValue struct {
		SkillName string `json:"skillName"`
		Content   string `json:"content,omitempty"`
	}
)

func (s *Service) recordText(ctx context.Context, p auth.Principal, action, profileID, name string) hermes.Commit[string] {
	return func(before, after string, write func() error) error {
		return s.profiles.RecordWrite(ctx, p, action, profileID, textValue{name, profile.Excerpt(before)}, textValue{name, profile.Excerpt(after)}, write)
	}
}
