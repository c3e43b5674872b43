package codex

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/machine"
	"github.com/gatehouse-agents/gatehouse/internal/agent/settings"
)

// Codex skips a user's hook unless hooks.state has its hash, under a key that names its file and its place there.

func (in installation) trust(f *settings.TOML, at place, command string) error {
	hash := hashOf(at.event, command)
	for _, state := range in.states(at) {
		if f.Get(append(state, "trusted_hash")...) == hash && f.Get(append(state, "enabled")...) != false {
			continue
		}
		if err := f.Remove(state); err != nil {
			return err
		}
		if err := f.Set(append(state, "trusted_hash"), settings.QuoteTOML(hash), settings.Undo{}); err != nil {
			return err
		}
	}
	return nil
}

// distrust is for a handler that is about to go. The handlers that then move up take their trust along.
func (in installation) distrust(f *settings.TOML, gone place, sharesGroup bool) error {
	for _, state := range in.states(gone) {
		if err := f.Remove(state); err != nil {
			return err
		}
	}
	_, others := handlers(gone.event, groups(f, gone.event))
	for _, from := range others {
		to := from
		switch {
		case sharesGroup && from.group == gone.group && from.handler > gone.handler:
			to.handler--
		case !sharesGroup && from.group > gone.group:
			to.group--
		default:
			continue
		}
		for i, state := range in.states(to) {
			if err := f.Remove(state); err != nil {
				return err
			}
			if err := f.Rename(in.states(from)[i], state[len(state)-1]); err != nil {
				return err
			}
		}
	}
	return nil
}

// states has two paths if the folder is behind a link, which Codex follows only when CODEX_HOME names it.
func (in installation) states(at place) (paths [][]string) {
	if !in.needsTrust {
		return nil
	}
	files := []string{in.file}
	if folder, err := machine.RealPath(filepath.Dir(in.file)); err == nil {
		files = slices.Compact(append(files, filepath.Join(folder, filepath.Base(in.file))))
	}
	for _, file := range files {
		paths = append(paths, []string{"hooks", "state", fmt.Sprintf("%s:%s:%d:%d", file, labels[at.event], at.group, at.handler)})
	}
	return paths
}

var labels = map[string]string{callEvent: "pre_tool_use", promptEvent: "permission_request", reportEvent: "post_tool_use"}

// hashOf digests the hook as Codex writes it: JSON with sorted keys, the defaults filled in, and no needless escape.
func hashOf(event, command string) string {
	quoted := strings.NewReplacer(`\\`, `\\`, `\u2028`, "\u2028", `\u2029`, "\u2029").Replace(settings.Quote(command))
	limits := fmt.Sprintf(`"onFailure":"block","timeout":%.0f`, hookTimeout.Seconds())
	if event == reportEvent {
		limits = fmt.Sprintf(`"timeout":%d`, agent.ReportSeconds)
	}
	return fmt.Sprintf("sha256:%x", sha256.Sum256(fmt.Appendf(nil,
		`{"event_name":%q,"hooks":[{"async":false,"command":%s,%s,"type":"command"}]}`,
		labels[event], quoted, limits)))
}
