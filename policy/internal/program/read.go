package program

import (
	"slices"
	"strings"
	"unicode"

	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
	"github.com/gatehouse-agents/gatehouse/policy/internal/shell"
)

// reading is a command's words, sorted into subcommands, flags and operands.
type reading struct {
	*root
	at       *node
	all      []shell.Word
	rest     []shell.Word
	path     []string // the program and its subcommands
	naming   []string // the flags that stand between those two in the command's name
	flags    []usedFlag
	operands []shell.Word
	// lost means that an unknown word may have shifted the operands.
	lost       bool
	flagsEnded bool
	out        *Description
}

type usedFlag struct {
	*flag
	name   string
	values []shell.Word
}

// endOfFlags counts as a flag, so that a variant can test for it.
var endOfFlags = usedFlag{flag: &flag{}, name: "--"}

func computed(word shell.Word) bool {
	return word.Dynamic && strings.Contains(word.Text, resource.Expansion) && !shell.IsStream(word.Text)
}

func couldBeFlag(word shell.Word) bool {
	return word.Splits || strings.HasPrefix(word.Text, resource.Expansion)
}

func isGlob(word shell.Word) bool {
	return word.Dynamic && strings.ContainsAny(word.Text, resource.AnyRun+resource.AnyOne)
}

func (r *reading) undescribed(why string, word shell.Word) {
	if r.out.Undescribed == "" {
		r.out.Undescribed = strings.TrimSpace(why + " " + shell.Spell([]shell.Word{word}))
	}
}

func (r *reading) lose(why string, word shell.Word) {
	r.undescribed(why, word)
	r.lost = true
	r.out.Loose = append(r.out.Loose, word.Text)
}

func (r *reading) next() shell.Word {
	word := r.rest[0]
	r.rest = r.rest[1:]
	return word
}

func (r *reading) readWords() {
	r.flagsEnded = r.style == plainStyle
	if r.style == tarStyle && len(r.rest) > 0 && !r.rest[0].Dynamic && isLetters(r.rest[0].Text) {
		for _, letter := range r.next().Text {
			r.readFlag(shell.Word{Text: "-" + string(letter)})
		}
	}
	for len(r.rest) > 0 {
		switch word := r.next(); {
		case r.flagsEnded:
			r.operands = append(r.operands, word)
		case word.Text == "--":
			r.flags, r.flagsEnded = append(r.flags, endOfFlags), true
		case r.isFlag(word):
			r.readFlag(word)
		default:
			r.readOperand(word)
		}
	}
}

func isLetters(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
}

func (r *reading) isFlag(word shell.Word) bool {
	if len(word.Text) > 1 && word.Text[0] == '-' {
		return true
	}
	_, listed := r.at.flags.find(word.Text) // as are ! in find and +nightly in cargo
	return listed
}

func (r *reading) readOperand(word shell.Word) {
	if couldBeFlag(word) {
		r.undescribed("a flag could stand at", word)
	}
	// No glob takes a path for a subcommand, which would hide it from denies.
	isPath := strings.Contains(word.Text, "/") && r.at.commands.exact[word.Text] == nil
	if len(r.operands) == 0 && !word.Dynamic && !isPath {
		if command, ok := r.at.commands.find(word.Text); ok {
			r.at, r.path = command(), append(r.path, word.Text)
			return
		}
		if _, ok := r.at.groups.find(word.Text); ok {
			r.path = append(r.path, word.Text)
			return
		}
	}
	r.operands, r.flagsEnded = append(r.operands, word), r.at.ordered
}

func (r *reading) readFlag(word shell.Word) {
	if word.Splits {
		r.undescribed("a flag could stand at", word)
	}
	name, value, joined := strings.Cut(word.Text, "=")
	if r.style == wordStyle && strings.HasPrefix(name, "--") {
		name = name[1:]
	}
	if strings.Trim(name[min(1, len(name)):], "0123456789") == "" && r.at.flags.exact["-#"] != nil {
		name = "-#"
	}
	isCluster := r.style != wordStyle && len(word.Text) > 2 && word.Text[0] == '-' && word.Text[1] != '-'
	f, ok := r.at.flags.find(name)
	switch {
	case ok && !resource.HasWildcard(name) && (!isCluster || len(name) > 2 || name == "-#"):
		r.use(f, name, word, value, joined)
	case isCluster:
		r.readCluster(word)
	default:
		r.lose("it has the unknown flag", word)
	}
}

func (r *reading) readCluster(word shell.Word) {
	for i := 1; i < len(word.Text); i++ {
		name, value := "-"+word.Text[i:i+1], word.Text[i+1:]
		f := r.at.flags.exact[name]
		switch {
		case f == nil:
			r.lose("it has the unknown flag", word)
			return
		case len(f.roles) > 0 || f.optional:
			r.readShortValue(f, name, word, value)
			return
		}
		r.use(f, name, word, "", false)
	}
}

// readShortValue reads -n=x both ways, since some parsers drop the sign and others keep it.
func (r *reading) readShortValue(f *flag, name string, word shell.Word, value string) {
	if bare, ok := strings.CutPrefix(value, "="); ok && len(f.roles) == 1 {
		if !f.roles[0].isName() {
			r.use(f, name, word, value, true)
		}
		value = bare
		r.use(f, name, word, value, true)
		return
	}
	r.use(f, name, word, value, value != "")
}

func (r *reading) use(f *flag, name string, word shell.Word, value string, joined bool) {
	used := usedFlag{flag: f, name: name}
	switch {
	case f.does == unknown:
		r.lose("the table does not describe its flag", word)
	case joined && len(f.roles) == 0 && !f.optional:
		r.lose("it has the unknown flag", word)
	case joined:
		used.values = append(used.values, joinedValue(word, value))
	}
	for !f.optional && len(used.values) < len(f.roles) && len(r.rest) > 0 {
		used.values = append(used.values, r.next())
	}
	if !f.optional && len(used.values) < len(f.roles) {
		r.undescribed("a value is missing after", word)
	}
	for f.repeats && !joined && len(r.rest) > 0 && !strings.HasPrefix(r.rest[0].Text, "-") {
		used.values = append(used.values, r.next())
	}
	if r.style == posixStyle && len(r.operands) > 0 && !joined && slices.ContainsFunc(used.values, couldNameFile) {
		r.lose("on some systems a file follows", word)
	}
	if slices.Contains(f.roles, inner) {
		r.skipInnerCommand()
		used.values = nil
	}
	if f.naming && len(r.path) == 1 {
		r.naming = append(r.naming, name)
	}
	r.flags = append(r.flags, used)
}

// couldNameFile is false for a count, a range or a separator.
func couldNameFile(word shell.Word) bool {
	return word.Dynamic || strings.ContainsFunc(word.Text, unicode.IsLetter) || len(word.Text) > 1 && strings.Contains(word.Text, "/")
}

// joinedValue is the x of --flag=x. A shell expands no ~ there, though many programs
// do, and a glob there could only match a file that is named like the flag.
func joinedValue(word shell.Word, value string) shell.Word {
	if !computed(word) {
		return shell.Word{Text: resource.Readable(value)}
	}
	return shell.Word{Text: value, Source: word.Source, Dynamic: true}
}

// skipInnerCommand passes over what find -exec runs, which is a command of the line itself.
func (r *reading) skipInnerCommand() {
	for previous := ""; len(r.rest) > 0; {
		word := r.next()
		if computed(word) {
			r.undescribed("a flag could stand at", word)
		}
		endsBatch := word.Text == "+" && previous == "{}"
		if word.Text == ";" || endsBatch {
			return
		}
		previous = word.Text
	}
}
