package main

import (
	"os"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/gatehouse-agents/gatehouse/internal/agent/acp"
	"github.com/gatehouse-agents/gatehouse/internal/agent/acp/bridge"
)

func bridgeCommand() *cobra.Command {
	return &cobra.Command{
		Use:    acp.BridgeCommand + " URL",
		Short:  "Serve a hosted run's built-in tools over stdio; the run's agent starts this",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return bridge.Serve(command.Context(), args[0], os.Getenv(acp.BridgeTokenVariable), &mcp.StdioTransport{})
		},
	}
}
