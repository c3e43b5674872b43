package sandbox

import (
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestLimitsAreOnByDefault(t *testing.T) {
	box, _ := newBox(t, Config{})
	assert.Equal(t, "4194304\n1024\n1048576\n262144\n", shell(t, box,
		`ulimit -d; bash -c 'ulimit -u'; for dir in /tmp /dev/shm; do df -k --output=size $dir | tail -1 | tr -d ' '; done`))
}

// Node reserves some 10 GB of addresses for each WebAssembly memory.
func TestNodeWorksUnderTheDefaultLimits(t *testing.T) {
	node, err := exec.LookPath("node")
	require.NoError(t, err)
	node, err = filepath.EvalSymlinks(node)
	require.NoError(t, err)
	box, _ := newBox(t, Config{})
	require.NoError(t, box.AddProgram(node))
	assert.Equal(t, "worked\n", shell(t, box, "bwrap --unshare-user --dev-bind / / "+node+` -e '
		new WebAssembly.Memory({initial: 1}); Buffer.alloc(64 << 20, 1)
		new worker_threads.Worker("", {eval: true}).on("exit", () => console.log("worked"))'`))
}

func TestNoTmpfsGrowsPastItsSize(t *testing.T) {
	box, _ := newBox(t, Config{DataDir: "/usr/share", Limits: Limits{TmpMiB: 4}})
	assert.Equal(t, "small /tmp\nsmall /dev/shm\n", shell(t, box, `
		for dir in /tmp /dev/shm /dev / /sandbox /usr/share; do
			echo x > $dir/small && echo small $dir
			head -c 5M /dev/zero > $dir/large && echo large $dir
		done 2>/dev/null`))
}

func TestProcessesAreCountedForEachSandboxAlone(t *testing.T) {
	const forks = `for i in $(seq 200); do sleep 600 >/dev/null & echo $i; done`
	config := Config{Limits: Limits{Processes: 60}}
	neighbour, _ := newBox(t, config)
	process, err := neighbour.Start(Command{Env: []string{"PATH=/usr/bin:/bin"}, Args: []string{"/bin/sh", "-c", "(" + forks + ") >/dev/null; echo full; read _"}})
	require.NoError(t, err)
	defer process.Stop(0)
	_, err = process.Read(make([]byte, 1))
	require.NoError(t, err)

	for _, wrapper := range []string{"", "bwrap --unshare-user --dev-bind / / "} {
		box, _ := newBox(t, config)
		started := len(strings.Fields(shell(t, box, wrapper+"sh -c '"+forks+"'")))
		assert.Less(t, started, 60, wrapper)
		assert.Greater(t, started, 30, wrapper)
	}
}

func TestOneProcessIsRefusedTooMuchMemory(t *testing.T) {
	box, _ := newBox(t, Config{Limits: Limits{MemoryMiB: 512}})
	assert.Equal(t, "16M\n", shell(t, box, `ulimit -d unlimited; for size in 16M 600M; do dd if=/dev/zero of=/dev/null bs=$size count=1 && echo $size; done`))
}

func TestASandboxThatHoldsTooMuchInAllIsEnded(t *testing.T) {
	for name, script := range map[string]string{
		"processes":      `for i in 1 2 3; do dd if=/dev/zero bs=200M count=1 | sleep 60 & done; wait`,
		"a nested tmpfs": `bwrap --unshare-user --dev-bind / / --tmpfs /tmp sh -c 'head -c 600M /dev/zero > /tmp/large; sleep 60'`,
	} {
		box, _ := newBox(t, Config{Limits: Limits{MemoryMiB: 512}})
		process, err := box.Start(Command{Env: []string{"PATH=/usr/bin:/bin"}, Args: []string{"/bin/sh", "-c", script}})
		require.NoError(t, err)
		_, _ = io.Copy(io.Discard, process)
		assert.Equal(t, 137, process.ExitCode(), name)
		assert.Contains(t, process.Stderr(), "more than 512 MiB (--sandbox-memory)", name)
		process.Stop(0)
	}
}
