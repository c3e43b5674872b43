package pgtest

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/internal/postgres"
)

// GenericPlan returns the plan that a prepared statement keeps, whatever its parameters' values.
func GenericPlan(t testing.TB, db *postgres.DB, statement string, parameters int) string {
	t.Helper()
	var plan []string
	require.NoError(t, db.Transaction(func(tx *gorm.DB) error {
		require.NoError(t, tx.Exec("SET LOCAL plan_cache_mode = force_generic_plan; PREPARE planned AS "+statement).Error)
		return tx.Raw("EXPLAIN EXECUTE planned (NULL" + strings.Repeat(", NULL", parameters-1) + ")").Scan(&plan).Error
	}))
	return strings.Join(plan, "\n")
}
