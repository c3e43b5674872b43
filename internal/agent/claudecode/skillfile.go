package claudecode

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/gatehouse-agents/gatehouse/internal/lazy"
)

const maxSkillSize = 1 << 20

// skill is a SKILL.md, or the file of a command or a subagent.
type skill struct {
	text    string
	changed time.Time
	// folder is empty for a command, and plugin is the root of its plugin if it has one.
	folder, plugin string
	// name and arguments are from its frontmatter, and isPlain says that nothing there runs anything.
	name      string
	arguments []string
	isPlain   bool
	// forks says that a subagent carries it out. preloads are the skills that a subagent starts with.
	forks    bool
	subagent string
	preloads []string
}

var (
	frontmatter  = lazy.Regexp(`(?s)^\x{feff}?\s*---(.*?)(?:\n---|$)`)
	argumentName = lazy.Regexp(`^[a-z_](?:[\w-]*\w)?$`)
	oddKey       = lazy.Regexp(`^(["'{&!*].*:|[?:]|<<)`)
	entryStart   = lazy.Regexp(`^([\w-]+)[ \t]*:`)
)

func readSkill(path string) (skill, error) {
	info, err := os.Stat(path)
	if err != nil {
		return skill{}, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxSkillSize {
		return skill{}, errors.New("it is not a file of text")
	}
	text, err := os.ReadFile(path)
	s := skill{text: string(text), changed: info.ModTime()}
	entries, isClear := entriesOf(s.text)
	var fields struct{ Name, Arguments, Agent, Skills any }
	unreadable := yaml.Unmarshal([]byte(entries["name"]+entries["arguments"]+entries["agent"]+entries["skills"]), &fields)
	s.name, _ = fields.Name.(string)
	s.subagent, _ = fields.Agent.(string)
	s.forks, s.preloads, s.arguments = entries["context"] != "", wordsIn(fields.Skills), wordsIn(fields.Arguments)
	areNames := !slices.ContainsFunc(s.arguments, func(name string) bool { return !argumentName.MatchString(name) })
	if !areNames {
		s.arguments = nil
	}
	// Its hooks run commands for the rest of the session, and another shell reads a line in another way.
	runsMore := entries["hooks"] != "" || entries["shell"] != "" && strings.TrimSpace(entries["shell"]) != "shell: bash"
	// A subagent starts the MCP servers that it defines rather than names, and an isolated one may run where no hook does.
	runsMore = runsMore || strings.Count(entries["mcpServers"], ":") > 1 || entries["isolation"] != ""
	s.isPlain = isClear && unreadable == nil && areNames && !runsMore && utf8.Valid(text) && !strings.ContainsRune(s.text, 0)
	return s, err
}

// entriesOf splits frontmatter by its keys. It is no YAML parser, since Claude Code also takes much that is not
// YAML, such as a description with a colon in it. They are clear unless a key is spelt in a way that it cannot follow.
func entriesOf(text string) (entries map[string]string, isClear bool) {
	entries, isClear = map[string]string{}, true
	match, key := frontmatter.FindStringSubmatch(text), ""
	if match == nil {
		return entries, true
	}
	for line := range strings.FieldsFuncSeq(match[1], func(r rune) bool { return r == '\n' || r == '\r' }) {
		if content := strings.TrimSpace(line); content == "" || content[0] == '#' {
			continue
		}
		if start := entryStart.FindStringSubmatch(line); start != nil {
			key = start[1]
		} else if key == "" || oddKey.MatchString(line) {
			isClear = false
		}
		entries[key] += line + "\n"
	}
	return entries, isClear
}

// wordsIn reads a list, or one line of words.
func wordsIn(value any) (words []string) {
	items, isList := value.([]any)
	if !isList && value != nil {
		items = []any{value}
	}
	for _, item := range items {
		words = append(words, strings.Fields(strings.ReplaceAll(fmt.Sprint(item), ",", " "))...)
	}
	return words
}
