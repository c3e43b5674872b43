package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/supported"
	"github.com/gatehouse-agents/gatehouse/internal/cli/connect"
)

// connecting is one run of the connect command.
type connecting struct {
	*cobra.Command
	options                             connect.Options
	remove, status, managed, print, yes bool
	system                              *choice
	// connected is set once any agent is.
	connected bool
	url       string
}

func connectCommand() *cobra.Command {
	c, names := &connecting{}, supported.IDs[agent.Hook]()
	c.Command = &cobra.Command{
		Use:   "connect [" + strings.Join(names, "|") + "]...",
		Short: "Put the agents on this machine behind Gatehouse",
		Long: "Register a caller that asks you, and add the hook to the agent's settings, keeping the rest of them.\n" +
			"With no name it offers every agent that it finds. It is safe to run again.\n" +
			"With --url it shows a code for you to confirm in the console, and needs no token of yours.\n" +
			"Without it, it uses GATEHOUSE_URL and GATEHOUSE_TOKEN, or else the server that it is connected to.",
		Example:   fmt.Sprintf("  gatehouse connect --url https://gatehouse.example.com --trust ~/work\n  gatehouse connect --status\n  gatehouse connect %s --remove", names[0]),
		ValidArgs: names,
		RunE:      func(_ *cobra.Command, args []string) error { return c.run(args) },
	}
	flags := c.Flags()
	flags.StringVar(&c.url, "url", "", "the server's `address`; you confirm in its console, and GATEHOUSE_TOKEN is not used")
	flags.StringArrayVar(&c.options.Trust, "trust", nil, "`folder` in which the agent may read and write files unasked, for 30 days; may be repeated")
	flags.StringVar(&c.options.Settings, "settings", "", "one agent's settings `file`, if not its usual one")
	flags.StringVar(&c.options.Name, "name", "", "the caller's `name` (default the agent's and this machine's)")
	flags.StringVar(&c.options.Project, "project", "", "`name` or id of a project to bind the caller to")
	flags.BoolVar(&c.remove, "remove", false, "take the hook out again, and revoke its caller")
	flags.BoolVar(&c.status, "status", false, "say whether each hook is installed, in force in this folder, and able to reach the server")
	flags.BoolVarP(&c.yes, "yes", "y", false, "with no name, take all the agents that are found without asking")
	flags.BoolVar(&c.managed, "managed", false, "write the machine-wide settings, which outrank a user's and a repository's; needs root, and no token")
	flags.BoolVar(&c.print, "print", false, "with --managed, print the files as JSON for a fleet tool, and write nothing")
	flags.StringVar(&c.options.Executable, "program", "", "the `path` of the gatehouse-hook or gatehouse that the agent runs (default the one installed here)")
	c.system = choiceFlag(c.Command, "system", "with --print, the fleet's system, if not this one's", "linux", "darwin")
	for _, flag := range []string{"trust", "name", "project"} {
		for _, mode := range []string{"remove", "status", "managed"} {
			c.MarkFlagsMutuallyExclusive(mode, flag)
		}
	}
	c.MarkFlagsMutuallyExclusive("remove", "status", "print")
	c.MarkFlagsMutuallyExclusive("managed", "settings")
	cobra.CheckErr(c.MarkFlagDirname("trust"))
	return c.Command
}

func (c *connecting) run(names []string) (err error) {
	switch {
	case c.print && !c.managed:
		return errors.New("--print needs --managed")
	case c.system.value != "" && !c.print:
		return errors.New("--system needs --print")
	case c.options.Settings != "" && len(names) != 1:
		return errors.New("--settings needs the name of one agent")
	case c.system.value == "":
		c.system.value = runtime.GOOS
	}
	if c.options.Executable, err = executable(c.options.Executable); err != nil {
		return err
	}
	adds := !c.remove && !c.status && !c.managed
	if err := c.findServer(adds); err != nil {
		return err
	}
	hosts, err := c.choose(names)
	if err != nil {
		return err
	}
	if c.print {
		return c.printManaged(hosts)
	}
	var grants map[string]*connect.Grant
	if adds && c.options.Server.Token == "" {
		grants, err = connect.Authorize(c.Context(), c.options, hosts, c.showCode)
		hosts = slices.DeleteFunc(hosts, func(host agent.Hook) bool { return grants[host.ID()] == nil })
	}
	// One agent's broken settings must not leave the others ungated.
	for i, host := range hosts {
		if i > 0 {
			err = errors.Join(err, say(c.Command, "\n"))
		}
		c.options.Host, c.options.Grant = host, grants[host.ID()]
		err = errors.Join(err, c.handle())
	}
	if c.connected {
		err = errors.Join(err, say(c.Command, "%s", describeNextSteps()))
	}
	return err
}

func (c *connecting) handle() error {
	switch {
	case c.status:
		return c.check()
	case c.managed:
		return c.manage()
	case c.remove: // The hook comes out even without a token.
		done, err := connect.Remove(c.Context(), c.options)
		if err != nil {
			return err
		}
		return say(c.Command, "%s", describeRemoval(c.options.Host, done))
	}
	done, err := connect.Add(c.Context(), c.options)
	if err != nil {
		return fmt.Errorf("connect %s: %w", c.options.Host.Name(), err)
	}
	c.connected = true
	return errors.Join(c.check(), say(c.Command, "%s", describeConnection(done)))
}

func (c *connecting) check() error {
	host := c.options.Host
	status, err := connect.Check(c.Context(), c.options)
	if err == nil {
		err = say(c.Command, "%s", describeStatus(host, status))
	}
	if err == nil && !status.IsOn() {
		err = fmt.Errorf("the hook of %s is not working here", host.Name())
	}
	return err
}

// choose returns the agents that were named, or else those that it finds and the person accepts.
func (c *connecting) choose(names []string) (hosts []agent.Hook, _ error) {
	known := strings.Join(supported.IDs[agent.Hook](), ", ")
	for _, name := range names {
		host := supported.Hook(strings.ToLower(name))
		if host == nil {
			return nil, fmt.Errorf("%q is not an agent with a hook; use %s", name, known)
		}
		if !slices.ContainsFunc(hosts, func(earlier agent.Hook) bool { return earlier.ID() == host.ID() }) {
			hosts = append(hosts, host)
		}
	}
	if len(hosts) > 0 {
		return hosts, nil
	}
	hosts = slices.DeleteFunc(supported.All[agent.Hook](), func(host agent.Hook) bool { return !c.concerns(host) })
	switch {
	case len(hosts) == 0 && c.remove:
		return nil, say(c.Command, "No agent is connected.\n")
	case len(hosts) == 0:
		return nil, fmt.Errorf("no agent was found on this machine; name one of %s", known)
	case c.yes || c.status || c.print:
		return hosts, nil
	}
	return hosts, c.offer(hosts)
}

func (c *connecting) concerns(host agent.Hook) bool {
	if c.managed { // Root cannot see what each user has installed, or will.
		_, hasSettings := host.(agent.Managed)
		return hasSettings
	}
	return connect.IsConnected(host) || !c.remove && connect.IsInstalled(host)
}

func (c *connecting) offer(hosts []agent.Hook) error {
	verb, names := "Connect", []string{}
	if c.remove {
		verb = "Disconnect"
	}
	for _, host := range hosts {
		names = append(names, fmt.Sprintf("%s (%s)", host.Name(), host.ID()))
	}
	if err := say(c.Command, "%s %s? [Y/n] ", verb, strings.Join(names, ", ")); err != nil {
		return err
	}
	answers := make(chan bool, 1)
	go func() { // A read of the terminal outlasts Ctrl-C.
		lines := bufio.NewScanner(c.InOrStdin())
		answers <- lines.Scan() && slices.Contains([]string{"", "y", "yes"}, strings.ToLower(strings.TrimSpace(lines.Text())))
	}()
	select {
	case accepted := <-answers:
		if accepted {
			return nil
		}
	case <-c.Context().Done():
	}
	return errors.New("nothing was changed; name the agents that you want, or pass --yes for all")
}

// executable prefers the name that was typed, since a package manager's link outlasts an upgrade.
func executable(named string) (string, error) {
	if named != "" {
		return filepath.Abs(named)
	}
	path, err := exec.LookPath(os.Args[0])
	if err == nil {
		path, err = filepath.Abs(path)
	} else {
		path, err = os.Executable()
	}
	return connect.HookProgram(path), err
}
