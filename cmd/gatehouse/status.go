package main

import "slices"

// statusBlocked is the one status that stops an agent's tool call. It is also that of a panic in any goroutine.
const statusBlocked = 2

// failureStatus goes by the arguments, since a bad flag can keep the hook command from being found at all.
func failureStatus(args []string) int {
	if slices.Contains(args, "hook") {
		return statusBlocked
	}
	return 1
}
