package sandbox

import (
	"bufio"
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/agent/sandbox/relay"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

func TestMain(m *testing.M) {
	switch {
	case len(os.Args) == 3 && os.Args[1] == "dial":
		conn, err := net.Dial("tcp", os.Args[2])
		if err != nil {
			fmt.Print("unreachable")
			return
		}
		_, _ = io.Copy(os.Stdout, conn)
	case len(os.Args) == 3 && os.Args[1] == "create":
		if err := os.WriteFile(os.Args[2], []byte("x"), 0o700|os.ModeSetuid); err != nil {
			panic(err)
		}
	case len(os.Args) == 3 && os.Args[1] == "server":
		serveUntilKilled(os.Args[2] == "true", os.Getenv("MARKER"))
	default:
		os.Exit(m.Run())
	}
}

func serveUntilKilled(unsandboxed bool, marker string) {
	box, err := New(Config{Unsandboxed: unsandboxed}, "/bin/sh")
	if err != nil {
		panic(err)
	}
	process, err := box.Start(Command{Args: []string{"/bin/sh", "-c", `/bin/sh -c 'echo ready; /bin/sleep 600; :' "$0" & wait`, marker}})
	if err != nil {
		panic(err)
	}
	_, _ = io.Copy(os.Stdout, process)
	process.Stop(0)
}

// greeter greets every connection.
func greeter(t *testing.T, network, address, greeting string) string {
	listener, err := net.Listen(network, address)
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			_, _ = io.WriteString(conn, greeting)
			_ = conn.Close()
		}
	}()
	return listener.Addr().String()
}

// newBox returns a sandbox and a folder of the server's, whose mode is 0700.
func newBox(t *testing.T, config Config) (*Box, string) {
	dir, err := os.MkdirTemp("", "box")
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	box, err := New(config, greeter(t, "unix", dir+"/socket", "the server"))
	require.NoError(t, err)
	t.Cleanup(box.Close)
	return box, dir
}

func shell(t *testing.T, box *Box, script string) string {
	process, err := box.Start(Command{Args: []string{"/bin/sh", "-c", script}, Env: []string{"PATH=/usr/bin:/bin"}})
	require.NoError(t, err)
	defer process.Stop(0)
	output, err := io.ReadAll(process)
	require.NoError(t, err)
	require.NotEqual(t, relay.ExitNotStarted, process.ExitCode(), process.Stderr())
	return string(output)
}

func write(t *testing.T, path, content string) {
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
}

func TestSeesOnlyItsMounts(t *testing.T) {
	t.Setenv("SERVER_SECRET", "x")
	box, dir := newBox(t, Config{})
	for _, name := range []string{"work/a", "work/archive/b", "home/config", "private/c", "cover"} {
		write(t, dir+"/"+name, name+"\n")
	}
	require.NoError(t, box.AddRoot(Root{Path: dir + "/work/archive"}))
	require.NoError(t, box.AddRoot(Root{Path: dir + "/work", Writable: true}))
	box.ReadOnly(dir+"/cover", box.Writable(dir+"/home", Dir+"/home")+"/config")

	assert.Equal(t, "work/a\nwork/archive/b\ncover\nwrote work/a\nwrote work/new\nwrote /sandbox/home/new\n1000\n0000000000000000\n", shell(t, box, `cd `+dir+`
		cat work/a work/archive/b /sandbox/home/config private/c /etc/shadow
		for f in work/a work/new work/archive/b /sandbox/home/new /sandbox/home/config /new /usr/new; do (echo x > $f) && echo wrote $f; done
		id -u; sed -n 's/^CapEff:\t//p' /proc/self/status; printenv SERVER_SECRET
		for fd in /proc/$$/fd/*; do test -d $fd && echo leaked $fd; done`))

	created, err := os.Stat(dir + "/work/new")
	require.NoError(t, err)
	assert.EqualValues(t, os.Geteuid(), created.Sys().(*syscall.Stat_t).Uid, "new files are the server's")
	config, err := os.ReadFile(dir + "/home/config")
	require.NoError(t, err)
	assert.Equal(t, "home/config\n", string(config))
}

func TestAnEmptiedFolderStaysEmpty(t *testing.T) {
	box, dir := newBox(t, Config{})
	write(t, dir+"/folder/file", "under")
	home := box.Writable(dir, Dir+"/home")
	box.Empty(home + "/folder")
	assert.Equal(t, "0\n", shell(t, box, "cd "+home+"; chmod 777 folder; echo y > folder/new; umount folder; mv folder moved; ls -A folder moved 2>&1 | grep -c 'file$\\|new$'"))
}

func TestStopLeavesNoDescendantOfAProgramThatExits(t *testing.T) {
	box, dir := newBox(t, Config{})
	require.NoError(t, box.AddRoot(Root{Path: dir, Writable: true}))
	process, err := box.Start(Command{Dir: dir, Env: []string{"PATH=/usr/bin:/bin"}, Args: []string{
		"/bin/sh", "-c", "exec 9> lock; flock 9; for i in 1 2 3; do setsid sleep 600 & done; echo locked; read _; exit 3",
	}})
	require.NoError(t, err)
	_, err = process.Read(make([]byte, 1))
	require.NoError(t, err)
	lock, err := os.Open(dir + "/lock")
	require.NoError(t, err)
	defer lock.Close()
	require.Error(t, syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB))

	process.Stop(time.Minute)
	require.NoError(t, syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB))
	assert.Equal(t, 3, process.ExitCode())
}

func TestLeavesNoSetUserIDFile(t *testing.T) {
	box, dir := newBox(t, Config{})
	require.NoError(t, box.AddRoot(Root{Path: dir, Writable: true}))
	assert.Equal(t, "755\n700\n", shell(t, box, "cd "+dir+"; echo x > f; chmod 755 f; chmod u+s f; chmod g+s f; "+selfPath+" create g; stat -c %a f g"))
}

func TestHidesADataFolderInASystemFolder(t *testing.T) {
	box, _ := newBox(t, Config{DataDir: "/usr/share"})
	assert.Equal(t, "0\n", shell(t, box, "ls /usr/share | wc -l"))
}

func TestAProgramsFolderMayLieBehindASystemLink(t *testing.T) {
	box, _ := newBox(t, Config{})
	require.NoError(t, box.AddProgram("/bin/ls"))
	assert.Equal(t, "started\n", shell(t, box, "echo started"))
}

func TestAProgramsFolderNeverShowsTheDataFolder(t *testing.T) {
	dir := t.TempDir()
	write(t, dir+"/data/secret", "")
	write(t, dir+"/program/lib", "")
	box, _ := newBox(t, Config{DataDir: dir + "/data"})
	require.NoError(t, box.AddProgram(dir+"/program"))
	require.ErrorContains(t, box.AddProgram(dir), "data folder")
	require.ErrorContains(t, box.AddProgram(dir+"/other"), "missing")
}

func TestTheSocketIsTheOnlyNetwork(t *testing.T) {
	for config, want := range map[Config]string{{}: "the server unreachable", {Unsandboxed: true}: "the server the host"} {
		box, _ := newBox(t, config)
		self, err := box.Self()
		require.NoError(t, err)
		host := greeter(t, "tcp", "127.0.0.1:0", "the host")
		assert.Equal(t, want, shell(t, box, fmt.Sprintf("%[1]s dial %s; printf ' '; %[1]s dial %[3]s", self, box.Address(), host)))
	}
}

func TestRoots(t *testing.T) {
	_, dir := newBox(t, Config{})
	write(t, dir+"/data/work/inner/a", "")
	require.NoError(t, os.Symlink("data", dir+"/data-link"))
	require.NoError(t, os.Symlink("inner", dir+"/data/work/link"))
	for _, unsandboxed := range []bool{false, true} {
		box, _ := newBox(t, Config{Unsandboxed: unsandboxed, DataDir: dir + "/data-link"})
		for root, want := range map[Root]fault.Code{
			{Path: dir + "/data/work/inner/"}:    "",
			{Path: dir + "/data-link/work"}:      "",
			{Path: dir + "/data-link/work/link"}: fault.Forbidden,
			{Path: dir + "/data/work/link"}:      fault.Forbidden,
			{Path: dir + "/data/work/inner/a"}:   fault.Forbidden,
			{Path: dir + "/missing"}:             fault.InvalidInput,
			{Path: "relative"}:                   fault.InvalidInput,
			{Path: "/"}:                          fault.InvalidInput,
		} {
			assert.Equal(t, want, fault.CodeOf(box.AddRoot(root)), root.Path)
		}
	}
}

func TestARootThatIsSwappedAfterItsCheckIsNotFollowed(t *testing.T) {
	box, dir := newBox(t, Config{})
	write(t, dir+"/work/a", "granted")
	write(t, dir+"/private/a", "private")
	require.NoError(t, box.AddRoot(Root{Path: dir + "/work"}))
	require.NoError(t, os.Rename(dir+"/work", dir+"/moved"))
	require.NoError(t, os.Symlink("private", dir+"/work"))
	assert.Equal(t, "granted", shell(t, box, "cat "+dir+"/work/a"))
}

func TestEverythingDiesWithTheServer(t *testing.T) {
	self, err := os.Executable()
	require.NoError(t, err)
	for _, unsandboxed := range []string{"false", "true"} {
		marker := rand.Text()
		server := exec.Command(self, "server", unsandboxed)
		server.Env = append(os.Environ(), "MARKER="+marker)
		output, err := server.StdoutPipe()
		require.NoError(t, err)
		require.NoError(t, server.Start())
		_, err = bufio.NewReader(output).ReadString('\n')
		require.NoError(t, err)
		assert.True(t, alive(marker))

		require.NoError(t, server.Process.Kill())
		require.Error(t, server.Wait())
		assert.Eventually(t, func() bool { return !alive(marker) }, time.Minute, 10*time.Millisecond)
	}
}

func alive(marker string) bool {
	paths, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range paths {
		if line, _ := os.ReadFile(path); strings.Contains(string(line), marker) {
			return true
		}
	}
	return false
}

func TestProbe(t *testing.T) {
	config := Config{DataDir: t.TempDir()}
	require.NoError(t, Probe(t.Context(), config))

	t.Setenv("PATH", t.TempDir())
	require.ErrorContains(t, Probe(t.Context(), config), "apt-get install bubblewrap")

	require.NoError(t, os.Symlink("/bin/false", os.Getenv("PATH")+"/bwrap"))
	require.ErrorContains(t, Probe(t.Context(), config), "user namespaces")
}

// Root and an ordinary user mount in different ways, so root tests both.
func TestAsAnOrdinaryUser(t *testing.T) {
	if os.Geteuid() != 0 {
		box, _ := newBox(t, Config{})
		assert.Equal(t, "1000\n", shell(t, box, "id -u"))
		return
	}
	_, dir := newBox(t, Config{})
	binary, err := os.ReadFile("/proc/self/exe")
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(dir+"/test", binary, 0o755))
	require.NoError(t, os.Chmod(dir, 0o755))
	tests := exec.Command(dir + "/test")
	tests.Dir, tests.Env = "/", []string{"PATH=" + os.Getenv("PATH")}
	tests.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
	output, err := tests.CombinedOutput()
	require.NoError(t, err, "%s", output)
}
