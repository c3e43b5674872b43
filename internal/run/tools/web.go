package tools

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

const (
	maxDownload  = 2 << 20
	maxFetched   = 128 << 10
	maxRedirects = 5
	bodyTimeout  = 30 * time.Second
)

// WebTool is the tool:action that a Session's Web must check its requests as.
const WebTool = "web:fetch"

type fetchArgs struct {
	URL string `json:"url" jsonschema:"an http or https address"`
}

func (s *Session) fetch(ctx context.Context, args fetchArgs) (string, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, args.URL, nil)
	if err != nil {
		return "", fault.InvalidInput.New("that is not a URL")
	}
	request.Header.Set("User-Agent", "Gatehouse")
	client := http.Client{Transport: s.Web, CheckRedirect: func(_ *http.Request, earlier []*http.Request) error {
		if len(earlier) > maxRedirects {
			return fault.LimitExceeded.New("the page redirects more than %d times", maxRedirects)
		}
		return nil
	}}
	response, err := client.Do(request)
	if err != nil {
		return "", err
	}
	defer func() { _ = response.Body.Close() }()
	defer time.AfterFunc(bodyTimeout, cancel).Stop() // not sooner, since a person may have been asked

	body, err := io.ReadAll(io.LimitReader(response.Body, maxDownload))
	if err != nil {
		return "", fault.Unavailable.New("the page broke off, or took too long")
	}
	kind := response.Header.Get("Content-Type")
	encoding, _, _ := charset.DetermineEncoding(body, kind)
	text, err := encoding.NewDecoder().String(string(body))
	if err != nil || strings.ContainsRune(text, 0) {
		return "", fault.InvalidInput.New("the page is not text")
	}
	if strings.Contains(strings.ToLower(kind), "html") {
		text = visibleText(text)
	}
	if len(text) > maxFetched || len(body) == maxDownload {
		text = strings.ToValidUTF8(text[:min(len(text), maxFetched)], "") + "\n(the rest is left out)"
	}
	return fmt.Sprintf("Status %d from %s\n\n%s", response.StatusCode, response.Request.URL.Redacted(), text), nil
}

var blocks = strings.Fields("p div br li tr pre title h1 h2 h3 h4 h5 h6")

func visibleText(page string) string {
	var text strings.Builder
	hidden := false
	for tokens := html.NewTokenizer(strings.NewReader(page)); tokens.Next() != html.ErrorToken; {
		switch token := tokens.Token(); {
		case token.Type == html.TextToken && !hidden:
			if words := strings.Fields(token.Data); len(words) > 0 {
				text.WriteString(strings.Join(words, " ") + " ")
			}
		case token.Type == html.TextToken:
		case token.Data == "script" || token.Data == "style":
			hidden = token.Type == html.StartTagToken
		case token.Type != html.EndTagToken && slices.Contains(blocks, token.Data):
			text.WriteString("\n")
		}
	}
	return strings.TrimSpace(text.String())
}
