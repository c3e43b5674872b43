package shell

import (
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/lazy"
	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
)

const foundName = "./" + resource.Expansion

// IsFound reports whether the word is the {} of find's -exec.
func (w Word) IsFound() bool { return w.Text == foundName && w.Source == "'{}'" }

// find adds find, and the command of each -exec.
func (w *walker) find(c Command) {
	type action struct {
		words []Word
		at    Place
	}
	var actions []action
	stray := false
	for args := c.Words[1:]; len(args) > 0; {
		name := args[0].Text
		if args = args[1:]; listed("-name -iname -path -ipath -regex -printf", name) && len(args) > 0 && !args[0].Splits {
			args = args[1:]
		}
		if !listed("-exec -execdir -ok -okdir", name) || name == "" {
			stray = stray || name == ";" || name == "+"
			continue
		}
		end := 0
		for end < len(args) && args[end].Text != ";" && (args[end].Text != "+" || end == 0 || args[end-1].Text != "{}") {
			end++
		}
		// A found name starts with a starting point, so it is never an option.
		a := action{substitute(args[:end], "{}", foundName), c.Place}
		if strings.HasSuffix(name, "dir") {
			a.at = a.at.or(unknownPlace)
		}
		actions, args = append(actions, a), args[min(end+1, len(args)):]
	}
	expands := hasArgument(c.Words, resource.HasWildcard)
	if expands && (stray || len(actions) == 0 && strings.Contains(w.whole, "-exec") && slices.ContainsFunc(c.Words, func(word Word) bool { return word.Splits })) {
		c.Unclear = "an expansion could be -exec"
	}
	w.add(c)
	after := len(w.line.Commands)
	for _, a := range actions {
		w.nested(a.words, a.at)
	}
	for i := after; i < len(w.line.Commands); i++ {
		w.line.Commands[i].Finder = after // Each {} is the outermost find's.
	}
}

// harmlessSetting matches the git settings that name no program.
var harmlessSetting = lazy.Regexp(`(?i)^((user|color|advice|log|status|column|i18n)\.[a-z.]+(=|$)|` +
	`(core\.(quotepath|autocrlf|filemode|abbrev|longpaths)|init\.defaultbranch|(commit|tag)\.gpgsign|pull\.(rebase|ff)|diff\.(renames|noprefix|algorithm))(=|$)|` +
	`core\.(pager|editor)=(cat|true|)$)`)

var (
	namesRemoteProgram = lazy.Regexp(`^--(up?(=|$)|upl|rece|exe)`)
	// gitRuns matches the arguments with which a subcommand runs text. Git takes
	// any abbreviation of a long option.
	gitRuns = map[string]*lazy.Pattern{
		"submodule":     lazy.Regexp(`^foreach$`),
		"bisect":        lazy.Regexp(`^run$`),
		"filter-branch": lazy.Regexp(``),
		"rebase":        lazy.Regexp(`^(-[fikmnqv]*x|--ex)`),
		"difftool":      lazy.Regexp(`^(-[dgy]*x|--ext)`),
		"clone":         lazy.Regexp(`^(-[lnqsv]*[uc]|--u|--co|--te)`),
		"push":          lazy.Regexp(`^--(rece|e)`),
		"fetch":         namesRemoteProgram, "pull": namesRemoteProgram, "ls-remote": namesRemoteProgram,
		"archive": namesRemoteProgram, "fetch-pack": namesRemoteProgram, "send-pack": namesRemoteProgram,
	}
)

// git adds git, whose settings and some subcommands run other commands.
func (w *walker) git(c Command) {
	args := c.Words[1:]
	for len(args) > 0 && strings.HasPrefix(args[0].Text, "-") {
		name, _, joined := strings.Cut(args[0].Text, "=")
		if name == "--config-env" || name == "--exec-path" && joined || name == "-c" && len(args) > 1 && (args[1].Splits || !harmlessSetting.MatchString(args[1].Text)) {
			c.Unclear = "a git setting can change what runs"
		}
		if args = args[1:]; !joined && len(args) > 0 && listed("-c -C --git-dir --work-tree --namespace --config-env", name) {
			args = args[1:]
		}
	}
	subcommand := ""
	if len(args) > 0 {
		subcommand = args[0].Text
	}
	defines := subcommand == "config" && hasArgument(args, func(text string) bool { return strings.HasPrefix(strings.ToLower(text), "alias.") })
	if runs := gitRuns[subcommand]; runs != nil && hasArgument(args, runs.MatchString) {
		c.Unclear = "git runs a command that is given as text"
	}
	if defines || c.Unclear != "" {
		// An alias is the rest of a git command.
		var aliases strings.Builder
		for _, word := range c.Words[1:] {
			_, value, _ := strings.Cut(word.Text, "=")
			if defines {
				value = word.Text
			}
			aliases.WriteString("git " + value + "\n")
		}
		c.Hidden = aliases.String() + textOf(c.Words[1:])
	}
	w.add(c)
}

func textOf(words []Word) string {
	var b strings.Builder
	for _, word := range words {
		b.WriteString(word.Text)
		b.WriteByte(' ')
	}
	return b.String()
}

// launch adds any other command. An allow of a launcher covers what it starts,
// since that may be a package, or run elsewhere; a deny still sees it.
func (w *walker) launch(c Command, program string) {
	args := c.Words[1:]
	if len(args) > 0 && !slices.Contains([]string{"npx", "bunx", "pnpx", "uvx", "ssh", "parallel"}, program) {
		program, args = program+" "+args[0].Text, args[1:]
	}
	switch program {
	case "ssh", "parallel", "docker exec", "podman exec", "kubectl exec", "tmux new-session", "tmux send-keys":
		c.Hidden = textOf(args)
	case "npx", "bunx", "pnpx", "uvx", "npm exec", "pnpm exec", "pnpm dlx", "yarn exec", "yarn dlx", "uv run", "poetry run", "pipenv run", "bundle exec", "python -m", "python3 -m":
		if args = withoutDashes(args); len(args) > 0 && strings.HasPrefix(args[0].Text, "-") {
			c.Hidden = textOf(args)
		} else if len(args) > 0 {
			c.Inner = len(args)
			w.add(c)
			first := len(w.line.Commands)
			w.nested(args, c.Place)
			if first < len(w.line.Commands) {
				w.line.Commands[first].Wrapper = true
			}
			return
		}
	}
	w.add(c)
}
