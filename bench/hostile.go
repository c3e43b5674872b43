package main

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

const (
	pendingDiffs     = 20
	diffBytes        = 240_000
	inboxSubscribers = 20
	hostileAtOnce    = 4
)

func aliases(count int, field string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "a%d: %s ", i, field)
	}
	return text.String()
}

// longLine has 400 commands, and is just under the largest size.
func longLine() object {
	commands := make([]string, 400)
	for i := range commands {
		commands[i] = fmt.Sprint("cat", strings.Repeat(fmt.Sprintf(" data/%03d/a.txt", i), 20))
	}
	return object{"permissionType": "COMMAND_LINE", "resource": strings.Join(commands, " && "), "cwd": "/srv/work"}
}

// peakMemory fills an inbox with diffs, subscribes to it, and sends small requests that ask for large answers.
func peakMemory(l *lab) {
	g := l.gatehouse(1000, 0)
	curator, plain, owner := must(g.register("owner", true)), must(g.register("owner", false)), userToken("owner")
	for i := range pendingDiffs {
		diff := strings.Repeat(fmt.Sprintf("+%078d\n", i), diffBytes/80)
		must(g.do(curator.token, askOp, object{"input": object{"permissionType": "COMMAND_LINE", "resource": "deploy", "diff": diff, "timeoutSeconds": 3600}}))
	}
	inbox := make([]*subscriber, inboxSubscribers)
	inParallel(len(inbox), func(i int) (err error) {
		inbox[i], err = g.subscribe("owner", "id diff")
		return err
	})
	for range pendingDiffs {
		for _, s := range inbox {
			s.await("PENDING")
		}
	}
	note("Peak memory, with 20 pending diffs of 240 KB and 20 subscribers", "%.0f MB", g.peakMB())

	diffs := func(copies int) string { return "{permissionRequests {nodes {" + aliases(copies, "diff") + "}}}" }
	traces := func(copies int) string {
		return "query($input: PermissionInput!) {permissionEvaluate(input: $input) {" + aliases(copies, "trace {part}") + "}}"
	}
	line, batch := object{"input": longLine()}, object{"input": slices.Repeat([]object{questions(g.rules, 1)[0].input()}, 1000)}
	for _, request := range []struct {
		token, query string
		variables    object
		refused      bool
	}{
		{owner, diffs(100), nil, true},
		{plain.token, traces(300), line, true},
		{plain.token, "mutation($input: [PermissionInput!]!) {" + aliases(400, "permissionCheckBatch(input: $input) {result}") + "}", batch, true},
		// These pass the limits on a query, and stand on either side of the one on a response.
		{owner, diffs(20), nil, true},
		{owner, diffs(6), nil, false},
		{plain.token, traces(10), line, true},
		{plain.token, traces(2), line, false},
		{plain.token, "mutation($input: [PermissionInput!]!) {permissionCheckBatch(input: $input) {" + aliases(20, "trace {stage}") + "}}", batch, false},
	} {
		inParallel(hostileAtOnce, func(int) error {
			_, err := g.do(request.token, request.query, request.variables)
			switch {
			case !request.refused:
				return err
			case err == nil || !strings.Contains(err.Error(), "limit_exceeded"):
				return fmt.Errorf("%.100s was not refused: %w", request.query, err)
			}
			return nil
		})
	}
	for _, s := range inbox {
		check(s.socket.CloseNow())
	}
	peak := g.peakMB()
	judge("The same, after requests for very large answers", "300 MB", peak < 300, "%.0f MB", peak)
}

// fairness times others' checks while one caller keeps 64 connections busy with lines that are slow to decide.
func fairness(l *lab) {
	g := l.gatehouse(1000, callersPerUser)
	others := g.checks()
	others.connections = 4
	alone := others.turn(*roundTime).p99
	note("Checks on four connections, p99", "%s", ms(alone))

	expanding := object{"permissionType": "COMMAND_LINE", "resource": strings.Repeat("cat {a..z}{a..z}{1..3};", 7), "cwd": "/srv/work"}
	for _, flood := range []struct {
		name  string
		input object
	}{{"lines of 120 KB", longLine()}, {"short lines that expand to 14,000 words", expanding}} {
		flooder := must(g.register(userOf(0), false)) // The others are this user's callers too.
		heavy := &load{address: g.address, shots: []shot{post("/graphql", flooder.token, object{"query": checkOp, "variables": object{"input": flood.input}}, `"result":`)}}
		p99s := make([]time.Duration, *rounds)
		for round := range p99s {
			heavy.beside = func(<-chan struct{}) error {
				p99s[round] = others.run(*roundTime).p99
				return nil
			}
			heavy.run(*roundTime)
		}
		p99 := quantile(p99s, 0.5)
		judge("The same, while one caller floods with "+flood.name, "250 ms", p99 <= 250*time.Millisecond, "%s", ms(p99))
	}
}
