package gateway

import (
	"cmp"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/lazy"
	"github.com/gatehouse-agents/gatehouse/internal/redact"
)

const maxModelError = 16 << 10

// Failure is how a call of the model went wrong, in words that hold no part of the key.
type Failure struct {
	// Status is zero if the call had none, or broke after a 200.
	Status int
	Cause  string
	// remedy is for a run's user.
	remedy string
	// body is the provider's own, less any secret.
	body string
}

const tryAgain = " Try again, or check it with gatehouse doctor."

var (
	unreachable = &Failure{Cause: "The model could not be reached.", remedy: " The server's log says why."}
	brokeOff    = &Failure{Cause: "The model's reply broke off.", remedy: tryAgain}
)

func (f *Failure) message() string { return f.Cause + f.remedy }

// mayPass reports whether the same call could succeed later.
func (f *Failure) mayPass() bool { return f.Status == 0 || agent.MayPass(f.Status) }

// Failed reads a response whose status is not 200.
func (m Model) Failed(response *http.Response) *Failure {
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxModelError)) // The status is enough without it.
	f := &Failure{Status: response.StatusCode, body: m.hideKey(string(body))}
	switch f.Status {
	case http.StatusUnauthorized:
		f.Cause = "The model refused the server's key with status 401. Its operator must check GATEHOUSE_MODEL_API_KEY."
	case http.StatusForbidden:
		f.Cause = "The model's provider refused the request with status 403" + m.quote(body)
		f.remedy = " Usual causes are the region, access to that model, moderation and a firewall."
	default:
		f.Cause, f.remedy = fmt.Sprintf("The model answered with status %d%s", f.Status, m.quote(body)), tryAgain
	}
	return f
}

// quote ends a sentence with what the provider said, if it said anything.
func (m Model) quote(body []byte) string {
	if said := strings.Join(strings.Fields(m.hideKey(saidIn(body))), " "); said != "" {
		return fmt.Sprintf(": %.300q.", said)
	}
	return "."
}

var pageTitle = lazy.Regexp(`(?is)<title[^>]*>(.*?)</title>`)

// saidIn finds the message in a provider's JSON, a firewall's page, or plain text.
func saidIn(body []byte) string {
	var value any
	if json.Unmarshal(body, &value) == nil {
		return messageIn(value)
	}
	text := strings.TrimSpace(string(body))
	if title := pageTitle.FindStringSubmatch(text); title != nil {
		return html.UnescapeString(title[1])
	}
	if strings.HasPrefix(text, "<") {
		return ""
	}
	return text
}

func messageIn(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case []any: // as Gemini sends it
		if len(value) > 0 {
			return messageIn(value[0])
		}
	case object:
		return cmp.Or(messageIn(value["message"]), messageIn(value["Message"]), messageIn(value["error"]), messageIn(value["detail"]))
	}
	return ""
}

var (
	word = lazy.Regexp(`(?:[\w*…+-]|\.{2,})+`)
	mask = lazy.Regexp(`\*+|\.{2,}|…|x{4,}|X{4,}`)
)

// hideKey also hides what providers show of a key, such as sk-ab***yz.
func (m Model) hideKey(text string) string {
	key := m.key()
	if key == "" {
		return redact.Secrets(text)
	}
	return redact.Secrets(word.ReplaceAllStringFunc(strings.ReplaceAll(text, key, redact.Hidden), func(found string) string {
		if showsPartOf(key, found) {
			return redact.Hidden
		}
		return found
	}))
}

func showsPartOf(key, found string) bool {
	const telling, shortestEnd = 8, 4
	for i := 0; i+telling <= len(found); i++ {
		if strings.Contains(key, found[i:i+telling]) {
			return true
		}
	}
	pieces := mask.Compiled().Split(found, -1)
	return slices.ContainsFunc(pieces, func(piece string) bool {
		isEnd := piece != "" && (strings.HasPrefix(key, piece) || strings.HasSuffix(key, piece))
		return isEnd && (len(pieces) > 1 || len(piece) >= shortestEnd)
	})
}
