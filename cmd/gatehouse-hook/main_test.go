package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// What packages may allocate as they load. It stands in for time, which differs from run to run.
// The server's packages take ten times as much, and a compiled regular expression 3 to 100 KB.
const (
	startBytes      = 400 << 10
	ownPackageBytes = 32 << 10
)

func TestStartingDoesLittleWork(t *testing.T) {
	program := filepath.Join(t.TempDir(), "gatehouse-hook")
	output, err := exec.CommandContext(t.Context(), "go", "build", "-o", program, ".").CombinedOutput()
	require.NoError(t, err, "%s", output)
	start := exec.CommandContext(t.Context(), program)
	start.Env = []string{"GODEBUG=inittrace=1"}
	output, _ = start.CombinedOutput()
	assert.Equal(t, 2, start.ProcessState.ExitCode(), "without its arguments it must block")

	total := 0
	for line := range strings.Lines(string(output)) {
		var name, began string
		var took float64
		var bytes int
		if _, err := fmt.Sscanf(line, "init %s %s ms, %f ms clock, %d bytes", &name, &began, &took, &bytes); err != nil {
			continue
		}
		if total += bytes; strings.HasPrefix(name, "github.com/gatehouse-agents/") {
			assert.Less(t, bytes, ownPackageBytes, "%s works as it loads: use lazy.Regexp or sync.OnceValue", name)
		}
	}
	require.Positive(t, total, "%s", output)
	assert.Less(t, total, startBytes, "every tool call pays for what the hook imports:\n%s", output)
}
