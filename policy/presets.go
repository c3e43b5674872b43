package policy

import (
	_ "embed"
	"strings"
	"sync"

	"github.com/gatehouse-agents/gatehouse/policy/internal/match"
	"github.com/gatehouse-agents/gatehouse/policy/internal/shell"
)

// presetMark starts a command prefix that stands for a preset's programs, as in @coding.
const presetMark = "@"

var presetTargets = map[string]*match.Target{
	"coding":   {Kind: match.Command, Words: []shell.Word{{Text: presetMark + "coding"}}},
	"services": {Kind: match.Command, Words: []shell.Word{{Text: presetMark + "services"}}},
}

func (r *Rule) isPresetMark() bool {
	name, marked := strings.CutPrefix(strings.TrimSpace(r.Prefix), presetMark)
	return r.Type == CommandLine && marked && presetTargets[name] != nil
}

//go:embed firstpreset.txt
var firstPresetList string

// FirstCodingPreset returns the rules of the first release's coding preset, in order.
// An allow that is equal to one of them vouches only for its program, wherever it came from.
func FirstCodingPreset() (rules []Rule) {
	var group Rule
	for line := range strings.Lines(firstPresetList) {
		switch line = strings.TrimSpace(line); line[0] {
		case '#':
		case '=':
			fields := strings.SplitN(line, " ", 4)
			group = Rule{Type: Type(fields[1]), Result: Result(fields[2]), Description: fields[3], IncludeCurators: true}
		default:
			group.Prefix = line
			rules = append(rules, group)
		}
	}
	return rules
}

var firstPresetAllows = sync.OnceValue(func() map[string]bool {
	allows := map[string]bool{}
	for _, rule := range FirstCodingPreset() {
		if pattern, err := rule.compile(); err == nil && rule.Type == CommandLine && rule.Result == Allowed {
			allows[pattern.Text] = true
		}
	}
	return allows
})

func (r *Rule) onlyVouches(pattern *match.Pattern) bool {
	isForEveryone := r.IncludeCurators && r.UserID == "" && r.CallerID == "" && r.Group == ""
	return r.isPresetMark() || r.Type == CommandLine && r.Result == Allowed && isForEveryone && firstPresetAllows()[pattern.Text]
}
