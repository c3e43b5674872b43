package models

// BuiltinSkillPolicy is what admins have decided about a built-in skill.
type BuiltinSkillPolicy struct {
	SkillName        string `json:"skillName" gorm:"primaryKey"`
	Description      string `json:"-" gorm:"-"`
	EnabledByDefault bool   `json:"enabledByDefault"`
	TurnedOffForAll  bool   `json:"turnedOffForAll"`
}

// BuiltinSkillSwitch is one user's choice about a built-in skill.
type BuiltinSkillSwitch struct {
	UserID    string `gorm:"primaryKey"`
	SkillName string `gorm:"primaryKey"`
	Enabled   bool
}
