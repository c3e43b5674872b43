package notice

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

// TestMain also plays an agent, which starts its hook through a shell and keeps the hook's output, and that hook.
func TestMain(m *testing.M) {
	switch os.Getenv("ROLE") {
	case "agent":
		_, _ = exec.Command("/bin/sh", "-c", `ROLE=hook "$0" || exit 2`, os.Args[0]).CombinedOutput()
	case "hook":
		var toAgent io.Writer
		if os.Getenv("OWN_MEANS") != "" {
			toAgent = io.Discard
		}
		Show(context.Background(), toAgent, os.Getenv("TEXT"))()
	default:
		m.Run()
	}
}

// shown returns what reaches a terminal of 10 rows and 20 columns, which is the agent's standard error or only its input.
func shown(t *testing.T, raw, isStderr bool, env ...string) string {
	master, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	require.NoError(t, err)
	defer master.Close()
	fd := int(master.Fd())
	require.NoError(t, unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0))
	require.NoError(t, unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Row: 10, Col: 20}))
	if raw {
		require.NoError(t, unix.IoctlSetTermios(fd, unix.TCSETS, &unix.Termios{}))
	}
	number, err := unix.IoctlGetInt(fd, unix.TIOCGPTN)
	require.NoError(t, err)
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	require.NoError(t, err)

	agent := exec.CommandContext(t.Context(), os.Args[0])
	agent.Env, agent.Stdin = append([]string{"ROLE=agent", "PATH=" + t.TempDir()}, env...), terminal
	agent.SysProcAttr = &unix.SysProcAttr{Setsid: true, Setctty: true}
	if isStderr {
		agent.Stderr = terminal
	}
	require.NoError(t, agent.Run())
	require.NoError(t, terminal.Close())
	text, _ := io.ReadAll(master) // A terminal ends in an error.
	return string(text)
}

func TestANoticeReachesOnlyTheAgentsOwnTerminal(t *testing.T) {
	const text, asText = "TEXT=for \x1b]0;x\a", `for \x1b]0;x\a`
	assert.Equal(t, asText+"\r\n", shown(t, false, true, text))
	assert.Equal(t, inTopRows(2, reversed+asText)+inTopRows(2, ""), shown(t, true, true, text))
	assert.Empty(t, shown(t, true, true, text, "OWN_MEANS=1"), "its interface shows the notice")
	assert.Empty(t, shown(t, true, false, text), "the terminal is an editor's")
	assert.Equal(t, inTopRows(5, reversed+strings.Repeat("长", 49))+inTopRows(5, ""), shown(t, true, true, "TEXT="+strings.Repeat("长", 200)))
}
