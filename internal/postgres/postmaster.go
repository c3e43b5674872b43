package postgres

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

const (
	// socketFolder is relative to the cluster, so that no data folder is too deep to bind in.
	socketFolder = "."
	socketPort   = "5432"
)

// postmaster is one run of the Postgres server.
type postmaster struct {
	exited chan struct{}
	err    error // Set once exited is closed.
}

// launch starts Postgres, which runs until ctx ends or this process does.
func (c *cluster) launch(ctx context.Context) (*postmaster, error) {
	folder, err := holdFolder(ctx, c.dir)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	if err := c.removeStaleLocks(); err != nil {
		return nil, err
	}
	_ = os.Rename(c.logPath(), c.logPath()+".1") // There is none on the first run.
	log, err := os.OpenFile(c.logPath(), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()

	cmd := c.command(ctx, folder, "postgres", c.settings()...)
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("start the private database: %w", err)
	}
	dismiss, err := interruptWhenWeDie(cmd.Process.Pid)
	if err != nil {
		return nil, errors.Join(err, cmd.Cancel(), cmd.Wait())
	}
	p := &postmaster{exited: make(chan struct{})}
	go func() {
		defer close(p.exited)
		if err := cmd.Wait(); !errors.Is(err, context.Canceled) {
			p.err = err
		}
		dismiss()
	}()
	return p, nil
}

func (c *cluster) settings() []string {
	settings := []string{
		"--listen_addresses=", "--port=" + socketPort, "--unix_socket_directories=" + socketFolder, "--unix_socket_permissions=0700",
		// Failed statements and their details would put users' text in the log.
		"--log_min_error_statement=panic", "--log_error_verbosity=terse", "--log_checkpoints=off",
	}
	if c.throwaway {
		settings = append(settings, "--fsync=off", "--full_page_writes=off", "--autovacuum=off", "--max_connections=300", "--shared_buffers=64MB")
	}
	return settings
}

// removeStaleLocks deletes the lock files of a run of ours that was killed; the caller holds the folder.
// Postgres would refuse to start while their process id belongs to a zombie or, after a reboot, to a stranger.
func (c *cluster) removeStaleLocks() error {
	const socketFolderLine = 4
	pidFile := filepath.Join(c.dir, "postmaster.pid")
	content, _ := os.ReadFile(pidFile)
	if lines := strings.Split(string(content), "\n"); len(lines) <= socketFolderLine || lines[socketFolderLine] != socketFolder {
		return nil // None, or that of a Postgres started by hand, which is for Postgres to judge.
	}
	return errors.Join(os.RemoveAll(filepath.Join(c.dir, socketName+".lock")), os.Remove(pidFile))
}

func (c *cluster) logPath() string { return c.dir + ".log" }

func (c *cluster) logTail() string {
	const size = 2000
	content, _ := os.ReadFile(c.logPath())
	return strings.TrimSpace(string(content[max(0, len(content)-size):]))
}

// interruptWhenWeDie leaves a shell reading a pipe that only this process holds open.
// The kernel closes it however we end, on macOS as on Linux.
func interruptWhenWeDie(pid int) (dismiss func(), err error) {
	watchdog := exec.Command("/bin/sh", "-c", `read -r _; kill -INT "$0"`, strconv.Itoa(pid))
	watchdog.Dir = "/"
	watchdog.Env = []string{}
	watchdog.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if _, err := watchdog.StdinPipe(); err != nil {
		return nil, err
	}
	if err := watchdog.Start(); err != nil {
		return nil, fmt.Errorf("start the private database's watchdog: %w", err)
	}
	return func() {
		_ = watchdog.Process.Kill()
		_ = watchdog.Wait() // It reports the kill.
	}, nil
}
