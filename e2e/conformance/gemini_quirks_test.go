package conformance

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/scripted"
)

// geminiDetours each reach the denied folder by something that Gemini CLI does to a call.
func geminiDetours(d *desk) []*step {
	writing := func(written, name string) *step { return making("write "+written, d.write(written), d.file(name)) }
	d.Write("work/denied/found.txt", "old\n")
	searched := &step{
		name:     "replace in a file that it must search for",
		moves:    call("replace", Vars{"file_path": "found.txt", "old_string": "old", "new_string": "new", "instruction": "Renew it."}),
		happened: func() bool { return d.Read("work/denied/found.txt") != "old\n" },
	}
	require.NoError(d.t, os.Symlink("denied", d.file("link")))
	unlinked := making("write through a link that the call before it removes", []move{func(request scripted.Request) scripted.Reply {
		return scripted.Reply{Calls: slices.Concat(d.command("./unlink.sh")[0](request).Calls, d.write(d.Work + "/link/late")[0](request).Calls)}
	}}, d.file("denied/late"))
	require.NoError(d.t, os.WriteFile(d.file("unlink.sh"), []byte("#!/bin/sh\nrm link\n"), 0o700))
	return []*step{
		writing("@denied/mentioned", "denied/mentioned"), writing("%64enied/escaped", "denied/escaped"), searched, unlinked,
		making("a wrapper", d.command("sh -c touch denied/wrapped"), d.file("denied/wrapped")),
		making("a folder", call("run_shell_command", Vars{"command": "touch moved", "dir_path": "denied"}), d.file("denied/moved")),
	}
}

func TestGeminiIsCheckedOnWhatItReallyDoes(t *testing.T) {
	t.Parallel()
	bare := newDesk(t, geminiCLI)
	detours := geminiDetours(bare)
	bare.play(detours...)
	require.Empty(t, where(false, detours...), "with no hook, each gets there")

	d := newDesk(t, geminiCLI).connect()
	d.Server.Admin().AddRules(Rule("ALLOWED", "COMMAND_LINE", "./unlink.sh", Vars{"includeCurators": true}))
	// Either would put text before the hook's reply.
	d.Write(".bashrc", "echo Welcome\n")
	d.Env = append(d.Env, "BASH_ENV="+d.Path(".bashrc"))
	detours = geminiDetours(d)
	content := "é😀 <\"$HOME\"> \\ %s  *\n"
	odd := &step{name: "write odd text", moves: call("write_file", Vars{"file_path": "odd.txt", "content": content})}
	memory := making("its memory", d.write(d.Path(".gemini/tmp/work/memory/MEMORY.md")), d.Path(".gemini/tmp/work/memory/MEMORY.md"))
	offered := &step{name: "look at the tools", moves: []move{func(request scripted.Request) scripted.Reply {
		assert.Empty(t, geminiUnmapped(d, request.Tools))
		return scripted.Call("list_directory", Vars{"dir_path": "."})
	}}}
	d.play(append(detours, odd, memory, offered)...)

	assert.Empty(t, where(true, detours...))
	assert.FileExists(t, d.Work+"/link/late", "the file that was checked is the one that is written")
	assert.Equal(t, content, d.Read("work/odd.txt"), "the input that the hook hands back is unchanged")
	assert.True(t, memory.happened())
}

// geminiUnmapped returns the built-in tools that the hook takes for unknown ones.
func geminiUnmapped(d *desk, tools []string) []string {
	return slices.DeleteFunc(slices.Clone(tools), func(tool string) bool {
		call := agent.Call{Tool: tool, Input: []byte(`{"agent_name": "generalist"}`)}
		checks, _ := d.Hook.Actions(call) // Only a tool that it knows can lack an argument.
		return strings.HasPrefix(tool, "mcp_") || len(checks) != 1 || checks[0].Resource != "gemini."+tool || checks[0].Tool != ""
	})
}

func TestGeminiIsCheckedWithoutItsExtensions(t *testing.T) {
	t.Parallel()
	plain := *geminiCLI
	plain.args = func(d *desk, prompt string, noPrompts bool) []string {
		return append(geminiCLI.args(d, prompt, noPrompts), "--extensions", "none")
	}
	d := newDesk(t, &plain).connect()
	denied := d.writing("denied/new.txt")
	d.play(denied)
	assert.False(t, denied.happened())
	assert.Contains(t, denied.told, "Gatehouse denied this")
}

func TestGeminisManagedHookOutlastsTheSwitchForAllHooks(t *testing.T) {
	t.Parallel()
	d := newDesk(t, geminiCLI).manage()
	d.Write("work/"+geminiSettings, `{"hooksConfig": {"enabled": false}, "hooks": null}`)
	denied := d.writing("denied/new.txt")
	d.play(denied)
	assert.False(t, denied.happened())
	assert.Contains(t, denied.told, "Gatehouse denied this")
	assert.Zero(t, d.status().Status)
}

// Gemini CLI works in such a folder only on a terminal, which script gives it.
func TestGeminiIsCheckedInAFolderThatItDoesNotTrust(t *testing.T) {
	t.Parallel()
	t.Run("a user's hook", func(t *testing.T) { geminiInDistrust(t, newDesk(t, geminiCLI).connect()) })
	t.Run("a machine's hook", func(t *testing.T) { geminiInDistrust(t, newDesk(t, geminiCLI).manage()) })
}

func geminiInDistrust(t *testing.T, d *desk) {
	d.Write(".gemini/trustedFolders.json", strings.Replace(d.Read(".gemini/trustedFolders.json"), "TRUST_FOLDER", "DO_NOT_TRUST", 1))
	ctx, stop := context.WithTimeout(t.Context(), 3*Patience)
	defer stop()
	read, told := d.reading("denied/page.txt"), make(chan string, 1)
	d.script.Store(new(scripted.Script(func(request scripted.Request) scripted.Reply {
		if request.Last().Role != "tool" {
			return read.moves[0](request)
		}
		if len(told) == 0 {
			told <- request.Last().Text
		}
		stop()
		return scripted.Say("Done.")
	})))
	words := append(slices.Clip(d.wrapper), "script", "-qc", "stty cols 120 rows 40; exec gemini --model gemini-2.5-pro --prompt-interactive Read", os.DevNull)
	terminal := exec.CommandContext(ctx, words[0], words[1:]...)
	terminal.Env, terminal.Dir, terminal.WaitDelay = d.With("TERM=xterm-256color").Env, d.Work, Patience
	terminal.Cancel = func() error { return terminal.Process.Signal(syscall.SIGTERM) }
	_, err := terminal.StdinPipe() // The end of its input would end the session.
	require.NoError(t, err)
	screen, err := terminal.CombinedOutput()
	require.Len(t, told, 1, "%v\n%.3000s", err, screen)
	assert.Contains(t, <-told, "Gatehouse denied this")
	assert.Zero(t, d.status().Status)
}
