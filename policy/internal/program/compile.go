package program

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
)

// node is an entry that is ready to read words with.
type node struct {
	name     string
	flags    names[*flag]
	commands names[func() *node]
	groups   names[bool]
	ordered  bool
	operands []slot
	does     []Effect
	variants []compiledVariant
}

// root is a program.
type root struct {
	*node
	preset      string
	style       style
	steeredBy   []string
	obeysFolder bool
	spellings   map[string]string
	examples    map[string]string
}

type flag struct {
	roles    []role // one for each value
	optional bool   // its value counts only when it is joined to it
	repeats  bool   // it takes every word up to the next flag
	naming   bool   // it is part of the command's name
	does     Kind
}

// slot is the role of an operand.
type slot struct {
	role     role
	repeats  bool
	fallback string
}

type compiledVariant struct {
	*variant
	flags      names[*flag]
	operands   []slot
	does, also []Effect
}

// names finds a value by a word, or else by the longest glob that matches it.
type names[T any] struct {
	exact map[string]T
	globs []string
}

func (n *names[T]) set(name string, value T) {
	if n.exact == nil {
		n.exact = map[string]T{}
	}
	if _, replaces := n.exact[name]; !replaces && strings.Contains(name, "*") {
		n.globs = append(n.globs, name)
		slices.SortFunc(n.globs, func(a, b string) int { return 2*(len(b)-len(a)) + strings.Compare(a, b) })
	}
	n.exact[name] = value
}

func (n *names[T]) find(word string) (value T, ok bool) {
	if value, ok = n.exact[word]; ok {
		return value, true
	}
	for _, glob := range n.globs {
		if matches, _ := path.Match(glob, strings.ReplaceAll(word, "/", " ")); matches {
			return n.exact[glob], true
		}
	}
	return value, false
}

func compileProgram(name string, e *entry) (*root, error) {
	if e == nil {
		e = &entry{}
	}
	if !slices.Contains([]style{gnuStyle, wordStyle, tarStyle, posixStyle, plainStyle}, e.Style) {
		return nil, fmt.Errorf("%s: unknown style %q: use words, tar, posix or plain, or leave it out", name, e.Style)
	}
	for preset := range strings.FieldsSeq(e.Preset) {
		if preset != "coding" && preset != "services" {
			return nil, fmt.Errorf("%s: unknown preset %q: use coding, services or both", name, preset)
		}
	}
	r := &root{preset: e.Preset, style: e.Style, steeredBy: e.SteeredBy, obeysFolder: e.ObeysFolder, spellings: map[string]string{}, examples: map[string]string{}}
	for usual, others := range e.Spellings {
		for _, spelling := range append(others, usual) {
			r.spellings[spelling] = usual
		}
	}
	var err error
	r.node, err = r.compile(name, e, &node{})
	return r, err
}

// compile starts from what the entries above e hand down.
func (r *root) compile(name string, e *entry, above *node) (*node, error) {
	handed := &node{flags: cloneFlags(above.flags)}
	err := addFlags(&handed.flags, e.Shared)
	for i := range e.When {
		v, errVariant := compileVariant(&e.When[i])
		handed.variants, err = append(handed.variants, v), errors.Join(err, errVariant)
	}
	handed.variants = append(handed.variants, above.variants...)

	n := &node{name: name, flags: cloneFlags(handed.flags), ordered: e.Ordered, variants: handed.variants}
	var errOperands, errDoes error
	n.operands, errOperands = compileOperands(e.Operands)
	n.does, errDoes = compileEffects(e.Does)
	if err = errors.Join(err, addFlags(&n.flags, e.Flags), errOperands, errDoes); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	for _, group := range e.Groups {
		n.groups.set(group, true)
	}
	maps.Copy(r.examples, e.Examples)
	for spellings, below := range e.Commands {
		if err := r.addCommand(n, strings.Fields(spellings), below, handed); err != nil {
			return nil, fmt.Errorf("%s %w", name, err)
		}
	}
	return n, nil
}

func (r *root) addCommand(n *node, spellings []string, e *entry, handed *node) error {
	if e == nil {
		e = &entry{}
	}
	switch {
	case len(spellings) == 0:
		return errors.New("has a command with no name")
	case e.Preset != "" || e.Style != "" || e.SteeredBy != nil || e.ObeysFolder || e.Spellings != nil:
		return fmt.Errorf("%s: preset, style, steeredBy, obeysFolder and spellings belong to the program", spellings[0])
	}
	command, err := r.compileCommand(spellings[0], e, handed)
	for _, spelling := range spellings {
		if _, twice := n.commands.exact[spelling]; twice {
			return fmt.Errorf("%s is listed twice", spelling)
		}
		n.commands.set(spelling, command)
	}
	return err
}

// compileCommand leaves a shipped subcommand packed until a command names it.
func (r *root) compileCommand(name string, e *entry, handed *node) (func() *node, error) {
	if e.Line != "" {
		return sync.OnceValue(func() *node { return sound(r.compile(name, unpackLine(e.Line), handed)) }), nil
	}
	command, err := r.compile(name, e, handed)
	return func() *node { return command }, err
}

func cloneFlags(flags names[*flag]) names[*flag] {
	return names[*flag]{maps.Clone(flags.exact), slices.Clone(flags.globs)}
}

func addFlags(flags *names[*flag], byRole map[string]words) error {
	roleOf := map[string]string{}
	for roles, spellings := range byRole {
		f, err := compileFlag(roles)
		if err != nil {
			return err
		}
		optional := *f
		optional.optional = true
		for _, spelling := range spellings {
			name, isOptional := strings.CutSuffix(spelling, "?")
			if other, twice := roleOf[name]; twice && other != roles {
				return fmt.Errorf("the flag %s is listed under both %s and %s", name, other, roles)
			}
			if roleOf[name] = roles; isOptional {
				flags.set(name, &optional)
			} else {
				flags.set(name, f)
			}
		}
	}
	return nil
}

func compileFlag(roles string) (*flag, error) {
	if kind := Kind(roles); kind == unknown || slices.Contains(heldKinds, kind) {
		return &flag{does: kind}, nil
	}
	f := &flag{naming: roles == "naming"}
	if roles == "switch" || f.naming {
		return f, nil
	}
	slots, err := compileOperands(strings.Fields(roles))
	for _, s := range slots {
		f.roles, f.repeats = append(f.roles, s.role), s.repeats
	}
	return f, err
}

func compileOperands(texts []string) (slots []slot, err error) {
	for _, text := range texts {
		var s slot
		text, s.fallback, _ = strings.Cut(text, "=")
		text, s.repeats = strings.CutSuffix(text, "...")
		if s.role = role(text); !s.role.exists() {
			return nil, fmt.Errorf("unknown role %q", text)
		}
		if s.repeats && slices.ContainsFunc(slots, func(s slot) bool { return s.repeats }) {
			return nil, errors.New("only one operand can repeat")
		}
		slots = append(slots, s)
	}
	return slots, nil
}

func compileEffects(texts []string) (effects []Effect, err error) {
	for _, text := range texts {
		kind, target, _ := strings.Cut(text, " ")
		e := Effect{Kind(kind), target}
		standsAlone := e.Held() || e.Kind == unknown
		isUnknown := !standsAlone && !role(kind).exists()
		if isUnknown || standsAlone != (target == "") {
			return nil, fmt.Errorf("%q is not an effect: write a role and its target, such as \"write .\", or one of %q", text, heldKinds)
		}
		effects = append(effects, e)
	}
	return effects, nil
}

func compileVariant(v *variant) (compiledVariant, error) {
	c := compiledVariant{variant: v}
	var errs [5]error
	if v.Operands != nil {
		c.operands, errs[0] = compileOperands(*v.Operands)
	}
	if v.Does != nil {
		c.does, errs[1] = compileEffects(*v.Does)
	}
	c.also, errs[2] = compileEffects(v.Also)
	errs[4] = addFlags(&c.flags, v.Flags)
	if testsValue := v.Value != nil || v.NotValue != nil; testsValue && v.Flag == nil {
		errs[3] = errors.New("value and notValue need a flag")
	}
	return c, errors.Join(errs[:]...)
}
