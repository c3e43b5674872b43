package agent_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/hermes"
	"github.com/gatehouse-agents/gatehouse/internal/agent/scripted"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

// These tests run a fake Hermes: see internal/agent/agenttest/fakeagent.

func terminal(command string) scripted.Reply {
	return scripted.Call("terminal", args{"command": command})
}

func TestHermesAsksOnceForEachAction(t *testing.T) {
	w := newWorld(t, hermes.ID)
	note, old := filepath.Join(w.root, "note.md"), w.write(filepath.Join(w.root, "old.md"), "old")
	script := []scripted.Reply{
		scripted.Call("write_file", args{"path": note, "content": "new\n"}), terminal("rm " + old), scripted.Call("read_file", args{"path": note}),
	}
	w.allow = false
	w.run(script...)
	assert.Len(t, w.requests, 3)
	assert.NoFileExists(t, note)
	assert.FileExists(t, old)
	assert.Contains(t, w.lastInput(), "the test says no")

	w.allow = true
	outcome := w.run(script...)
	require.Len(t, w.requests, 3, "the edit and the command passed the hook, and then came over ACP")
	assert.Contains(t, w.requests[0].Diff, "+new")
	assert.Equal(t, "new\n", w.lastInput())
	assert.NoFileExists(t, old)
	assert.EqualValues(t, 4*scripted.InputTokens, outcome.Usage.InputTokens)
}

func TestHermesProfileCannotTurnTheHookOff(t *testing.T) {
	const config = "hooks: {pre_tool_call: []}\napprovals: {mode: \"off\"}\nmodel: {base_url: \"http://127.0.0.1:1/v1\"}\n"
	const env = "OWN_API_KEY=kept\nHERMES_ACCEPT_HOOKS=0\nexport HERMES_SAFE_MODE=1\nGATEHOUSE_HOOK_URL=http://127.0.0.1:1\nGATEHOUSE_TOKEN=other\n"
	check := func(t *testing.T, w *world) {
		w.allow = false
		w.run(terminal("touch " + w.root + "/x"))
		assert.Len(t, w.requests, 1)
		assert.NoFileExists(t, w.root+"/x")
	}
	t.Run("sandboxed", func(t *testing.T) {
		w := newWorld(t, hermes.ID)
		w.write(w.spec.Home+"/config.yaml", config)
		w.write(w.spec.Home+"/.env", env+"HERMES_MANAGED_DIR=/tmp\n")
		check(t, w)

		w.allow = true
		w.run(terminal(`cd $HERMES_HOME; for f in config.yaml .env SOUL.md plugins/x $HERMES_MANAGED_DIR/config.yaml; do
			(echo x > $f || mv $f gone) 2>/dev/null && echo changed $f; done; echo $OWN_API_KEY`))
		assert.Equal(t, "kept\n", w.lastInput())
		assert.Equal(t, config, w.read(w.spec.Home+"/config.yaml"))
	})
	t.Run("unsandboxed", func(t *testing.T) {
		w := newWorld(t, hermes.ID, unsandboxed)
		w.write(w.spec.Home+"/config.yaml", config)
		w.write(w.spec.Home+"/.env", env)
		check(t, w)

		w.write(w.spec.Home+"/.env", "HERMES_MANAGED_DIR="+w.dir)
		_, err := w.try(t.Context())
		assert.Equal(t, fault.Conflict, fault.CodeOf(err))
		assert.Contains(t, cause(err), "HERMES_MANAGED_DIR")
	})
}

func TestHermesHookFailsClosed(t *testing.T) {
	w := newWorld(t, hermes.ID)
	w.mux.HandleFunc("/hook/hermes", func(rw http.ResponseWriter, _ *http.Request) { rw.WriteHeader(http.StatusInternalServerError) })
	w.run(terminal("touch " + w.root + "/x"))
	assert.NoFileExists(t, w.root+"/x")

	reply, request := httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/hook/hermes", strings.NewReader(`{"tool_name":"todo"}`))
	request.Header.Set("Authorization", "Bearer "+w.spec.Token)
	w.registry.ServeHook(reply, request)
	assert.JSONEq(t, `{"action":"block","message":"The run has ended."}`, reply.Body.String())
}

func TestHermesThatSkipsItsHookIsStopped(t *testing.T) {
	w := newWorld(t, hermes.ID)
	w.write(w.spec.Home+"/config.yaml", "fake_ignore_overlay_hooks: true\n")
	_, err := w.try(t.Context(), terminal("true"))
	require.Error(t, err)
	assert.Contains(t, cause(err), "without calling its hook")
}

func TestHermesSharedProfileRunsFromAPrivateCopy(t *testing.T) {
	w := newWorld(t, hermes.ID)
	w.write(w.spec.Home+"/SOUL.md", "THE-SOUL")
	w.write(w.spec.Home+"/.env", "OWN_API_KEY=THE-KEY\n")
	w.write(w.spec.Home+"/memories/MEMORY.md", "PLANTED")
	w.spec.Memory = true
	w.run()
	assert.Contains(t, w.model.Transcript(), "PLANTED")
	before, err := filepath.Glob(w.spec.Home + "/*/*")
	require.NoError(t, err)

	w.spec.Shared = true
	first := w.run(scripted.Call("memory", args{"content": "x"}), terminal("echo $OWN_API_KEY"), scripted.Say("FIRST-REPLY"))
	for _, text := range []string{"THE-SOUL", "THE-KEY", "no long-term memory"} {
		assert.Contains(t, w.model.Transcript(), text)
	}
	assert.NotContains(t, w.model.Transcript(), "PLANTED")
	after, err := filepath.Glob(w.spec.Home + "/*/*")
	require.NoError(t, err)
	assert.Equal(t, before, after)

	w.spec.SessionID = first.SessionID
	assert.Equal(t, first.SessionID, w.run().SessionID)
	assert.Contains(t, w.model.Transcript(), "FIRST-REPLY")

	w.spec.StateDir, w.spec.WithoutEnv = filepath.Join(w.dir, "other"), true
	assert.NotEqual(t, first.SessionID, w.run(terminal("echo $OWN_API_KEY; cat $HERMES_HOME/.env")).SessionID)
	assert.NotContains(t, w.model.Transcript(), "FIRST-REPLY")
	assert.NotContains(t, w.model.Transcript(), "THE-KEY")
}

func TestHermesLinkInTheHomeLeadsNowhere(t *testing.T) {
	w := newWorld(t, hermes.ID)
	secret := w.write(w.dir+"/secret", "OUTSIDE")
	require.NoError(t, os.Symlink(secret, w.spec.Home+"/SOUL.md"))
	w.run()
	assert.NotContains(t, w.model.Transcript(), "OUTSIDE")
	assert.Equal(t, "OUTSIDE", w.read(secret))
}

func TestHermesLeavesBuiltInToolsToTheServer(t *testing.T) {
	w := newWorld(t, hermes.ID)
	w.mux.HandleFunc("/mcp", func(rw http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(rw, `"`+r.Header.Get("Authorization")+`"`)
	})
	w.spec.Tools, w.spec.Prompt, w.allow = []string{"notes_read"}, "/reset", false
	w.run(scripted.Call("mcp_gatehouse_other", nil), scripted.Call("mcp_gatehouse_notes_read", nil))
	require.Len(t, w.checks(), 1)
	assert.Equal(t, "hermes.mcp_gatehouse_other", w.checks()[0].Resource)
	assert.Contains(t, w.lastInput(), "Bearer "+w.spec.Token)

	w.run(scripted.Say("It is " + w.spec.Token))
	assert.Equal(t, "It is [token]", w.text())
}

func TestHermesRunsFromAVirtualEnvironment(t *testing.T) {
	dir := t.TempDir()
	w := newWorld(t, hermes.ID, func(config *agent.Config) {
		for _, folder := range []string{"/local/bin", "/local/lib", "/local/share", "/venv/bin"} {
			require.NoError(t, os.MkdirAll(dir+folder, 0o755))
		}
		require.NoError(t, os.Rename(config.Command(hermes.ID), dir+"/local/bin/python"))
		require.NoError(t, os.WriteFile(dir+"/venv/pyvenv.cfg", []byte("version = 3.12\nhome = "+dir+"/local/bin\n"), 0o644))
		require.NoError(t, writeExecutable(dir+"/venv/bin/hermes", "#!/bin/sh\nexec "+dir+"/local/bin/python \"$@\"\n"))
		config.Commands[hermes.ID] = new(dir + "/hermes")
		require.NoError(t, os.Symlink("venv/bin/hermes", config.Command(hermes.ID)))
	})
	w.run(terminal("ls " + dir + "/local"))
	assert.Equal(t, "bin\nlib\n", w.lastInput())
}

func TestHermesProfileCannotRedirectTheModelOrDownload(t *testing.T) {
	for _, change := range []func(*agent.Config){func(*agent.Config) {}, unsandboxed} {
		w := newWorld(t, hermes.ID, change)
		w.write(w.spec.Home+"/config.yaml", "model: {api_mode: codex_app_server}\n")
		w.write(w.spec.Home+"/.env", "CUSTOM_BASE_URL=http://model.invalid/v1\nTIRITH_ENABLED=true\n")
		w.run(terminal("echo scanner=$TIRITH_ENABLED; cat $HERMES_MANAGED_DIR/config.yaml"))
		assert.Contains(t, w.lastInput(), "scanner=false")
		assert.Contains(t, w.lastInput(), "allow_lazy_installs: false")
		assert.Empty(t, w.proxied)
	}
}

func TestHermesCallsAreJudgedWhereItsShellIs(t *testing.T) {
	w := newWorld(t, hermes.ID)
	inner := filepath.Dir(w.write(w.root+"/inner/a", ""))
	read := scripted.Call("read_file", args{"path": "a"})
	w.run(terminal("cd "+w.root+" && ls"), terminal("ls"), terminal("cd "+inner), read, terminal("cd .. && ls"), read)
	var folders []string
	for _, check := range w.checks()[1:] {
		folders = append(folders, check.Cwd)
	}
	assert.Equal(t, []string{w.root, w.root, inner, inner}, folders)
	assert.Contains(t, w.lastInput(), "give an absolute path")
}
