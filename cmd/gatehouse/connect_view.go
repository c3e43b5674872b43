package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/cli/client"
	"github.com/gatehouse-agents/gatehouse/internal/cli/connect"
	"github.com/gatehouse-agents/gatehouse/internal/redact/terminal"
)

// row may quote a repository's settings, so it is made safe for a terminal.
func row(label, text string) string { return fmt.Sprintf("  %-10s %s", label, terminal.Line(text)) }

func describeStatus(host agent.Hook, s connect.Status) string {
	name := strings.TrimSpace(host.Name() + " " + s.Version)
	lines := []string{name + " is ON: it asks Gatehouse before each tool call."}
	if !s.IsOn() {
		lines = []string{name + " is NOT ON."}
	}
	lines = append(lines, describeStep("Installed", "yes, in "+strings.Join(s.Files, " and "), s.Install)...)
	if connect.Stops(s.Install) && !connect.Stops(s.Force) {
		lines = append(lines, row("In force", "no, until it is installed"))
	} else {
		lines = append(lines, describeStep("In force", "yes", s.Force)...)
	}
	lines = append(lines, describeStep("Server", "yes, "+s.URL, s.Reach)...)
	return strings.Join(slices.Concat(lines, describeGaps(host)), "\n") + "\n"
}

func describeStep(label, fine string, problems []agent.Problem) (lines []string) {
	if !connect.Stops(problems) {
		lines = append(lines, row(label, fine))
	}
	for _, problem := range problems {
		if problem.Warning {
			lines = append(lines, row("Warning", problem.Text))
		} else {
			lines = append(lines, row(label, "no. "+problem.Text))
		}
		lines = append(lines, row("", problem.Remedy))
	}
	return lines
}

func describeGaps(host agent.Hook) (lines []string) {
	for _, gap := range host.Terms().Gaps {
		lines = append(lines, row("Gap", gap))
	}
	return lines
}

func describeConnection(done *connect.Connection) string {
	lines := []string{row("Token", done.TokenFile)}
	if done.CallerID != "" {
		lines = append(lines, row("Caller", done.CallerID))
	}
	for _, folder := range done.Trusted {
		lines = append(lines, row("Trusted", fmt.Sprintf("%s, for %d days; run this again to renew it", folder, connect.TrustDays)))
	}
	return strings.Join(lines, "\n") + "\n"
}

func describeNextSteps() string {
	lines := []string{"", "Restart any agent that is running. Answer its requests in the console, or with `gatehouse approvals`."}
	if own, _ := client.Load(); own.Token != "" && !own.IsCaller() {
		place := "GATEHOUSE_TOKEN out of the shell that starts it"
		if path, err := client.ConfigPath(); err == nil && client.FromEnvironment().Token == "" {
			place = path + " off this account"
		}
		lines = append(lines, "Your own token can approve requests, and the agent can read what you can: keep "+place+".")
	}
	return strings.Join(lines, "\n") + "\n"
}

func describeRemoval(host agent.Hook, done connect.Removal) (text string) {
	for _, path := range done.Settings {
		text += "Took the hook out of " + path + ".\n"
	}
	switch {
	case done.Revoked != "":
		text += "Revoked the caller " + done.Revoked + ", with its remembered answers.\n"
	case done.Lapsed != "":
		text += "Deleted the caller's token, which had stopped working. If the console still lists " + done.Lapsed + ", revoke it there.\n"
	case done.KeptCaller:
		text += "Deleted the caller's token. The caller was registered elsewhere, so it is not revoked.\n"
	case text == "":
		text = host.Name() + " is not connected.\n"
	}
	return text
}
