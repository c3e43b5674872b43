package acp

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"sync/atomic"
)

const (
	maxLine         = 10<<20 - 2 // the SDK's limit, less the line's end
	maxOpenRequests = 256
	maxIDLength     = 512
)

// wire stands between the agent and the SDK. It handles notifications as it
// reads them, since the SDK hangs up when 1,024 wait, and drops what is not JSON.
type wire struct {
	agent   io.Writer
	lines   *bufio.Scanner
	pending []byte
	ready   chan struct{}
	notify  func(method string, params json.RawMessage)
	fail    func(error)

	open    atomic.Int64 // the agent's requests, less our writes
	broken  atomic.Bool  // a write failed
	refused atomic.Bool  // the latest response was an error
}

func newWire(agent io.ReadWriter, notify func(string, json.RawMessage), fail func(error)) *wire {
	lines := bufio.NewScanner(agent)
	lines.Buffer(nil, maxLine)
	return &wire{agent: agent, lines: lines, ready: make(chan struct{}), notify: notify, fail: fail}
}

func (w *wire) Read(data []byte) (int, error) {
	<-w.ready
	for len(w.pending) == 0 {
		if !w.lines.Scan() {
			if errors.Is(w.lines.Err(), bufio.ErrTooLong) {
				w.fail(ErrLineTooLong)
			}
			return 0, io.EOF
		}
		var message struct {
			ID, Error *json.RawMessage
			Method    string
			Params    json.RawMessage
		}
		if json.Unmarshal(w.lines.Bytes(), &message) != nil {
			continue
		}
		switch {
		case message.ID == nil && message.Method != "$/cancel_request":
			w.notify(message.Method, message.Params)
			continue
		case message.Method == "":
			w.refused.Store(message.Error != nil)
		case message.ID != nil && w.open.Add(1) > maxOpenRequests:
			w.fail(ErrFlood)
			return 0, io.EOF
		}
		w.pending = append(append(w.pending, w.lines.Bytes()...), '\n')
	}
	n := copy(data, w.pending)
	w.pending = w.pending[n:]
	return n, nil
}

func (w *wire) Write(data []byte) (int, error) {
	n, err := w.agent.Write(data)
	w.open.Add(-1)
	if err != nil {
		w.broken.Store(true)
	}
	return n, err
}
