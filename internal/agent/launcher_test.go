package agent_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/agenttest"
)

// The layout is that of Hermes's install.sh: a shim, a checkout with its environment inside, and a Python that uv links to.
func TestAShimStartsAnEditableInstallWithALinkedPython(t *testing.T) {
	dir := t.TempDir()
	source, venv := dir+"/the source", dir+"/the source/venv"
	output, err := exec.CommandContext(t.Context(), filepath.Dir(agenttest.Hermes(t))+"/python", "-m", "venv", "--without-pip", venv).CombinedOutput()
	require.NoError(t, err, "%s", output)
	python, err := filepath.EvalSymlinks(venv + "/bin/python")
	require.NoError(t, err)
	packages, err := filepath.Glob(venv + "/lib/*/site-packages")
	require.NoError(t, err)
	require.NoError(t, errors.Join(
		os.MkdirAll(dir+"/uv/3.x.1/bin", 0o755), os.Symlink("3.x.1", dir+"/uv/3.x"), os.Symlink(python, dir+"/uv/3.x.1/bin/python3"),
		os.Symlink("python3", dir+"/uv/3.x.1/bin/python"), os.Remove(venv+"/bin/python"), os.Symlink(dir+"/uv/3.x/bin/python", venv+"/bin/python"),
		os.Rename(agenttest.Fake(t), source+"/agent"),
	))
	files := &world{t: t}
	files.write(packages[0]+"/own.pth", source+"\n")
	files.write(packages[0]+"/own-1.dist-info/direct_url.json", `{"dir_info": {"editable": true}, "url": "file://`+strings.ReplaceAll(source, " ", "%20")+`"}`)
	files.write(source+"/.env", "KEY=secret\n")
	files.write(dir+"/beside", "")
	files.write(source+"/entry", "import own\n")
	files.write(source+"/own/__init__.py", "import os\nassert not os.path.exists('"+source+"/.env') and not os.path.exists('"+dir+"/beside')\n"+
		"os.execv('"+source+"/agent', ['agent', 'acp'])\n")
	require.NoError(t, writeExecutable(venv+"/bin/own", "#!/bin/sh\n'''exec' \""+venv+"/bin/python\" \"$0\" \"$@\"\n' '''\nimport own\n"))
	require.NoError(t, os.Symlink(venv+"/bin/own", dir+"/linked"))

	for _, script := range []string{
		`exec "` + venv + `/bin/own" "$@"`,
		`exec "` + venv + `/bin/python" "` + source + `/entry" "$@"`,
		`export ROOT="` + dir + `"` + "\n" + `if true; then exec /usr/bin/env A=1 "$ROOT/linked" "$@"; fi`,
	} {
		shim := t.TempDir() + "/shim"
		require.NoError(t, writeExecutable(shim, "#!/usr/bin/env bash\nunset PYTHONPATH\n"+script+"\n"))
		w := newWorld(t, "own", func(config *agent.Config) { config.Programs = map[string]agent.Program{"own": {Command: shim}} })
		_, err := w.try(t.Context())
		require.NoError(t, err, script)
	}
}
