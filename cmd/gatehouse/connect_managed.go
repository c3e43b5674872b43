package main

import (
	"cmp"
	"maps"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/cli/client"
	"github.com/gatehouse-agents/gatehouse/internal/cli/connect"
)

func (c *connecting) machine(host agent.Hook) connect.Machine {
	return connect.Machine{Host: host, URL: cmp.Or(c.url, client.FromEnvironment().URL, c.options.Server.URL), Program: c.options.Executable, System: c.system.value}
}

func (c *connecting) printManaged(hosts []agent.Hook) error {
	all := map[string]string{}
	for _, host := range hosts {
		files, err := c.machine(host).Files()
		if err != nil {
			return err
		}
		maps.Copy(all, files)
	}
	return sayJSON(c.Command, all)
}

func (c *connecting) manage() error {
	host := c.options.Host
	if c.remove {
		changed, err := connect.RemoveManaged(host)
		if err != nil {
			return err
		}
		if len(changed) > 0 {
			c.PrintErrf("Each user's %s is now ungated, until they run `gatehouse connect %s`.\n", host.Name(), host.ID())
		}
		return say(c.Command, "%s", describeRemoval(host, connect.Removal{Settings: changed}))
	}
	machine := c.machine(host)
	files, err := machine.Write()
	if err != nil {
		return err
	}
	lines := []string{host.Name() + " asks " + machine.URL + " before each tool call, for every user of this machine."}
	for _, file := range files {
		lines = append(lines, row("Wrote", file))
	}
	lines = append(append(lines, describeGaps(host)...), "Its calls are blocked for each user until they run `gatehouse connect "+host.ID()+"`, which also checks that the hook is in force for them.")
	return say(c.Command, "%s\n", strings.Join(lines, "\n"))
}
