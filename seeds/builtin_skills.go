package seeds

// BuiltinSkill is a group of the server's own tools, which each user can switch.
type BuiltinSkill struct {
	Name        string
	Description string
	// Tools are the tool:action names that are denied while the skill is off.
	Tools []string
}

// BuiltinSkills returns the built-in skills, in the order that they are shown.
func BuiltinSkills() []BuiltinSkill {
	return []BuiltinSkill{
		{"notes-read", "List, read and search the notes in your folders.", []string{"notes:list", "notes:read", "notes:search"}},
		{"notes-write", "Create and edit notes in your writable folders.", []string{"notes:create", "notes:edit", "notes:write"}},
		{"page-context", "Read the page or selection that you attached, when it is needed.", []string{"page:read"}},
		{"web-fetch", "Fetch a web page, if the network rules allow it.", []string{"web:fetch"}},
		{"permission", "Find out whether an action would be allowed before trying it.", []string{"permission:evaluate"}},
	}
}
