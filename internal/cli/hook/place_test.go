package hook

import (
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/copilot"
	"github.com/gatehouse-agents/gatehouse/internal/agent/supported"
)

func TestASwitchFileIsKnownInAnyFolderAndLetterCase(t *testing.T) {
	for _, h := range supported.All[agent.Hook]() {
		for _, file := range h.SwitchFiles() {
			file = strings.ReplaceAll(file, "*", "any")
			assert.True(t, isSwitchFile(path.Join("/", file)), file)
			assert.True(t, isSwitchFile(path.Join("/work/[app]", strings.ToUpper(file))), file)
		}
	}
	for file, want := range map[string]bool{
		"/home/a/.config/gatehouse/hooks/codex.json": true, "/work/.claude/ſettings.json": true,
		"/work/my.claude/settings.json": false, "/work/.claude/settings.json.md": false, "/work/gatehouse/hooks/a/b.json": false, "/": false,
	} {
		assert.Equal(t, want, isSwitchFile(file), file)
	}
}

func TestSwitchFilesMoveWithTheAgentsFolder(t *testing.T) {
	t.Setenv("COPILOT_HOME", "/work/moved")
	assert.Contains(t, PlaceOf(copilot.Agent{}, agent.Call{Cwd: "/work"}, nil).Settings, "/work/moved/settings.json")
}
