package main

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gatehouse-agents/gatehouse/internal/cli/hook"
	"github.com/gatehouse-agents/gatehouse/internal/redact/terminal"
)

// exitStatus ends a command that has printed its result already.
type exitStatus int

const (
	statusBlocked exitStatus = hook.StatusBlocked
	statusPending exitStatus = 3
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// reportFailure prints err, and returns the status to exit with.
func reportFailure(command *cobra.Command, err error) int {
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	fmt.Fprintln(os.Stderr, terminal.Failure(err))
	// A bad flag can keep the hook command from being found at all.
	if meantHook := !command.HasParent() && slices.Contains(os.Args[1:], "hook"); meantHook || command.Name() == "hook" {
		return int(statusBlocked)
	}
	return 1
}
