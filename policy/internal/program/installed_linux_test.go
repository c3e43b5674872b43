package program

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
	"github.com/gatehouse-agents/gatehouse/policy/internal/shell"
)

var writingKinds = []Kind{Write, MayWrite, Rewrite, Move, Wipe, Unpack}

// TestInstalledProgramsWriteOnlyWhatTheTableSays runs each example that only uses
// files. Bubblewrap leaves it a throwaway folder to write in, and no network.
func TestInstalledProgramsWriteOnlyWhatTheTableSays(t *testing.T) {
	_, err := exec.LookPath("bwrap")
	require.NoError(t, err, "install bubblewrap")
	var ran, wrote atomic.Int32
	t.Run("examples", func(t *testing.T) {
		table := written(t)
		for _, name := range slices.Sorted(maps.Keys(table)) {
			program := table[name]
			if _, err := exec.LookPath(name); err != nil || name != program.name || program.preset != "coding" {
				continue
			}
			for line := range program.examples {
				words, _ := shell.Words(line)
				if d := Table(nil).Describe(words, nil); staysInItsFolder(d) {
					t.Run(line, func(t *testing.T) {
						t.Parallel()
						changed := runInThrowaway(t, line, d)
						for _, file := range changed {
							assert.True(t, saysItWrites(d, file), "it changed %s, and the table says: %s", file, d)
						}
						ran.Add(1)
						wrote.Add(int32(min(1, len(changed))))
					})
				}
			}
		}
	})
	t.Logf("%d examples ran, and %d of them wrote", ran.Load(), wrote.Load())
	assert.Greater(t, wrote.Load(), int32(10), "so few writes show that the examples did not really run")
}

func staysInItsFolder(d *Description) bool {
	return d.Undescribed == "" && !slices.ContainsFunc(d.Effects, func(e Effect) bool {
		return e.Kind != Select && (!e.OnFile() || e.Kind == Code || leaves(e.Target) || resource.HasWildcard(e.Target))
	})
}

func saysItWrites(d *Description, file string) bool {
	if d.Words[0] == "git" && strings.HasPrefix(file, "work/.git/index") { // Even git status refreshes it.
		return true
	}
	return slices.ContainsFunc(d.Effects, func(e Effect) bool {
		target := path.Join("work", e.Target)
		return slices.Contains(writingKinds, e.Kind) && (file == target || strings.HasPrefix(file, target+"/"))
	})
}

// runInThrowaway returns the files that the line made, changed or removed.
func runInThrowaway(t *testing.T, line string, d *Description) (changed []string) {
	root := t.TempDir()
	for _, folder := range []string{"work", "home"} {
		require.NoError(t, os.Mkdir(filepath.Join(root, folder), 0o700))
	}
	run := func(script string) {
		ctx, cancel := context.WithTimeout(t.Context(), 2*time.Second) // tail -f never ends.
		defer cancel()
		command := exec.CommandContext(ctx, "bwrap", "--unshare-all", "--die-with-parent", "--ro-bind", "/", "/", "--dev", "/dev", "--tmpfs", "/tmp",
			"--bind", root, "/tmp/root", "--chdir", "/tmp/root/work", "bash", "-c", script)
		command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=/tmp/root/home", "XDG_CACHE_HOME=/tmp/cache", "XDG_CONFIG_HOME=/tmp/config",
			"npm_config_cache=/tmp/npm", "RUSTUP_HOME=/tmp/rustup", "GIT_AUTHOR_NAME=a", "GIT_COMMITTER_NAME=a", "EMAIL=a@example.com", "GIT_EDITOR=true"}
		_ = command.Run() // A command that fails must keep to the table too.
	}
	for _, e := range d.Effects {
		file := filepath.Join(root, "work", e.Target)
		if isFolder := e.Kind != Read && path.Ext(e.Target) == ""; isFolder && e.Kind != Write && e.Kind != Select && e.Kind != MayWrite {
			file = filepath.Join(file, "a.txt")
		} else if !slices.Contains([]Kind{Read, Tree, All, Pathspec}, e.Kind) {
			continue
		}
		if os.MkdirAll(filepath.Dir(file), 0o700) == nil { // One example can use a name as a file and as a folder.
			_ = os.WriteFile(file, []byte("b\na\na\n"), 0o600)
		}
	}
	if d.Words[0] == "git" {
		run("git init -qb main --template= && touch a.txt && git add -A && git commit -qm a && echo c >> a.txt")
	}
	before := contents(t, root)
	run(line)
	after := contents(t, root)
	for file := range maps.Keys(before) {
		if _, remains := after[file]; !remains {
			changed = append(changed, file)
		}
	}
	for file, text := range after {
		if old, existed := before[file]; !existed || old != text {
			changed = append(changed, file)
		}
	}
	return changed
}

func contents(t *testing.T, root string) map[string]string {
	files := map[string]string{}
	require.NoError(t, fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		var text []byte
		if entry.Type().IsRegular() {
			text, err = os.ReadFile(filepath.Join(root, name))
		}
		files[name] = entry.Type().String() + string(text)
		return err
	}))
	return files
}
