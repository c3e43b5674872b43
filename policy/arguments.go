package policy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/policy/internal/program"
	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
	"github.com/gatehouse-agents/gatehouse/policy/internal/shell"
)

// Where the program table does not say what a word is, it may be a file that is read and written, or a host.

const (
	// maxArguments bounds the paths and URLs that one line is searched for.
	maxArguments = 32768
	// maxResolved bounds the bytes of working directories that are joined to them.
	maxResolved = 4 << 20
)

// networkClients take a host without a scheme.
var networkClients = wordSet("curl wget http https xh ssh sftp ftp telnet nc ncat netcat socat ping dig nslookup host nmap psql mysql redis-cli")

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

func checkResolvedLength(line *shell.Line) error {
	length := 0
	for _, commands := range [...][]shell.Command{line.Commands, line.Values} {
		for _, c := range commands {
			for _, dirs := range [...][]string{c.Place.Dirs, c.Place.Former} {
				for _, dir := range dirs {
					length += len(dir) * (len(c.Words) + strings.Count(c.Hidden, "/"))
				}
			}
		}
	}
	if length > maxResolved {
		return fmt.Errorf("the command is %w: it has too many arguments for so long a working directory", ErrTooLarge)
	}
	return nil
}

// arguments appends each word of the line that may name a file or a host, and is no effect.
func (s *splitter) arguments(line *shell.Line) error {
	// A name that one command prints, another may open, unless the table knows what they all do.
	namesTravel := slices.ContainsFunc(s.parts[:len(line.Commands)], func(p part) bool { return p.role == action && !p.isDescribed() })
	for i := range line.Commands {
		c := &line.Commands[i]
		if len(c.Words) > 0 && strings.Contains(c.Words[0].Text, "/") {
			s.value(c.Words[0].Text, c.Place, use{access: Read, bare: true}) // a deny on all files does not stop /usr/bin/git
		}
		if d := s.parts[i].command; d != nil {
			s.leftOver(d, c, !c.Feeds || !namesTravel)
		} else if len(c.Words) > 0 {
			s.words(c)
		}
		for _, words := range shell.Scan(c.Hidden) {
			for _, word := range words {
				if strings.Contains(word.Text, "/") {
					s.value(word.Text, c.Place, use{})
				}
			}
		}
	}
	for _, c := range line.Values {
		for _, word := range c.Words {
			s.value(word.Text, c.Place, use{access: Read})
		}
	}
	if len(s.parts) > maxArguments {
		return fmt.Errorf("the command is %w: it may name more than %d paths and URLs", ErrTooLarge, maxArguments)
	}
	return nil
}

// leftOver appends the words of a program in the table that are not its effects.
func (s *splitter) leftOver(d *program.Description, c *shell.Command, nameOnly bool) {
	readsATree := d.Does(program.Tree) || d.Does(program.All)
	for _, effect := range d.Effects {
		switch {
		case effect.Kind == program.Name:
			s.value(effect.Target, c.Place, use{access: Read, nameOnly: nameOnly})
		case effect.Kind == program.Select && readsATree && !strings.HasPrefix(effect.Target, "!"):
			s.value(effect.Target, c.Place, use{access: Read, bare: true})
		}
	}
	for _, text := range d.Printed {
		if c.Feeds || strings.Contains(text, "/") {
			s.value(text, c.Place, use{access: Read, nameOnly: nameOnly})
		}
	}
	mentioned := use{nameOnly: nameOnly}
	if len(d.Mentions) > 0 && d.OnlyUsesFiles() {
		mentioned = use{access: Read, bare: true, isText: nameOnly, nameOnly: nameOnly}
	}
	for _, text := range d.Mentions {
		s.value(text, c.Place, mentioned)
	}
	for _, text := range d.Loose {
		s.word(d.Words[0], text, c.Place)
	}
	for _, word := range c.Words[1:] {
		s.value(word.Unescaped, c.Place, use{access: Read})
	}
	for _, text := range d.Addresses {
		if host, ok := hostIn("", text); ok {
			s.url(host)
		} else if isURL(text) && !strings.HasPrefix(strings.ToLower(text), "file:") {
			s.url(text)
		}
	}
}

func isURL(text string) bool {
	scheme, rest, _ := strings.Cut(text, ":")
	return strings.HasPrefix(rest, "/") && len(scheme) > 1 && !strings.ContainsAny(scheme, "/ \n=")
}

func (s *splitter) words(c *shell.Command) {
	name, scripts := shell.Program(c.Words[0].Text), c.Scripts
	for _, word := range c.Words[1 : len(c.Words)-c.Inner] {
		if len(scripts) > 0 && scripts[0] == word {
			scripts = scripts[1:]
			continue
		}
		s.word(name, word.Text, c.Place)
		s.value(word.Unescaped, c.Place, use{})
	}
}

func (s *splitter) word(name, text string, place shell.Place) {
	if text != "" && text[0] != '-' {
		s.value(text, place, use{})
		if host, ok := hostIn(name, text); ok {
			s.url(host)
		}
	}
	s.value(valueIn(name, text), place, use{})
}

func (s *splitter) url(text string) {
	if len(s.parts) > maxArguments {
		return
	}
	p := networkPart(text)
	p.role = argument
	s.parts = append(s.parts, p)
	p.sends = true
	s.parts = append(s.parts, p)
}

// use is what a command may make of a file that a word names.
type use struct {
	access                 Access
	bare, nameOnly, isText bool
}

// value appends text as a URL or as a file.
func (s *splitter) value(text string, place shell.Place, like use) {
	if text == "" || len(s.parts) > maxArguments {
		return
	}
	if scheme, rest, _ := strings.Cut(text, ":"); isURL(text) {
		if strings.EqualFold(scheme, "file") {
			text = pathOfFileURL(rest)
		} else if s.url(text); !strings.Contains(rest, "..") { // Followed by .., a URL is also a path through a folder named "x:".
			return
		}
	}
	if text == "" || len(text) > shell.MaxPath || text == resource.Expansion || shell.IsStream(text) {
		return
	}
	s.eachSpelling(text, place, func(as spelling) {
		p := s.file(as)
		p.role, p.bare, p.nameOnly, p.isText = argument, like.bare || !looksLikePath(text), like.nameOnly, like.isText
		s.parts = withAccess(s.parts, p, like.access)
	})
}

func looksLikePath(text string) bool {
	isProse := strings.ContainsAny(text, " \n") && !resource.IsAbsolute(text)
	return strings.ContainsAny(text, `/\.~`) && !isProse
}

// valueIn finds the path in --file=x, if=x, -ox, @x, -Ff=@x, HEAD:x and /x:/mount.
func valueIn(name, text string) string {
	takesMounts := name == "docker" || name == "podman"
	if _, value, ok := strings.Cut(text, "="); ok && !strings.Contains(text[:len(text)-len(value)], "://") {
		text = strings.TrimLeft(value, "@<")
	} else if len(text) > 2 && text[0] == '-' && text[1] != '-' {
		if start := strings.IndexAny(text, "/~.@"); start > 2 && !strings.Contains(text, "://") {
			return strings.TrimPrefix(text[start:], "@")
		}
		text = strings.TrimPrefix(text[2:], "@")
	} else if rest, ok := strings.CutPrefix(text, "@"); ok {
		return rest
	} else if _, path, ok := strings.Cut(text, ":"); ok && name == "git" && !strings.HasPrefix(path, "//") {
		return path
	} else if !takesMounts || !strings.Contains(text, ":/") {
		return ""
	}
	if source, _, ok := strings.Cut(text, ":/"); ok && resource.IsAbsolute(source) {
		return source
	}
	return text
}

// hostIn finds a host that is written without a scheme, as in user@host:path.
func hostIn(name, text string) (string, bool) {
	if strings.Contains(text, "://") || strings.ContainsAny(text, " \n") || text[0] == '/' || text[0] == '.' {
		return "", false
	}
	host, path, remote := strings.Cut(text, ":")
	port, _, _ := strings.Cut(path, "/")
	hasNoPort := port == "" || strings.Trim(port, "0123456789") != ""
	if remote && !strings.ContainsAny(host, "/[") && !strings.Contains(path, "@") && hasNoPort {
		text = host + "/" + path
	} else {
		remote = false
	}
	if networkClients[name] {
		// A lone small number is a count or a port, not an address.
		return text, strings.ContainsAny(text, ".@:") || strings.HasPrefix(text, "localhost") || len(text) > 6 && text[0] >= '0' && text[0] <= '9'
	}
	return text, remote && (name == "scp" || name == "rsync" || strings.Contains(host, "@") && strings.Contains(host, "."))
}
