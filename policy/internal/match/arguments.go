package match

import (
	"path"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
	"github.com/gatehouse-agents/gatehouse/policy/internal/shell"
)

type certainty uint8

const (
	no certainty = iota
	maybe
	yes
)

// arguments are what a deny needs to find anywhere among a command's words.
type arguments struct {
	flags    []flag
	operands []string
}

// flag is found if it is spelt out, or if each of its letters is, in any of
// that letter's spellings: -rf is also -f -R and --force --recursive.
type flag struct {
	spellings []string
	letters   [][]string
}

func newFlag(command []string, text string) flag {
	f := flag{spellings: spellingsOf(command, text)}
	if len(text) > 2 && text[1] != '-' {
		if hasWordFlags(command[0]) {
			f.spellings = append(f.spellings, "-"+text)
			return f
		}
		for _, letter := range text[1:] {
			f.letters = append(f.letters, spellingsOf(command, "-"+string(letter)))
		}
	}
	return f
}

func isOption(text string) bool { return len(text) > 1 && text[0] == '-' }

func looksLikePath(text string) bool { return strings.ContainsAny(text, `/\~.`) || text == "-" }

func couldBeOption(word shell.Word) bool {
	return word.Splits || word.Dynamic && strings.HasPrefix(word.Text, resource.Expansion)
}

// operandKey is the same for each spelling of one path: /, // and /* agree.
func operandKey(text, dir string) string {
	if text == resource.AnyRun || strings.HasSuffix(text, "/"+resource.AnyRun) {
		text = strings.TrimSuffix(text, resource.AnyRun) + "."
	}
	if dir != "" || resource.IsAbsolute(text) {
		file := resource.ParsePath(text, dir)
		if file.HasMacAlias() {
			return file.AnySpelling()
		}
		return file.Text
	}
	if strings.Contains(text, "/") {
		return path.Clean(text)
	}
	return strings.ToLower(text) // curl -X post, SQL keywords
}

func (s *search) operandKeys() []string {
	if s.keys != nil {
		return s.keys
	}
	s.keys = make([]string, 0, 2*len(s.args))
	for _, word := range s.args {
		text := word.Text
		if _, value, ok := strings.Cut(text, "="); ok && isOption(text) {
			text = value
		} else if isOption(text) && text[1] != '-' {
			text = text[2:] // -XPOST
		}
		if text == "" {
			continue
		}
		s.keys = append(s.keys, operandKey(text, ""))
		for _, dir := range s.dirs {
			if dir != "" && !resource.IsAbsolute(text) && !isOption(word.Text) {
				s.keys = append(s.keys, operandKey(text, dir))
			}
		}
	}
	slices.Sort(s.keys)
	s.keys = slices.Compact(s.keys)
	return s.keys
}

func (s *search) holds(rest *arguments) certainty {
	found := yes
	for _, f := range rest.flags {
		if found = min(found, s.holdsFlag(f)); found == no {
			return no
		}
	}
	needed := 0 // how many unknown words it takes; one can hold every flag
	if found == maybe {
		needed = 1
	}
	for _, operand := range rest.operands {
		holds := s.holdsOperand(operand)
		if found = min(found, holds); holds == maybe {
			needed++
		}
	}
	if needed > 1 && !s.hasUnknownWords(needed) {
		return no
	}
	return found
}

func (s *search) hasUnknownWords(n int) bool {
	for _, word := range s.args {
		if word.Splits {
			return true
		}
		if word.Dynamic {
			n--
		}
	}
	return n <= 0
}

func (s *search) holdsOperand(operand string) certainty {
	keys := s.operandKeys()
	if _, ok := slices.BinarySearch(keys, operand); ok {
		return yes
	}
	for _, key := range keys {
		// A bare glob stays in its folder; an expansion can be anything.
		if resource.HasWildcard(key) && resource.CouldBe(key, operand) &&
			(strings.Contains(key, resource.Expansion) || strings.Count(key, "/") == strings.Count(operand, "/")) {
			return maybe
		}
	}
	return no
}

func (s *search) holdsFlag(f flag) certainty {
	whole := s.holdsAny(f.spellings)
	if len(f.letters) == 0 {
		return whole
	}
	each := yes
	for _, spellings := range f.letters {
		each = min(each, s.holdsAny(spellings))
	}
	return max(whole, each)
}

func (s *search) holdsAny(spellings []string) certainty {
	found, wordFlags := no, hasWordFlags(s.program)
	for i, word := range s.args {
		afterOption := i > 0 && isOption(s.args[i-1].Text)
		if word.Text == "--" && !afterOption && !wordFlags && s.program != "npm" {
			break
		}
		if afterOption && !word.Splits && takesText(s.program, s.args[i-1].Text) && (i < 2 || !isOption(s.args[i-2].Text) || !takesText(s.program, s.args[i-2].Text)) {
			continue
		}
		for _, spelling := range spellings {
			name, _, _ := strings.Cut(word.Text, "=")
			switch {
			case spells(name, spelling, wordFlags):
				return yes
			case word.Splits, word.Dynamic && couldSpell(word, name, spelling):
				found = maybe
			}
		}
	}
	return found
}

func couldSpell(word shell.Word, name, spelling string) bool {
	if !couldBeOption(word) && !isOption(name) {
		return false
	}
	inCluster := len(spelling) == 2 && isOption(name) && name[1] != '-' && resource.HasWildcard(name)
	return inCluster || resource.CouldBe(name, spelling)
}

// spells reports whether an argument gives a flag: as it is, abbreviated
// (--forc), or in a cluster (-xf).
func spells(arg, flag string, wordFlags bool) bool {
	switch {
	case arg == flag:
		return true
	case flag == "+": // a forced refspec
		return strings.HasPrefix(arg, "+")
	case flag == ":": // a refspec that deletes
		return strings.HasPrefix(arg, ":")
	case !isOption(arg) || wordFlags:
		return false
	case arg[1] == '-':
		return len(arg) > 2 && strings.HasPrefix(flag, arg)
	}
	if len(flag) != 2 {
		return false
	}
	cluster := arg[1:]
	if end := strings.IndexFunc(cluster, func(r rune) bool { return (r|0x20 < 'a' || r|0x20 > 'z') && (r < '0' || r > '9') }); end >= 0 {
		cluster = cluster[:end]
	}
	return strings.Contains(cluster, flag[1:])
}
