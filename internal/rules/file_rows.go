package rules

import (
	"slices"

	"github.com/gatehouse-agents/gatehouse/internal/policyfile"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
	"github.com/gatehouse-agents/gatehouse/models"
)

// rowsPerStatement stays within Postgres's 65,535 parameters.
const rowsPerStatement = 2000

// ruleRows gives a rule that stays its old id, and so its hits and history, even if it moves, is described anew or gets another approval.
func ruleRows(current []*models.ACLRule, wanted []models.RuleSpec) []*models.ACLRule {
	saved := make([]models.RuleSpec, len(current))
	for i, rule := range current {
		saved[i] = rule.RuleSpec
	}
	origins := match(saved, wanted,
		func(spec models.RuleSpec) any { return policyfile.ContentOf(spec) },
		func(spec models.RuleSpec) any { spec.Approval = nil; return keyOf(spec) })
	rows := make([]*models.ACLRule, len(wanted))
	for i, spec := range wanted {
		rows[i] = &models.ACLRule{ID: models.NewID(), RuleSpec: spec}
		if from, stays := origins[i]; stays {
			rows[i].ID = current[from].ID
		}
	}
	return rows
}

// callbackRows keeps the id of a callback whose name stays.
func callbackRows(current []*models.Callback, wanted []models.CallbackSpec) []*models.Callback {
	saved := make([]models.CallbackSpec, len(current))
	for i, callback := range current {
		saved[i] = callback.CallbackSpec
	}
	origins := match(saved, wanted, func(spec models.CallbackSpec) any { return spec }, func(spec models.CallbackSpec) any { return spec.Name })
	rows := make([]*models.Callback, len(wanted))
	for i, spec := range wanted {
		rows[i] = &models.Callback{ID: models.NewID(), Position: int64(i) + 1, CallbackSpec: spec}
		if from, stays := origins[i]; stays {
			rows[i].ID = current[from].ID
		}
	}
	return rows
}

// match maps indexes of wanted to those of saved with the same key. Each key pairs what the keys before it left.
func match[T any](saved, wanted []T, keys ...func(T) any) map[int]int {
	origins, taken := map[int]int{}, make([]bool, len(saved))
	for _, key := range keys {
		free := map[any][]int{}
		for i, spec := range saved {
			if !taken[i] {
				free[key(spec)] = append(free[key(spec)], i)
			}
		}
		for i, spec := range wanted {
			if _, paired := origins[i]; !paired && len(free[key(spec)]) > 0 {
				found := free[key(spec)]
				origins[i], taken[found[0]], free[key(spec)] = found[0], true, found[1:]
			}
		}
	}
	return origins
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
