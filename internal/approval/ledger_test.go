package approval

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/internal/postgres/pgtest"
	"github.com/gatehouse-agents/gatehouse/models"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// A plan that is made for a new installation's empty table stays in use as the table grows.
func TestChangesAreReadByIndex(t *testing.T) {
	t.Parallel()
	db := pgtest.Open(t)
	dryRun := db.Session(&gorm.Session{DryRun: true})
	statement := ChangedAfter(dryRun, 0).Order("revision, id").Find(&[]models.PermissionRequest{}).Statement.SQL.String()

	var plan []string
	require.NoError(t, db.Transaction(func(tx *gorm.DB) error {
		require.NoError(t, tx.Exec("SET LOCAL plan_cache_mode = force_generic_plan; PREPARE planned AS "+statement).Error)
		return tx.Raw("EXPLAIN EXECUTE planned (0)").Scan(&plan).Error
	}))

	assert.Contains(t, strings.Join(plan, "\n"), "Index Scan using permission_requests_revision")
}
