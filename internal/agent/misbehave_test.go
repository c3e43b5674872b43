package agent_test

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/agenttest"
	"github.com/gatehouse-agents/gatehouse/internal/agent/hermes"
	"github.com/gatehouse-agents/gatehouse/internal/agent/reasonix"
)

func TestBadBehaviour(t *testing.T) {
	w := newWorld(t, fake)
	permit := w.host.Permit

	for how, want := range map[string]string{
		"exit": "exited with status 3", "huge": "more than 10 MiB", "asks": "too many requests", "refuse": "reported an error: bad key [token]",
	} {
		w.spec.Prompt = "misbehave:" + how
		w.host.Permit = func(ctx context.Context, _ agent.Request) (agent.Verdict, error) {
			<-ctx.Done()
			return agent.Verdict{}, ctx.Err()
		}
		outcome, err := w.try(t.Context())
		require.Error(t, err, how)
		assert.Contains(t, cause(err), want)
		assert.NotEmpty(t, outcome.SessionID)
		assert.NotContains(t, cause(err), "gave up", "standard error is for the log")
		assert.NotContains(t, err.Error(), w.spec.Token)
	}
	w.host.Permit = permit

	w.spec.Prompt = "misbehave:garbage"
	w.run()
	assert.Equal(t, "still here", w.text())

	w.spec.Prompt = "misbehave:flood"
	w.run()
	assert.Len(t, w.events, 50_000)
	assert.True(t, strings.HasSuffix(w.text(), " 49998 49999 "))

	w.spec.Prompt = "misbehave:always"
	w.run()
	assert.Equal(t, "chose:", w.text())

	w.spec.Prompt = "misbehave:hang"
	w.host.Event = func(agent.Event) { panic("a fault in the host") }
	_, err := w.try(t.Context())
	require.ErrorContains(t, err, "a fault in the host")
	assert.NotContains(t, cause(err), "fault in the host")
}

func TestCancelLeavesNoProcess(t *testing.T) {
	w := newWorld(t, fake)
	marker := rand.Text()
	ctx, cancel := context.WithCancel(t.Context())
	w.spec.Prompt = "misbehave:spawn " + marker
	w.host.Event = func(agent.Event) {
		assert.Eventually(t, func() bool { return alive(marker) }, time.Minute, 10*time.Millisecond)
		cancel()
	}
	outcome, err := w.try(ctx)
	require.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, "cancelled", outcome.StopReason)
	assert.False(t, alive(marker))
}

func TestAnAskThatDoesNotFinishDenies(t *testing.T) {
	for id, call := range map[string]func(string) reply{reasonix.ID: bash, hermes.ID: terminal} {
		t.Run(id, func(t *testing.T) {
			w := newWorld(t, id)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			w.host.Permit = func(ask context.Context, request agent.Request) (agent.Verdict, error) {
				if strings.HasSuffix(request.Checks[0].Resource, "/x") {
					return agent.Verdict{Allowed: true}, errors.New("the audit row was not written")
				}
				cancel()
				<-ask.Done()
				return agent.Verdict{Allowed: true}, nil
			}
			_, err := w.try(ctx, call("touch "+w.root+"/x"), call("touch "+w.root+"/y"))
			require.ErrorIs(t, err, context.Canceled)
			assert.NoFileExists(t, w.root+"/x")
			assert.NoFileExists(t, w.root+"/y")
		})
	}
}

func TestProgramsThatDoNotStart(t *testing.T) {
	w := newWorld(t, "mute", func(config *agent.Config) {
		config.StartTimeout = 100 * time.Millisecond
		config.Programs = map[string]agent.Program{"mute": {Command: agenttest.Fake(t), Args: []string{"mute"}}}
	})
	_, err := w.try(t.Context())
	require.Error(t, err)
	assert.Contains(t, cause(err), "did not open a session in time")

	script := t.TempDir() + "/agent"
	require.NoError(t, writeExecutable(script, "#!/opt/not-there/python\n"))
	w = newWorld(t, "script", func(config *agent.Config) { config.Programs = map[string]agent.Program{"script": {Command: script}} })
	_, err = w.try(t.Context())
	require.Error(t, err)
	assert.Contains(t, cause(err), "--agent-path")
}

func TestScriptsStartWithInterpretersOutsideTheSystemFolders(t *testing.T) {
	dir := t.TempDir()
	shell, err := os.ReadFile("/bin/sh")
	require.NoError(t, err)
	for _, folder := range []string{"/runtime/bin", "/runtime/lib", "/tools"} {
		require.NoError(t, os.MkdirAll(dir+folder, 0o755))
	}
	require.NoError(t, errors.Join(
		writeExecutable(dir+"/runtime/bin/own-shell", string(shell)), os.Rename(agenttest.Fake(t), dir+"/runtime/lib/agent"),
		writeExecutable(dir+"/tools/helper", "#!"+dir+"/runtime/bin/own-shell\nexec "+dir+"/runtime/lib/agent acp\n"),
	))
	t.Setenv("PATH", dir+"/runtime/bin:"+dir+"/tools:"+os.Getenv("PATH"))
	start := func(script string, paths ...string) error {
		command := t.TempDir() + "/agent"
		require.NoError(t, writeExecutable(command, script))
		w := newWorld(t, "own", func(config *agent.Config) {
			config.Programs, config.Paths = map[string]agent.Program{"own": {Command: command}}, paths
		})
		w.spec.Prompt = "misbehave:garbage"
		_, err := w.try(t.Context())
		return err
	}
	for _, first := range []string{"#!" + dir + "/runtime/bin/own-shell", "#! /usr/bin/env -S own-shell -e"} {
		require.NoError(t, start(first+"\nexec "+dir+"/runtime/lib/agent acp\n"), first)
	}
	const needsMore = "#!/bin/sh\nhelper || exit 1\n"
	assert.Regexp(t, "status 1 .*--agent-path", cause(start(needsMore)))
	require.NoError(t, start(needsMore, dir))
}
