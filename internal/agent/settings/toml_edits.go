package settings

import (
	"fmt"
	"slices"
	"strings"
)

// Set gives the key at path a value, written as in TOML, and notes what it had.
func (f *TOML) Set(path []string, value string, u Undo) error {
	if s, ok := f.find(path); ok && !s.isHeader {
		u.Note(tomlKey(path), f.text[s.valueStart:s.valueEnd])
		return f.become(f.text[:s.valueStart] + value + f.text[s.valueEnd:])
	}
	if !f.addKey(path, value, u) {
		return writtenInline(path)
	}
	u.Note(tomlKey(path), "")
	return nil
}

// addKey takes the first place that leaves the document valid.
func (f *TOML) addKey(path []string, value string, u Undo) bool {
	table := path[:len(path)-1]
	for depth := len(table); depth >= 0; depth-- {
		if end, ok := f.endOfTable(path[:depth]); ok && f.insert(end, tomlKey(path[depth:])+" = "+value+"\n") {
			return true
		}
		// A table of its own comes before a dotted key, which would forbid the user to add that header later.
		if depth == len(table) && depth > 0 && f.appendLines("["+tomlKey(table)+"]\n"+tomlKey(path[depth:])+" = "+value+"\n") {
			u.Note("["+tomlKey(table)+"]", "")
			return true
		}
	}
	return false
}

// Unset takes back what Set did, unless the key no longer has that value.
func (f *TOML) Unset(path []string, value string, u Undo) error {
	s, ok := f.find(path)
	before, noted := u[tomlKey(path)]
	delete(u, tomlKey(path))
	switch {
	case !ok || !noted || f.text[s.valueStart:s.valueEnd] != value:
		return nil
	case before != "":
		return f.become(f.text[:s.valueStart] + before + f.text[s.valueEnd:])
	}
	table := path[:len(path)-1]
	header, _ := f.find(table)
	if end, _ := f.endOfTable(table); u.Added("["+tomlKey(table)+"]") && header.end == s.start && end == s.end {
		return f.cut(header, s)
	}
	return f.cut(s)
}

// Append adds a table to the list at path. Its lines may have headers below that path.
func (f *TOML) Append(path []string, lines string) error {
	if !f.appendLines("[[" + tomlKey(path) + "]]\n" + lines) {
		return writtenInline(path)
	}
	return nil
}

// Remove deletes all that is at or below path.
func (f *TOML) Remove(path []string) error {
	below := slices.DeleteFunc(f.statements(), func(s statement) bool { return !s.isBelow(path) })
	if len(below) == 0 && f.Get(path...) != nil {
		return writtenInline(path)
	}
	return f.cut(below...)
}

// cut deletes statements, and one empty line above each header. A file that has no last newline gets none.
func (f *TOML) cut(statements ...statement) error {
	var kept string
	at := 0
	for _, s := range statements {
		above := f.text[at:s.start]
		if s.isHeader && strings.HasSuffix("\n"+cutNewline(above), "\n") {
			above = cutNewline(above)
		}
		kept, at = kept+above, s.end
	}
	if at == len(f.text) && !strings.HasSuffix(f.text, "\n") {
		kept = cutNewline(kept)
	}
	return f.become(kept + f.text[at:])
}

// Rename changes the last key of path, which must be one that needs quotes.
func (f *TOML) Rename(path []string, key string) error {
	text, old := f.text, path[len(path)-1]
	quoted := strings.NewReplacer(QuoteTOML(old), QuoteTOML(key), "'"+old+"'", QuoteTOML(key))
	for _, s := range slices.Backward(f.statements()) {
		if s.isBelow(path) {
			text = text[:s.start] + quoted.Replace(text[s.start:s.end]) + text[s.end:]
		}
	}
	return f.become(text)
}

func writtenInline(path []string) error {
	return fmt.Errorf("%s cannot be changed, since it or a table above it is written inline or is not a table; write it with [headers]", tomlKey(path))
}

func cutNewline(text string) string { return strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r") }

func (f *TOML) find(path []string) (statement, bool) {
	all := f.statements()
	if i := slices.IndexFunc(all, func(s statement) bool { return slices.Equal(s.path, path) }); i >= 0 {
		return all[i], true
	}
	return statement{}, false
}

// endOfTable returns the place after the last key under a header, or before any header for an empty path.
func (f *TOML) endOfTable(path []string) (end int, found bool) {
	if found = len(path) == 0; strings.HasPrefix(f.text, "#:") { // Editors look for the schema on the first line.
		_, rest, _ := strings.Cut(f.text, "\n")
		end = len(f.text) - len(rest)
	}
	for _, s := range f.statements() {
		if found && s.isHeader {
			break
		}
		if found = found || s.isHeader && slices.Equal(s.path, path); found {
			end = s.end
		}
	}
	return end, found
}

func (f *TOML) appendLines(lines string) bool {
	if f.text != "" {
		lines = "\n" + lines
	}
	return f.insert(len(f.text), lines)
}

// insert reports whether the lines fit there. A file that has no last newline gets none.
func (f *TOML) insert(at int, lines string) bool {
	if at > 0 && f.text[at-1] != '\n' {
		lines = "\n" + cutNewline(lines)
	}
	if strings.Contains(f.text, "\r\n") {
		lines = strings.ReplaceAll(lines, "\n", "\r\n")
	}
	return f.become(f.text[:at]+lines+f.text[at:]) == nil
}
