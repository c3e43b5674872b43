package redact

import (
	"regexp"
	"strings"
	"unicode"
)

// lookBack bounds how much of the text before a match is read, so that masking takes linear time.
const lookBack = 256

var (
	pathStart = regexp.MustCompile(`^(?:/|\.\.?/|~[\w-]*/|[A-Za-z]:(?:/|$)|file:/)`)
	extension = regexp.MustCompile(`[\pL\d]\.[a-z][a-z0-9]{0,6}$`)
	base64ish = regexp.MustCompile(`^[A-Za-z0-9+/_-]{16,}=*$`)
	// formField ends in a field of curl, gh or HTTPie, whose value is read from a file if it starts with @.
	formField = regexp.MustCompile(`(?:\s(?:-[A-Za-z]*F|--form|--field)[\s=]*|\bhttps?\s[^;|\n]*\s)["']?[\w.\[\]-]*=["']?$`)
)

// isPath tells a file's path from a secret that happens to hold a slash.
func isPath(text string) bool {
	if isRandom(text) {
		return false
	}
	isRelative := strings.Contains(text, "/") && extension.MatchString(text) && !strings.Contains(text, "://")
	return isRelative || pathStart.MatchString(text) || strings.Contains(text, "/../")
}

// isRandom knows base64 by its capitals: they are two in five of its characters, and few of a path's.
func isRandom(text string) bool {
	capitals := 0
	for _, c := range text {
		if unicode.IsUpper(c) {
			capitals++
		}
	}
	return 5*capitals >= len(text) && base64ish.MatchString(text)
}

// namesFile reports whether what stands for a value, after the text before, is a file to be read.
func namesFile(before, value string) bool {
	if file, ok := strings.CutPrefix(value, "@"); ok {
		return file == "-" || isPath(file) || extension.MatchString(file) || formField.MatchString(before)
	}
	return isPath(value)
}

// lastWord returns the start of the word that text ends in.
func lastWord(text string) string { return text[strings.LastIndexAny(text, wordEnds)+1:] }

// inPath reports whether a word that starts so is a file's path, and not a URL's.
func inPath(word string) bool {
	_, option, _ := strings.Cut(word, "=")
	startsAsPath := pathStart.MatchString(strings.TrimPrefix(word, "@")) || pathStart.MatchString(strings.TrimPrefix(option, "@"))
	return startsAsPath && strings.Contains(word, "/") && !strings.ContainsAny(word, "?#,")
}

// plainWords is short lower-case words, which no issued token is.
var plainWords = regexp.MustCompile(`^[a-z0-9]{1,14}(?:[._-]+[a-z0-9]{1,14})*$`)

// isFileName reports whether something shaped like a token is a name such as hf_model_evaluation_results.csv.
func isFileName(before, name, after string) bool {
	hasExtension := len(after) > 1 && after[0] == '.' && unicode.IsLetter(rune(after[1]))
	nearPath := hasExtension || strings.HasSuffix(before, "/") || strings.HasPrefix(after, "/")
	return nearPath && plainWords.MatchString(name)
}
