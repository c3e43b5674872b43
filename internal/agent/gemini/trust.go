package gemini

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/machine"
	"github.com/gatehouse-agents/gatehouse/internal/agent/settings"
	"github.com/gatehouse-agents/gatehouse/internal/safefs"
)

// distrust names what tells Gemini CLI not to trust the working folder, or is empty. About a new folder it asks.
func distrust(site agent.Site, outside layers) string {
	enabled, _ := outside.winner("security.folderTrust.enabled")
	switch trust := os.Getenv("GEMINI_CLI_TRUST_WORKSPACE"); {
	case os.Getenv("GEMINI_RESTRICTED_MODE") == "true":
		return "GEMINI_RESTRICTED_MODE"
	case trust == "false":
		return "GEMINI_CLI_TRUST_WORKSPACE"
	case trust == "true" || isOff(enabled):
		return ""
	}
	file := cmp.Or(os.Getenv("GEMINI_CLI_TRUSTED_FOLDERS_PATH"), filepath.Join(filepath.Dir(site.File), "trustedFolders.json"))
	rules, _ := settings.ReadJSON(file) // Gemini CLI does not start if it cannot read them.
	cwd, _ := machine.RealPath(site.Cwd)
	longest, verdict := -1, ""
	for rule, level := range rules.ForEach {
		folder := rule.Str
		if level.Str == "TRUST_PARENT" {
			folder = filepath.Dir(folder)
		}
		if real, err := machine.RealPath(folder); err == nil && safefs.Inside(cwd, real) && len(rule.Str) > longest {
			longest, verdict = len(rule.Str), level.Str
		}
	}
	if verdict == "DO_NOT_TRUST" {
		return file
	}
	return ""
}

// extensionOff says why the extension is not loaded in the working folder, or is nil.
func extensionOff(site agent.Site, all layers) *agent.Problem {
	if allowed, file := all.winner("security.allowedExtensions"); len(allowed.Array()) > 0 {
		return &agent.Problem{Text: "security.allowedExtensions in " + file + " keeps out the gatehouse extension", Remedy: "Take that setting out."}
	}
	file := filepath.Join(filepath.Dir(site.File), "extensions", "extension-enablement.json")
	enablement, _ := settings.ReadJSON(file) // Gemini CLI enables all if it cannot read this.
	for _, rule := range slices.Backward(enablement.Get(hookName + ".overrides").Array()) {
		folders, disables := strings.CutPrefix(rule.Str, "!")
		pattern := strings.NewReplacer(`/\*`, "(/.*)?", `\*`, ".*").Replace(regexp.QuoteMeta(folders))
		if matches, _ := regexp.MatchString("^"+pattern+"$", strings.TrimSuffix(site.Cwd, "/")+"/"); !matches {
			continue
		}
		if disables {
			return &agent.Problem{Text: file + " disables the gatehouse extension", Remedy: "Run `gemini extensions enable gatehouse`."}
		}
		break
	}
	return nil
}
