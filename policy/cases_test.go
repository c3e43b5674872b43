package policy_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/policy"
	"github.com/gatehouse-agents/gatehouse/seeds"
)

func TestReportedFaults(t *testing.T) {
	data, err := os.ReadFile("testdata/decisions.jsonl")
	require.NoError(t, err)
	for line := range bytes.Lines(data) {
		var c struct {
			ID, Resource, Expect, Why string
			PermissionType            policy.Type
			Rules                     []struct {
				PermissionType policy.Type
				ResourcePrefix string
				Result         policy.Result
			}
		}
		require.NoError(t, json.Unmarshal(line, &c))
		for _, enforced := range []bool{true, false} {
			var list []policy.Rule
			for _, r := range c.Rules {
				list = append(list, policy.Rule{Type: r.PermissionType, Prefix: r.ResourcePrefix, Result: r.Result, Enforced: enforced})
			}
			d := decide(t, policy.Chain{Rules: index(t, list...)}, policy.Request{Type: c.PermissionType, Resource: c.Resource, Caller: plain})
			assert.Contains(t, map[string][]string{
				"ALLOWED":        {"ALLOWED ACL"},
				"DENIED_BY_RULE": {"DENIED ENFORCED_RULE", "DENIED ACL"},
				"NO_MATCH":       {"DENIED DEFAULT_DENY"},
				"NOT_ALLOWED":    {"DENIED ENFORCED_RULE", "DENIED ACL", "DENIED DEFAULT_DENY"},
			}[c.Expect], outcome(d), "%s: %s", c.ID, c.Why)
		}
	}
}

// TestSpellings runs testdata/spellings, whose format its README.md gives.
func TestSpellings(t *testing.T) {
	files, err := filepath.Glob("testdata/spellings/*.txt")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			data, err := os.ReadFile(file)
			require.NoError(t, err)
			for block := range strings.SplitSeq(string(data), "\n\n") {
				runSpellings(t, block)
			}
		})
	}
}

func runSpellings(t *testing.T, block string) {
	var chain policy.Chain
	var machine *policy.Machine
	caller, cwd := plain, ""
	for line := range strings.SplitSeq(strings.TrimSpace(block), "\n") {
		verb, rest, _ := strings.Cut(line, " ")
		switch verb {
		case "#":
		case "rules":
			chain.Rules = rules(t, strings.Split(rest, " | ")...)
		case "cwd":
			cwd = rest
		case "curator":
			caller, chain.Default = curator, defaultCallback(t)
		case "preset":
			chain.Rules = index(t, seeds.Presets()[rest]...)
		case "released":
			chain.Rules = index(t, policy.FirstCodingPreset()...)
		case "trust":
			chain.Memory = memory(t, policy.Answer{Type: policy.FileAccess, Resource: rest, Result: policy.Allowed})
		case "machine":
			require.NoError(t, json.Unmarshal([]byte(rest), &machine))
		default:
			r := request(caller, rest)
			if r.Cwd, r.Machine = cwd, machine; strings.HasPrefix(r.Resource, `go"`) {
				var err error
				r.Resource, err = strconv.Unquote(r.Resource[2:])
				require.NoError(t, err, line)
			}
			d := decide(t, chain, r)
			got := strings.ToLower(string(d.Result))
			if d.Stage == policy.StageDefaultDeny {
				got = "unmatched"
			} else if d.Result == policy.AskUser {
				got = "asks"
			}
			if got != verb {
				t.Errorf("%s\n\tgot %s for %q: %s", line, got, d.Part, d.Reason)
			}
		}
	}
}
