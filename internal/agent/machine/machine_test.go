package machine_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/agent/machine"
	"github.com/gatehouse-agents/gatehouse/policy"
	"github.com/gatehouse-agents/gatehouse/seeds"
)

// laptop has a home with the trusted folder "shop", a temporary folder, and the coding preset.
type laptop struct {
	machine.Place
	t     *testing.T
	rules []policy.Rule
}

// newLaptop makes the files, of which "name -> target" is a link.
func newLaptop(t *testing.T, files ...string) *laptop {
	top, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	l := &laptop{t: t, Place: machine.Here()}
	l.Home, l.Temp = top+"/home", []string{top + "/tmp"}
	for _, file := range append(files, "shop/a", "../tmp/mine/a") {
		name, target, isLink := strings.Cut(file, " -> ")
		name = filepath.Join(l.Home, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o700))
		if isLink {
			require.NoError(t, os.Symlink(target, name))
		} else {
			require.NoError(t, os.WriteFile(name, nil, 0o600))
		}
	}
	return l
}

func (l *laptop) deny(of policy.Type, prefix string) {
	l.rules = append(l.rules, policy.Rule{Type: of, Prefix: strings.ReplaceAll(prefix, "HOME", l.Home), Result: policy.Denied, Enforced: true})
}

// expect decides lines in the shop. TEMP stands for the temporary folder.
func (l *laptop) expect(want policy.Result, lines ...string) {
	l.t.Helper()
	rules, err := policy.NewRules(append(l.rules, seeds.Presets()["coding"]...))
	require.NoError(l.t, err)
	shop, err := machine.RealPath(l.Home + "/shop")
	require.NoError(l.t, err)
	memory, err := policy.NewMemory([]policy.Answer{{Type: policy.FileAccess, Resource: shop, Result: policy.Allowed}})
	require.NoError(l.t, err)
	defaults, err := seeds.DefaultCallback().Compile()
	require.NoError(l.t, err)
	for _, line := range lines {
		seen, err := l.Look([]policy.Action{{Type: policy.CommandLine, Resource: strings.ReplaceAll(line, "TEMP", l.Temp[0]), Cwd: "~/shop"}})
		require.NoError(l.t, err)
		first := seen.Actions[0]
		d, err := policy.Chain{Rules: rules, Memory: memory, Default: defaults}.Decide(policy.Request{
			Type: first.Type, Resource: first.Resource, Cwd: first.Cwd, Also: seen.Actions[1:], Machine: &seen.Machine,
			Caller: policy.Caller{Curator: true, UseDefaultCallback: true},
		})
		require.NoError(l.t, err)
		assert.Equal(l.t, want, d.Result, "%s: %s", line, d.Reason)
	}
}

func TestALinkIsJudgedByWhereItLeads(t *testing.T) {
	l := newLaptop(t, "vault/key", "vault/inner/key", "other/file", "shop/key -> ../vault/key", "shop/chain -> key", "shop/inner -> ../vault/inner",
		"shop/sub/deep -> ../../vault/key", "shop/out -> ../other/file", "shop/same -> a", "shop/loop -> loop", "shop/gone -> ../vault/new/file",
		"vault/exit -> ../shop", "../tmp/mine/up -> ../../home/other")
	l.deny(policy.FileAccess, "HOME/vault")
	l.expect(policy.Allowed, "cat a same", "rm loop", "echo hi > same 2>&1", "cat <(echo hi) > /dev/stderr", "cat s?me")
	l.expect(policy.AskUser, "cat out", "cat o*", "echo hi > out", "cp a TEMP/mine/up/file", "cat TEMP/mine/*/file")
	l.expect(policy.Denied, "cat key", "cat chain", `cat "k"e\y`, "cat ke?", "cat {a,key}", "cat inner/*", "cat inner/../key", "cat < key", "echo hi > gone",
		"echo $(cat key)", "dd if=key", "cd sub && cat deep", "cd inner && cat ../key", "bash -lc 'cat key'", "cat ~/shop/key", `cat "$HOME/shop/key"`,
		"for f in key; do cat $f; done", "cat ../vault/exit/a", "cat s*/d*")
}

func TestADenyOnACommandMeetsItsPathsThroughLinks(t *testing.T) {
	l := newLaptop(t, "shop/ledger.db", "shop/books -> ledger.db")
	l.deny(policy.CommandLine, "wc HOME/shop/ledger.db")
	l.expect(policy.Denied, "wc books", "wc -l b*", "wc ~/shop/ledger.db")
	l.expect(policy.Allowed, "wc a", "cat books")
}

func TestALinkedHomeGoesByBothNames(t *testing.T) {
	l := newLaptop(t, "../real/shop/private/a", "../real/notes/a", "../named -> real")
	l.Home = filepath.Dir(l.Home) + "/named"
	l.deny(policy.FileAccess, "HOME/shop/private")
	l.rules = append(l.rules, policy.Rule{Type: policy.FileAccess, Prefix: "~/notes", Result: policy.Allowed, IncludeCurators: true})
	l.expect(policy.Denied, "cat private/a", "cat ~/shop/private/a")
	l.expect(policy.Allowed, "cat ~/notes/a", "cat ../notes/a", "cat "+l.Home+"/notes/a")
}

func TestASearchThatSkipsNothingAsksWhereThereIsASecret(t *testing.T) {
	l := newLaptop(t, "shop/api/.env", "shop/web/.env.example", "shop/web/node_modules/x/test.pem", "shop/tls/server.key")
	l.expect(policy.AskUser, "grep -r x .", "rg -uu x", "grep -rn x api", "tar cf TEMP/a.tar api", "cp -r api TEMP/copy", "cat tls/*")
	l.expect(policy.Allowed, "grep -r x web", "rg x", "grep -r --include='*.go' x .", "cat api/*", "find .")
}

func TestScratchSpaceIsTheUsersOwnAndNobodysWork(t *testing.T) {
	l := newLaptop(t)
	l.expect(policy.Allowed, "go test ./... > TEMP/new.log", "cat TEMP/mine/a", "mkdir -p TEMP/new/deep", "rm -rf TEMP/mine")
	l.expect(policy.AskUser, "rm -rf TEMP", "rm -rf TEMP/*", "cat TEMP/*/a", "cd TEMP/mine && make test", "cat TEMP/../x")
	for _, temp := range []string{l.Home, filepath.Dir(l.Home), "/"} {
		l.Temp = []string{temp}
		l.expect(policy.AskUser, "cat ~/taxes.txt")
	}
	l.Temp = []string{filepath.Dir(l.Home)}
	seen, err := l.Look([]policy.Action{{Type: policy.FileAccess, Resource: "a", Cwd: l.Temp[0] + "/tmp/mine"}})
	require.NoError(t, err)
	assert.Empty(t, seen.Machine.Scratch, "a project that lies in the temporary folder")
}

func TestOnlyTheAgentsNotesAreItsOwn(t *testing.T) {
	l := newLaptop(t, "taxes.txt", ".agent/plans/out -> ../../taxes.txt")
	l.Notes = []string{l.Home + "/.agent/plans", l.Home + "/.agent/shop/*/output"}
	l.expect(policy.Allowed, "cat ~/.agent/plans/a.md", "echo x > ~/.agent/plans/a.md", "tail ~/.agent/shop/s1/output/a.txt")
	l.expect(policy.AskUser, "cat ~/.agent/plans/out", "cat ~/.agent/shop/s1.jsonl", "cat ~/.agent/other/s1/output/a.txt")
}

func TestAHooksSettingsAreHeldWhereTheyReallyAre(t *testing.T) {
	l := newLaptop(t, "shop/dotfiles/agent.json", ".agent/own.json -> ../shop/dotfiles/agent.json")
	l.Settings = []string{l.Home + "/.agent/own.json"}
	writes := []string{"uniq - dotfiles/agent.json", "sed -i d dotfiles/*.json", "echo > dotfiles/agent.json", "mv dotfiles old", "ln -s dotfiles/agent.json b"}
	l.expect(policy.AskUser, writes...)
	l.expect(policy.Allowed, "cat dotfiles/agent.json > b", "touch dotfiles/other.json")
	l.deny(policy.Function, "hook.settings")
	l.expect(policy.Denied, writes...)
}

func TestAWordThatNamesAFileIsNoBranch(t *testing.T) {
	l := newLaptop(t, "shop/api/main.go")
	l.expect(policy.Allowed, "git checkout main")
	l.expect(policy.AskUser, "git checkout api")
}

func TestWhatCannotBeSearchedAsks(t *testing.T) {
	files := []string{"shop/odd/--output=x"}
	for i := range policy.MaxMachinePaths + 1 {
		files = append(files, fmt.Sprintf("shop/links/%d -> ../a", i))
	}
	l := newLaptop(t, files...)
	l.expect(policy.AskUser, "cat links/*", "cd odd && sort *")
	l.expect(policy.Allowed, "cat links/1*")
}

func TestAServerLooksOnlyInsideTheRoots(t *testing.T) {
	l := newLaptop(t, "shop/.env", "other/.env", "shop/out -> ../other")
	roots := []policy.Root{{Path: l.Home + "/shop"}}
	look := func(line string) *policy.Machine {
		return machine.InRoots([]policy.Action{{Type: policy.CommandLine, Resource: line, Cwd: roots[0].Path}}, roots)
	}
	assert.Equal(t, &policy.Machine{Secrets: []string{l.Home + "/shop/.env"}}, look("grep -r x ."))
	for _, line := range []string{"grep -r x out", "grep -r x ../other", "cat o*/.e*", "cat a"} {
		assert.Nil(t, look(line), line)
	}
}

func TestAGlobThatWritesAFileThatRunsLaterAsks(t *testing.T) {
	l := newLaptop(t, "shop/.git/config", "shop/mise.toml", "shop/web/Cargo.toml")
	l.expect(policy.AskUser, "tee .[g]it/config", "tee .*t/config", "sed -i d *.toml")
	l.expect(policy.Allowed, "sed -i d web/*.toml", "cat *.toml")
}

func TestMovingAFolderWithASecretAsks(t *testing.T) {
	l := newLaptop(t, "shop/kube/admin.conf", "shop/web/a.ts")
	l.expect(policy.AskUser, "mv kube k", "git mv kube k", "ln -s kube k")
	l.expect(policy.Allowed, "mv web site", "mv web/a.ts kube")
}
