// Package shell takes a command line apart into everything that it would run
// and every file that it would open, without running any of it.
package shell

import (
	"errors"
	"path"
	"strings"

	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
)

// The limits on a line.
const (
	MaxDepth = 32    // constructs inside one another
	MaxParts = 512   // commands and redirects
	MaxPath  = 4096  // bytes in a directory or in an argument that opens a file, as on Linux
	MaxWords = 16384 // words, after brace expansion
)

// ErrTooLarge is wrapped by the error for a line past a limit.
var ErrTooLarge = errors.New("too large")

// Word is one argument, with its quotes removed.
type Word struct {
	// Text holds resource wildcards where the word is Dynamic.
	Text    string
	Source  string // a Dynamic word as it was written
	Dynamic bool   // a glob or an expansion
	Splits  bool   // it may become any number of any words
	// Unescaped is an unquoted dir\file as written, since a Windows shell keeps its backslashes.
	Unescaped string
}

// Command is a simple command or, with no Words, something else that runs code.
type Command struct {
	Words   []Word
	Source  string // stands for a command with no Words
	Place   Place
	Wrapper bool   // it needs no allow of its own, though a deny meets it
	Feeds   bool   // another command of the line may read its output
	Inner   int    // how many of its last words are another command of the line
	Finder  int    // one more than the index of the find that starts it, or 0
	Scripts []Word // its words that were read as scripts, and so name no file
	Unclear string // why it is not understood, if it is not
	Hidden  string // unparsed text that it may run
	// Inherited are the variables, not known to be harmless, that it may get from the environment by an expansion.
	Inherited []string
}

// Redirect is a file that the shell itself opens.
type Redirect struct {
	Target      Word
	Place       Place
	Read, Write bool
}

// Line is a parsed command line.
type Line struct {
	Commands  []Command
	Redirects []Redirect
	// Values are words outside any command: assigned values and loop items.
	Values []Command
	// Assigned are the names of the variables that it sets.
	Assigned []string
	// Inherited are the variables that are expanded outside any command, as in Command.
	Inherited []string
}

// Program is the name that a deny knows a program by: /bin/rm and RM.EXE are rm.
func Program(word string) string {
	name := strings.ToLower(word[strings.LastIndexAny(word, `/\`)+1:])
	switch ext := path.Ext(name); ext {
	case ".exe", ".cmd", ".bat", ".com":
		return strings.TrimSuffix(name, ext)
	}
	return name
}

// Spell writes words as one line, quoted where they need it.
func Spell(words []Word) string {
	var b strings.Builder
	b.Grow(12 * len(words))
	for i, word := range words {
		if i > 0 {
			b.WriteByte(' ')
		}
		switch {
		case word.Dynamic && word.Source != "":
			b.WriteString(word.Source)
		case word.Dynamic:
			b.WriteString(resource.Readable(word.Text))
		case needsQuotes(word.Text, i == 0):
			b.WriteString("'" + strings.ReplaceAll(word.Text, "'", `'\''`) + "'")
		default:
			b.WriteString(word.Text)
		}
	}
	return b.String()
}

// IsStream reports whether path is the null device or an open descriptor, not a file.
func IsStream(path string) bool {
	switch path {
	case "/dev/null", "/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/fd/0", "/dev/fd/1", "/dev/fd/2", pipePath + resource.Expansion:
		return true
	}
	return false
}
