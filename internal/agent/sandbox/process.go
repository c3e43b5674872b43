package sandbox

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/agent/sandbox/relay"
)

const (
	killGrace = 3 * time.Second
	// drainTime bounds a read after the exit, in case a stray process holds the pipe open.
	drainTime  = time.Second
	stderrKept = 4 << 10
)

// Command is a program to run, in paths as that program sees them.
type Command struct {
	Args []string
	Env  []string
	Dir  string
}

// Process is a running program. Read and Write use its standard output and input.
type Process struct {
	cmd           *exec.Cmd
	stdin, stdout *os.File
	// The relay exits when lifeline closes, which the kernel does if the server dies.
	lifeline *os.File
	stderr   tail
	// emptied closes when the program and its descendants are dead, and done once the sandbox is gone too.
	emptied, done chan struct{}
}

type launch struct {
	Command
	files      []*os.File // from descriptor 4; the lifeline is 3
	made       []*os.File // those of files that the launch must close
	covers     []string   // folders that an empty one hides
	credential *syscall.Credential
	// prepare may change the thread that starts the process; that thread is never reused.
	prepare func() error
}

func start(l launch) (*Process, error) {
	inR, inW, inErr := os.Pipe()
	outR, outW, outErr := os.Pipe()
	lifeR, lifeW, lifeErr := socketPair()
	defer closeAll(inR, outW, lifeR)
	if err := errors.Join(inErr, outErr, lifeErr); err != nil {
		closeAll(inW, outR, lifeW)
		return nil, err
	}
	p := &Process{stdin: inW, stdout: outR, lifeline: lifeW, emptied: make(chan struct{}), done: make(chan struct{})}
	p.cmd = &exec.Cmd{
		Path: l.Args[0], Args: l.Args, Dir: l.Dir,
		Env:   append([]string{}, l.Env...), // nil would inherit the server's secrets
		Stdin: inR, Stdout: outW, Stderr: &p.stderr,
		ExtraFiles:  append([]*os.File{lifeR}, l.files...),
		SysProcAttr: &syscall.SysProcAttr{Setpgid: true, Credential: l.credential},
		WaitDelay:   drainTime,
	}
	started := make(chan error)
	// Bubblewrap dies with the thread that started it, so the thread stays until the exit.
	onOwnThread(func() {
		var err error
		if l.prepare != nil {
			err = l.prepare()
		}
		if err == nil {
			err = p.cmd.Start()
		}
		if started <- err; err != nil {
			return
		}
		_ = p.cmd.Wait() // ExitCode reports it
		_ = syscall.Kill(-p.cmd.Process.Pid, syscall.SIGKILL)
		_ = p.stdout.SetReadDeadline(time.Now().Add(drainTime))
		close(p.done)
	})
	if err := <-started; err != nil {
		closeAll(inW, outR, lifeW)
		return nil, err
	}
	go func() {
		defer close(p.emptied)
		if n, _ := lifeW.Read(make([]byte, 1)); n == 0 {
			<-p.done
		}
	}()
	return p, nil
}

// socketPair returns the relay's end and ours, whose Close ends a read.
func socketPair() (theirs, ours *os.File, err error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	fds, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, nil, err
	}
	syscall.CloseOnExec(fds[0])
	syscall.CloseOnExec(fds[1])
	err = syscall.SetNonblock(fds[1], true)
	return os.NewFile(uintptr(fds[0]), "lifeline"), os.NewFile(uintptr(fds[1]), "lifeline"), err
}

// onOwnThread runs work in the background on a thread that ends with it.
func onOwnThread(work func()) {
	locked := make(chan struct{})
	go func() {
		runtime.LockOSThread()
		if onMainThread() { // which cannot end, and stands for the process in /proc
			onOwnThread(work)
			runtime.UnlockOSThread()
			close(locked)
			return
		}
		close(locked)
		work()
	}()
	<-locked
}

func (p *Process) Read(data []byte) (int, error) {
	select {
	case <-p.done:
		_ = p.stdout.SetReadDeadline(time.Now().Add(drainTime))
	default:
	}
	n, err := p.stdout.Read(data)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		err = io.EOF
	}
	return n, err
}

func (p *Process) Write(data []byte) (int, error) { return p.stdin.Write(data) }

// CloseInput tells the program that nothing more will come.
func (p *Process) CloseInput() { _ = p.stdin.Close() }

// Stop closes the program's input, gives it the grace to exit, and then kills
// it. In a sandbox, all of its descendants are dead when Stop returns.
func (p *Process) Stop(grace time.Duration) {
	p.CloseInput()
	p.await(grace)
	_ = p.lifeline.Close()
	if !p.await(killGrace) {
		_ = p.cmd.Process.Kill()
		<-p.done
	}
	_ = p.stdout.Close()
}

func (p *Process) await(limit time.Duration) bool {
	select {
	case <-p.emptied:
		return true
	case <-time.After(limit):
		return false
	}
}

// ExitCode waits for the exit. A program ended by a signal has 128 plus its number.
func (p *Process) ExitCode() int {
	<-p.done
	status, _ := p.cmd.ProcessState.Sys().(syscall.WaitStatus)
	return relay.ExitCode(status)
}

// Stderr waits for the exit, and returns the end of what the program wrote there. It may hold paths and secrets.
func (p *Process) Stderr() string {
	<-p.done
	return string(p.stderr.data)
}

type tail struct{ data []byte }

func (t *tail) Write(data []byte) (int, error) {
	t.data = append(t.data, data...)
	t.data = t.data[max(0, len(t.data)-stderrKept):]
	return len(data), nil
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}
