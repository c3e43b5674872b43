package hermes

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/lazy"
)

var (
	// An assignment with its line end. A quoted value can span lines.
	envAssignment = lazy.Regexp(`(?m)^[ \t]*(?:export[ \t]+)?'?([^\s=#']+)'?[ \t]*=[ \t]*("(?s:\\.|[^"\\])*"|'(?s:\\.|[^'\\])*')?[^\n]*(?:\n|\z)`)
	apiKeyName    = lazy.Regexp(`^[A-Z][A-Z0-9_]{0,99}_API_KEY$`)
	// No quote, space, $ or #: the value needs no escaping and cannot expand or start another line.
	apiKeyValue = lazy.Regexp(`^[\w.~+/=:@|!%*,-]+$`)
)

const maxAPIKeyLength = 4096

// env is the text of a .env file.
type env string

func loadEnv(files fs.FS) (env, error) {
	data, err := readText(files, envFile)
	if err != nil {
		return "", err
	}
	return parseEnv(data)
}

func parseEnv(data []byte) (env, error) {
	if slices.Contains(data, 0) {
		return "", fault.Conflict.New("%s is not UTF-8 text; save it as UTF-8", envFile)
	}
	text := strings.TrimPrefix(string(data), byteOrderMark)
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	return env(text), nil
}

// names lists the variables that the file sets, sorted.
func (e env) names() []string {
	var names []string
	for _, match := range envAssignment.FindAllStringSubmatch(string(e), -1) {
		names = append(names, match[1])
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (e env) without(drop func(name string) bool) env {
	return env(envAssignment.ReplaceAllStringFunc(string(e), func(assignment string) string {
		if drop(envAssignment.FindStringSubmatch(assignment)[1]) {
			return ""
		}
		return assignment
	}))
}

// with sets a variable, or removes it when value is nil.
func (e env) with(name string, value *string) env {
	newline := "\n"
	if strings.Contains(string(e), "\r\n") {
		newline = "\r\n"
	}
	text := string(e.without(func(other string) bool { return other == name }))
	if value == nil {
		return env(text)
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += newline
	}
	return env(text + name + "=" + strings.TrimSpace(*value) + newline)
}

// checkAPIKey never repeats its input: a key may have been pasted as the name.
func checkAPIKey(key Setting) error {
	if !apiKeyName.MatchString(key.Key) {
		return fault.InvalidInput.New("only upper-case names that end in _API_KEY can be set in %s, such as OPENROUTER_API_KEY", envFile)
	}
	fits := func(value string) bool {
		return len(value) <= maxAPIKeyLength && apiKeyValue.MatchString(strings.TrimSpace(value))
	}
	if key.Value != nil && !fits(*key.Value) {
		return fault.InvalidInput.New("the value of %s is empty, too long, or has a space, a quote or another sign that keys do not have; send the key alone, or null to remove it", key.Key)
	}
	return nil
}
