package snapshot

import (
	"cmp"
	"slices"

	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
	"github.com/gatehouse-agents/gatehouse/seeds"
)

// BuiltinSkill is a built-in skill with the admins' policy for it.
type BuiltinSkill struct {
	models.BuiltinSkillPolicy
	// whenOff denies the skill's tools.
	whenOff  policy.ToolPolicy
	serverID string
}

// SwitchName is what users' switches are stored under. For a tool server that is its id, so that a later one of its name inherits none.
func (s *BuiltinSkill) SwitchName() string { return cmp.Or(s.serverID, s.SkillName) }

// LoadBuiltinSkills reads the built-in skills as tx sees them: the server's own, then one for each tool server.
func LoadBuiltinSkills(tx *gorm.DB) ([]BuiltinSkill, error) {
	var rows []models.BuiltinSkillPolicy
	if err := tx.Find(&rows).Error; err != nil {
		return nil, err
	}
	var servers []models.ToolServer
	if err := tx.Select("id", "name", "description").Order("name").Find(&servers).Error; err != nil {
		return nil, err
	}
	all, serverIDs := seeds.BuiltinSkills(), map[string]string{}
	for _, server := range servers {
		serverIDs[server.Name] = server.ID
		all = append(all, seeds.BuiltinSkill{Name: server.Name, Description: server.Summary(), Tools: []string{server.ToolAction()}})
	}
	var skills []BuiltinSkill
	for _, seed := range all {
		skill := BuiltinSkill{
			BuiltinSkillPolicy: models.BuiltinSkillPolicy{SkillName: seed.Name, EnabledByDefault: true},
			whenOff:            policy.ToolPolicy{Owner: "the built-in skill " + seed.Name + ", which is switched off", Actions: map[string]bool{}},
		}
		if i := slices.IndexFunc(rows, func(row models.BuiltinSkillPolicy) bool { return row.SkillName == seed.Name }); i >= 0 {
			skill.BuiltinSkillPolicy = rows[i]
		}
		skill.Description, skill.serverID = seed.Description, serverIDs[seed.Name]
		for _, tool := range seed.Tools {
			skill.whenOff.Actions[tool] = false
		}
		skills = append(skills, skill)
	}
	return skills, nil
}

func (u *User) loadSkillSwitches(tx *gorm.DB) error {
	var rows []models.BuiltinSkillSwitch
	if err := tx.Find(&rows, "user_id = ?", u.ID).Error; err != nil {
		return err
	}
	u.skillSwitches = map[string]bool{}
	for _, row := range rows {
		u.skillSwitches[row.SkillName] = row.Enabled
	}
	return nil
}

// SkillEnabled reports whether a built-in skill is on for the user.
func (v View) SkillEnabled(name string) bool {
	return slices.ContainsFunc(v.Global.BuiltinSkills, func(skill BuiltinSkill) bool { return skill.SkillName == name && v.isOn(&skill) })
}

func (v View) isOn(skill *BuiltinSkill) bool {
	enabled, chosen := v.User.skillSwitches[skill.SwitchName()]
	return !skill.TurnedOffForAll && (enabled || (!chosen && skill.EnabledByDefault))
}

// withSkillsOff adds the denials of the user's switched-off skills.
func (v View) withSkillsOff(tools []policy.ToolPolicy) []policy.ToolPolicy {
	for i := range v.Global.BuiltinSkills {
		if skill := &v.Global.BuiltinSkills[i]; !v.isOn(skill) {
			tools = append(tools, skill.whenOff)
		}
	}
	return tools
}
