package policy

import (
	"strings"

	"github.com/gatehouse-agents/gatehouse/policy/internal/shell"
)

// The arguments of common programs that are text and name no file: subcommands,
// search patterns and messages. Without them a deny on a folder named build
// would stop "go build".

var (
	// searchers gives each one's short options that take a value.
	searchers = map[string]string{
		"grep": "efABCDdm", "egrep": "efABCDdm", "fgrep": "efABCDdm", "git grep": "efABCm", "rg": "efABCEMTdgjmrt", "jq": "fL", "yq": "f",
	}
	searchTextOptions = wordSet(`--regexp --type --type-not --max-count --max-depth --context --after-context --before-context --exclude --exclude-dir`)
	searchFlags       = wordSet(`--hidden --no-ignore --no-heading --fixed-strings --ignore-case --smart-case --line-number --word-regexp --count
		--recursive --files-with-matches --only-matching --invert-match --extended-regexp --cached --raw-output --compact-output`)
	// commandGroups are followed by a second subcommand, or by the name of a script.
	commandGroups  = wordSet("npm:run pnpm:run yarn:run go:mod go:tool kubectl:get kubectl:describe docker:compose git:stash git:remote gh:pr gh:run")
	gitTextOptions = wordSet("--message --grep --author")
)

// textArguments marks the subcommands and search patterns among args. It may return nil.
func textArguments(program string, args []shell.Word) []bool {
	valued, searches := searchers[program]
	if !searches && program != "make" && (!manyFaced[program] || networkClients[program]) {
		return nil
	}
	texts := make([]bool, len(args))
	switch {
	case searches:
		markPatterns(texts, args, valued)
	case program == "make":
		for i, word := range args {
			texts[i] = isSubcommand(word.Text) && (i == 0 || !strings.HasPrefix(args[i-1].Text, "-"))
		}
	default:
		markSubcommands(texts, args, program)
	}
	return texts
}

func isSubcommand(word string) bool {
	return word != "" && word[0] >= 'a' && !strings.ContainsFunc(word, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > ':') && r != '_' && r != '-'
	})
}

func markSubcommands(texts []bool, args []shell.Word, program string) {
	i := 0
	for program == "git" && i < len(args) && (args[i].Text == "--no-pager" || args[i].Text == "-C") {
		if i++; args[i-1].Text == "-C" {
			i++
		}
	}
	if i >= len(args) || !isSubcommand(args[i].Text) {
		return
	}
	texts[i] = true
	if valued, ok := searchers[program+" "+args[i].Text]; ok {
		markPatterns(texts[i+1:], args[i+1:], valued)
	} else if i+1 < len(args) && commandGroups[program+":"+args[i].Text] {
		texts[i+1] = isSubcommand(args[i+1].Text)
	}
}

// markPatterns marks what a searcher looks for, and the values of its options
// that are not files. It marks nothing if an unknown option leaves that in doubt.
func markPatterns(texts []bool, args []shell.Word, valued string) {
	operand, given, optionsEnded := -1, false, false // given: an option gives the pattern, so each operand is a file
	for i := 0; i < len(args); i++ {
		word, last := args[i].Text, i+1 == len(args)
		switch {
		case optionsEnded || len(word) < 2 || word[0] != '-':
			if operand < 0 {
				operand = i
			}
		case word == "--":
			optionsEnded = true
		case word[1] != '-':
			at := strings.IndexAny(word, valued)
			if given = given || at > 0 && (word[at] == 'e' || word[at] == 'f'); at == len(word)-1 && !last {
				i++
				texts[i] = !strings.ContainsAny(word[at:], "fgL") || word[at] == 'g' && strings.HasPrefix(args[i].Text, "!")
			}
		case !searchFlags[word]:
			given = given || strings.HasPrefix(word, "--reg") || strings.HasPrefix(word, "--f")
			if last || strings.Contains(word, "=") {
				continue
			}
			if searchTextOptions[word] {
				i++
				texts[i] = true
			} else if operand < 0 || strings.HasPrefix(args[i+1].Text, "-") {
				clear(texts)
				return
			}
		}
	}
	if operand >= 0 && !given {
		texts[operand] = true
	}
}

// isOptionText reports whether argument i is a message, a script or a name to search for.
func isOptionText(program string, args []shell.Word, i int) bool {
	option, _, joined := strings.Cut(args[i].Text, "=")
	if !joined || !strings.HasPrefix(option, "--") {
		if i == 0 {
			return false
		}
		option = args[i-1].Text
	}
	switch program {
	case "git":
		switch args[0].Text {
		case "commit", "tag", "stash":
			return option == "-m" || option == "-am" || gitTextOptions[option]
		case "log":
			return option == "-S" || option == "-G" || gitTextOptions[option]
		}
		return gitTextOptions[option]
	case "gh":
		return option == "--title" || option == "--body"
	case "find":
		return (option == "-name" || option == "-iname") && accessOf(program, args, i) == Read
	case "python", "python3":
		return i == 1 && option == "-c"
	case "node":
		return i == 1 && (option == "-e" || option == "-p")
	}
	return option == "--exclude" || option == "--exclude-dir"
}
