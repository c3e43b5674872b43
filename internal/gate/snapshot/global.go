package snapshot

import (
	"fmt"
	"time"

	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/internal/policyfile/defaults"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// Global is what everyone's checks depend on. Change it through change.Global.
type Global struct {
	Version int64
	ACL
	Callbacks       []policy.Callback
	CallbackIDs     []string
	DefaultCallback policy.Callback
	Programs        policy.Programs
	Projects        map[string]*models.Project
	BuiltinSkills   []BuiltinSkill
	// ToolServers is by name. Their ReadAt and LastError change without a new version.
	ToolServers     map[string]*models.ToolServer
	projectRequired map[models.ProjectRequirement]bool
}

// ACL is a list of rules, compiled.
type ACL struct {
	Rows  []*models.ACLRule
	Rules *policy.Rules
	index map[string]int
}

func (g *Global) version() int64 { return g.Version }

// LoadGlobal reads the shared part as tx sees it.
func LoadGlobal(tx *gorm.DB) (*Global, error) {
	var state models.PolicyState
	if err := tx.Take(&state).Error; err != nil {
		return nil, err
	}
	global := &Global{Version: state.Version, Projects: map[string]*models.Project{}}
	var err error
	if global.DefaultCallback, err = defaults.Compile(state.DefaultCallback); err != nil {
		return nil, fmt.Errorf("the stored default callback: %w", err)
	}
	if global.Programs, err = policy.ParsePrograms(state.Programs); err != nil {
		return nil, fmt.Errorf("the stored %w", err)
	}
	if global.ACL, err = LoadACL(tx); err != nil {
		return nil, err
	}
	if global.BuiltinSkills, err = LoadBuiltinSkills(tx); err != nil {
		return nil, err
	}
	if err := global.loadToolServers(tx); err != nil {
		return nil, err
	}
	if err := global.loadProjects(tx); err != nil {
		return nil, err
	}
	return global, global.loadCallbacks(tx)
}

// LoadACL reads the rules as tx sees them.
func LoadACL(tx *gorm.DB) (ACL, error) {
	var rows []*models.ACLRule
	if err := tx.Order("position").Find(&rows).Error; err != nil {
		return ACL{}, err
	}
	return NewACL(rows)
}

// NewACL compiles rows in the order given. One bad rule fails them all, since skipping a deny would allow.
func NewACL(rows []*models.ACLRule) (ACL, error) {
	acl := ACL{Rows: rows, index: make(map[string]int, len(rows))}
	rules := make([]policy.Rule, len(rows))
	for i, row := range rows {
		rules[i], acl.index[row.ID] = row.Policy(), i
	}
	var err error
	acl.Rules, err = policy.NewRules(rules)
	return acl, err
}

// HiddenBy returns the earlier rule that leaves the one with this id nothing to decide.
func (a ACL) HiddenBy(id string) (policy.Rule, bool) {
	if i, ok := a.index[id]; ok {
		return a.Rules.HiddenBy(i)
	}
	return policy.Rule{}, false
}

// Suspension returns a timed allow and the enforced deny that it overrides, if the rule with this id is one of such a pair.
func (a ACL) Suspension(id string, now time.Time) (allow, deny policy.Rule, ok bool) {
	if i, known := a.index[id]; known {
		return a.Rules.Suspension(i, now)
	}
	return allow, deny, false
}

func (a ACL) row(rule *policy.Rule) *models.ACLRule {
	if rule == nil {
		return nil
	}
	return a.Rows[a.index[rule.ID]]
}
