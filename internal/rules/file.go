package rules

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/gate/snapshot"
	"github.com/gatehouse-agents/gatehouse/internal/policyfile"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
	"github.com/gatehouse-agents/gatehouse/models"
)

const (
	maxWarnings = 100
	// rowsPerStatement stays within Postgres's 65,535 parameters.
	rowsPerStatement = 2000
)

// errNothingToSave rolls back the raised version, so that no snapshot reloads.
var errNothingToSave = errors.New("nothing to save")

// stored is the policy as the database holds it.
type stored struct {
	rules           []*models.ACLRule
	callbacks       []*models.Callback
	programs        string
	defaultCallback *string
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
	p := policyfile.Policy{Programs: s.programs, DefaultCallback: s.defaultCallback}
	for _, rule := range s.rules {
		p.Rules = append(p.Rules, rule.RuleSpec)
	}
	for _, callback := range s.callbacks {
		p.Callbacks = append(p.Callbacks, callback.CallbackSpec)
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

// applyEvent is the admin event of a file. The diff holds the values on both sides.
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
		if applied.Warnings, err = checkFile(tx.DB, file); err != nil {
			return err
		}
		current, err := loadStored(tx.DB)
		if err != nil {
			return err
		}
		before := current.policy()
		if applied.BaseRevision, err = requireRevision(before, expectedRevision); err != nil {
			return err
		}
		after := file.Over(before)
		if applied.Diff, err = policyfile.Diff(before, after); err != nil {
			return err
		}
		if applied.Changed = applied.Diff != ""; dryRun || !applied.Changed {
			return errNothingToSave
		}
		if err := current.replace(tx, after); err != nil {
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

// checkFile makes the checks that need the database, and returns what is doubtful.
func checkFile(tx *gorm.DB, file *policyfile.File) (warnings []string, err error) {
	rows := make([]*models.ACLRule, len(file.Rules))
	for i, spec := range file.Rules {
		rows[i] = &models.ACLRule{ID: models.NewID(), RuleSpec: spec}
		if spec.CallerID == "" {
			continue
		}
		if err := checkRule(tx, rows[i]); err != nil {
			return nil, about(err, fmt.Sprintf("line %d", file.RuleLines[i]))
		}
	}
	acl, err := snapshot.NewACL(rows)
	if err != nil {
		return nil, err
	}
	warn(acl, rows)
	for i, row := range rows {
		if row.ExpiresAt != nil && row.ExpiresAt.Before(time.Now()) {
			row.Warning = new(fmt.Sprintf("the %s rule for %q has expired", row.Result, row.ResourcePrefix))
		}
		if row.Warning != nil {
			warnings = append(warnings, fmt.Sprintf("line %d: %s", file.RuleLines[i], *row.Warning))
		}
	}
	if more := len(warnings) - maxWarnings; more > 0 {
		warnings = append(warnings[:maxWarnings], fmt.Sprintf("and %d more", more))
	}
	return warnings, nil
}

func (s stored) replace(tx change.Tx, wanted policyfile.Policy) error {
	if err := replaceRules(tx, s.rules, wanted.Rules); err != nil {
		return err
	}
	if err := replaceCallbacks(tx, s.callbacks, wanted.Callbacks); err != nil {
		return err
	}
	if err := tx.Exec("UPDATE policy_state SET programs = ?", wanted.Programs).Error; err != nil {
		return err
	}
	if wanted.DefaultCallback == s.defaultCallback {
		return nil
	}
	return setDefaultCallback(tx, wanted.DefaultCallback, nil)
}

// replaceRules gives a rule that stays its old id, and so its hits, even if it moves or is described anew.
func replaceRules(tx change.Tx, current []*models.ACLRule, wanted []models.RuleSpec) error {
	unclaimed := map[ruleKey][]string{}
	for _, rule := range current {
		key := keyOf(rule.RuleSpec)
		unclaimed[key] = append(unclaimed[key], rule.ID)
	}
	rows := make([]*models.ACLRule, len(wanted))
	for i, spec := range wanted {
		rows[i] = &models.ACLRule{ID: claim(unclaimed, keyOf(spec)), RuleSpec: spec}
	}
	return writeRules(tx, rows)
}

// writeRules makes rows the whole list, in their order.
func writeRules(tx change.Tx, rows []*models.ACLRule) error {
	for i, row := range rows {
		row.Position = int64(i) + 1
	}
	if err := replaceRows(tx, rows); err != nil {
		return err
	}
	return tx.Exec("DELETE FROM acl_rule_hits WHERE NOT EXISTS (SELECT FROM acl_rules WHERE id = rule_id)").Error
}

// replaceCallbacks keeps the id of a callback whose name stays.
func replaceCallbacks(tx change.Tx, current []*models.Callback, wanted []models.CallbackSpec) error {
	unclaimed := map[string][]string{}
	for _, callback := range current {
		unclaimed[callback.Name] = append(unclaimed[callback.Name], callback.ID)
	}
	rows := make([]*models.Callback, len(wanted))
	for i, spec := range wanted {
		rows[i] = &models.Callback{ID: claim(unclaimed, spec.Name), Position: int64(i) + 1, CallbackSpec: spec}
	}
	return replaceRows(tx, rows)
}

// claim takes the first unclaimed id under key, or makes one.
func claim[K comparable](unclaimed map[K][]string, key K) string {
	ids := unclaimed[key]
	if len(ids) == 0 {
		return models.NewID()
	}
	unclaimed[key] = ids[1:]
	return ids[0]
}

func replaceRows[T any](tx change.Tx, rows []*T) error {
	if err := tx.Where("true").Delete(new(T)).Error; err != nil {
		return err
	}
	for batch := range slices.Chunk(rows, rowsPerStatement) {
		if err := tx.Create(batch).Error; err != nil {
			return err
		}
	}
	return nil
}
