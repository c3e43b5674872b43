package skill

import (
	"context"
	"slices"

	"github.com/gatehouse-agents/gatehouse/internal/profile"
)

// managed lists an agent's skills that cannot be switched: those in the profile's home, then those that come with the program.
func (s *Service) managed(ctx context.Context, access *profile.Access, kind Kind) (skills []*Skill, err error) {
	add := func(name, description string) {
		if !slices.ContainsFunc(skills, func(earlier *Skill) bool { return earlier.Name == name }) {
			skills = append(skills, &Skill{Name: name, Description: description, Kind: kind, Enabled: true, Lock: new(LockManagedByAgent)})
		}
	}
	home, err := s.profiles.Home(ctx, access)
	if err != nil {
		return nil, err
	}
	own, err := home.Skills() // Every agent keeps skills/NAME/SKILL.md.
	if err != nil {
		return nil, err
	}
	for _, skill := range own {
		add(skill.Name, skill.Description)
	}
	for _, skill := range s.agents.BundledSkills(ctx, access.AgentID) {
		add(skill.Name, skill.Description)
	}
	return skills, nil
}
