package hermes

import (
	"encoding/json"
	"slices"

	"golang.org/x/mod/semver"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/acp"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

// readyTool is the call with which the plugin says that it is loaded.
// Hermes skips settings and plugins that it does not understand, and says nothing.
const readyTool = "gatehouse.ready"

func (h *hosted) pluginLoaded(input json.RawMessage) agent.Verdict {
	var report struct {
		Version string
		Missing []string
	}
	h.loaded.Store(json.Unmarshal(input, &report) == nil)
	// A checkout may have no version. Whatever the plugin then cannot find out blocks the call.
	if terms, version := (Agent{}).Terms(), "v"+report.Version; semver.Compare(version, "v0.0.0") > 0 && semver.Compare(version, "v"+terms.Oldest) < 0 {
		h.stop(fault.Unavailable.New("Hermes %.20s cannot be gated. %s %s.", report.Version, terms.TooOld, installRemedy))
	}
	for _, extra := range []string{"acp", "mcp"} {
		if slices.Contains(report.Missing, extra) {
			h.stop(fault.Unavailable.New("Hermes was installed without its %s extra. %s.", extra, installRemedy))
		}
	}
	return agent.Verdict{Reason: "This is not a tool."}
}

func (h *hosted) ready() error {
	if h.loaded.Load() {
		return nil
	}
	return fault.Unavailable.New("This Hermes did not load Gatehouse's plugin, so its tools cannot be checked, and it was given no prompt. "+
		"Older versions ignore the settings that load it. %s.", installRemedy)
}

// watch stops a Hermes that loaded the plugin and does not call it.
func (h *hosted) watch(call acp.ToolCall) error {
	acted := call.Kind == "execute" || call.Kind == "edit"
	if acted && call.Status == "completed" && !h.hooked.Load() {
		return fault.Unavailable.New("Hermes ran a tool without calling Gatehouse's plugin, so the run was stopped. Check this version with gatehouse doctor.")
	}
	return nil
}
