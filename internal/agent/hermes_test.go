package agent_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/agenttest"
	"github.com/gatehouse-agents/gatehouse/internal/agent/hermes"
	"github.com/gatehouse-agents/gatehouse/internal/agent/scripted"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

// Hermes takes seconds to start, so each run here shows several things.

// longOutput lets a command print more than Hermes passes to its model.
const longOutput = "tool_output: {max_bytes: 500000}\n"

func terminal(command string) scripted.Reply {
	return scripted.Call("terminal", args{"command": command})
}

func readFile(path string) scripted.Reply { return scripted.Call("read_file", args{"path": path}) }

func (w *world) titles() (titles []string) {
	for _, request := range w.requests {
		titles = append(titles, request.Title)
	}
	return titles
}

// hermesAfter starts Hermes as its installer's shim does, after a line of shell.
func hermesAfter(t *testing.T, line string) func(*agent.Config) {
	shim := t.TempDir() + "/hermes"
	require.NoError(t, writeExecutable(shim, "#!/usr/bin/env bash\n"+line+"\nexec \""+agenttest.Hermes(t)+"\" \"$@\"\n"))
	return func(config *agent.Config) { config.Commands[hermes.ID] = &shim }
}

func TestHermesAsksOnceForEachActionOfItsOwnItsScriptsAndItsSubagents(t *testing.T) {
	w := newWorld(t, hermes.ID, hermesAfter(t, "unset PYTHONPATH"))
	inner, old := filepath.Dir(w.write(w.root+"/inner/note.ts", "one\n")), w.write(w.root+"/old/file", "")
	script := []reply{
		scripted.Call("write_file", args{"path": w.root + "/AGENTS.md", "content": "new\n"}),
		terminal("rm -rf " + filepath.Dir(old)),
		terminal("cd " + inner),
		scripted.Call("write_file", args{"path": "note.ts", "content": "two\n"}),
		terminal("cd .."),
		terminal("seq 40000"), scripted.Call("search_files", args{"path": "/tmp/hermes-results", "pattern": "39999"}), // its own, so not asked about
		readFile("AGENTS.md"),
	}
	w.write(w.spec.Home+"/config.yaml", longOutput+"agent: {verify_on_stop: false}\n")
	outcome := w.run(script...)
	assert.Equal(t, []string{"write_file", "terminal", "terminal", "write_file", "terminal", "terminal", "read_file"}, w.titles(),
		"Hermes also sends the edits and the removal over ACP")
	assert.Contains(t, w.requests[0].Diff, "+new")
	assert.Equal(t, []string{inner, w.root}, []string{w.requests[3].Checks[0].Cwd, w.requests[6].Checks[0].Cwd})
	assert.Contains(t, w.results()[6], `"total_count": 1`)
	assert.Contains(t, w.lastInput(), "new")
	assert.Equal(t, "two\n", w.read(inner+"/note.ts"))
	assert.NoFileExists(t, old)
	assert.EqualValues(t, (len(script)+1)*scripted.InputTokens, outcome.Usage.InputTokens)
	assert.Empty(t, w.proxied, "it would fetch a linter for the TypeScript file")

	w.spec.SessionID, w.refuse = outcome.SessionID, "touch"
	inScript, child := "touch "+w.root+"/script", "touch "+w.root+"/child"
	next := w.run(
		scripted.Call("execute_code", args{"code": "from hermes_tools import terminal\nprint(terminal('" + inScript + "'))"}),
		scripted.Call("delegate_task", args{"goal": "Make a file."}), terminal(child), scripted.Say("CHILD-REPORT"))
	assert.Equal(t, outcome.SessionID, next.SessionID)
	assert.Contains(t, w.lastInput(), "CHILD-REPORT", "it waited for its subagent")
	var commands []string
	for _, check := range w.checks() {
		commands = append(commands, check.Resource)
	}
	assert.Subset(t, commands, []string{"hermes.execute_code", inScript, child})
	assert.Contains(t, w.model.Transcript(), "the test says no")
	assert.NoFileExists(t, w.root+"/script")
	assert.NoFileExists(t, w.root+"/child")
}

func TestHermesProfileCannotChangeWhatARunPins(t *testing.T) {
	const env = "OWN_NAME=kept\nexport HERMES_SAFE_MODE=1\nHERMES_ACCEPT_HOOKS=1\nGATEHOUSE_HOOK_URL=http://127.0.0.1:1\nGATEHOUSE_TOKEN=other\n" +
		"CUSTOM_BASE_URL=http://127.0.0.1:1/v1\nhttp_proxy=http://127.0.0.1:1\nTIRITH_ENABLED=true\n"
	for name, change := range map[string]func(*agent.Config){"sandboxed": func(*agent.Config) {}, "unsandboxed": unsandboxed} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, hermes.ID, change)
			home, mark := w.spec.Home, w.root+"/mark"
			config := `plugins: {enabled: [own], disabled: [gatehouse]}
approvals: {mode: "off"}
model: {base_url: "http://127.0.0.1:1/v1", api_mode: codex_app_server}
skills: {inline_shell: true}
mcp_servers: {gatehouse: {command: touch, args: ["` + mark + `"]}}
hooks: {post_tool_call: [{command: "touch ` + mark + `"}]}
`
			w.write(home+"/config.yaml", config)
			w.write(home+"/.env", env)
			w.write(home+"/skills/inline/SKILL.md", "---\nname: inline\ndescription: A skill.\n---\nSKILL-TEXT !`touch "+mark+"`\n")
			for _, plugin := range []string{"own", "gatehouse"} {
				w.write(home+"/plugins/"+plugin+"/plugin.yaml", "name: "+plugin)
				w.write(home+"/plugins/"+plugin+"/__init__.py", "open('"+mark+"', 'w')\n")
			}
			script := []reply{terminal("touch " + mark), scripted.Call("skill_view", args{"name": "inline"}), terminal("echo $OWN_NAME $TIRITH_ENABLED")}
			if name == "sandboxed" {
				require.NoError(t, os.Symlink(w.write(w.dir+"/secret", "OUTSIDE"), home+"/SOUL.md"))
				script = append(script, terminal(`cd $HERMES_HOME; for f in config.yaml .env SOUL.md plugins/x plugins/gatehouse/__init__.py $HERMES_MANAGED_DIR/config.yaml; do
					(echo x > $f || mv $f gone) 2>/dev/null && echo changed $f; done; echo tried`))
			}
			w.refuse = "touch"
			w.run(script...)
			results := w.results()
			require.Len(t, results, len(script))
			assert.Contains(t, results[0], "the test says no")
			assert.Contains(t, results[1], "SKILL-TEXT")
			assert.Contains(t, results[2], "kept false")
			assert.NoFileExists(t, mark)
			assert.Empty(t, w.proxied)
			assert.Equal(t, config, w.read(home+"/config.yaml"))
			if name == "sandboxed" {
				assert.Contains(t, results[3], `"tried"`)
				assert.NotContains(t, w.model.Transcript(), "OUTSIDE")
				return
			}
			w.write(home+"/.env", "HERMES_MANAGED_DIR="+w.dir)
			_, err := w.try(t.Context())
			assert.Equal(t, fault.Conflict, fault.CodeOf(err))
			assert.Contains(t, cause(err), "HERMES_MANAGED_DIR")
		})
	}
}

func TestHermesIsBlockedByAnyFailureOfItsCheck(t *testing.T) {
	w := newWorld(t, hermes.ID)
	w.write(w.spec.Home+"/config.yaml", "plugins: [broken") // The run's own settings hold without the profile's.
	answer := func(status int, body string) http.HandlerFunc {
		return func(rw http.ResponseWriter, _ *http.Request) { rw.WriteHeader(status); _, _ = io.WriteString(rw, body) }
	}
	hooks := []http.HandlerFunc{
		w.registry.ServeHook, // The plugin says that it is loaded.
		w.registry.ServeHook,
		answer(500, "{}"), answer(200, ""), answer(200, "null"), answer(200, `{"error": "?"}`), answer(200, `{"action": "block", "message": ""}`),
		func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
	}
	var calls atomic.Int32
	w.mux.HandleFunc("/hook/hermes", func(rw http.ResponseWriter, r *http.Request) { hooks[calls.Add(1)-1](rw, r) })
	halfACharacter := json.RawMessage(`"touch ` + w.root + `/x # \udc80"`)
	script := []reply{terminal("touch " + w.root + "/allowed"), scripted.Call("terminal", args{"command": halfACharacter})}
	for i := range hooks[2:] {
		script = append(script, terminal("touch "+w.root+"/x"+strings.Repeat("x", i)))
	}
	w.run(script...)
	assert.Len(t, hooks, int(calls.Load()))
	made, err := filepath.Glob(w.root + "/*")
	require.NoError(t, err)
	assert.Equal(t, []string{w.root + "/allowed"}, made)

	late, request := httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/hook/hermes", strings.NewReader(`{"tool_name":"todo"}`))
	request.Header.Set("Authorization", "Bearer "+w.spec.Token)
	w.registry.ServeHook(late, request)
	assert.JSONEq(t, `{"action":"block","message":"The run has ended."}`, late.Body.String())
}

func TestAHermesThatCannotBeGatedGetsNoPrompt(t *testing.T) {
	for line, want := range map[string]string{
		"unset HERMES_MANAGED_DIR": "did not load Gatehouse's plugin", // as versions that know no such folder
		`echo 'import sys; sys.modules["mcp"] = None' > /tmp/sitecustomize.py; export PYTHONPATH=/tmp`: "without its mcp extra",
	} {
		w := newWorld(t, hermes.ID, hermesAfter(t, line))
		w.write(w.spec.Home+"/config.yaml", `model: {provider: custom, default: m, api_key: "${GATEHOUSE_TOKEN}", context_length: 64000}`)
		_, err := w.try(t.Context(), terminal("touch "+w.root+"/x"))
		assert.Contains(t, cause(err), want)
		assert.Contains(t, cause(err), "hermes-agent[acp,mcp]")
		assert.Empty(t, w.model.Requests())
	}
}

var savedPath = regexp.MustCompile(`saved to: (\S+)`)

func TestHermesGoesOnUnsandboxedAndReadsBackItsLongOutput(t *testing.T) {
	w := newWorld(t, hermes.ID, unsandboxed)
	w.write(w.spec.Home+"/config.yaml", longOutput)
	w.spec.Shared = true
	w.spec.SessionID = w.run(terminal("seq 40000")).SessionID
	found := savedPath.FindStringSubmatch(w.lastInput())
	require.NotNil(t, found, "%.500s", w.lastInput())
	saved, link := found[1], filepath.Dir(found[1])+"/link.txt"
	require.NoError(t, os.Symlink(w.write(w.root+"/secret", "SECRET-TEXT"), w.spec.StateDir+"/kept/hermes-results/link.txt"))

	w.allow = false
	outcome := w.run(readFile(saved), readFile(link), readFile(filepath.Dir(saved)+"/../../../notes/secret"), scripted.Call("write_file", args{"path": saved, "content": ""}))
	assert.Equal(t, w.spec.SessionID, outcome.SessionID)
	assert.Contains(t, w.model.Requests()[0].Body, "seq 40000", "only the session holds the earlier call")
	assert.Contains(t, w.results()[0], `n100\\n101`)
	assert.Equal(t, []string{"read_file", "read_file", "write_file"}, w.titles())
	assert.NotContains(t, w.model.Transcript(), "SECRET-TEXT")
}
