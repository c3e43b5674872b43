package harness

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/stretchr/testify/require"
)

var runnableBlock = regexp.MustCompile("(?ms)^```bash\n(.*?)^```$")

// RunExamples runs the blocks marked `bash` in a page, such as "docs/api.md", as one script against
// the server, and returns what it prints. Blocks marked `sh` are not run. env adds NAME=value pairs.
func (s *Server) RunExamples(page string, env ...string) string {
	s.t.Helper()
	text, err := os.ReadFile(filepath.Join("..", page))
	require.NoError(s.t, err)
	var script strings.Builder
	for _, block := range runnableBlock.FindAllSubmatch(text, -1) {
		script.Write(block[1])
	}
	require.NotEmpty(s.t, script.String(), "%s has no example to run", page)

	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	shell := exec.CommandContext(ctx, "bash", "-euo", "pipefail", "-c", script.String())
	shell.Dir = s.t.TempDir()
	shell.Env = s.Command().Env
	shell.Env = append(shell.Env, "HOME="+shell.Dir, "XDG_CONFIG_HOME="+shell.Dir, "GATEHOUSE_URL="+s.URL,
		"PATH="+filepath.Dir(Binary)+string(os.PathListSeparator)+os.Getenv("PATH"))
	shell.Env = append(shell.Env, env...)
	output := Finish(s.t, shell)
	require.Zero(s.t, output.Status, output.Stdout+output.Stderr)
	return output.Stdout
}
