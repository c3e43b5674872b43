package rules

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"

	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/policyfile"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
	"github.com/gatehouse-agents/gatehouse/internal/project"
	"github.com/gatehouse-agents/gatehouse/models"
)

// errNothingToSave rolls back the raised version, so that no snapshot reloads.
var errNothingToSave = errors.New("nothing to save")

// stored is the policy as the database holds it.
type stored struct {
	rules           []*models.ACLRule
	callbacks       []*models.Callback
	programs        string
	defaultCallback *string
	projects        []*models.Project
	requirements    []*models.ProjectRequirement
}

func loadStored(tx *gorm.DB) (s stored, err error) {
	var state models.PolicyState
	if err := tx.Take(&state).Error; err != nil {
		return s, err
	}
	s.programs, s.defaultCallback = state.Programs, state.DefaultCallback
	if s.callbacks, err = loadCallbacks(tx); err != nil {
		return s, err
	}
	if s.projects, err = project.All(tx); err != nil {
		return s, err
	}
	if s.requirements, err = project.Requirements(tx); err != nil {
		return s, err
	}
	err = tx.Order("position").Find(&s.rules).Error
	return s, err
}

func (s *Service) readStored(ctx context.Context) (current stored, err error) {
	err = s.db.WithContext(ctx).Transaction(func(tx *gorm.DB) (err error) {
		current, err = loadStored(tx)
		return err
	}, &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true})
	return current, err
}

func (s stored) policy() policyfile.Policy {
	p := policyfile.Policy{Programs: s.programs, DefaultCallback: s.defaultCallback, Bound: boundInFile(s.requirements)}
	for _, rule := range s.rules {
		p.Rules = append(p.Rules, rule.RuleSpec)
	}
	for _, callback := range s.callbacks {
		p.Callbacks = append(p.Callbacks, callback.CallbackSpec)
	}
	for _, saved := range s.projects {
		p.Projects = append(p.Projects, projectInFile(saved))
	}
	return p
}

// Export returns the policy as a file.
func (s *Service) Export(ctx context.Context, p auth.Principal, format policyfile.Format) (_ string, err error) {
	defer fault.While("export the policy", &err)
	if err := p.RequireRole(auth.RoleAdmin); err != nil {
		return "", err
	}
	current, err := s.readStored(ctx)
	if err != nil {
		return "", err
	}
	return current.policy().Write(format)
}

// Applied is what a file changed, or in a dry run would change.
type Applied struct {
	Changed  bool
	Diff     string
	Changes  []*models.PolicyChange
	Warnings []string
	// BaseRevision identifies the saved policy that Diff starts from.
	BaseRevision string
}

// revisionOf goes by content, since the stored version also rises for changes that no file holds.
func revisionOf(saved policyfile.Policy) (string, error) {
	text, err := saved.Write(policyfile.JSON)
	return fmt.Sprintf("%x", sha256.Sum256([]byte(text))), err
}

// requireRevision returns the revision of saved, which must be the expected one if there is one.
func requireRevision(saved policyfile.Policy, expected *string) (string, error) {
	revision, err := revisionOf(saved)
	if err == nil && expected != nil && *expected != revision {
		err = fault.Conflict.New("the policy was changed after the preview, so nothing was applied; a new preview shows the new difference")
	}
	return revision, err
}

// applyEvent is the admin event of a file. Its Diff is a unified diff of both sides, to be shown as it is.
type applyEvent struct {
	Rules     int    `json:"rules"`
	Callbacks int    `json:"callbacks"`
	Diff      string `json:"diff,omitempty"`
}

// Apply makes the sections that a file has match it, all or nothing.
// If expectedRevision is given, the saved policy must still be that one.
func (s *Service) Apply(ctx context.Context, p auth.Principal, document string, dryRun bool, expectedRevision *string) (_ *Applied, err error) {
	defer fault.While("apply a policy file", &err)
	if err := p.RequireRole(auth.RoleAdmin); err != nil {
		return nil, err
	}
	file, err := policyfile.Parse(document)
	if err != nil {
		return nil, err
	}
	applied := &Applied{}
	err = s.edit(ctx, p, func(tx change.Tx) error {
		current, err := loadStored(tx.DB)
		if err != nil {
			return err
		}
		if applied.BaseRevision, err = requireRevision(current.policy(), expectedRevision); err != nil {
			return err
		}
		if err := identify(current.projects, file.ProjectEntries); err != nil {
			return err
		}
		plan := current.plan(file)
		if applied.Warnings, err = plan.check(tx.DB, file); err != nil {
			return err
		}
		before, after := plan.before, plan.after
		if applied.Diff, err = policyfile.Diff(before, after); err != nil {
			return err
		}
		if applied.Changed = applied.Diff != ""; applied.Changed {
			applied.Changes = plan.changes
		}
		if dryRun || !applied.Changed {
			return errNothingToSave
		}
		if err := plan.save(tx); err != nil {
			return err
		}
		return tx.Record("policy.apply", "policy",
			applyEvent{len(before.Rules), len(before.Callbacks), ""}, applyEvent{len(after.Rules), len(after.Callbacks), applied.Diff})
	})
	if err != nil && !errors.Is(err, errNothingToSave) {
		return nil, err
	}
	return applied, nil
}
