package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/gatehouse-agents/gatehouse/internal/lazy"
)

// assign visits NAME=value. It returns the variable's bit, unless part of the old value stays.
func (v *variables) assign(a *syntax.Assign, own owned) owned {
	name := a.Name.Value
	v.expand(a.Value, own)
	v.subscript(name, a.Index, own)
	v.noteValue(name, a.Value)
	if a.Array != nil {
		for _, element := range a.Array.Elems {
			v.subscript(name, element.Index, own)
			v.expand(element.Value, own)
			v.noteValue(name, element.Value)
		}
	}
	if a.Append {
		v.noteUnseen(name)
	}
	if a.Append || a.Index != nil {
		return 0
	}
	return v.bit(name)
}

func (v *variables) call(node *syntax.CallExpr, own owned) paths {
	inside := own
	for _, a := range node.Assigns {
		inside |= v.assign(a, inside)
	}
	if len(node.Args) == 0 {
		return both(inside)
	}
	program := node.Args[0].Lit()
	for i, arg := range node.Args {
		v.expand(arg, own)
		if v.feeding && i > 0 && printsArguments[program] {
			v.notePrinted(arg)
		}
	}
	if program == "env" {
		inside |= v.environment(node.Args[1:])
	}
	if inside != 0 {
		put(&v.ownedAt, v.statement, inside)
	}
	if !builtins[program] || v.functions[program] {
		return both(own)
	}
	return v.builtin(program, node.Args[1:], own)
}

var (
	printsArguments = map[string]bool{"echo": true, "printf": true, "basename": true, "dirname": true, "ls": true, "yes": true}
	builtins        = map[string]bool{
		"read": true, "mapfile": true, "readarray": true, "printf": true, "getopts": true, "unset": true,
		"test": true, "[": true, "exit": true, "break": true, "continue": true,
	}
)

// environment returns what env sets for its command.
func (v *variables) environment(args []*syntax.Word) (set owned) {
	for _, arg := range args {
		word := readWord(arg, "")
		name, value, assigns := strings.Cut(word.Text, "=")
		if !assigns || !syntax.ValidName(name) {
			break
		}
		v.noteText(name, value)
		o := v.originOf(name)
		o.copies, o.unseen = append(o.copies, parametersIn(arg.Parts)...), o.unseen || word.Dynamic
		set |= v.bit(name)
	}
	return set
}

func (v *variables) builtin(program string, nodes []*syntax.Word, own owned) paths {
	args := make([]string, len(nodes))
	for i, node := range nodes {
		args[i] = readWord(node, "").Text
		namesVariable := program == "read" || program == "unset" || i > 0 && args[i-1] == "-v"
		if namesVariable {
			v.element(node, own)
		}
	}
	var names []string
	switch program {
	case "break", "continue":
		v.jumps++
	case "exit":
		if len(args) == 0 || len(args) == 1 && strings.Trim(args[0], "0123456789") == "" {
			return both(unreachable)
		}
	case "read":
		names = targets(args, "ers", "dinNptu", "REPLY")
	case "mapfile", "readarray":
		names = targets(args, "t", "dnsu", "MAPFILE")
		names = names[:min(len(names), 1)]
	case "unset":
		names = targets(args, "v", "", "")
	case "printf":
		if len(args) > 2 && args[0] == "-v" {
			names = args[1:2]
			v.notePrinted(nodes[2:]...)
		}
	case "getopts":
		if len(args) > 1 {
			names = []string{args[1], "OPTARG"}
		}
	}
	after := own
	for _, name := range names {
		v.noteUnseen(name)
		after |= v.bit(name)
	}
	return paths{after, v.ifSkipped(own, after)}
}

// targets returns the variables that read or its kin sets, or none if an option is not known.
func targets(args []string, flags, valued, fallback string) []string {
	for len(args) > 0 && strings.HasPrefix(args[0], "-") {
		option := strings.TrimLeft(args[0][1:], flags)
		if args = args[1:]; option == "-" {
			break
		} else if option == "" {
			continue
		}
		value := option[1:]
		if value == "" && len(args) > 0 {
			value, args = args[0], args[1:]
		}
		onlyPolls := option[0] == 't' && !positive.MatchString(value)
		switch {
		case option[0] == 'a':
			return []string{value}
		case onlyPolls || !strings.Contains(valued, option[:1]):
			return nil
		}
	}
	if len(args) == 0 {
		return []string{fallback}
	}
	return args
}

var (
	positive = lazy.Regexp(`^(0?\.)?[1-9]`)
	// settingOptions matches the options with which export and its kin still assign.
	settingOptions = lazy.Regexp(`^[aAgilrux-]*$`)
)

// declare visits export and its kin, which expand all their arguments before they set any.
func (v *variables) declare(node *syntax.DeclClause, own owned) owned {
	program, options, after := node.Variant.Value, "", own
	for _, a := range node.Args {
		if a.Name == nil {
			v.expand(a.Value, own)
			v.element(a.Value, own)
			if text := readWord(a.Value, "").Text; !strings.Contains(text, "=") {
				options += text
			}
			continue
		}
		name := a.Name.Value
		if strings.Contains(options, "A") {
			put(&v.tables, name, true)
		}
		if strings.Contains(options, "i") {
			v.lookups = append(v.lookups, lookup{name: name, own: own, statement: v.statement})
		}
		switch bit := v.assign(a, own); {
		case !a.Naked:
			after |= bit
		case program == "readonly" || strings.ContainsAny(options, "pr"): // it is printed, or no assignment can replace it
			v.use(name, own)
		case program == "local" || strings.ContainsAny(options, "aA") && !credential.MatchString(name):
			after |= bit
		}
	}
	fails := program == "local" && !v.inFunction || program == "export" && options != ""
	if fails || !settingOptions.MatchString(options) || v.functions[program] {
		return own
	}
	return after
}
