package hermes

import "github.com/gatehouse-agents/gatehouse/internal/agent"

// ReplacedSettings lists the editable settings that pinnedConfig overrides on this server.
func ReplacedSettings(server agent.Config) []string {
	if server.Model == "" {
		return nil
	}
	return []string{"model.default", "model.provider", "model.context_length"}
}
