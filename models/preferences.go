package models

// ContextKind is the kind of thing that a run's context ref names.
type ContextKind string

// The kinds of context ref.
const (
	ContextPage      ContextKind = "PAGE"
	ContextSelection ContextKind = "SELECTION"
	ContextFile      ContextKind = "FILE"
	ContextFolder    ContextKind = "FOLDER"
)

// Preferences are one user's own choices.
type Preferences struct {
	UserID                string        `json:"-" gorm:"primaryKey"`
	DefaultProfileID      *string       `json:"defaultProfileId"`
	HideBuiltinSkills     bool          `json:"hideBuiltinSkills"`
	ReasonixMemoryEnabled bool          `json:"reasonixMemoryEnabled"`
	DefaultContextKinds   []ContextKind `json:"defaultContextKinds" gorm:"serializer:json"`
	ChatInstructions      string        `json:"chatInstructions"`
}

// DefaultPreferences are those of a user who has chosen nothing.
func DefaultPreferences(userID string) *Preferences {
	return &Preferences{UserID: userID, DefaultContextKinds: []ContextKind{ContextPage, ContextSelection}}
}
