package policy

import (
	"fmt"
	"strings"

	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
	"github.com/gatehouse-agents/gatehouse/policy/internal/shell"
)

const (
	// maxArguments bounds the paths and URLs that one line is searched for.
	maxArguments = 32768
	// maxResolved bounds the bytes of working directories that are joined to them.
	maxResolved = 4 << 20
)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// appendArguments adds each word of the line that may name a file or a host.
func appendArguments(parts []part, line shell.Line) ([]part, error) {
	if resolvedLength(line.Commands)+resolvedLength(line.Values) > maxResolved {
		return nil, fmt.Errorf("the command is %w: it has too many arguments for so long a working directory", ErrTooLarge)
	}
	for _, c := range line.Commands {
		if len(c.Words) > 0 {
			parts = appendWords(parts, c)
		}
		for _, words := range shell.Scan(c.Hidden) {
			for _, word := range words {
				if strings.Contains(word.Text, "/") && len(parts) <= maxArguments {
					parts = appendValue(parts, word.Text, c.Place, AnyAccess)
				}
			}
		}
	}
	for _, c := range line.Values {
		for _, word := range c.Words {
			if len(parts) <= maxArguments {
				parts = appendValue(parts, word.Text, c.Place, Read)
			}
		}
	}
	if len(parts) > maxArguments {
		return nil, fmt.Errorf("the command is %w: it may name more than %d paths and URLs", ErrTooLarge, maxArguments)
	}
	return parts, nil
}

func resolvedLength(commands []shell.Command) (length int) {
	for _, c := range commands {
		for _, dirs := range [...][]string{c.Place.Dirs, c.Place.Former} {
			for _, dir := range dirs {
				length += len(dir) * (len(c.Words) + strings.Count(c.Hidden, "/"))
			}
		}
	}
	return length
}

func appendWords(parts []part, c shell.Command) []part {
	if first := c.Words[0].Text; strings.Contains(first, "/") {
		start := len(parts)
		parts = appendValue(parts, first, c.Place, Read)
		markBare(parts[start:]) // a deny on all files does not stop /usr/bin/git
	}
	program, args := shell.Program(c.Words[0].Text), c.Words[1:]
	args = args[:len(args)-c.Inner]
	texts, scripts := textArguments(program, args), c.Scripts
	start := len(parts)
	for i, word := range args {
		if len(parts) > maxArguments {
			break
		}
		if len(scripts) > 0 && scripts[0] == word {
			scripts = scripts[1:]
			continue
		}
		isText := texts != nil && texts[i] || !c.Feeds && (program == "echo" || program == "printf") || isOptionText(program, args, i)
		if isText && !word.Dynamic && !strings.Contains(word.Text, "/") {
			continue
		}
		access, text := accessOf(program, args, i), word.Text
		if isText {
			access = Read // A message that mentions a file does not write it.
		}
		if text != "" && text[0] != '-' {
			start := len(parts)
			if parts = appendValue(parts, text, c.Place, access); isText {
				markBare(parts[start:])
			}
			if host, ok := hostIn(program, text); ok && (i == 0 || !localOptions[program][args[i-1].Text]) {
				parts = appendURL(parts, host)
			}
		}
		if value := valueIn(program, text); value != "" {
			parts = appendValue(parts, value, c.Place, access)
		}
		if word.Unescaped != "" {
			parts = appendValue(parts, word.Unescaped, c.Place, access)
		}
	}
	for i := start; i < len(parts) && !c.Feeds && seesOnlyNames(program, args); i++ {
		parts[i].nameOnly = true
	}
	return parts
}

func markBare(parts []part) {
	for i := range parts {
		parts[i].bare = true
	}
}

func appendURL(parts []part, text string) []part {
	p := networkPart(text)
	p.role = argument
	return append(parts, p)
}

func appendValue(parts []part, text string, place shell.Place, access Access) []part {
	if scheme, rest, ok := strings.Cut(text, ":"); ok && strings.HasPrefix(rest, "/") && len(scheme) > 1 && !strings.ContainsAny(scheme, "/ \n=") {
		if !strings.EqualFold(scheme, "file") {
			// Followed by .., a URL is also a path through a folder named "x:".
			if parts = appendURL(parts, text); !strings.Contains(rest, "..") {
				return parts
			}
		} else {
			text = pathOfFileURL(rest)
		}
	}
	if text == "" || len(text) > shell.MaxPath || text == resource.Expansion || shell.IsStream(text) {
		return parts
	}
	for _, dirs := range [...][]string{place.Dirs, place.Former} {
		for _, dir := range dirs {
			p := filePart(text, dir)
			p.role, p.bare = argument, !strings.ContainsAny(text, `/\.~`) || strings.ContainsAny(text, " \n") && !resource.IsAbsolute(text)
			if parts = withAccess(parts, p, access); resource.IsAbsolute(text) {
				return parts
			}
		}
	}
	return parts
}
