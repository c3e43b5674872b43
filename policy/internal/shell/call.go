package shell

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/gatehouse-agents/gatehouse/internal/lazy"
	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
)

func (w *walker) call(node *syntax.CallExpr, at Place) outcome {
	for _, a := range node.Assigns {
		if a.Name.Value == "IFS" && len(node.Args) > 0 && node.Args[0].Lit() == "read" {
			w.expansions(a, at) // it only splits what is read
		} else {
			w.assignment(a, at)
		}
	}
	return w.run(w.words(node.Args, at), at)
}

// run adds a command, and whatever it starts.
func (w *walker) run(words []Word, at Place) outcome {
	if len(words) == 0 || w.err != nil {
		return stay(at)
	}
	c := Command{Words: words, Place: at}
	if words[0].Dynamic {
		c.Unclear = "its program is an expansion or a glob"
		w.add(c)
		return stay(at)
	}
	if strings.HasPrefix(words[0].Text, "-") { // as in time -- x
		c.Unclear = "an option stands where its program should"
	}
	program, args := Program(words[0].Text), words[1:]
	if spec, ok := wrappers[program]; ok {
		return w.unwrap(c, spec)
	}
	c.Place = at.forArguments(program, args)
	switch program {
	case "cd", "pushd", "popd":
		if w.add(c); words[0].Text == program {
			return changeDirectory(words, at)
		}
		return stay(at)
	case "exit":
		if w.add(c); words[0].Text == program && len(args) <= 1 {
			return outcome{}
		}
		return stay(at)
	case "eval":
		return w.runText(c, withoutDashes(args), at)
	case "trap":
		w.trap(c)
	case "sh", "bash", "dash", "ash", "ksh", "mksh", "zsh", "rbash":
		w.shell(c)
	case "su", "runuser", "script", "sg":
		w.runOption(c)
	case "find":
		w.find(c)
	case "sed", "gsed":
		w.sed(c)
	case "make", "gmake":
		w.add(c)
		for _, arg := range args {
			if strings.Contains(arg.Text, "=") && !strings.HasPrefix(arg.Text, "-") {
				w.assignWord(arg, at)
			}
		}
	case "git":
		w.git(c)
	case "export", "declare", "typeset", "local", "readonly", "printf", "test", "[", "read", "unset", "mapfile", "readarray", "getopts":
		c.Unclear = opaqueBuiltin(program, args)
		// export A=1 is an assignment like A=1; with no value, export prints the environment.
		c.Wrapper = words[0].Text == "export" && len(args) > 0 &&
			!slices.ContainsFunc(args, func(arg Word) bool { return !strings.Contains(arg.Text, "=") || arg.Text[0] == '-' || arg.Splits })
		w.add(c)
		w.setVariables(program, args, at)
	default:
		c.Unclear = cmp.Or(c.Unclear, opaqueBuiltin(program, args))
		w.launch(c, program)
	}
	return stay(at)
}

func withoutDashes(args []Word) []Word {
	if len(args) > 0 && args[0].Text == "--" {
		return args[1:]
	}
	return args
}

func hasArgument(args []Word, test func(text string) bool) bool {
	return slices.ContainsFunc(args, func(word Word) bool { return test(word.Text) })
}

// opaqueBuiltin says why a command runs text that is not parsed, if it does.
func opaqueBuiltin(program string, args []Word) string {
	hasOption := func(letters string) bool {
		return hasArgument(args, func(text string) bool { return strings.HasPrefix(text, "-") && strings.ContainsAny(text, letters) })
	}
	switch program {
	case "alias":
		if hasArgument(args, func(text string) bool { return strings.ContainsAny(text, "="+resource.Expansion) }) {
			return "an alias changes what runs"
		}
	case "set":
		names := func(text string) bool {
			return resource.CouldBe(text, "keyword") || resource.CouldBe(text, "histexpand")
		}
		if hasOption("kH") || hasArgument(args, names) && args[0].Text != "--" {
			return "it changes how later words are read"
		}
	case "hash", "enable":
		if hasOption("pfn") {
			return "it changes what a name runs"
		}
	case "mapfile", "readarray", "compgen", "complete":
		if hasOption("CW") {
			return "it runs text as a command"
		}
	case "source", ".":
		if args = withoutDashes(args); len(args) > 0 && isUnseenScript(args[0]) {
			return unseenScript
		}
	case "fish", "csh", "tcsh", "nu", "cmd", "powershell", "pwsh":
		if len(args) == 0 || hasArgument(args, func(text string) bool { return text == "-" || foreignScript.MatchString(text) }) {
			return "it runs a script in a shell whose syntax is not known"
		}
	}
	return ""
}

var foreignScript = lazy.Regexp(`(?i)^(//?[ck]|-[il]?c|--?com|-e(c|n.*)?$)`)

const unseenScript = "the script that it runs cannot be seen"

func isUnseenScript(word Word) bool {
	path := resource.ParsePath(word.Text, "/").Text
	return word.Dynamic && strings.Contains(word.Text, resource.Expansion) || word.Text == "-" ||
		strings.HasPrefix(path, "/dev/") || strings.HasPrefix(path, "/proc/") || word.Dynamic && strings.HasPrefix(word.Text, "/")
}

// runText adds c, which joins words into a script and runs it.
func (w *walker) runText(c Command, words []Word, at Place) outcome {
	texts := make([]string, len(words))
	for i, word := range words {
		if texts[i] = word.Text; word.Dynamic {
			c.Unclear = "its script holds an expansion"
		}
	}
	c.Scripts = words
	w.add(c)
	// What can be seen of an unclear script is still tested against denies.
	return w.script(asVariables.Replace(strings.Join(texts, " ")), at)
}

var asVariables = strings.NewReplacer(resource.Expansion, "${_}", resource.AnyRun, "*", resource.AnyOne, "?")

func (w *walker) trap(c Command) {
	args := withoutDashes(c.Words[1:])
	if len(args) == 0 || strings.HasPrefix(args[0].Text, "-") || len(args) == 1 && !args[0].Splits {
		w.add(c)
		return
	}
	anywhere := c.Place.or(unknownPlace)
	if !w.runText(c, args[:1], anywhere).either().or(anywhere).same(anywhere) {
		w.unclear("trap", c.Place, "the trap changes directory")
	}
}

// shell handles sh and its kin, which run the text after -c, a file, or their input.
func (w *walker) shell(c Command) {
	args, inline, stdin, plain := c.Words[1:], false, false, true
	for len(args) > 0 && len(args[0].Text) > 1 && strings.ContainsAny(args[0].Text[:1], "-+") && !args[0].Dynamic {
		option, values := args[0].Text, 0
		if args = args[1:]; option == "--" {
			break
		}
		switch {
		case option == "--version" || option == "--help":
			w.add(c)
			return
		case option == "--rcfile" || option == "--init-file":
			values, plain = 1, false
		case option[1] != '-':
			inline, stdin = inline || strings.Contains(option, "c"), stdin || strings.Contains(option, "s")
			values = strings.Count(option, "o") + strings.Count(option, "O")
			// -O and -k change how the script's words are read.
			plain = plain && !strings.ContainsAny(option, "Ok")
		}
		values = min(values, len(args))
		if slices.ContainsFunc(args[:values], func(word Word) bool { return word.Splits }) {
			c.Unclear = "an expansion stands among its options"
		}
		args = args[values:]
	}
	if inline && len(args) > 1 && args[0].Text == "-" {
		args = args[1:]
	}
	switch {
	case inline && len(args) > 0:
		c.Wrapper = plain && isBare(c.Words[0])
		w.runText(c, args[:1], c.Place)
		return
	case inline || stdin || len(args) == 0 || isUnseenScript(args[0]):
		c.Unclear = unseenScript
	}
	w.add(c)
}

func isBare(program Word) bool { return program.Text == Program(program.Text) }

// runOption handles su and its kin, which run the value of -c, or else their input.
func (w *walker) runOption(c Command) {
	for i, word := range c.Words {
		name, value, joined := strings.Cut(word.Text, "=")
		long := name == "--command" || name == "--session-command"
		if long && joined {
			w.runText(c, []Word{{Text: value, Dynamic: word.Dynamic}}, c.Place.or(unknownPlace))
			return
		}
		short := len(name) > 1 && name[0] == '-' && name[1] != '-' && strings.IndexByte(name, 'c') == len(name)-1
		if (long || short) && i+1 < len(c.Words) {
			if hasArgument(c.Words[i+2:], func(text string) bool { return strings.HasPrefix(text, "-") }) {
				c.Unclear = "options follow its script"
			}
			w.runText(c, c.Words[i+1:i+2], c.Place.or(unknownPlace))
			return
		}
	}
	c.Unclear = unseenScript
	w.add(c)
}

// nested runs words one level deeper.
func (w *walker) nested(words []Word, at Place) outcome {
	defer w.leave()
	if !w.enter() {
		return stay(at)
	}
	return w.run(words, at)
}

// substitute returns words with each placeholder made text that is not known.
func substitute(words []Word, placeholder, unknown string) []Word {
	words = slices.Clone(words)
	for i, word := range words {
		if placeholder != "" && strings.Contains(word.Text, placeholder) {
			words[i] = Word{Text: strings.ReplaceAll(word.Text, placeholder, unknown), Source: Spell(words[i : i+1]), Dynamic: true, Splits: word.Splits}
		}
	}
	return words
}
