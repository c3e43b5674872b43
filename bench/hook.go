package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/tidwall/gjson"
)

const startsPerRound = 50

// start is a command line that a shell runs anew for each tool call, as an agent runs its hook.
type start struct {
	line  string
	input []byte
	want  string
}

// laptop is a throwaway home, in which Claude Code's hook is installed.
type laptop struct {
	home, work string
	// hook is the command line in the agent's settings, and curl one that posts its input with the hook's token.
	hook, curl string
}

func (l *lab) laptop(g *gatehouse) *laptop {
	home := must(filepath.EvalSymlinks(must(os.MkdirTemp(l.dir, ""))))
	p := &laptop{home: home, work: filepath.Join(home, "work")}
	check(os.Mkdir(p.work, 0o700))
	check(os.WriteFile(filepath.Join(p.work, "notes.md"), []byte("A note.\n"), 0o600))
	connect := p.command(must(filepath.Abs(*gatehousePath)), "connect", "claude-code", "--trust", p.work)
	connect.Env = append(connect.Env, "GATEHOUSE_URL=http://"+g.address, "GATEHOUSE_TOKEN="+userToken(userOf(0)))
	if output, err := connect.CombinedOutput(); err != nil {
		panic(fmt.Sprintf("connect: %v\n%s", err, output))
	}
	p.hook = gjson.GetBytes(must(os.ReadFile(home+"/.claude/settings.json")), "hooks.PreToolUse.0.hooks.0.command").Str
	records := must(filepath.Glob(home + "/*/gatehouse/hooks/claude-code.json"))
	records = append(records, must(filepath.Glob(home+"/Library/*/gatehouse/hooks/claude-code.json"))...)
	token := gjson.GetBytes(must(os.ReadFile(records[0])), "token").Str
	p.curl = fmt.Sprintf("curl -sS -H 'Content-Type: application/json' -H 'Authorization: Bearer %s' -d @- http://%s/graphql || exit 2", token, g.address)
	return p
}

func (p *laptop) command(program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.Dir, command.Env = p.work, []string{"HOME=" + p.home, "PATH=" + os.Getenv("PATH")}
	return command
}

// took is from the start of the shell to its exit.
func (p *laptop) took(s start) time.Duration {
	command := p.command("/bin/sh", "-c", s.line)
	command.Stdin = bytes.NewReader(s.input)
	began := time.Now()
	output, err := command.CombinedOutput()
	took := time.Since(began)
	if err != nil || !bytes.Contains(output, []byte(s.want)) {
		panic(fmt.Sprintf("%s was not allowed: %v\n%s", s.input, err, output))
	}
	return took
}

// medians runs the contenders in turn, one at a time, with another going first each time.
func (p *laptop) medians(contenders ...start) (medians []time.Duration) {
	times := make([][]time.Duration, len(contenders))
	for turn := range *rounds * startsPerRound {
		for place := range contenders {
			i := (turn + place) % len(contenders)
			times[i] = append(times[i], p.took(contenders[i]))
		}
	}
	for _, all := range times {
		slices.Sort(all)
		medians = append(medians, all[len(all)/2])
	}
	return medians
}

func hookAgainstCurl(l *lab) {
	g := l.gatehouse(1000, callersPerUser)
	p := l.laptop(g)
	file := filepath.Join(p.work, "notes.md")
	const longLine = "git diff --stat && grep -rn TODO . | head -20; sed -n 1,5p notes.md"
	for _, call := range []struct {
		name, tool   string
		input, check object
		hasTarget    bool
	}{
		{"`git status`", "Bash", object{"command": "git status"}, object{"permissionType": "COMMAND_LINE", "resource": "git status"}, true},
		{"a file read", "Read", object{"file_path": file}, object{"permissionType": "FILE_ACCESS", "resource": file, "access": "READ"}, true},
		{"an edit", "Edit", object{"file_path": file, "old_string": "A", "new_string": "One"}, object{"permissionType": "FILE_ACCESS", "resource": file, "access": "WRITE"}, true},
		{"four commands that search a folder", "Bash", object{"command": longLine}, object{"permissionType": "COMMAND_LINE", "resource": longLine}, false},
	} {
		call.check["cwd"] = p.work
		before := g.auditRows()
		got := p.medians(
			start{p.hook, must(json.Marshal(object{"session_id": "bench", "cwd": p.work, "tool_name": call.tool, "tool_input": call.input})), `"permissionDecision":"allow"`},
			start{p.curl, must(json.Marshal(object{"query": checkOp, "variables": object{"input": call.check}})), `"result":"ALLOWED"`},
		)
		if g.auditRows()-before < int64(2**rounds*startsPerRound) {
			panic("a call has no audit row")
		}
		measure, result := "The hook against `curl`, median: "+call.name, fmt.Sprintf("%s against %s (%.2f×)", ms(got[0]), ms(got[1]), got[0].Seconds()/got[1].Seconds())
		if call.hasTarget {
			judge(measure, "no slower", got[0] <= got[1], "%s", result)
		} else {
			note(measure, "%s", result)
		}
	}
}
