// Package redact hides credentials in text that is kept or sent on: audit, logs and webhooks.
// It hides values only. The files, hosts and commands around them are what an audit is for.
package redact

import (
	"regexp"
	"slices"
	"strings"
)

// Hidden stands where a credential was.
const Hidden = "***"

// shape is one way to write a credential. Most text holds none of the
// lower-case hints, which spares a check the regular expression.
type shape struct {
	hints []string
	hide  func(text string) string
}

// wordEnds are where a shell would start something else, so that a mask cannot swallow a command.
const wordEnds = " \t\n\f\r\"'`$;&|<>()\\"

var (
	urlPassword = regexp.MustCompile("(://[^\\s/:?#\"'`;|]*:)[^\\s/?#\"'`;&|<>()\\\\]+@")
	slackPath   = regexp.MustCompile(`(hooks\.slack\.com/services/)[A-Za-z0-9/]+`)
	privateKey  = regexp.MustCompile(`(-----BEGIN [A-Z ]*PRIVATE KEY-----)((?:(?:\s|\\n)+[A-Za-z0-9+/=]{32,})+(?:(?:\s|\\n)+[A-Za-z0-9+/]*=+)?\s*)`)
	curlCommand = regexp.MustCompile(`curl(?:\.exe)?["']?(?:[^;&|\n"'\\]|\\(?s:.)|"[^"]*"?|'[^']*'?)*`)
	hideLogin   = valuesAfter(`\s(?:-u|--user)[ =]["']?[\w.@-]+:`)
)

var shapes = []shape{
	{[]string{"@"}, func(text string) string { return urlPassword.ReplaceAllString(text, "${1}"+Hidden+"@") }},
	{[]string{"private key"}, func(text string) string { return privateKey.ReplaceAllStringFunc(text, hideKey) }},
	{[]string{"hooks.slack.com"}, func(text string) string { return slackPath.ReplaceAllString(text, "${1}"+Hidden) }},
	{[]string{"authorization:", "x-api-key:"}, valuesAfter(`(?i)authorization: *(?:bearer|basic|token) +|x-api-key: *`)},
	{[]string{"password=", "passwd=", "secret=", "token=", "key="}, valuesAfter(`(?i)(?:password|passwd|secret|token|api[_-]?key|access_key)=["']?`)},
	{[]string{"curl"}, func(text string) string { return curlCommand.ReplaceAllStringFunc(text, hideLogin) }},
}

// tokenShapes are each at least minTokenLength token characters in a row, which few texts have.
var tokenShapes = []shape{
	token(`(gh[pousr]_|github_pat_|glpat-|npm_|hf_|whsec_|gatehouse_|xox[abeprs]-|xapp-|[sr]k_(?:live|test)_)[A-Za-z0-9_-]{20,}`,
		"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "npm_", "hf_", "whsec_", "gatehouse_", "xox", "xapp-", "k_live_", "k_test_"),
	token(`\b(sk-|AIza)[A-Za-z0-9_-]{20,}`, "sk-", "aiza"),
	token(`\b(AKIA|ASIA)[A-Z0-9]{16}\b`, "akia", "asia"),
	token(`\b(eyJ)[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]*`, "eyj"),
}

const minTokenLength = 20

// Secrets returns text with passwords in URLs and tokens of well-known shapes hidden.
func Secrets(text string) string {
	if text == "" {
		return ""
	}
	lower := strings.ToLower(text)
	if text = hide(shapes, text, lower); hasLongWord(lower) {
		return hide(tokenShapes, text, lower)
	}
	return text
}

func hide(shapes []shape, text, lower string) string {
	for _, shape := range shapes {
		if slices.ContainsFunc(shape.hints, func(hint string) bool { return strings.Contains(lower, hint) }) {
			text = shape.hide(text)
		}
	}
	return text
}

// hideSpans hides, for each match, the span of text that secret returns. It may be empty.
func hideSpans(text string, matches [][]int, secret func(i int) (start, end int)) string {
	var masked strings.Builder
	done := 0
	for i := range matches {
		if start, end := secret(i); start < end {
			masked.WriteString(text[done:start] + Hidden)
			done = end
		}
	}
	return masked.String() + text[done:]
}

// token keeps the pattern's first group and hides the rest of its match.
func token(pattern string, hints ...string) shape {
	compiled := regexp.MustCompile(pattern)
	return shape{hints, func(text string) string {
		matches := compiled.FindAllStringSubmatchIndex(text, -1)
		return hideSpans(text, matches, func(i int) (int, int) {
			start, end, prefixEnd := matches[i][0], matches[i][1], matches[i][3]
			if isFileName(text[:start], text[start:end], text[end:]) {
				return 0, 0
			}
			return prefixEnd, end
		})
	}}
}

// valuesAfter hides the value that follows each match of label.
func valuesAfter(label string) func(string) string {
	compiled := regexp.MustCompile(label)
	return func(text string) string {
		labels := compiled.FindAllStringIndex(text, -1)
		return hideSpans(text, labels, func(i int) (int, int) {
			start, limit := labels[i][1], len(text)
			if i+1 < len(labels) {
				limit = labels[i+1][0]
			}
			from := max(0, labels[i][0]-lookBack)
			return start, start + secretLength(text[from:labels[i][0]], text[labels[i][0]:start], text[start:limit])
		})
	}
}

var (
	nextField = regexp.MustCompile(`,(?:[A-Za-z][\w-]*=|[@~.]*/|$)`)
	authority = regexp.MustCompile(`://[^/?#]*$`)
	// bareOption ends in an option whose argument is not quoted, and so ends at the next space.
	bareOption  = regexp.MustCompile(`\s-[a-z-]+ $`)
	programName = regexp.MustCompile(`^[a-z-]{1,20}[0-9]?$`)
)

// secretLength returns how much of what follows a label is a secret.
func secretLength(before, label, rest string) int {
	value := rest
	if end := strings.IndexAny(value, wordEnds); end >= 0 {
		value = value[:end]
	}
	if next := nextField.FindStringIndex(value); next != nil {
		value = value[:next[0]]
	}
	word := lastWord(before + strings.TrimRight(label, `"'`))
	isNextArgument := strings.HasSuffix(label, " ") && strings.HasSuffix(before, " ") && isFileOrProgram(before, value)
	if host := strings.LastIndexByte(strings.SplitN(value, "/", 2)[0], '@'); host >= 0 && authority.MatchString(word) {
		return host
	}
	if isNextArgument || inPath(word) || namesFile(before+label, value) {
		return 0
	}
	return len(value)
}

// isFileOrProgram judges the word after a header that is not quoted, as in grep x-api-key: notes.md.
func isFileOrProgram(before, word string) bool {
	if extension.MatchString(word) {
		return plainWords.MatchString(word)
	}
	return programName.MatchString(word) && bareOption.MatchString(before)
}

// hideKey keeps the paths among a key's lines, which could be programs to run.
func hideKey(key string) string {
	parts := privateKey.FindStringSubmatch(key)
	masked := parts[1] + Hidden
	for line := range strings.FieldsSeq(parts[2]) {
		if isPath(line) && !strings.ContainsAny(line, `+=\`) {
			masked += "\n" + line
		}
	}
	return masked
}

func hasLongWord(lower string) bool {
	length := 0
	for _, c := range []byte(lower) {
		isLetter, isDigit := 'a' <= c && c <= 'z', '0' <= c && c <= '9'
		if length++; !isLetter && !isDigit && c != '_' && c != '-' && c != '.' {
			length = 0
		} else if length == minTokenLength {
			return true
		}
	}
	return false
}
