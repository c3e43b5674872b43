package redact

import (
	"fmt"
	"sort"
	"unicode/utf8"
)

// CutEnd ends the mark of each cut.
const CutEnd = " not shown]"

// within writes n in limit bytes. The longest strings and lists are cut first, so that a long value cannot push a short one out of sight.
func (n *node) within(limit int) (shown string, cut bool) {
	buffer, fits := n.write(nil, limit, limit)
	if fits {
		return string(buffer), false
	}
	tooMuch := sort.Search(limit, func(keep int) bool {
		buffer, fits = n.write(buffer[:0], keep, limit)
		return !fits
	})
	buffer, _ = n.write(buffer[:0], max(tooMuch-1, 0), limit)
	return string(buffer), true
}

// write keeps that many bytes of each string and members of each list. It gives up once it is past limit.
func (n *node) write(to []byte, keep, limit int) (_ []byte, fits bool) {
	switch {
	case n.kind == 0 && len(n.text) <= max(keep, minKept):
		to = append(to, n.text...)
	case n.kind == 0, n.kind == '"':
		to = appendString(to, n.text, keep)
	default:
		to = n.writeMembers(append(to, n.kind), keep, limit)
	}
	return to, len(to) <= limit
}

func (n *node) writeMembers(to []byte, keep, limit int) []byte {
	for i := 0; i < len(n.children) && len(to) <= limit; i++ {
		if i > 0 {
			to = append(to, ',')
		}
		member, isLast := &n.children[i], i == keep
		if isLast {
			member = &node{kind: '"', key: "…", text: fmt.Sprintf("[… %d more"+CutEnd, len(n.children)-i)}
		}
		if n.kind == '{' {
			to = append(appendString(to, member.key, keep), ':')
		}
		if to, _ = member.write(to, keep, limit); isLast {
			break
		}
	}
	if n.kind == '{' {
		return append(to, '}')
	}
	return append(to, ']')
}

// minKept leaves names and ids whole.
const minKept = 64

func appendString(to []byte, text string, keep int) []byte {
	if keep = max(keep, minKept); len(text) > keep {
		for keep > 0 && !utf8.RuneStart(text[keep]) {
			keep--
		}
		text = fmt.Sprintf("%s[… %d more bytes"+CutEnd, text[:keep], len(text)-keep)
	}
	to = append(to, '"')
	for _, r := range text {
		switch {
		case r == '"', r == '\\':
			to = append(to, '\\', byte(r))
		case r == '\n':
			to = append(to, `\n`...)
		case r == '\t':
			to = append(to, `\t`...)
		case r < ' ':
			to = fmt.Appendf(to, `\u%04x`, r)
		default:
			to = utf8.AppendRune(to, r)
		}
	}
	return append(to, '"')
}
