package shell

import (
	"cmp"
	"strings"

	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
)

// wrapper describes a program whose last arguments are another command. An
// option that is not listed makes the command unclear.
type wrapper struct {
	transparent bool   // by its bare name, it needs no allow
	flags       string // options without a value; one after = or joined to a letter is optional
	valued      string // options with a value
	operands    int    // words before the command
	assigns     bool   // NAME=value may come before the command
	inShell     bool   // the command runs in the shell itself, so cd counts
	joins       bool   // the command is joined into a script
	shellAlone  bool   // with no command it starts a shell
}

var wrappers = map[string]wrapper{
	"env":     {transparent: true, assigns: true, flags: "- -i -0 -v --ignore-environment --null --debug", valued: "-u -C -S --unset --chdir --split-string"},
	"timeout": {transparent: true, operands: 1, flags: "-v -f -p --verbose --foreground --preserve-status", valued: "-s -k --signal --kill-after"},
	"nice":    {transparent: true, flags: "-0 -1 -2 -3 -4 -5 -6 -7 -8 -9", valued: "-n --adjustment"},
	"nohup":   {transparent: true},
	"time":    {transparent: true, flags: "-p -v -a -q -l --portability --verbose --append --quiet", valued: "-f -o --format --output"},
	"command": {transparent: true, inShell: true, flags: "-p -v -V"},
	"xargs": {
		transparent: true,
		flags:       "-0 -r -t -p -x -o -i -l -e --null --no-run-if-empty --verbose --interactive --exit --open-tty --replace --max-lines --eof",
		valued:      "-n -P -I -J -L -s -d -E -a --max-args --max-procs --max-chars --delimiter --arg-file",
	},
	"sudo": {
		assigns: true, shellAlone: true,
		flags:  "-A -b -E -H -i -k -K -l -n -P -S -s -v -V --preserve-env --set-home --login --non-interactive --stdin --shell --background --list --validate --version",
		valued: "-u -g -h -p -C -D -T -U --user --group --host --prompt --chdir",
	},
	"doas":       {shellAlone: true, flags: "-n -s -L", valued: "-u -C"},
	"pkexec":     {shellAlone: true, flags: "--keep-cwd", valued: "--user"},
	"builtin":    {inShell: true},
	"exec":       {flags: "-c -l", valued: "-a"},
	"noglob":     {},
	"nocorrect":  {},
	"busybox":    {},
	"toybox":     {},
	"unbuffer":   {flags: "-p"},
	"chronic":    {flags: "-e -v"},
	"fakeroot":   {shellAlone: true},
	"caffeinate": {flags: "-d -i -m -s -u", valued: "-t -w"},
	"setsid":     {flags: "-c -f -w --ctty --fork --wait"},
	"stdbuf":     {valued: "-i -o -e --input --output --error"},
	"ionice":     {flags: "-t --ignore", valued: "-c -n -p --class --classdata --pid"},
	"taskset":    {operands: 1, flags: "-a -c --cpu-list"},
	"chrt":       {operands: 1, flags: "-b -f -i -o -r"},
	"chroot":     {operands: 1, shellAlone: true, valued: "--userspec --groups"},
	"unshare":    {shellAlone: true, flags: "-m -u -i -n -p -U -C -T -f -r -c --mount --net --pid --user --fork --map-root-user --mount-proc"},
	"nsenter":    {shellAlone: true, flags: "-a -m -u -i -n -p -U -C --all --mount --net --pid", valued: "-t --target"},
	"flock":      {operands: 1, flags: "-s -x -e -n -o -u -F --shared --exclusive --nonblock --close --unlock", valued: "-w -E --timeout --wait"},
	"strace":     {flags: "-f -c -t -T -r -v -y -q", valued: "-e -o -p -s"},
	"ltrace":     {flags: "-f -c -S", valued: "-e -o -p -s"},
	"watch":      {joins: true, flags: "-d -t -b -e -g -c -p --differences --no-title --color", valued: "-n --interval"},
}

// maxOptionLength keeps a cluster of options quick to read.
const maxOptionLength = 256

type option struct {
	name  string
	value Word
}

func listed(options, name string) bool { return strings.Contains(" "+options+" ", " "+name+" ") }

// readOptions reads leading options as getopt does. It returns the other
// words, and whether it understood every option.
func (spec wrapper) readOptions(program string, args []Word) (options []option, rest []Word, known bool) {
	known = true
	for len(args) > 0 && strings.HasPrefix(args[0].Text, "-") {
		word := args[0]
		if args = args[1:]; word.Text == "--" {
			break
		}
		if known = known && !word.Splits; len(word.Text) > maxOptionLength {
			known = false
			continue
		}
		for text := word.Text; text != ""; {
			name, value, joined := strings.Cut(text, "=")
			if short := len(text) > 1 && text[1] != '-'; short {
				name, value, joined = text[:2], text[2:], len(text) > 2
				optional := program == "xargs" && listed("-i -l -e", name) || program == "sed" && name == "-i"
				if joined && !optional && !listed(spec.valued, name) {
					known = known && listed(spec.flags, name) && value[0] != '-'
					options, text = append(options, option{name: name}), "-"+strings.TrimLeft(value, "-")
					continue
				}
			}
			o := option{name, Word{Text: value, Dynamic: word.Dynamic}}
			if listed(spec.valued, name) && !joined && len(args) > 0 {
				o.value, args = args[0], args[1:]
			}
			known = known && !o.value.Splits && !strings.Contains(name, " ") && (listed(spec.valued, name) || listed(spec.flags, name) || listed("--help --version", name))
			options, text = append(options, o), ""
		}
	}
	return options, args, known
}

// unwrap adds a wrapper and the command that it starts.
func (w *walker) unwrap(c Command, spec wrapper) outcome {
	program, at := Program(c.Words[0].Text), c.Place
	options, inner, known := spec.readOptions(program, c.Words[1:])
	for n := 0; n < spec.operands && len(inner) > 0; n++ {
		if inner[0].Dynamic { // it could be an option, which would shift the command
			c.Hidden = textOf(inner)
		}
		known, inner = known && !inner[0].Splits, inner[1:]
	}
	for spec.assigns && len(inner) > 0 && strings.Contains(inner[0].Text, "=") && !inner[0].Splits {
		w.assignWord(inner[0], at)
		inner = inner[1:]
	}
	if !known {
		c.Unclear = "its options are not understood"
	}
	start := invocation{words: inner, at: at}
	for _, o := range options {
		if w.err == nil {
			w.applyOption(program, o, &start)
		}
	}
	switch {
	case start.onlyLooks, len(inner) == 0 && (!spec.shellAlone || program == "sudo" && !start.login):
		c.Wrapper = start.onlyLooks && isBare(c.Words[0])
		w.add(c)
		return stay(at)
	case len(inner) == 0:
		c.Unclear = unseenScript
		w.add(c)
		return stay(at)
	case program == "flock" && listed("-c --command", inner[0].Text):
		w.runText(c, inner[1:], at)
		return stay(at)
	case spec.joins:
		w.runText(c, inner, at)
		return stay(at)
	case program == "xargs":
		if start.words = substitute(inner, start.placeholder, resource.Expansion); !start.replaces {
			start.words = append(start.words, Word{Text: resource.Expansion, Source: "…", Dynamic: true, Splits: true})
		}
	case program == "chroot" || start.login:
		start.at = at.or(unknownPlace)
	}
	c.Wrapper, c.Inner = spec.transparent && isBare(c.Words[0]), len(inner)
	w.add(c)
	if result := w.nested(start.words, start.at); spec.inShell && isBare(c.Words[0]) {
		return result
	}
	return stay(at)
}

// invocation is the command that a wrapper starts, as its options leave it.
type invocation struct {
	words                      []Word
	at                         Place
	placeholder                string
	onlyLooks, replaces, login bool
}

func (w *walker) applyOption(program string, o option, start *invocation) {
	switch program + " " + o.name {
	case "command -v", "command -V":
		start.onlyLooks = true
	case "env -C", "env --chdir", "sudo -D", "sudo --chdir":
		start.at = start.at.move(o.value)
	case "env -S", "env --split-string":
		w.add(Command{Source: "env -S", Hidden: strings.ReplaceAll(o.value.Text, `\_`, " ") + " " + textOf(start.words), Place: start.at, Unclear: "env splits the text by rules of its own"})
	case "sudo -i", "sudo -s", "sudo --login", "sudo --shell":
		start.login = true
	case "time -o", "time --output":
		w.open(Redirect{Target: o.value, Place: start.at, Write: true})
	case "xargs -a", "xargs --arg-file":
		w.open(Redirect{Target: o.value, Place: start.at, Read: true})
	case "xargs -I", "xargs -J", "xargs -i", "xargs --replace":
		if o.value.Dynamic {
			w.unclear("xargs "+o.name, start.at, "its placeholder is an expansion")
		}
		start.placeholder, start.replaces = cmp.Or(o.value.Text, "{}"), o.name != "-J"
	case "xargs -n", "xargs -L", "xargs -l", "xargs --max-args", "xargs --max-lines":
		start.replaces = false // they cancel an earlier -I
	}
}
