package models

import "time"

// CoverageState says whether a user's agents are checking.
type CoverageState string

// One quiet caller makes its owner CoverageQuiet.
const (
	CoverageCovered  CoverageState = "COVERED"
	CoverageQuiet    CoverageState = "QUIET"
	CoverageNoCaller CoverageState = "NO_CALLER"
)

// UserCoverage is a user with the first of their callers.
type UserCoverage struct {
	User        User `gorm:"embedded"`
	State       CoverageState
	CallerCount int
	Callers     []CallerCoverage `gorm:"-"`
}

// CallerCoverage is what was last heard of a caller. Agent and HookVersion are its hook's own word.
type CallerCoverage struct {
	ID, OwnerUserID, Name string
	Agent, HookVersion    string
	LastSeenAt            *time.Time
	Quiet                 bool
}

// CoverageTotals counts the users in each state.
type CoverageTotals struct{ Covered, Quiet, NoCaller int }
