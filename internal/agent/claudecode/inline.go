package claudecode

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/lazy"
)

// These two marks stand around a value that Claude Code may fill in differently.
const doubtOpens, doubtCloses = "\x01", "\x02"

// blank is what JavaScript takes for white space, for use in a character class.
const blank = `\s\v\pZ\x{feff}`

var (
	// plainWords are split at spaces and nothing else.
	plainWords = lazy.Regexp(`^[\pL\pN ._/:@=+,%-]*$`)
	// spanStart matches more than Claude Code does, which passes over some in code spans.
	spanStart  = lazy.Regexp("(?:^|[" + blank + "]|---)!`")
	blockStart = lazy.Regexp("```!")
	// doubtfulStart is a value that could complete the start of a command.
	doubtfulStart = lazy.Regexp("\x02`*!|!`*\x01")
	movesShell    = lazy.Regexp(`\b(cd|pushd|popd)\b`)
	mention       = lazy.Regexp(`(?:^|[` + blank + `。、？！])@(?:"([^"]+)"|([^` + blank + `]+)\b)`)
)

// render fills in a skill's placeholders, which happens before Claude Code looks for commands.
func (s skill) render(args string, variables map[string]string) string {
	placeholder := `(\\|[A-Z]+)?\$(\{(?:CLAUDE_\w+|user_config\.[^}]*)\}|ARGUMENTS\[\d+\]|ARGUMENTS|\d\b`
	for _, name := range s.arguments {
		placeholder += `|` + regexp.QuoteMeta(name) + `\b\[?`
	}
	text := regexp.MustCompile(placeholder+`)`).ReplaceAllStringFunc(s.text, func(whole string) string {
		before, name, _ := strings.Cut(whole, "$")
		value, exact := s.valueOf(name, args, variables)
		if !exact || before != "" { // A backslash or capitals before it may keep it as it is.
			value = doubtOpens + value + doubtCloses
		}
		return before + value
	})
	// Arguments with no placeholder go at the end, where not every version disarms them.
	return text + "\n\nARGUMENTS: " + args
}

func (s skill) valueOf(name, args string, variables map[string]string) (value string, exact bool) {
	words, arePlain := strings.Fields(args), plainWords.MatchString(args)
	index, notANumber := strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(name, "ARGUMENTS["), "]"))
	switch named := slices.Index(s.arguments, name); {
	case name == "ARGUMENTS":
		return args, !strings.ContainsAny(args, "!`$\\")
	case name == "{CLAUDE_SKILL_DIR}" && s.folder != "":
		return s.folder, true
	case name == "{CLAUDE_PLUGIN_ROOT}" && s.plugin != "":
		return s.plugin, true
	case variables[name] != "":
		return variables[name], true
	case notANumber == nil && index < len(words):
		return words[index], arePlain
	case notANumber == nil:
		return "$" + name, arePlain
	case named >= len(words):
		return "", arePlain
	case named >= 0:
		return words[named], arePlain
	}
	return "$" + name, false
}

func withoutDoubt(text string) string {
	return strings.NewReplacer(doubtOpens, "", doubtCloses, "").Replace(text)
}

// inlineCommands returns each !`command` and each block that opens with ```!. They are exact if Claude Code runs no other.
func inlineCommands(text string) (commands []string, exact bool) {
	exact = !doubtfulStart.MatchString(text)
	for _, start := range append(spanStart.FindAllStringIndex(text, -1), blockStart.FindAllStringIndex(text, -1)...) {
		end := "`"
		if text[start[1]-1] == '!' {
			end = "```"
		}
		command, _, isClosed := strings.Cut(text[start[1]:], end)
		plain := withoutDoubt(command)
		exact = exact && plain == command
		if plain = strings.TrimSpace(strings.ReplaceAll(plain, "\r\n", "\n")); isClosed && plain != "" {
			commands = append(commands, plain)
		}
	}
	// They share a working folder and run in no fixed order.
	return commands, exact && (len(commands) < 2 || !slices.ContainsFunc(commands, movesShell.MatchString))
}

// mentions returns the path of each @word, less a range of lines and closing punctuation.
func mentions(text string) (paths []string) {
	for _, match := range mention.FindAllStringSubmatch(withoutDoubt(text), -1) {
		if path, _, _ := strings.Cut(match[1]+match[2], "#"); path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}
