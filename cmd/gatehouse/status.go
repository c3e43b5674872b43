package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gatehouse-agents/gatehouse/internal/redact/terminal"
)

// exitStatus ends a command that has printed its result already.
type exitStatus int

const (
	// statusBlocked is the one status that stops an agent's tool call. It is also that of a panic in any goroutine.
	statusBlocked exitStatus = 2
	statusPending exitStatus = 3
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// reportFailure prints err, which may quote an agent, and returns the status to exit with.
func reportFailure(command *cobra.Command, err error) int {
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	fmt.Fprintln(os.Stderr, "gatehouse:", terminal.Lines(strings.ReplaceAll(err.Error(), "\t", "  "), ""))
	// A bad flag can keep the hook command from being found at all.
	if meantHook := !command.HasParent() && slices.Contains(os.Args[1:], "hook"); meantHook || command.Name() == "hook" {
		return int(statusBlocked)
	}
	return 1
}
