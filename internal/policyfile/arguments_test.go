package policyfile_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/policyfile"
)

func TestACaseGivesArguments(t *testing.T) {
	const head = "- permissionType: FUNCTION\n  resource: f\n  expect: DENIED\n  arguments: "
	const want = `{"id":9007199254740993,"code":"7","tags":["no",true,null,1.5]}`
	for _, document := range []string{
		head + `{id: 9007199254740993, code: "7", tags: [no, true, ~, 1.5]}`,
		head + "'" + want + "'",
		`{"permissionType": "FUNCTION", "resource": "f", "expect": "DENIED", "arguments": ` + want + `}`,
	} {
		cases, err := policyfile.ParseCases(document, time.Now())
		require.NoError(t, err, document)
		assert.Equal(t, want, cases[0].Request.Arguments) //nolint:testifylint // JSONEq would round the id.
	}
	for arguments, problem := range map[string]string{"{a: 1, a: 2}": "duplicate key", "[1]": "a JSON object", "&a {b: *a}": "too large"} {
		_, err := policyfile.ParseCases(head+arguments, time.Now())
		require.ErrorContains(t, err, problem)
	}
}
