package chat

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"net/http"

	"github.com/tidwall/gjson"
)

const (
	// maxReply bounds one event, and what is kept of a whole reply.
	maxReply = 8 << 20

	tooLong  = "The model's reply was too long."
	nonsense = "The model's reply was not a chat completion."
)

// read takes a stream of events, or the one object of a server that does not stream. Neither is always labelled as what it is.
func (r *reply) read(body io.Reader) *failure {
	buffered := bufio.NewReader(body)
	for first, _, err := buffered.ReadRune(); err == nil; first, _, err = buffered.ReadRune() {
		if bytes.ContainsRune([]byte("\ufeff \t\r\n"), first) { // DeepSeek sends blank lines while a request waits.
			continue
		}
		if _ = buffered.UnreadRune(); first == '{' {
			return r.readWhole(buffered)
		}
		break
	}
	return r.readEvents(buffered)
}

func (r *reply) readWhole(body io.Reader) *failure {
	data, err := io.ReadAll(io.LimitReader(body, maxReply+1))
	switch {
	case err != nil:
		return brokeOff(err)
	case len(data) > maxReply:
		return &failure{what: tooLong}
	case !gjson.ValidBytes(data):
		return &failure{what: nonsense}
	}
	whole := gjson.ParseBytes(data)
	if failed := r.take(whole); failed != nil || whole.Get("choices.0.message").IsObject() {
		return failed
	}
	return &failure{what: nonsense}
}

// readEvents takes an event as soon as its data is whole, since some servers leave out the blank line after it.
func (r *reply) readEvents(body io.Reader) *failure {
	lines := bufio.NewScanner(body)
	lines.Buffer(nil, maxReply)
	var data []byte
	for first := true; lines.Scan(); first = false {
		field, value, _ := bytes.Cut(lines.Bytes(), []byte(":"))
		switch value = bytes.TrimSpace(value); {
		case first && bytes.HasPrefix(field, []byte("<")), len(lines.Bytes()) == 0 && len(data) > 0:
			return &failure{what: nonsense}
		case string(field) != "data":
			continue
		case string(value) == "[DONE]" && len(data) == 0:
			return nil
		}
		if data = append(data, value...); len(data) > maxReply {
			return &failure{what: tooLong}
		}
		if bytes.HasSuffix(data, []byte("}")) && gjson.ValidBytes(data) {
			if failed := r.take(gjson.ParseBytes(data)); failed != nil {
				return failed
			}
			data = data[:0]
		}
	}
	switch {
	case errors.Is(lines.Err(), bufio.ErrTooLong):
		return &failure{what: tooLong}
	case r.finish == "":
		return brokeOff(lines.Err())
	}
	return nil
}

func brokeOff(cause error) *failure {
	return &failure{what: "The model's reply broke off.", status: http.StatusBadGateway, cause: cause}
}

// errorIn returns the error that a provider sent after status 200, if any.
func errorIn(chunk gjson.Result) *failure {
	said := chunk.Get("error")
	if said.Type == gjson.Null {
		said = chunk.Get("choices.0.error")
	}
	finish := chunk.Get("choices.0.finish_reason").Str
	if said.Type == gjson.Null && finish != "error" && finish != "insufficient_system_resource" {
		return nil
	}
	failed := &failure{what: "The model sent an error in its reply.", said: said.Raw}
	if code := int(said.Get("code").Int()); code >= http.StatusBadRequest && code < 600 {
		failed.status = code
	} else if failed.mentions("invalid_request") {
		failed.status = http.StatusBadRequest
	}
	failed.status = cmp.Or(failed.status, http.StatusInternalServerError)
	return failed
}
