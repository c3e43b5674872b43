package demo

import (
	"regexp"
	"strings"
)

// wish is what the user's words ask for, as far as a few patterns can tell.
type wish struct {
	kind          wishKind
	passage, text string
}

type wishKind int

const (
	unknown wishKind = iota
	toRead
	toAdd
	toReplace
)

const (
	polite = `(?is)^(?:(?:please|now|can you|could you),? |请|帮我)*`
	// A single quote counts only outside a word, where it is no apostrophe.
	quoted = `"[^"]*"|[“„«「][^“”»」]*[“”»」]|\B['‘` + "`" + `].*?['’` + "`" + `]\B`
)

var (
	quotation   = regexp.MustCompile(`(?s)` + quoted)
	addition    = regexp.MustCompile(polite + `(?:(?:add|append)\b|添加)(?:[^:：\n"]{0,30}(?::\s|：)|:)?\s*(\S.*)`)
	removal     = regexp.MustCompile(polite + `(?:(?:delete|remove) |删除|删掉)(.+?)[.。?]?$`)
	replacement = regexp.MustCompile(polite + `(?:(?:replace|change) |把|将)(.+?)(?: with | by | to |改成|改为|替换为|替换成|换成)(.+?)[.。?]?$`)
	question    = regexp.MustCompile(polite + `(?:(?:what|who|when|where|why|how|which|summari[sz]e|explain|describe|read|tell me)\b|总结|解释)`)
	theSelected = regexp.MustCompile(`(?i)^(?:this|that|it|(?:the |my )?selection|the selected text|这段|这个|选中的内容)$`)
)

func wishOf(words string) wish {
	quotes := quotation.FindAllString(words, -1)
	added, removed, replaced := addition.FindStringSubmatch(words), removal.FindStringSubmatch(words), replacement.FindStringSubmatch(words)
	switch {
	case question.MatchString(words):
		return wish{kind: toRead}
	case added != nil:
		return wish{kind: toAdd, text: leadingQuote(added[1])}
	case removed != nil && len(quotes) > 0:
		return wish{kind: toReplace, passage: leadingQuote(quotes[0])}
	case removed != nil:
		return wish{kind: toReplace, passage: removed[1]}
	case len(quotes) == 2: // In any language.
		return wish{toReplace, leadingQuote(quotes[0]), leadingQuote(quotes[1])}
	case replaced != nil:
		return wish{toReplace, leadingQuote(replaced[1]), leadingQuote(replaced[2])}
	case strings.HasSuffix(words, "?") || strings.HasSuffix(words, "？"):
		return wish{kind: toRead}
	}
	return wish{text: words}
}

// leadingQuote returns what is between the quotes that text begins with, or else text.
func leadingQuote(text string) string {
	if at := quotation.FindStringIndex(text); at != nil && at[0] == 0 {
		letters := []rune(text[:at[1]])
		return string(letters[1 : len(letters)-1])
	}
	return text
}
