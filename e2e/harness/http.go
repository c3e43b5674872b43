package harness

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// Reply is the answer of a JSON route.
type Reply struct {
	gjson.Result
	Status int
	Header http.Header
}

// Fault returns the status and the error's code, to compare in one step.
func (r Reply) Fault() []any { return []any{r.Status, r.Get("error.code").Str} }

// Call calls a route such as "GET /path". A string body is sent as it is, and any other as JSON.
func (c *Client) Call(route string, body any) Reply {
	c.T.Helper()
	text, isText := body.(string)
	if !isText && body != nil {
		encoded, err := json.Marshal(body)
		require.NoError(c.T, err)
		text = string(encoded)
	}
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(ctx, method, c.URL+path, strings.NewReader(text))
	require.NoError(c.T, err)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("X-Request-ID", "from-the-test")
	if c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}
	response, err := http.DefaultClient.Do(request)
	require.NoError(c.T, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	require.NoError(c.T, err)
	return Reply{gjson.ParseBytes(answer), response.StatusCode, response.Header}
}
