package defaults_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/policyfile/defaults"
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

func TestAPartialDocumentKeepsTheProtections(t *testing.T) {
	want := seeds.DefaultCallback()
	want.AllowedHosts, want.AllowedCommands, want.HarmlessVariables, want.AllowReadsInRoots = nil, nil, nil, false
	want.AllowScratch, want.AllowDescribedCommands = false, false
	for _, document := range []string{"{}", "# nothing yet\n", "---\n", "secretFiles:\n  # - .env\n", "deniedHosts: []"} {
		lists, err := defaults.Parse(document)
		require.NoError(t, err)
		assert.Equal(t, want, lists, document)
	}
	lists, err := defaults.Parse("secretFiles: ['*.pub']\ndeniedCommands: []")
	require.NoError(t, err)
	assert.Equal(t, []string{"*.pub"}, lists.SecretFiles)
	assert.Empty(t, lists.NotSecretFiles)
	assert.Empty(t, lists.DeniedCommands)
}

func TestAShippedTextIsNoEdit(t *testing.T) {
	released, err := os.ReadFile("testdata/v0.1.0.yaml")
	require.NoError(t, err)
	for _, text := range []string{string(released), seeds.DefaultCallbackDocument()} {
		assert.Nil(t, defaults.Edited(&text))
		assert.Nil(t, defaults.Edited(new("\ufeff"+strings.ReplaceAll(text, "\n", "\r\n")+"\r\n")))
		assert.NotNil(t, defaults.Edited(new(strings.Replace(text, "  - bing.com\n", "", 1))))
	}
}
