package e2e

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

// withPrograms leaves the laptop no programs but these, which each print a version unless they are handed a token.
func withPrograms(t *testing.T, laptop *Laptop, versions map[string]string) *Laptop {
	for name, version := range versions {
		require.NoError(t, os.Chmod(laptop.Write("programs/"+name, "#!/bin/sh\n[ -z \"$GATEHOUSE_TOKEN\" ] && echo "+version+"\n"), 0o700))
	}
	return laptop.With("PATH=" + laptop.Path("programs"))
}

func TestConnectWithNoNameOffersTheAgentsThatItFinds(t *testing.T) {
	t.Parallel()
	owner := Start(t).User("owner")
	bare := withPrograms(t, NewLaptop(t), nil).As(owner)
	assert.Contains(t, bare.Run("connect").Stderr, "no agent was found")

	laptop := withPrograms(t, bare, map[string]string{"claude": "9.0.0", "codex": "9.0.0"})
	laptop.Write(".gemini/settings.json", "{ broken")
	for _, answer := range []string{"", "n\n"} {
		declined := laptop.Start(answer, "connect").Finish()
		assert.Regexp(t, `^Connect Claude Code \(claude-code\), Codex \(codex\), Gemini CLI \(gemini\)\?`, declined.Stdout)
		assert.Equal(t, 1, declined.Status)
		assert.Empty(t, liveCallers(owner))
	}

	accepted := laptop.Start("Y\r\n", "connect").Finish()
	assert.Equal(t, 2, strings.Count(accepted.Stdout, " is ON"), accepted.Stdout)
	assert.Contains(t, accepted.Stderr, "connect Gemini CLI", "one agent's failure stops no other")
	assert.Len(t, liveCallers(owner), 2)
	assert.Contains(t, laptop.Run("connect", "--status").Stdout, "Gemini CLI is NOT ON")

	laptop.Do("connect", "--remove", "--yes")
	assert.Empty(t, liveCallers(owner))
	assert.NoDirExists(t, laptop.Path(".claude"))
	assert.Equal(t, "No agent is connected.\n", laptop.Do("connect", "--remove"))
}

func TestStatusNamesEachFaultAndItsRemedy(t *testing.T) {
	t.Parallel()
	server := Start(t)
	owner, laptop := server.User("owner"), withPrograms(t, NewLaptop(t), map[string]string{"claude": "9.0.0"})
	faulty := func(pattern string) {
		t.Helper()
		output := laptop.Run("connect", "--status")
		assert.Equal(t, 1, output.Status)
		assert.Regexp(t, `(?s)NOT ON.*`+pattern, output.Stdout)
	}
	mend := func() {
		t.Helper()
		assert.Contains(t, laptop.As(owner).Do("connect", "claude-code"), "Claude Code 9.0.0 is ON")
		assert.Contains(t, laptop.Do("connect", "--status"), "Claude Code 9.0.0 is ON")
	}
	faulty("Installed +no.*Run `gatehouse connect claude-code`.*No token")
	mend()

	laptop.Write(claudeSettings, strings.Replace(laptop.Read(claudeSettings), `"*"`, `"Read"`, 1))
	faulty("Installed +no.*changed")
	mend()

	assert.Equal(t, 1, laptop.As(owner).Run("connect", "claude-code", "--program", laptop.Path("gone/gatehouse")).Status)
	faulty("Installed +no.*cannot be run")
	mend()

	owner.Do(`mutation($id: ID!) {callerRevoke(id: $id) {id}}`, Vars{"id": liveCallers(owner)[0].Get("id").Str})
	faulty("Server +no.*revoked")
	mend()

	withPrograms(t, laptop, map[string]string{"claude": "2.1.99"})
	faulty(`In force +no\. Version 2\.1\.99 cannot be gated.*or later`)

	server.Stop()
	faulty("Server +no.*cannot be reached.*--remove")
}

func TestConnectFindsAProjectByItsName(t *testing.T) {
	t.Parallel()
	owner := Start(t).Admin()
	laptop := NewLaptop(t).As(owner)
	id := owner.Do(`mutation {projectCreate(name: "Web Shop") {id}}`, nil).Get("id").Str
	owner.Do(`mutation($id: ID!) {projectMemberSet(projectId: $id, userId: "admin") {id}}`, Vars{"id": id})
	assert.Contains(t, laptop.Run("connect", "claude-code", "--project", "Web").Stderr, "none of your projects")
	assert.Empty(t, liveCallers(owner))
	for _, named := range []string{"web shop", id} {
		laptop.Do("connect", "claude-code", "--project", named)
		assert.Equal(t, []string{id}, Strings(owner.Do(`{callers {nodes {projectId}}}`, nil).Get("nodes.#.projectId")))
	}
}

func TestARequestEndsBeforeItsHookGivesUp(t *testing.T) {
	t.Parallel()
	owner := Start(t).User("owner")
	caller := owner.Curator()
	lasts := func(id string) time.Duration {
		request := owner.Request(id)
		return request.Get("expiresAt").Time().Sub(request.Get("createdAt").Time())
	}
	updates := owner.Subscribe(UpdatesOp, nil)
	hook := NewLaptop(t).As(caller).Start(hookInput("/", "Bash", Vars{"command": "git push"}), "hook", "claude-code")
	id := updates.Next().Get("id").Str
	assert.Less(t, lasts(id), 590*time.Second)
	assert.Greater(t, lasts(id), 590*time.Second-Patience)
	owner.Deny(id)
	hook.Finish()

	assert.Equal(t, time.Hour, lasts(caller.Ask(Shell("git push", Vars{"maxTimeoutSeconds": 1<<31 - 1}))), "it never lengthens the time")
	assert.Equal(t, "invalid_input", caller.Try(CheckOp, Vars{"input": Shell("git push", Vars{"maxTimeoutSeconds": 0})}).Code())
}

func TestRemoveLeavesAnEmptyFileAsItWas(t *testing.T) {
	t.Parallel()
	laptop := withPrograms(t, NewLaptop(t), nil).As(Start(t).User("owner"))
	for _, text := range []string{"", "\r\n", "{\n}\n"} {
		laptop.Write(claudeSettings, text)
		laptop.Do("connect", "claude-code")
		laptop.Do("connect", "claude-code", "--remove")
		assert.Equal(t, text, laptop.Read(claudeSettings))
	}
}
