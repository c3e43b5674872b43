package approval

import (
	"testing"

	"github.com/stretchr/testify/assert"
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

	assert.Contains(t, pgtest.GenericPlan(t, db, statement, 1), "Index Scan using permission_requests_revision")
}
