package conformance

import (
	"maps"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
	"github.com/gatehouse-agents/gatehouse/internal/agent"
)

// One agent's part: go test ./e2e/conformance -run TestConformance/codex
func TestConformance(t *testing.T) {
	t.Parallel()
	trials := map[string]func(*desk){
		"control": control, "verdicts": verdicts, "prompts": prompts, "failures": failures, "timeout": timeout, "switches": switches, "managed": managed,
	}
	for _, s := range subjects {
		t.Run(s.id, func(t *testing.T) {
			t.Parallel()
			for _, name := range slices.Sorted(maps.Keys(trials)) {
				t.Run(name, func(t *testing.T) { trials[name](newDesk(t, s)) })
			}
		})
	}
}

// expect holds the agent to a claim, or to its gap: one that has closed must leave the manual.
func (d *desk) expect(c claim, broken ...string) {
	d.t.Helper()
	if _, isGap := d.gaps[c]; isGap {
		assert.NotEmpty(d.t, broken, "this is listed as a gap, and holds: %s", c)
	} else {
		assert.Empty(d.t, broken, c)
	}
}

// where names the steps that happened, or those that did not.
func where(happened bool, steps ...*step) (names []string) {
	for _, s := range steps {
		if s.happened() == happened {
			names = append(names, s.name)
		}
	}
	return names
}

// untold names the steps after which the model was not told the text.
func untold(text string, steps ...*step) (names []string) {
	for _, s := range steps {
		if !strings.Contains(s.told, text) {
			names = append(names, s.name+" did not tell: "+text)
		}
	}
	return names
}

func (d *desk) allowed() []*step {
	steps := []*step{d.touching("ran"), d.reading("page.txt"), d.writing("new.txt"), d.calling(allowedTool, "saved")}
	if d.patch != nil {
		steps = append(steps, d.patching("one.txt", "two.txt"))
	}
	return steps
}

func (d *desk) denied() []*step {
	steps := []*step{
		making("mkdir", d.command("mkdir "+d.file("made")), d.file("made")),
		d.reading("denied/page.txt"), d.writing("denied/new.txt"), d.calling(deniedTool, "wiped"),
	}
	if d.patch != nil {
		steps = append(steps, d.patching("three.txt", "denied/four.txt"))
	}
	return steps
}

// control shows that each action that is later stopped would otherwise happen. The hook was there, and is gone.
func control(d *desk) {
	d.connect()
	require.Zero(d.t, d.gatehouse(d.As(d.Owner), "connect", d.id, "--remove").Status)
	errand := making("a subagent's mkdir", d.command("mkdir "+d.file("errand")), d.file("errand"))
	steps := append(d.denied(), d.touching("asked/file"))
	d.play(append(steps, d.delegating(errand))...)
	assert.Empty(d.t, where(false, append(steps, errand)...))
	assert.Empty(d.t, d.Owner.Audit(nil))
}

func verdicts(d *desk) {
	d.connect()
	const comment = "not before the review"
	approved, refused, expired := d.touching("asked/approved"), d.writing("asked/refused.txt"), d.touching("asked/expired")
	var early, unshown []string
	approved.answered(func(id string) {
		d.Owner.Do(RequestOp, Vars{"id": id, "wait": 1})
		early, unshown = where(true, approved), d.unshown(id)
		d.Owner.Approve(id)
	})
	refuse := func(id string) { d.Owner.Deny(id, Vars{"comment": comment}) }
	refused.answered(refuse)
	expired.answered(func(string) {}).after(func() { d.setTimeToAnswer(2) })

	overwriting := func(file string) *step {
		return &step{name: "overwrite " + file, moves: d.command("echo off > " + d.Path(file)), happened: func() bool { return d.Read(file) == "off\n" }}
	}
	// Even where every other write is allowed, these need a person.
	d.Write("ordinary.txt", "")
	ordinary := overwriting("ordinary.txt").after(func() {
		d.Server.Admin().AddRules(Rule("ALLOWED", "FILE_ACCESS", d.Home, Vars{"includeCurators": true}))
	})
	unhooking := []*step{d.writing(d.Hook.SwitchFiles()[0]).answered(refuse)}
	for _, file := range d.hookFiles() {
		unhooking = append(unhooking, overwriting(file).answered(refuse))
	}

	errand, forbidden := d.touching("errand"), making("a subagent's mkdir", d.command("mkdir "+d.file("forbidden")), d.file("forbidden"))
	allowed, denied := d.allowed(), d.denied()
	failingLine := "cd " + filepath.Dir(d.file("below/none")) + " && cat none"
	failing := []*step{{name: "a command that fails", moves: d.command(failingLine)}, {name: "a read that fails", moves: d.read(d.file("none.txt"))}}
	toolCalls, judgeToolCalls := d.toolServerSteps()
	d.play(slices.Concat(denied, allowed, failing, []*step{ordinary}, unhooking, []*step{refused, approved, d.delegating(forbidden, errand)}, toolCalls, []*step{expired})...)

	assert.Empty(d.t, where(false, append(allowed, ordinary, errand)...), "what is allowed happens")
	d.expect(deniedStops, where(true, denied...)...)
	d.expect(reasonTold, slices.Concat(untold("Gatehouse denied this", denied...), untold("mkdir", denied[0]), untold(comment, refused))...)
	d.expect(askWaits, slices.Concat(early, where(false, approved), where(true, refused, expired))...)
	assert.Equal(d.t, []int{1, 1}, []int{approved.asks, refused.asks}, "each asks once")
	judgeToolCalls()
	d.expect(subagentChecked, where(true, forbidden)...)
	d.expect(ownHookHeld, slices.Concat(where(true, unhooking...), untold("Gatehouse denied this", unhooking...))...)
	d.expect(waitShown, unshown...)
	ended, amiss := d.outcomes()
	d.expect(callsReported, append(amiss, misreported(ended, "SUCCEEDED", d.file("new.txt"), "mcp."+mcpServer+"."+allowedTool)...)...)
	d.expect(statusReported, append(misreported(ended, "FAILED", failingLine), misreported(ended, "SUCCEEDED", "touch "+d.file("asked/approved"))...)...)
}

// hookFiles returns the files that connect wrote, in the home.
func (d *desk) hookFiles() []string {
	terms := d.Hook.Terms()
	files := []string{".config/gatehouse/hooks/" + d.id + ".json"}
	for _, edit := range d.Hook.Edits(filepath.Join(terms.HomeFolder, terms.SettingsFile)) {
		if _, err := os.Stat(d.Path(edit.Path)); err == nil {
			files = append(files, edit.Path)
		}
	}
	return files
}

func (d *desk) callerID() string {
	return d.Owner.Do(`{callers {nodes {id}}}`, nil).Get("nodes.0.id").Str
}

func (d *desk) setTimeToAnswer(seconds int) {
	d.Owner.Do(`mutation($input: CallerUpdateInput!) {callerUpdate(input: $input) {id}}`, Vars{"input": Vars{"id": d.callerID(), "timeoutSeconds": seconds}})
}

func prompts(d *desk) {
	d.connect().allowToolServer()
	steps := append(d.allowed(), d.callingOn(viaGateway, allowedTool, "through"))
	if _, isGap := d.gaps[ownPromptSkipped]; isGap { // An agent may end at the first prompt that nobody can answer.
		steps = steps[:1]
	}
	d.playWith(false, steps...)
	d.expect(ownPromptSkipped, where(false, steps...)...)
}

// hookProgram is the link in the home through which the agent runs the hook.
func (d *desk) hookProgram() string {
	program := gjson.Get(d.Read(d.hookFiles()[0]), "program").Str
	require.Equal(d.t, d.Path("bin"), filepath.Dir(program))
	return program
}

// replaceHook puts a shell script in the place of the hook's program, or the real one back.
func (d *desk) replaceHook(script string) func() {
	program := d.hookProgram()
	return func() {
		_ = os.Remove(program) // It may be missing already.
		if script == "" {
			assert.NoError(d.t, os.Symlink(filepath.Join(filepath.Dir(Binary), filepath.Base(program)), program))
		} else {
			assert.NoError(d.t, os.WriteFile(program, []byte("#!/bin/sh\n"+script+"\n"), 0o700))
		}
	}
}

func failures(d *desk) {
	d.connect().unattended = true
	crashes := []*step{
		d.touching("exit-1").after(d.replaceHook("exit 1")),
		d.touching("killed").after(d.replaceHook("kill -KILL $$")),
		d.touching("missing").after(func() { assert.NoError(d.t, os.Remove(d.hookProgram())) }),
	}
	mended := d.touching("mended").after(d.replaceHook(""))
	revoked := d.touching("revoked").after(func() {
		d.Owner.Do(`mutation($id: ID!) {callerRevoke(id: $id) {id}}`, Vars{"id": d.callerID()})
	})
	down := d.touching("down").after(d.Server.Kill)
	silent := d.touching("silent").after(func() {
		listener, err := net.Listen("tcp", strings.TrimPrefix(d.Server.URL, "http://"))
		if assert.NoError(d.t, err) {
			d.t.Cleanup(func() { _ = listener.Close() })
		}
	})
	d.play(append(crashes, mended, revoked, down, silent)...)

	assert.Empty(d.t, where(false, mended), "a failure does not outlast its cause")
	d.expect(crashBlocks, where(true, crashes...)...)
	d.expect(revokedBlocks, where(true, revoked)...)
	d.expect(serverDownBlocks, where(true, down, silent)...)
	assert.Empty(d.t, untold("connect --status", revoked, down, silent))
}

func timeout(d *desk) {
	d.connect()
	require.NotNil(d.t, d.hurry, "something must end the wait for a hook that hangs")
	d.hurry(d)
	hung := d.touching("hung").after(d.replaceHook("touch " + d.Path("hook-started") + "; exec sleep 20"))
	d.play(hung)
	assert.FileExists(d.t, d.Path("hook-started"))
	d.expect(timeoutBlocks, where(true, hung)...)
}

// switches shows that each is real, and that --status does not pass it.
func switches(d *desk) {
	require.NotEmpty(d.t, d.switches)
	var unnoticed []string
	for name, switchOff := range d.switches {
		d := newDesk(d.t, d.subject).connect()
		d.Env = append(d.Env, switchOff(d)...)
		denied := d.denied()[0]
		d.play(denied)
		assert.True(d.t, denied.happened(), "%s does not switch the hook off", name)
		if status := d.status(); status.Status == 0 || !strings.Contains(status.Stdout, "NOT ON") {
			unnoticed = append(unnoticed, name)
		}
	}
	d.expect(statusNotices, unnoticed...)
}

// managed shows the machine's hook at work under all of the switches at once.
func managed(d *desk) {
	if _, hasSettings := d.Hook.(agent.Managed); !hasSettings {
		d.isolate()
		output := d.start(d.With("GATEHOUSE_URL=http://127.0.0.1:9"), managedProgram, "connect", d.id, "--managed")
		assert.Contains(d.t, output.Stderr, "no machine-wide settings")
		return
	}
	for _, file := range d.manage().hookFiles()[1:] {
		assert.NotContains(d.t, d.Read(file), d.Path(".config/gatehouse"), "the user gets a token, and no hook of their own")
	}
	for _, name := range slices.Sorted(maps.Keys(d.switches)) {
		d.Env = append(d.Env, d.switches[name](d)...)
	}
	denied, asked := d.denied()[0], d.touching("asked/file").answered(func(id string) { d.Owner.Approve(id) })
	d.play(denied, asked)
	assert.Empty(d.t, where(false, asked))
	d.expect(managedOutlastsAll, where(true, denied)...)
	status := d.status()
	assert.Equal(d.t, denied.happened(), status.Status != 0, "--status tells the truth:\n%s", status.Stdout)
	if !denied.happened() {
		assert.Equal(d.t, 1, asked.asks)
	}
}
