package e2e

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
)

// onOwnPostgres starts two replicas on a Postgres of this test's own, which has fsync on and restarts when it dies.
func onOwnPostgres(t *testing.T) (one, other *Server, postmaster func() int) {
	dir := t.TempDir()
	instance, err := postgres.StartPrivate(t.Context(), dir)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, instance.Stop()) })
	one = New(t)
	one.DatabaseURL = instance.URL()
	one.SQL("ALTER DATABASE postgres SET synchronous_commit = off") // The server must overrule this.
	return one.Start(), one.Replica().Start(), func() int {
		lock, err := os.ReadFile(filepath.Join(dir, "postgres", "postmaster.pid"))
		require.NoError(t, err)
		pid, err := strconv.Atoi(strings.Fields(string(lock))[0])
		require.NoError(t, err)
		return pid
	}
}

// withDescendants acts on a process before it lists the children, so that one born meanwhile is not missed.
func withDescendants(pid int, act func(pid int)) {
	act(pid)
	statuses, _ := filepath.Glob("/proc/[0-9]*/status")
	for _, path := range statuses {
		if status, _ := os.ReadFile(path); strings.Contains(string(status), fmt.Sprintf("\nPPid:\t%d\n", pid)) {
			child, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			withDescendants(child, act)
		}
	}
}

// freeze stops a process and its descendants, and returns what sends them all the next signal.
func freeze(t *testing.T, pid int) (signal func(syscall.Signal)) {
	var frozen []int
	withDescendants(pid, func(pid int) {
		if syscall.Kill(pid, syscall.SIGSTOP) == nil {
			frozen = append(frozen, pid)
		}
	})
	signal = func(next syscall.Signal) {
		for _, pid := range frozen {
			_ = syscall.Kill(pid, next)
		}
		frozen = nil
	}
	t.Cleanup(func() { signal(syscall.SIGCONT) })
	return signal
}

// refuseWrites makes every write to a file fail in a process and its descendants, as on a full disk.
// Unlike chmod, it holds for root and for files that are already open.
func refuseWrites(t *testing.T, pid int) (restore func()) {
	limitTo := func(size string) {
		withDescendants(pid, func(pid int) {
			process := fmt.Sprint("/proc/", pid)
			var owner syscall.Stat_t
			if syscall.Stat(process, &owner) != nil {
				return
			}
			// A process's limits are its owner's to set, and under root the private Postgres has another owner.
			command := exec.Command("prlimit", "--pid", strconv.Itoa(pid), "--fsize="+size+":")
			if os.Geteuid() == 0 {
				command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: owner.Uid, Gid: owner.Gid}}
			}
			// A process that has just ended needs no limit.
			if output, err := command.CombinedOutput(); err != nil {
				if status, _ := os.ReadFile(process + "/status"); strings.Contains(string(status), "VmSize") {
					t.Errorf("prlimit: %v: %s", err, output)
				}
			}
		})
	}
	limitTo("0")
	restore = sync.OnceFunc(func() { limitTo("unlimited") })
	t.Cleanup(restore)
	return restore
}

func TestACrashOfPostgresLosesNoAnswersAuditRow(t *testing.T) {
	t.Parallel()
	one, other, postmaster := onOwnPostgres(t)
	load, callers := loadOn(t, one, other)
	curator, owner := one.User("owner").Curator(), other.User("owner")
	for range 2 {
		freeze(t, postmaster())(syscall.SIGKILL)
		load.AwaitAnswers(callers...)
	}
	load.RequireAudited(one.Postgres())
	one.AwaitReady(true)
	other.AwaitReady(true)
	requireAnAskCrosses(t, curator, owner, owner.Subscribe(UpdatesOp, nil), "deploy")
	requireIntact(t, one)
}

func TestNothingWaitsForEverOnADatabaseThatHangs(t *testing.T) {
	t.Parallel()
	one, other, postmaster := onOwnPostgres(t)
	load, callers := loadOn(t, one, other)
	owner := one.User("owner")
	curator := owner.Curator()
	curator.Check(Shell("pwd"))

	signal := freeze(t, postmaster())
	var calls sync.WaitGroup
	for name, call := range map[string]func() (Response, error){
		"a check":    func() (Response, error) { return callers[0].Send(CheckOp, Vars{"input": function("load")}) },
		"an ask":     func() (Response, error) { return curator.Send(CheckOp, Vars{"input": Shell("deploy")}) },
		"a query":    func() (Response, error) { return owner.Send(AuditOp, nil) },
		"a change":   func() (Response, error) { return owner.Send(CallerOp, Vars{"input": Vars{"name": "agent"}}) },
		"a newcomer": func() (Response, error) { return other.User("stranger").Send(viewerOp, nil) },
	} {
		for range 30 { // More than the pool holds.
			calls.Go(func() {
				if response, err := call(); assert.NoError(t, err, name) {
					assert.Equal(t, "unavailable", response.Code(), name)
				}
			})
		}
	}
	one.AwaitReady(false)
	status, _ := owner.Get("/healthz")
	assert.Equal(t, http.StatusOK, status, "a restart would not help")
	assert.Equal(t, "0", metric(owner.On(one), "gatehouse_ready"))
	calls.Wait()
	require.Eventually(t, func() bool { return strings.Contains(one.Log(), "could not expire requests") }, Patience, Tick)
	other.Stop()

	signal(syscall.SIGCONT)
	one.AwaitReady(true)
	load.AwaitAnswers(callers[0])
	load.RequireAudited(one.Postgres())
	requireIntact(t, one)
}

func TestNothingIsAllowedWhileThePrivatePostgresCannotWrite(t *testing.T) {
	t.Parallel()
	server := New(t)
	server.DatabaseURL = ""
	load, callers := loadOn(t, server.Start())

	restore := refuseWrites(t, server.PID())
	for range 10 {
		require.Equal(t, "unavailable", resultOf(callers[0], function("load")))
	}
	server.AwaitReady(false)
	restore()

	server.AwaitReady(true)
	load.AwaitAnswers(callers...)
	instance, err := postgres.Attach(t.Context(), server.DataDir)
	require.NoError(t, err)
	defer func() { assert.NoError(t, instance.Stop()) }()
	database, err := pgx.Connect(t.Context(), instance.URL())
	require.NoError(t, err)
	defer database.Close(t.Context())
	load.RequireAudited(database)
	requireIntact(t, server)
}

func TestWithAnOutsidePostgresAnUnwritableFolderStopsOnlyWhatNeedsIt(t *testing.T) {
	t.Parallel()
	one, other := twoReplicas(t)
	load, callers := loadOn(t, one, other)
	owner := one.User("owner")
	profileIDs(owner)
	before := filesIn(t, profileHome(t, one, "owner_default"))

	restore := refuseWrites(t, one.PID())
	one.AwaitReady(false)
	assert.Equal(t, "hermes_skill_toggle_failed", owner.Try(switchSkillOp, Vars{"id": "owner_default", "name": "writer", "on": false}).Code())
	assert.Equal(t, before, filesIn(t, profileHome(t, one, "owner_default")))
	assert.Empty(t, settingEvents(one, "profileSkill.set").Array())
	assert.NotEmpty(t, one.User("stranger").Try(switchSkillOp, Vars{"id": "stranger_default", "name": "writer", "on": false}).Code())
	load.AwaitAnswers(callers...)
	restore()

	one.AwaitReady(true)
	switchSkill(owner, "owner_default", "writer", false)
	switchSkill(one.User("stranger"), "stranger_default", "writer", false)
	load.RequireAudited(one.Postgres())
}
