package hook

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
)

// Relay is the hook of a hosted run, whose server does the checking. It posts
// the input to url and prints the reply.
func Relay(ctx context.Context, h agent.Hook, url, token string, in io.Reader, out io.Writer) (err error) {
	defer recoverInto(&err)
	input, err := readInput(ctx, in)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(input))
	if err != nil {
		return errors.New("GATEHOUSE_HOOK_URL is not a URL")
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Authorization", "Bearer "+token)
	// The zero Transport uses no proxy.
	direct := http.Client{Transport: &http.Transport{}, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := direct.Do(request)
	if err != nil {
		return cmp.Or(context.Cause(ctx), fmt.Errorf("the server cannot be reached: %w", errors.Unwrap(err)))
	}
	defer func() { _ = response.Body.Close() }()
	var reply map[string]any
	err = json.NewDecoder(io.LimitReader(response.Body, maxInput)).Decode(&reply)
	if err != nil || response.StatusCode != http.StatusOK || reply == nil || !h.Terms().IsVerdict(reply) {
		return fmt.Errorf("the server gave no verdict (HTTP %d)", response.StatusCode)
	}
	return json.NewEncoder(out).Encode(reply)
}
