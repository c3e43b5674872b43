package rules

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

func TestAMoveWarnsOfATimedAllowAndRecordsTruePlaces(t *testing.T) {
	e := newEditor(t)
	timed := folderRule(policy.Allowed, "/srv")
	timed.ExpiresAt = new(time.Now().Add(time.Hour))
	saved := e.add(folderRule(policy.Allowed, "/gone"), folderRule(policy.Allowed, "/opt"), folderRule(policy.Denied, "/srv/prod"), timed)
	assert.Empty(t, saved.Warnings)
	_, err := e.Delete(t.Context(), admin, saved.Rules[0].ID)
	require.NoError(t, err)

	move := func(beforeID, from, to string) []string {
		moved, err := e.Move(t.Context(), admin, saved.Rules[3].ID, beforeID)
		require.NoError(t, err)
		var event models.AdminEvent
		require.NoError(t, e.db.Last(&event).Error)
		assert.JSONEq(t, `{"name": "/srv", "position": `+from+`}`, *event.Before)
		assert.JSONEq(t, `{"name": "/srv", "position": `+to+`}`, *event.After)
		return moved.Warnings
	}
	warnings := move(saved.Rules[1].ID, "3", "1")
	require.Len(t, warnings, 1)
	assert.Contains(t, warnings[0], `overrides the enforced DENIED rule for "/srv/prod"`)
	assert.Len(t, move(saved.Rules[2].ID, "1", "2"), 1)
	assert.Empty(t, move("", "2", "3"))
}

func TestAnEditRefusesANewEndInThePast(t *testing.T) {
	e := newEditor(t)
	spec := folderRule(policy.Denied, "/srv")
	id := e.add(spec).Rule().ID
	spec.ExpiresAt = new(time.Now().Add(-time.Hour))
	_, err := e.Update(t.Context(), admin, id, spec)
	require.ErrorContains(t, err, "already passed")
	_, err = e.Patch(t.Context(), admin, id, func(rule *models.RuleSpec) { rule.ExpiresAt = spec.ExpiresAt })
	require.ErrorContains(t, err, "already passed")

	require.NoError(t, e.db.Exec("UPDATE acl_rules SET expires_at = ?", spec.ExpiresAt).Error)
	spec.Description = "A rule that has ended can still be edited."
	_, err = e.Update(t.Context(), admin, id, spec)
	require.NoError(t, err)
}
