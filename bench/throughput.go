package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"
)

const questionCount = 20_000

func againstOPA(l *lab) {
	const rules = 1000
	policy := filepath.Join(l.dir, "policy.rego")
	check(os.WriteFile(policy, []byte(rego(rules)), 0o600))
	opa := l.start("/health", *opaPath, "run", "--server", "--addr", "ADDRESS", "--skip-version-check", "--log-level", "error",
		"--set", "decision_logs.console=true", policy)
	g, limit := l.gatehouse(rules, 1000), l.start("/", must(os.Executable()), "-bare", "ADDRESS")

	theirs, bareLoad := &load{address: opa.address}, &load{address: limit.address}
	for _, q := range questions(rules, questionCount) {
		theirs.shots = append(theirs.shots, post("/v1/data/gatehouse/result", "", object{"input": q.input()}, `"result":"`+q.answer))
		bareLoad.shots = append(bareLoad.shots, post("/", "", object{"input": q.input()}, "result"))
	}
	checks, evaluations, batches := g.checks(), g.evaluations(), g.batches()
	before := g.auditRows()
	got := compare(*roundTime, theirs, checks, evaluations, bareLoad)
	batched := compare(*roundTime, theirs, batches)
	theirOne, ourOne := &load{address: opa.address, shots: theirs.shots, connections: 1}, &load{address: g.address, shots: checks.shots, connections: 1}
	single := compare(*roundTime, theirOne, ourOne)

	// Neither may have earned its rate by dropping records.
	if rows, want := g.auditRows()-before, checks.sent.Load()+evaluations.sent.Load()+ourOne.sent.Load()+batchSize*batches.sent.Load(); rows != want {
		panic(fmt.Sprintf("%d checks left %d audit rows", want, rows))
	}
	if lines, want := bytes.Count(must(os.ReadFile(opa.logPath)), []byte(`"Decision Log"`)), theirs.sent.Load()+theirOne.sent.Load(); int64(lines) != want {
		panic(fmt.Sprintf("%d of OPA's decisions left %d log lines", want, lines))
	}

	note("OPA, 1,000 rules, decision log on", "%.0f a second, p99 %s", got[0].rate, ms(got[0].p99))
	for i, name := range []string{"`permissionCheck`", "AuthZEN evaluation"} {
		ours := got[i+1]
		ratio := ours.rate / got[0].rate
		judge(name, "ahead of OPA, lower p99", ratio > 1 && ours.p99 < got[0].p99, "%.0f a second (%.2f×), p99 %s", ours.rate, ratio, ms(ours.p99))
	}
	ratio := batchSize * batched[1].rate / batched[0].rate
	judge("Checks in batches of 100", "5× OPA", ratio >= 5, "%.0f a second (%.2f× %.0f)", batchSize*batched[1].rate, ratio, batched[0].rate)
	note("A bare `net/http` handler, the limit", "%.0f a second", got[3].rate)
	note("One connection, median", "Gatehouse %s, OPA %s", ms(single[1].p50), ms(single[0].p50))
}

func atScale(l *lab) {
	small, large := l.gatehouse(1000, 1000), l.gatehouse(10_000, 10_000)
	remembering := large.checks()
	var remembered *int
	remembering.beside, remembered = rememberer(large)
	got := compare(*roundTime, small.checks(), large.checks(), remembering)
	ratio := got[1].rate / got[0].rate
	judge("10,000 rules and callers, against 1,000", "0.9×", ratio >= 0.9, "%.0f against %.0f a second (%.2f×)", got[1].rate, got[0].rate, ratio)
	ratio = got[2].rate / got[0].rate
	perSecond := float64(*remembered) / (float64(*rounds+1) * roundTime.Seconds())
	judge("The same, while answers are remembered", "0.8×, at 20 a second", ratio >= 0.8 && perSecond >= 19, "%.0f a second (%.2f×), at %.1f a second", got[2].rate, ratio, perSecond)
}

// rememberer has users whose callers are under load each get an ask, approve it and remember it, 20 a second in all.
func rememberer(g *gatehouse) (run func(stop <-chan struct{}) error, count *int) {
	curators := make([]caller, len(g.callers)/callersPerUser)
	inParallel(len(curators), func(i int) (err error) {
		curators[i], err = g.register(userOf(i), true)
		return err
	})
	count = new(0)
	return func(stop <-chan struct{}) error {
		var answering errgroup.Group
		for tick := time.Tick(time.Second / 20); ; *count++ {
			curator, command := curators[*count%len(curators)], fmt.Sprint("deploy ", *count)
			select {
			case <-stop:
				return answering.Wait()
			case <-tick:
			}
			answering.Go(func() error {
				id, err := g.ask(curator, command)
				if err == nil {
					_, err = g.do(userToken(curator.userID), `mutation($id: ID!) {permissionRequestApprove(input: {id: $id, remember: {seconds: 60}}) {status}}`, object{"id": id})
				}
				return err
			})
		}
	}, count
}

func soak(l *lab) {
	const samples = 30
	g := l.gatehouse(1000, 1000)
	checks := g.checks()
	checks.beside, _ = rememberer(g)
	time.Sleep(5 * time.Second)
	idle := g.residentMB()
	judge("Memory, idle with 1,000 rules and callers", "100 MB", idle <= 100, "%.0f MB", idle)
	resident := make([]float64, samples)
	for i := range resident {
		checks.run(*soakTime / samples)
		resident[i] = g.residentMB()
	}
	// The first tenth is warming up.
	early, late := quantile(resident[samples/10:samples/3], 0.5), quantile(resident[samples-samples/4:], 0.5)
	judge(fmt.Sprintf("Memory over a soak of %s", *soakTime), "flat (at most 10% more)", late <= 1.1*early, "%.0f MB early, %.0f MB late, after %d checks", early, late, checks.sent.Load())
}
