package skill

import (
	"context"
	"slices"

	"github.com/gatehouse-agents/gatehouse/internal/profile"
)

// ofReasonix lists the skills in the profile's home, then those that come with the program.
func (s *Service) ofReasonix(ctx context.Context, access *profile.Access) (skills []*Skill, err error) {
	add := func(name, description string) {
		if !slices.ContainsFunc(skills, func(earlier *Skill) bool { return earlier.Name == name }) {
			skills = append(skills, &Skill{Name: name, Description: description, Kind: KindReasonix, Enabled: true, Lock: new(LockManagedByAgent)})
		}
	}
	home, err := s.profiles.Home(ctx, access)
	if err != nil {
		return nil, err
	}
	own, err := home.Skills() // Both agents keep skills/NAME/SKILL.md.
	if err != nil {
		return nil, err
	}
	for _, skill := range own {
		add(skill.Name, skill.Description)
	}
	for _, skill := range s.agents.ReasonixSkills(ctx) {
		add(skill.Name, skill.Description)
	}
	return skills, nil
}
