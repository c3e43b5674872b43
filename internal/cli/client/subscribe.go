package client

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"strings"
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

// silenceLimit is four of the server's keep-alives. It ends a connection that died unannounced, as when a laptop slept.
const silenceLimit = time.Minute

// Subscribe runs a subscription over server-sent events. It calls opened once the
// stream stands, then each with every event's data, and always ends in an error.
func (c *Client) Subscribe(ctx context.Context, query string, opened func() error, each func(data json.RawMessage) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	silence := time.AfterFunc(silenceLimit, cancel)
	defer silence.Stop()
	reply, err := c.post(ctx, query, nil, "text/event-stream")
	if err != nil {
		return err
	}
	defer func() { _ = reply.Body.Close() }()
	if !strings.HasPrefix(reply.Header.Get("Content-Type"), "text/event-stream") {
		if err := c.decode(reply.Body, reply.StatusCode, nil); err != nil {
			return err
		}
	} else if err := opened(); err != nil {
		return err
	}
	lines := bufio.NewScanner(reply.Body)
	lines.Buffer(nil, maxResponseBytes)
	for lines.Scan() {
		silence.Reset(silenceLimit)
		event, ok := bytes.CutPrefix(lines.Bytes(), []byte("data: "))
		if !ok {
			continue
		}
		var data json.RawMessage
		if err := c.decode(bytes.NewReader(event), reply.StatusCode, &data); err != nil {
			return err
		}
		if err := each(data); err != nil {
			return err
		}
	}
	return fault.Unavailable.New("the connection to %s was lost", c.endpoint.Host)
}
