package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/supported"
	"github.com/gatehouse-agents/gatehouse/internal/cli/client"
	"github.com/gatehouse-agents/gatehouse/internal/cli/connect"
)

func connectCommand() *cobra.Command {
	var (
		options connect.Options
		remove  bool
	)
	command := &cobra.Command{
		Use:   "connect " + strings.Join(hostNames, "|"),
		Short: "Put an agent on this machine behind Gatehouse",
		Long: "Register a caller that asks you, and add the hook to the agent's settings, keeping the rest of them.\n" +
			"It needs GATEHOUSE_URL, and your token in GATEHOUSE_TOKEN. Only the caller's token is stored. It is safe to run again.",
		Example:   fmt.Sprintf("  gatehouse connect %[1]s --trust ~/work\n  gatehouse connect %[1]s --settings FILE\n  gatehouse connect %[1]s --remove", hostNames[0]),
		ValidArgs: hostNames,
		Args:      oneHost,
		RunE: func(command *cobra.Command, args []string) (err error) {
			options.Host = supported.Hook(args[0])
			if options.Server, err = client.Load(); remove { // The hook comes out even without a token.
				done, err := connect.Remove(command.Context(), options)
				if err != nil {
					return err
				}
				return say(command, "%s", describeRemoval(options.Host, done))
			} else if err != nil {
				return err
			}
			if options.Executable, err = executable(); err != nil {
				return err
			}
			done, err := connect.Add(command.Context(), options)
			if err != nil {
				return err
			}
			return say(command, "%s", describeConnection(options, done))
		},
	}
	flags := command.Flags()
	usual := eachHost(" or ", func(host agent.Hook) string { return "~/" + host.Terms().HomeFolder + "/" + host.Terms().SettingsFile })
	flags.StringArrayVar(&options.Trust, "trust", nil, "`folder` in which the agent may read and write files unasked, for 30 days; may be repeated")
	flags.StringVar(&options.Settings, "settings", "", "the agent's settings `file` (default "+usual+")")
	flags.StringVar(&options.Name, "name", "", "the caller's `name` (default the agent's and this machine's)")
	flags.StringVar(&options.Project, "project", "", "`ID` of a project to bind the caller to")
	flags.BoolVar(&remove, "remove", false, "take the hook out again, and revoke its caller")
	for _, flag := range []string{"trust", "name", "project"} {
		command.MarkFlagsMutuallyExclusive("remove", flag)
	}
	cobra.CheckErr(command.MarkFlagDirname("trust"))
	return command
}

// executable prefers the name that was typed, since a package manager's link outlasts an upgrade.
func executable() (string, error) {
	if path, err := exec.LookPath(os.Args[0]); err == nil {
		return filepath.Abs(path)
	}
	return os.Executable()
}

func describeConnection(options connect.Options, done *connect.Connection) string {
	lines := []string{
		fmt.Sprintf("%s asks %s before each tool call, from its next start.", options.Host.Name(), options.Server.URL),
		"  Hook     " + done.Settings,
		"  Token    " + done.TokenFile,
	}
	if done.CallerID != "" {
		lines = append(lines, "  Caller   "+done.CallerID)
	}
	for _, folder := range done.Trusted {
		lines = append(lines, fmt.Sprintf("  Trusted  %s, for %d days; run this again to renew it", folder, connect.TrustDays))
	}
	lines = append(lines, "Answer its requests in the console, or with `gatehouse approvals`.")
	if !options.Server.IsCaller() {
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
	case done.KeptCaller:
		text += "Deleted the caller's token. The caller was registered elsewhere, so it is not revoked.\n"
	case text == "":
		text = host.Name() + " is not connected.\n"
	}
	return text
}
