package shell

import (
	"bytes"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
)

func needsQuotes(text string, isProgram bool) bool {
	if text == "" || isProgram && (strings.Contains(text, "=") || syntax.IsKeyword(text)) {
		return true
	}
	for i := range len(text) {
		switch text[i] {
		case '!', '"', '#', '$', '&', '\'', '(', ')', '*', ';', '<', '>', '?', '[', '\\', ']', '`', '{', '|', '}':
			return true
		default:
			if text[i] <= ' ' {
				return true
			}
		}
	}
	return false
}

// wordBuilder removes the quotes from one word.
type wordBuilder struct {
	text bytes.Buffer
	word Word
	// openBracket is where an unquoted [ stands in text, plus one.
	openBracket int
}

// readWord removes the quotes from node, which was written as source.
func readWord(node *syntax.Word, source string) Word {
	if len(node.Parts) == 1 {
		if lit, ok := node.Parts[0].(*syntax.Lit); ok && !strings.ContainsAny(lit.Value, `\*?[~`) {
			return Word{Text: lit.Value}
		}
	}
	var b wordBuilder
	for _, part := range node.Parts {
		b.add(part, false)
	}
	b.word.Text = b.text.String()
	if strings.HasPrefix(b.word.Text, "~") && !strings.HasPrefix(source, "$") {
		b.readTilde(node)
	}
	if b.word.Dynamic {
		b.word.Source = source
	}
	if written := node.Lit(); strings.Contains(written, `\`) && written[0] != '/' && written[0] != '~' {
		b.word.Unescaped = written
		if resource.IsAbsolute(written) && written[1] == ':' && !b.word.Dynamic {
			b.word.Text, b.word.Unescaped = written, ""
		}
	}
	return b.word
}

// readTilde handles the tildes that are not the user's own home.
func (b *wordBuilder) readTilde(node *syntax.Word) {
	user, rest, _ := strings.Cut(b.word.Text[1:], "/")
	_, unquoted := node.Parts[0].(*syntax.Lit)
	switch {
	case user == "" || !unquoted:
	case user == "+" || user == "0":
		b.word.Text, b.word.Dynamic = "./"+rest, true
	case strings.Trim(user, "+-0123456789") == "":
		b.word.Text, b.word.Dynamic = resource.Expansion+"/"+rest, true
	default:
		b.word.Text = "~" + user + "/" + rest
	}
}

func sourceOf(node syntax.Node, source string) string {
	if start, end := int(node.Pos().Offset()), int(node.End().Offset()); start < end && end <= len(source) {
		return source[start:end]
	}
	return ""
}

func (b *wordBuilder) add(part syntax.WordPart, quoted bool) {
	switch part := part.(type) {
	case *syntax.Lit:
		b.addLiteral(part.Value, quoted)
	case *syntax.SglQuoted:
		if part.Dollar {
			b.addEscapes(part)
		} else {
			b.text.WriteString(part.Value)
		}
	case *syntax.DblQuoted:
		for _, inner := range part.Parts {
			b.add(inner, true)
		}
	case *syntax.ParamExp:
		b.addParameter(part, quoted)
	case *syntax.ExtGlob:
		b.addWildcard(resource.Expansion)
	case *syntax.ProcSubst:
		b.addWildcard(pipePath + resource.Expansion)
	case *syntax.ArithmExp:
		b.addWildcard(resource.Expansion)
	default:
		b.addWildcard(resource.Expansion)
		b.word.Splits = b.word.Splits || !quoted
	}
}

// pipePath starts the name that a process substitution expands to.
const pipePath = "/dev/fd/"

func (b *wordBuilder) addWildcard(wildcard string) {
	b.text.WriteString(wildcard)
	b.word.Dynamic = true
}

func (b *wordBuilder) addEscapes(part *syntax.SglQuoted) {
	text, err := expand.Literal(nil, &syntax.Word{Parts: []syntax.WordPart{part}})
	// The library does not know \cX, of which \c@ ends the string.
	if err != nil || strings.Contains(part.Value, `\c`) {
		b.addWildcard(resource.Expansion)
		return
	}
	text, _, _ = strings.Cut(text, "\x00")
	b.text.WriteString(text)
}

func (b *wordBuilder) addParameter(p *syntax.ParamExp, quoted bool) {
	name := ""
	if p.Param != nil {
		name = p.Param.Value
	}
	plain := !p.Excl && !p.Length && p.Index == nil && p.Slice == nil && p.Repl == nil && p.Exp == nil
	switch {
	// Assigning to either makes a line unclear, so they mean what they say.
	case plain && name == "HOME" && b.text.Len() == 0:
		b.addWildcard("~")
	case plain && name == "PWD" && b.text.Len() == 0:
		b.addWildcard(".")
	default:
		b.addWildcard(resource.Expansion)
		b.word.Splits = b.word.Splits || !quoted || name == "@" || p.Index != nil || p.Excl
	}
}

func (b *wordBuilder) addLiteral(text string, quoted bool) {
	for i := 0; i < len(text); i++ {
		c := text[i]
		switch {
		case c == '\\' && i+1 < len(text) && (!quoted || strings.IndexByte("$`\"\\\n", text[i+1]) >= 0):
			if i++; text[i] != '\n' {
				b.text.WriteByte(text[i])
			}
		case quoted:
			b.text.WriteByte(c)
		case c == '*':
			b.addWildcard(resource.AnyRun)
		case c == '?':
			b.addWildcard(resource.AnyOne)
		case c == '[' && b.openBracket == 0:
			b.text.WriteByte(c)
			b.openBracket = b.text.Len()
		case c == ']' && b.openBracket > 0 && b.text.Len() > b.openBracket && (i+1 == len(text) || text[i+1] != ']'):
			b.text.Truncate(b.openBracket - 1)
			b.addWildcard(resource.AnyOne)
			b.openBracket = 0
		default:
			if c == '/' {
				b.openBracket = 0
			}
			b.text.WriteByte(c)
		}
	}
}

// Scan splits text that may be run into commands without parsing it, so that a
// deny can see its words through any quoting.
func Scan(text string) (commands [][]Word) {
	text = unquote.Replace(text)
	for command := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(";&|\n`()<>", r) }) {
		var words []Word
		for word := range strings.FieldsFuncSeq(command, func(r rune) bool { return r <= ' ' || strings.ContainsRune("=,{}[]$!", r) }) {
			words = append(words, Word{Text: word})
		}
		if len(words) > 0 {
			commands = append(commands, words)
		}
	}
	return commands
}

var unquote = strings.NewReplacer("\\\n", "", `\n`, "\n", `\t`, " ", `\`, "", `'`, "", `"`, "", "${IFS}", " ", "$IFS", " ", ":-", " ")
