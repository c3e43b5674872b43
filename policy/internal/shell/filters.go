package shell

import (
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/lazy"
	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
)

// People allow sed as harmless, but it can do more, in ways that no flag gives away and so no rule could name.

var (
	sedOptions = wrapper{
		flags:  "-n -E -r -s -u -z -i --quiet --silent --regexp-extended --separate --null-data --in-place --posix",
		valued: "-e -f -l --expression --file --line-length",
	}

	// inertSed matches a script of commands that only edit the stream: none of e, r, R, w and W.
	inertSed = lazy.Regexp(func() string {
		field := func(d string) string { return `(?:\[\^?\]?[^\]\n` + d + `]*\]|\\(?s:.)|[^\\\[\n` + d + `])*` + d }
		replacement := func(d string) string { return `(?:\\(?s:.)|[^\\\n` + d + `])*` + d }
		commands := []string{`[-\s;{}0-9,$!~+=dDgGhHlnNpPqQxzI` + resource.Expansion + `]`, `/` + field("/"), `[aic][\\ ](?:\\(?s:.)|[^\\\n])*(?:\n|$)`, `[:bt] ?\w*(?:[;\n}]|$)`}
		for _, d := range []string{"/", `\|`, "#", ",", "@", "!", ":", "%", "~", "_"} {
			commands = append(commands, `[sy]`+d+field(d)+replacement(d)+`[gpiImM0-9]*\s*(?:[;\n}]|$)`)
		}
		return `^(?:` + strings.Join(commands, "|") + `)*$`
	}())
)

// SedOnlyEdits reports whether a sed script neither runs a command nor opens a file.
func SedOnlyEdits(script string) bool { return inertSed.MatchString(script) }

// readAnywhere reads options that may also follow operands, as GNU programs allow.
func (spec wrapper) readAnywhere(program string, args []Word) (options []option, operands []Word) {
	for len(args) > 0 {
		if len(args[0].Text) > maxOptionLength && strings.HasPrefix(args[0].Text, "-") {
			options = append(options, option{name: "-f"}) // too long to read, so as unseen as a script file
		}
		found, rest, _ := spec.readOptions(program, args)
		if options, args = append(options, found...), rest; len(args) > 0 {
			operands, args = append(operands, args[0]), args[1:]
		}
	}
	return options, operands
}

// sed is unclear if its script may run a command or open a file.
func (w *walker) sed(c Command) {
	options, operands := sedOptions.readAnywhere("sed", c.Words[1:])
	var scripts []Word
	for _, o := range options {
		switch {
		case o.name == "-e" || o.name == "--expression":
			scripts = append(scripts, o.value)
		case o.name == "-f" || strings.HasPrefix(o.name, "--e") || strings.HasPrefix(o.name, "--fi"):
			c.Unclear = unseenScript
		}
	}
	if len(operands) > 1 && operands[0].Text == "" { // sed -i '' on BSD
		operands = operands[1:]
	}
	if len(scripts) == 0 && len(operands) > 0 {
		scripts = operands[:1]
	}
	for _, script := range scripts {
		// A variable counts as plain text unless this line could have set it.
		made := script.Dynamic && (w.assigns || substitutes(script.Source) || !strings.Contains(script.Source, "$") || w.depth > 1)
		if made || !inertSed.MatchString(script.Text) {
			c.Unclear, c.Hidden = "its script may run a command or open a file", script.Text+"\n"+script.Source
		}
	}
	if c.Unclear == "" {
		c.Scripts = scripts
	}
	w.add(c)
}
