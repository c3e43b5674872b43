package skill

import (
	"context"
	"slices"
	"strings"

	"gorm.io/gorm/clause"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/gate/snapshot"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
	"github.com/gatehouse-agents/gatehouse/models"
)

func (s *Service) builtins(ctx context.Context, p auth.Principal) (_ []*Skill, err error) {
	defer fault.While("list the built-in skills", &err)
	if err := p.RequireRole(auth.RoleUser); err != nil {
		return nil, err
	}
	view, err := s.snapshots.Current(ctx, p.UserID)
	if err != nil {
		return nil, err
	}
	skills := make([]*Skill, len(view.Global.BuiltinSkills))
	for i, builtin := range view.Global.BuiltinSkills {
		skills[i] = fromBuiltin(builtin, view.SkillEnabled(builtin.SkillName))
		if p.RequireWriter() != nil {
			skills[i].Lock = new(LockReadOnlyRole)
		}
	}
	return skills, nil
}

func fromBuiltin(builtin snapshot.BuiltinSkill, enabled bool) *Skill {
	skill := &Skill{Name: builtin.SkillName, Description: builtin.Description, Kind: KindBuiltin, Enabled: enabled}
	if builtin.TurnedOffForAll {
		skill.Lock = new(LockTurnedOffForAll)
	}
	return skill
}

func findBuiltin(tx change.Tx, name string) (snapshot.BuiltinSkill, error) {
	builtins, err := snapshot.LoadBuiltinSkills(tx.DB)
	if err != nil {
		return snapshot.BuiltinSkill{}, err
	}
	var names []string
	for _, builtin := range builtins {
		names = append(names, builtin.SkillName)
	}
	if i := slices.Index(names, name); i >= 0 {
		return builtins[i], nil
	}
	return snapshot.BuiltinSkill{}, fault.NotFound.New("there is no built-in skill %.60q; they are %s", name, strings.Join(names, ", "))
}

// SetBuiltin switches a built-in skill for p alone, in every profile.
func (s *Service) SetBuiltin(ctx context.Context, p auth.Principal, name string, enabled bool) (skill *Skill, err error) {
	if err := p.RequireWriter(); err != nil {
		return nil, err
	}
	err = change.ForUser(ctx, s.db.DB, p.UserID, p.UserID, func(tx change.Tx) error {
		builtin, err := findBuiltin(tx, name)
		if err != nil {
			return err
		}
		if enabled && builtin.TurnedOffForAll {
			return fault.BuiltinSkillFailed.New("an admin has turned the skill %s off for everyone; ask them to turn it on", name)
		}
		skill = fromBuiltin(builtin, enabled)
		row := models.BuiltinSkillSwitch{UserID: p.UserID, SkillName: builtin.SwitchName(), Enabled: builtin.EnabledByDefault}
		stored := tx.Limit(1).Find(&row)
		if unchanged := stored.RowsAffected > 0 && row.Enabled == enabled; stored.Error != nil || unchanged {
			return stored.Error
		}
		before := switchValue{name, row.Enabled}
		row.Enabled = enabled
		return tx.RecordAfter(tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&row), "builtinSkill.set", p.UserID, before, switchValue{name, enabled})
	})
	if fault.CodeOf(err) == fault.Internal {
		return nil, fault.BuiltinSkillFailed.Wrap(err, "the switch could not be saved; try again")
	}
	return skill, err
}

// Policies returns what admins have decided about each built-in skill.
func (s *Service) Policies(ctx context.Context, p auth.Principal) (_ []*models.BuiltinSkillPolicy, err error) {
	defer fault.While("read the built-in skills' policies", &err)
	if err := p.RequireRole(auth.RoleAdmin); err != nil {
		return nil, err
	}
	builtins, err := snapshot.LoadBuiltinSkills(s.db.WithContext(ctx))
	policies := make([]*models.BuiltinSkillPolicy, len(builtins))
	for i := range builtins {
		policies[i] = &builtins[i].BuiltinSkillPolicy
	}
	return policies, err
}

// PolicyChange leaves alone the fields that are nil.
type PolicyChange struct {
	SkillName        string
	EnabledByDefault *bool
	TurnedOffForAll  *bool
}

// SetPolicy sets a built-in skill's default, or turns it off for all. Users' own switches are kept.
func (s *Service) SetPolicy(ctx context.Context, p auth.Principal, edit PolicyChange) (*models.BuiltinSkillPolicy, error) {
	if err := p.RequireRole(auth.RoleAdmin); err != nil {
		return nil, err
	}
	var after models.BuiltinSkillPolicy
	err := change.Global(ctx, s.db.DB, p.UserID, func(tx change.Tx) error {
		before, err := findBuiltin(tx, edit.SkillName)
		if err != nil {
			return err
		}
		after = before.BuiltinSkillPolicy
		change.Set(&after.EnabledByDefault, edit.EnabledByDefault)
		change.Set(&after.TurnedOffForAll, edit.TurnedOffForAll)
		return tx.RecordAfter(tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&after), "builtinSkillPolicy.set", after.SkillName, before.BuiltinSkillPolicy, after)
	})
	return &after, err
}
