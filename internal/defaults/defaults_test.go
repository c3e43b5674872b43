package defaults_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/defaults"
	"github.com/gatehouse-agents/gatehouse/seeds"
)

func TestParseReadsADocumentAsEditorsSaveIt(t *testing.T) {
	lists, err := defaults.Parse("\ufeff" + strings.ReplaceAll(seeds.DefaultCallbackDocument(), "\n", "\r\n"))
	require.NoError(t, err)
	assert.Equal(t, seeds.DefaultCallback(), lists)
}

func TestParseNamesTheLine(t *testing.T) {
	for rest, want := range map[string]string{
		"denyHosts: [b.example]":         "line 2: field denyHosts is unknown",
		"deniedHosts: b.example":         "line 2: cannot read `b.example` as a list",
		"allowedHosts: []":               "line 2: ",
		"---\ndeniedHosts: [b.example]":  "line 2: a second document",
		"deniedHosts:\n\t- b.example":    "line 3: a tab",
		"secretFiles:\n  - {name: .env}": "line 3: cannot read key: value pairs as text",
	} {
		_, err := defaults.Parse("allowedHosts: [a.example]\n" + rest)
		assert.ErrorContains(t, err, want)
	}
}
