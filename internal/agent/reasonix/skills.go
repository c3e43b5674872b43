package reasonix

import (
	"encoding/json"
	"io"
)

// ListSkills is the arguments that make Reasonix print what ParseSkills reads.
var ListSkills = []string{"doctor", "capabilities", "--json"}

// Skill is a skill that Reasonix offers its model.
type Skill struct{ Name, Description string }

// ParseSkills reads Reasonix's report of its capabilities.
func ParseSkills(report io.Reader) ([]Skill, error) {
	var capabilities struct{ Skills struct{ Entries []Skill } }
	err := json.NewDecoder(report).Decode(&capabilities)
	return capabilities.Skills.Entries, err
}
