package upstream

import (
	"encoding/base64"
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

const (
	hidden = "[hidden]"
	// Shorter text would also be found where it is no secret.
	minSecret, minAddress = 6, 16
)

var secretParameter = regexp.MustCompile(`(?i)key|token|secret|sig|pass|auth|code`)

// secrets are what a server may echo and no one may read, in each spelling that is usual.
type secrets []string

func secretsOf(address, token string) (s secrets) {
	if parsed, err := url.Parse(address); err == nil {
		if rest := parsed.RequestURI(); len(rest) >= minAddress {
			s = s.add(rest)
		}
		for name, values := range parsed.Query() {
			if secretParameter.MatchString(name) {
				s = s.add(values...)
			}
		}
	}
	if token != "" && len(token) < minSecret {
		token = "Bearer " + token
	}
	s = s.add(token)
	slices.SortFunc(s, func(a, b string) int { return len(b) - len(a) }) // One may hold another.
	return s
}

func (s secrets) add(texts ...string) secrets {
	for _, text := range texts {
		if len(text) < minSecret {
			continue
		}
		quoted := quote(text)
		for _, spelling := range []string{
			text, string(quoted[1 : len(quoted)-1]), strings.ReplaceAll(text, "/", `\/`), url.QueryEscape(text), base64.RawStdEncoding.EncodeToString([]byte(text)),
		} {
			if !slices.Contains(s, spelling) {
				s = append(s, spelling)
			}
		}
	}
	return s
}

// with adds a call's own headers: an agent that held its assertion could pass it off to the app.
func (s secrets) with(header http.Header) secrets {
	s = slices.Clip(s)
	for _, values := range header {
		for _, value := range values {
			if len(value) >= minAddress {
				s = append(s, value)
			}
		}
	}
	return s
}

func (s secrets) scrub(text string) string {
	for _, secret := range s {
		text = strings.ReplaceAll(text, secret, hidden)
	}
	return text
}

// scrubJSON scrubs each string of valid JSON, whatever its escapes, and leaves all else as it is written.
func (s secrets) scrubJSON(text []byte) []byte {
	var clean []byte
	copied := 0
	for start := 0; start < len(text) && len(s) > 0; start++ {
		if text[start] != '"' {
			continue
		}
		end := start + 1
		for ; end < len(text)-1 && text[end] != '"'; end++ {
			if text[end] == '\\' {
				end++
			}
		}
		value := gjson.ParseBytes(text[start : end+1]).Str
		if scrubbed := s.scrub(value); scrubbed != value {
			clean, copied = append(append(clean, text[copied:start]...), quote(scrubbed)...), end+1
		}
		start = end
	}
	if copied == 0 {
		return text
	}
	return append(clean, text[copied:]...)
}

func quote(text string) []byte {
	quoted, _ := json.Marshal(text) // A string cannot fail.
	return quoted
}
