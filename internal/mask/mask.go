// Package mask hides credentials in text that is kept or sent on: audit, logs and webhooks.
package mask

import (
	"regexp"
	"slices"
	"strings"
)

// Hidden stands where a credential was.
const Hidden = "***"

// A shape's first group is kept and the rest of its match is hidden. Most text
// holds none of the lower-case hints, which spares a check the regular expression.
type shape struct {
	hints   []string
	pattern *regexp.Regexp
	replace string
}

func secret(pattern string, hints ...string) shape {
	return shape{hints, regexp.MustCompile(pattern), "${1}" + Hidden}
}

// A value ends where a shell would start something else, so that a mask cannot swallow a command.
const value = "[^\\s\"'`$;&|<>()\\\\]+"

var shapes = []shape{
	{[]string{"@"}, regexp.MustCompile("(://[^\\s/:?#\"'`;|]*:)[^\\s/?#\"'`;&|<>()\\\\]+@"), "${1}" + Hidden + "@"},
	secret(`(-----BEGIN [A-Z ]*PRIVATE KEY-----)(?:(?:\s|\\n)+[A-Za-z0-9+/=]{32,})+(?:(?:\s|\\n)+[A-Za-z0-9+/]*=+)?\s*`, "private key"),
	secret(`(hooks\.slack\.com/services/)[A-Za-z0-9/]+`, "hooks.slack.com"),
	secret(`(?i)((?:authorization: *(?:bearer|basic|token) +|x-api-key: *))`+value, "authorization:", "x-api-key:"),
	secret(`(?i)((?:password|passwd|secret|token|api[_-]?key|access_key)=["']?)`+value, "password=", "passwd=", "secret=", "token=", "key="),
	secret(`( (?:-u|--user)[ =]["']?[\w.@-]+:)`+value, "curl"),
}

// tokenShapes are each at least minTokenLength token characters in a row, which few texts have.
var tokenShapes = []shape{
	secret(`(gh[pousr]_|github_pat_|glpat-|npm_|hf_|whsec_|gatehouse_|xox[abeprs]-|[sr]k_(?:live|test)_)[A-Za-z0-9_-]{20,}`,
		"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "npm_", "hf_", "whsec_", "gatehouse_", "xox", "k_live_", "k_test_"),
	secret(`\b(sk-|AIza)[A-Za-z0-9_-]{20,}`, "sk-", "aiza"),
	secret(`\b(AKIA|ASIA)[A-Z0-9]{16}\b`, "akia", "asia"),
	secret(`\b(eyJ)[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]*`, "eyj"),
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
			text = shape.pattern.ReplaceAllString(text, shape.replace)
		}
	}
	return text
}

func hasLongWord(lower string) bool {
	length := 0
	for _, c := range []byte(lower) {
		if length++; (c < 'a' || c > 'z') && (c < '0' || c > '9') && c != '_' && c != '-' && c != '.' {
			length = 0
		} else if length == minTokenLength {
			return true
		}
	}
	return false
}
