package harness

import (
	"bytes"
	"context"
	"os/exec"
	"regexp"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/postgres/pgtest"
)

// Server is a `gatehouse serve` process, stopped when its test ends.
type Server struct {
	URL     string
	DataDir string
	// DatabaseURL is empty for a private Postgres.
	DatabaseURL string
	// Args and Env are added to the command.
	Args, Env []string
	// Subcommand is serve, unless set.
	Subcommand string

	t       testing.TB
	process *exec.Cmd
	exited  chan struct{}
	output  *transcript
}

// New returns a server with a database and a data folder of its own, to adjust and then Start.
func New(t testing.TB, args ...string) *Server {
	return &Server{t: t, DataDir: t.TempDir(), DatabaseURL: pgtest.URL(t), Args: args, Subcommand: "serve"}
}

// Start is New and Server.Start.
func Start(t testing.TB, args ...string) *Server { return New(t, args...).Start() }

// Replica returns a server on the same database and data folder, to Start.
func (s *Server) Replica() *Server {
	return &Server{t: s.t, DataDir: s.DataDir, DatabaseURL: s.DatabaseURL, Args: s.Args, Env: s.Env, Subcommand: s.Subcommand}
}

// Command returns a gatehouse command with the server's data folder, database and Env.
func (s *Server) Command(args ...string) *exec.Cmd {
	command := Command(context.Background(), args...)
	command.Env = append(append(command.Env, "GATEHOUSE_DATA_DIR="+s.DataDir, "GATEHOUSE_DATABASE_URL="+s.DatabaseURL), s.Env...)
	return command
}

var greeting = regexp.MustCompile(`serving at https?://(\S+)\n`)

// Start runs the server until it answers. After Stop or Kill it starts again at the same address.
func (s *Server) Start() *Server {
	s.t.Helper()
	listen := "127.0.0.1:0"
	if s.output == nil {
		s.t.Cleanup(s.cleanUp)
	} else {
		listen = greeting.FindStringSubmatch(s.Log())[1]
	}
	process, exited := s.Command(append([]string{s.Subcommand, "--listen", listen}, s.Args...)...), make(chan struct{})
	s.process, s.exited, s.output = process, exited, &transcript{grew: make(chan struct{}, 1)}
	process.Stdout, process.Stderr, process.WaitDelay = s.output, s.output, time.Second
	require.NoError(s.t, process.Start())
	go func() {
		_ = process.Wait() // Stop reads the status.
		close(exited)
	}()
	for timeout := time.After(Patience); ; {
		if found := greeting.FindString(s.Log()); found != "" {
			s.URL = found[len("serving at ") : len(found)-1]
			return s
		}
		select {
		case <-s.output.grew:
		case <-exited:
			require.FailNow(s.t, "the server ended as it started")
		case <-timeout:
			require.FailNow(s.t, "the server did not start")
		}
	}
}

// Log returns all that the server has printed since it last started.
func (s *Server) Log() string { return s.output.String() }

// PID returns the server's process id.
func (s *Server) PID() int { return s.process.Process.Pid }

// Kill is kill -9.
func (s *Server) Kill() {
	require.NoError(s.t, s.process.Process.Kill())
	<-s.exited
	s.process = nil
}

// Stop sends SIGTERM, and fails the test unless the server then ends well, which it does not after a data race.
func (s *Server) Stop() {
	_ = s.process.Process.Signal(syscall.SIGTERM) // If it has already ended, its status tells.
	select {
	case <-s.exited:
		if !s.process.ProcessState.Success() {
			s.t.Errorf("the server ended with %s", s.process.ProcessState)
		}
		s.process = nil
	case <-time.After(Patience):
		s.t.Error("the server did not stop")
		s.Kill()
	}
}

func (s *Server) cleanUp() {
	if s.process != nil {
		s.Stop()
	}
	if s.t.Failed() {
		s.t.Log("server output:\n" + s.Log())
	}
}

// Postgres returns a connection to the server's database, closed when the test ends.
func (s *Server) Postgres() *pgx.Conn {
	conn, err := pgx.Connect(context.Background(), s.DatabaseURL)
	require.NoError(s.t, err)
	s.t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return conn
}

// SQL runs a statement behind the server's back, to stage a fault or the passing of time.
func (s *Server) SQL(statement string, args ...any) {
	s.t.Helper()
	conn := s.Postgres()
	_, err := conn.Exec(context.Background(), statement, args...)
	require.NoError(s.t, err)
	require.NoError(s.t, conn.Close(context.Background()))
}

type transcript struct {
	mu   sync.Mutex
	text bytes.Buffer
	grew chan struct{}
}

func (t *transcript) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	select {
	case t.grew <- struct{}{}:
	default:
	}
	return t.text.Write(p)
}

func (t *transcript) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.String()
}
