package claudecode

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/toolcall"
	"github.com/gatehouse-agents/gatehouse/internal/lazy"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// subagentChecks returns the checks for starting a subagent. Its calls pass the hook one by one,
// but not the inline commands of the skills that its definition loads.
func subagentChecks(c agent.Call) ([]policy.Action, error) {
	args, err := toolcall.Parse(c.Input)
	if err != nil {
		return nil, err
	}
	l := newLoading(c)
	l.addSubagent(cmp.Or(args.Text("subagent_type"), "general-purpose"))
	checks := l.checks()
	if !l.isSure || args["isolation"] != nil {
		checks = append(checks, toolcall.Function(ID+"."+c.Tool, "")...)
	}
	return checks, nil
}

func (l *loading) addSubagent(name string) {
	isUnseen := l.hasUnseenPreloads || l.hasUnseenPlugins && strings.Contains(name, ":")
	l.isSure = l.isSure && !isUnseen
	for _, definition := range findSubagent(name, l.session) {
		l.isSure = l.isSure && definition.isPlain
		for _, preloaded := range definition.preloads {
			found := findSkill(preloaded, l.session)
			if plugin, _, ok := strings.Cut(definition.id, "@"); ok { // A plugin's subagent may leave out the plugin's name.
				own := findSkill(plugin+":"+preloaded, l.session)
				found.skills, found.isFound = append(found.skills, own.skills...), found.isFound || own.isFound && own.isComplete
			}
			l.addSkills(found, "")
		}
	}
}

// definition is a subagent's file, which has the form of a skill. id is that of its plugin.
type definition struct {
	skill
	id string
}

var notInName = lazy.Regexp(`[^\pL\pN]`)

// findSubagent returns every definition that a name may mean. Claude Code forgives its case and separators.
func findSubagent(name string, s session) (found []definition) {
	plain := func(name string) string {
		return strings.ToLower(notInName.ReplaceAllString(name[strings.LastIndexByte(name, ':')+1:], ""))
	}
	lookIn := func(place, id string) {
		for _, path := range markdownIn(place, 0) {
			one, err := readSkill(path)
			if err == nil && (plain(one.name) == plain(name) || plain(strings.TrimSuffix(filepath.Base(path), ".md")) == plain(name)) {
				found = append(found, definition{one, id})
			}
		}
	}
	for _, root := range s.roots() {
		lookIn(filepath.Join(root, "agents"), "")
	}
	if strings.Contains(name, ":") {
		plugins, _ := installedPlugins(s.home) // What Claude Code cannot read, it does not load.
		for _, p := range plugins {
			manifest, _ := p.manifest()
			for _, place := range slices.Concat([]gjson.Result{{Str: "agents"}}, manifest.Get("agents").Array(), p.listing.Get("agents").Array()) {
				lookIn(filepath.Join(p.root, place.Str), p.id)
			}
		}
	}
	return found
}

// maxDepth ends a loop of links.
const maxDepth = 6

// markdownIn lists the files of Markdown at or below a path, and follows links as Claude Code does.
func markdownIn(path string, depth int) (files []string) {
	entries, err := os.ReadDir(path)
	if err != nil && strings.HasSuffix(path, ".md") {
		return []string{path}
	}
	for _, entry := range entries {
		if depth < maxDepth {
			files = append(files, markdownIn(filepath.Join(path, entry.Name()), depth+1)...)
		}
	}
	return files
}
