package models

// PolicyPart is a part of the policy that a file holds.
type PolicyPart string

// The parts.
const (
	PartRules           PolicyPart = "RULES"
	PartCallbacks       PolicyPart = "CALLBACKS"
	PartPrograms        PolicyPart = "PROGRAMS"
	PartDefaultCallback PolicyPart = "DEFAULT_CALLBACK"
	PartProjects        PolicyPart = "PROJECTS"
	PartProjectGroups   PolicyPart = "PROJECT_GROUPS"
	PartProjectTools    PolicyPart = "PROJECT_TOOLS"
	PartBoundUsers      PolicyPart = "BOUND_USERS"
	PartBoundGroups     PolicyPart = "BOUND_GROUPS"
)

// PolicyChangeKind is what a file does to something.
type PolicyChangeKind string

// The kinds.
const (
	PolicyAdded   PolicyChangeKind = "ADDED"
	PolicyChanged PolicyChangeKind = "CHANGED"
	PolicyMoved   PolicyChangeKind = "MOVED"
	PolicyRemoved PolicyChangeKind = "REMOVED"
)

// PolicyChange is all that a file does in one way to one part.
type PolicyChange struct {
	Part  PolicyPart
	Kind  PolicyChangeKind
	Count int
	// Names holds only the first few.
	Names []string
}
