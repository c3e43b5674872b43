package skill

import (
	"cmp"
	"context"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/agent/hermes"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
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

// Text is the SKILL.md of a Hermes skill, and what it may replace.
type Text struct {
	ProfileID string
	SkillName string
	Content   string
	OnlyIfNew bool
	// ExpectedContent, if given, must be the skill's present text.
	ExpectedContent *string
}

// Save adds a Hermes skill, or replaces its text.
func (s *Service) Save(ctx context.Context, p auth.Principal, text Text) (*Skill, error) {
	home, err := s.profiles.HermesHome(ctx, p, text.ProfileID, profile.ManageSkills)
	if err != nil {
		return nil, err
	}
	record := s.recordText(ctx, p, "profileSkill.save", text.ProfileID, text.SkillName)
	err = home.SaveSkill(ctx, text.SkillName, text.Content, func(before, after string, write func() error) error {
		if err := text.mayReplace(home, before); err != nil {
			return err
		}
		return record(before, after, write)
	})
	if err != nil {
		return nil, err
	}
	skill, err := home.Skill(text.SkillName)
	return fromHermes(skill), err
}

// mayReplace runs while the home is locked, so that no other save comes between it and the write.
func (t Text) mayReplace(home hermes.Home, present string) error {
	if t.ExpectedContent != nil && *t.ExpectedContent != present {
		return fault.Conflict.New("the skill was changed or removed after you began to edit it; nothing was saved")
	}
	if !t.OnlyIfNew {
		return nil
	}
	// The text cannot tell: it is also empty for a skill whose file is empty or unreadable.
	_, err := home.Skill(t.SkillName)
	if fault.CodeOf(err) == fault.NotFound {
		return nil
	}
	return cmp.Or(err, fault.Conflict.New("the profile already has a skill named %q; choose another name, or edit that skill", t.SkillName))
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
