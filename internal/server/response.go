package server

import (
	"bytes"
	"encoding/json"
	"log/slog"
	"mime"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/99designs/gqlgen/graphql"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/public"
)

type responseFormat int

const (
	plainJSON responseFormat = iota
	graphQLResponse
	eventStream
)

const (
	plainJSONType       = "application/json; charset=utf-8"
	graphQLResponseType = "application/graphql-response+json; charset=utf-8"
)

// negotiate picks the format that Accept ranks highest, and plain JSON if it names none of ours.
func negotiate(accept string) responseFormat {
	best, bestQuality := plainJSON, 0.0
	for item := range strings.SplitSeq(accept, ",") {
		mediaType, parameters, _ := mime.ParseMediaType(item) // A malformed item matches nothing below.
		quality, err := strconv.ParseFloat(parameters["q"], 64)
		if err != nil {
			quality = 1
		}
		switch {
		case mediaType == "text/event-stream" && quality > 0 && quality >= bestQuality:
			best, bestQuality = eventStream, quality // Clients that can stream tend to list it last.
		case quality <= bestQuality:
		case mediaType == "application/graphql-response+json":
			best, bestQuality = graphQLResponse, quality
		case mediaType == "application/json":
			best, bestQuality = plainJSON, quality
		}
	}
	return best
}

// answer responds to a well-formed request. Plain JSON has no way to tell our 4xx from a proxy's, so it is always 200.
func (g *graphQL) answer(w http.ResponseWriter, format responseFormat, response *graphql.Response) {
	status := http.StatusOK
	if format != plainJSON && len(response.Data) == 0 {
		status = statusOf(codeOf(response))
	}
	g.respond(w, format, status, response)
}

func statusOf(code fault.Code) int {
	switch code {
	case fault.Unauthenticated:
		return http.StatusUnauthorized
	case fault.Forbidden, fault.ProfileForbidden, fault.ProfileReadonly:
		return http.StatusForbidden
	case fault.NotFound, fault.ProfileNotFound:
		return http.StatusNotFound
	case fault.Conflict, fault.RequestAlreadyAnswered, fault.SkillToggleFailed:
		return http.StatusConflict
	case fault.Unavailable:
		return http.StatusServiceUnavailable
	case fault.Internal, fault.BuiltinSkillFailed:
		return http.StatusInternalServerError
	default:
		return http.StatusBadRequest
	}
}

func (g *graphQL) respond(w http.ResponseWriter, format responseFormat, status int, response *graphql.Response) {
	// Not every writer has deadlines, and one on a broken connection fails with the write.
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(g.limits.WriteTimeout))
	writeResponse(w, format, status, response)
}

func writeResponse(w http.ResponseWriter, format responseFormat, status int, response *graphql.Response) {
	contentType := plainJSONType
	if format == graphQLResponse {
		contentType = graphQLResponseType
	}
	if len(response.Data) > 0 && len(response.Errors) == 0 && len(response.Extensions) == 0 && response.HasNext == nil {
		// The data is JSON already; encoding/json would scan and copy it again.
		write(w, status, contentType, []byte(`{"data":`), response.Data, []byte("}"))
		return
	}
	write(w, status, contentType, jsonLine(withoutEmptyData(response)))
}

func write(w http.ResponseWriter, status int, contentType string, body ...[]byte) {
	w.Header().Set("Content-Type", contentType)
	if status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	w.WriteHeader(status)
	_, _ = (*net.Buffers)(&body).WriteTo(w) // A client that has left cannot be told.
}

// withoutEmptyData leaves "data" out of the response to an operation that never ran.
func withoutEmptyData(response *graphql.Response) any {
	return struct {
		*graphql.Response
		Data json.RawMessage `json:"data,omitempty"`
	}{response, response.Data}
}

// jsonLine returns value as one line of JSON, with its newline.
func jsonLine(value any) []byte {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false) // It could make a response six times as large as it was measured.
	if err := encoder.Encode(value); err != nil {
		slog.Error("encode a GraphQL response", "error", err)
		line.WriteString(`{"errors":[{"message":"` + public.InternalMessage + `","extensions":{"code":"internal"}}]}` + "\n")
	}
	return line.Bytes()
}
