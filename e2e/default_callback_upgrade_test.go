package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

func TestAnUneditedDefaultCallbackIsUpgraded(t *testing.T) {
	t.Parallel()
	text, err := os.ReadFile("../internal/policyfile/defaults/testdata/v0.1.0.yaml")
	require.NoError(t, err)
	released, server := string(text), Start(t)
	isEdited := func() bool { return server.Admin().Do(`{defaultCallback {edited}}`, nil).Get("edited").Bool() }
	for stored, want := range map[string]bool{
		released: false,
		"\ufeff" + strings.ReplaceAll(released, "\n", "\r\n"): false,
		strings.Replace(released, "  - bing.com\n", "", 1):    true,
	} {
		server.SQL(`UPDATE policy_state SET default_callback = $1`, stored)
		server.SQL(`DELETE FROM goose_db_version WHERE version_id = 24`)
		server.Stop()
		server.Start()
		assert.Equal(t, want, isEdited())
	}

	server.Admin().Do(`mutation($document: String!) {defaultCallbackSet(document: $document) {edited}}`, Vars{"document": released})
	assert.False(t, isEdited())
	applyPolicy(server.Admin(), "defaultCallback: |\n  "+strings.ReplaceAll(released, "\n", "\n  "))
	assert.False(t, isEdited())
}
