package policy_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/policy"
)

// addSpellings seeds a fuzz target with the resources of one type in a file of spellings.
func addSpellings(f *testing.F, file, kind string) {
	data, err := os.ReadFile("testdata/spellings/" + file)
	require.NoError(f, err)
	for line := range strings.SplitSeq(string(data), "\n") {
		if fields := strings.SplitN(line, " ", 3); len(fields) == 3 && fields[1] == kind {
			f.Add(fields[2])
		}
	}
}

// canonical returns the text of a resource that is understood and has one part.
func canonical(t require.TestingT, of policy.Type, resource string) (string, bool) {
	d, err := policy.Chain{}.Explain(policy.Request{Type: of, Resource: resource, Access: policy.Read})
	require.Equal(t, policy.Denied, d.Result)
	return d.Part, err == nil && d.Warning == "" && len(d.Parts) == 1 && !strings.HasSuffix(d.Part, "…")
}

func requireStableCanonicalForm(t require.TestingT, of policy.Type, resource string) {
	if once, ok := canonical(t, of, resource); ok {
		twice, ok := canonical(t, of, once)
		require.True(t, ok, "%q became %q, which is not understood", resource, once)
		require.Equal(t, once, twice, "from %q", resource)
	}
}

func fuzzResource(f *testing.F, kind string) {
	of := types[kind]
	everything := policy.Chain{Rules: rules(f, "deny "+kind+" *")}
	asking := policy.Chain{Default: defaultCallback(f)}
	f.Fuzz(func(t *testing.T, resource string) {
		requireStableCanonicalForm(t, of, resource)
		r := policy.Request{Type: of, Resource: resource, Caller: curator, Cwd: "/proj"}
		d, _ := everything.Decide(r)
		require.Equal(t, policy.Denied, d.Result)
		requireSuggestionsCover(t, asking, r)
		// Any prefix that is accepted can be indexed and compared.
		denied := policy.Rule{Type: of, Prefix: resource, Result: policy.Denied}
		if denied.Validate() == nil {
			index(t, denied, denied).HiddenBy(1)
		}
	})
}

func requireSuggestionsCover(t *testing.T, chain policy.Chain, r policy.Request) {
	d, _ := chain.Explain(r)
	for _, part := range d.Parts {
		for _, prefix := range part.Suggestions {
			_, err := policy.Covers(r, prefix)
			require.NoError(t, err)
		}
	}
}

func FuzzPath(f *testing.F) {
	addSpellings(f, "files.txt", "file")
	fuzzResource(f, "file")
}

func FuzzAddress(f *testing.F) {
	addSpellings(f, "network.txt", "net")
	fuzzResource(f, "net")
}

func FuzzCommand(f *testing.F) {
	addSpellings(f, "commands.txt", "cmd")
	chain := policy.Chain{Rules: rules(f, "deny cmd rm", "deny cmd git push -f", "deny file /srv/private", "allow cmd *", "allow file *")}
	asking := policy.Chain{Default: defaultCallback(f)}
	f.Fuzz(func(t *testing.T, line string) {
		r := policy.Request{Type: policy.CommandLine, Resource: line, Caller: curator, Cwd: "/proj"}
		requireSuggestionsCover(t, asking, r)
		_ = policy.Rule{Type: policy.CommandLine, Prefix: line, Result: policy.Denied}.Validate()
		r.Caller = plain
		denied := "rm x" + strings.Repeat("x", len(line)) // too long to be the end of a heredoc in line
		for _, r.Resource = range []string{denied + "\n" + line, line + "\n\n" + denied} {
			d, _ := chain.Decide(r)
			require.Equal(t, policy.Denied, d.Result, "%q", r.Resource)
		}
	})
}
