//go:build !linux

package notice

// agentScreen needs /proc to tell the agent's terminal from that of a program which drives the agent.
func agentScreen() *screen { return nil }
