// Command bench measures Gatehouse beside OPA, and against its own targets. It
// starts every server itself, sends load only to loopback, and prints a Markdown table.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
	"time"
)

const connections = 64

var (
	gatehousePath = flag.String("gatehouse", "../bin/gatehouse", "the server to measure")
	opaPath       = flag.String("opa", "../.tools/opa", "the OPA to compare with")
	rounds        = flag.Int("rounds", 7, "interleaved rounds, whose median counts")
	roundTime     = flag.Duration("round", 3*time.Second, "how long each contender runs in a round")
	soakTime      = flag.Duration("soak", 10*time.Minute, "how long the soak runs")
	only          = flag.String("only", "", "some of "+strings.Join(suiteNames, ",")+"; by default all")
	bare          = flag.String("bare", "", "serve the bare handler at this address, for the benchmark's own use")
	toolsAt       = flag.String("tools", "", "serve a tool server at this address, for the benchmark's own use")
)

var (
	suiteNames = []string{"opa", "hook", "gateway", "scale", "subscribers", "peak", "fairness", "audit", "soak"}
	suites     = map[string]func(*lab){
		"opa": againstOPA, "hook": hookAgainstCurl, "gateway": throughGateway,
		"scale": atScale, "subscribers": withSubscribers, "peak": peakMemory, "fairness": fairness, "audit": auditPages, "soak": soak,
	}
	missed bool
)

func main() {
	flag.Parse()
	if *bare != "" {
		log.Fatal(serveBare(*bare))
	}
	if *toolsAt != "" {
		log.Fatal(serveTools(*toolsAt))
	}
	chosen := suiteNames
	if *only != "" {
		chosen = strings.Split(*only, ",")
	}
	if slices.ContainsFunc(chosen, func(name string) bool { return suites[name] == nil }) {
		log.Fatalf("-only takes some of %s", strings.Join(suiteNames, ","))
	}
	fmt.Println("| Measure | Result | Target | |\n|---|---|---|---|")
	for _, name := range chosen {
		inLab(suites[name])
	}
	if missed {
		os.Exit(1)
	}
}

func note(measure, format string, args ...any) {
	fmt.Printf("| %s | %s | | |\n", measure, fmt.Sprintf(format, args...))
}

func judge(measure, target string, met bool, format string, args ...any) {
	verdict := "met"
	if !met {
		verdict, missed = "**missed**", true
	}
	fmt.Printf("| %s | %s | %s | %s |\n", measure, fmt.Sprintf(format, args...), target, verdict)
}

// check panics, so that the lab still stops its servers: a figure from a run that had errors means nothing.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
