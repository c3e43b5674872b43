package main

import (
	"errors"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/supported"
	"github.com/gatehouse-agents/gatehouse/internal/cli/client"
	"github.com/gatehouse-agents/gatehouse/internal/cli/connect"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/redact/terminal"
)

// findServer takes --url, which leaves every token alone, or else a configured token, or else the server that an agent has already.
func (c *connecting) findServer(needed bool) (err error) {
	if c.Flags().Changed("url") {
		if c.url = strings.TrimSpace(c.url); !input.IsServerURL(c.url) || strings.ContainsAny(c.url, "?#") {
			return errors.New("--url must look like https://gatehouse.example.com, with no user, password or query")
		}
		c.options.Server.URL = c.url
		return nil
	}
	if c.options.Server, err = client.Load(); err == nil || !needed {
		return nil
	}
	given := client.FromEnvironment()
	if !errors.Is(err, client.ErrNotConfigured) || given.Token != "" {
		return err
	}
	if c.options.Server.URL = connect.KnownServer(supported.All[agent.Hook](), given.URL); c.options.Server.URL == "" {
		return errors.New("no server is configured; name it with --url, or set GATEHOUSE_URL and GATEHOUSE_TOKEN")
	}
	return nil
}

func (c *connecting) showCode(code, link string) error {
	return say(c.Command, "Open this link, on any device, and confirm that it shows the code %s:\n\n  %s\n\nWaiting for you to confirm...\n\n",
		terminal.Line(code), terminal.Line(link))
}
