package connect

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/cli/client"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

const (
	// usualInterval and slowDownBy are RFC 8628's.
	usualInterval  = 5
	slowDownBy     = 5 * time.Second
	maxAnswerBytes = 1 << 20
)

// askByCode is the machine's side of RFC 8628. It waits out a restart of the server.
func askByCode(ctx context.Context, url string, asked wish, show func(code, link string) error) ([]*Grant, error) {
	var started struct {
		DeviceCode string `json:"device_code"`
		UserCode   string `json:"user_code"`
		Link       string `json:"verification_uri_complete"`
		ExpiresIn  int    `json:"expires_in"`
		Interval   int    `json:"interval"`
	}
	if err := post(ctx, url, "/connect/start", asked, &started); err != nil {
		return nil, err
	}
	if started.DeviceCode == "" {
		return nil, errors.New("the server gave no code; check that the URL is a Gatehouse server's")
	}
	if err := show(started.UserCode, baseOf(url)+started.Link); err != nil {
		return nil, err
	}
	interval := time.Duration(max(cmp.Or(started.Interval, usualInterval), 1)) * time.Second
	expiry := time.Now().Add(time.Duration(started.ExpiresIn) * time.Second)
	for pause := interval; client.Pause(ctx, pause); {
		var answer struct{ Callers []*Grant }
		// It is seen through, since its answer has the only copy of the tokens.
		err := post(context.WithoutCancel(ctx), url, "/connect/token", map[string]string{"device_code": started.DeviceCode}, &answer)
		switch code := fault.CodeOf(err); {
		case code == "authorization_pending":
			pause = interval
		case code == "slow_down":
			interval += slowDownBy
			pause = interval
		case client.Passing(err) && time.Now().Before(expiry):
			pause = min(2*pause, interval+2*slowDownBy)
		default:
			return answer.Callers, err
		}
	}
	return nil, errors.New("stopped before the code was confirmed; no caller was registered")
}

// post calls a route that takes no token. A refusal is a fault with the server's name for it.
func post(ctx context.Context, url, route string, body, into any) error {
	text, _ := json.Marshal(body) // It holds only text and numbers.
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, baseOf(url)+route, bytes.NewReader(text))
	if err != nil {
		return fault.InvalidInput.Wrap(err, "the request cannot be made")
	}
	request.Header.Set("Content-Type", "application/json")
	// A redirect would carry the codes to an address that nobody chose.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	reply, err := (&http.Client{Timeout: callTimeout, CheckRedirect: stay}).Do(request)
	if err != nil {
		return fault.Unavailable.Wrap(cmp.Or(errors.Unwrap(err), err), "the server at %s cannot be reached", request.URL.Host)
	}
	defer func() { _ = reply.Body.Close() }()
	var refusal struct {
		Error       fault.Code
		Description string `json:"error_description"`
	}
	answer := json.NewDecoder(io.LimitReader(reply.Body, maxAnswerBytes))
	switch {
	case reply.StatusCode == http.StatusOK && answer.Decode(into) == nil:
		return nil
	case answer.Decode(&refusal) == nil && refusal.Description != "":
		return refusal.Error.New("%s", refusal.Description)
	}
	return fault.Unavailable.New("%s gave an unexpected answer (HTTP %d); check that the URL is that of a Gatehouse server as new as this program", request.URL.Host, reply.StatusCode)
}
