package server

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

const byteOrderMark = "\uFEFF"

// refusal is the answer to a request that cannot be read.
type refusal struct {
	status int
	err    error
}

func (r *refusal) Error() string { return r.err.Error() }
func (r *refusal) Unwrap() error { return r.err }

func badRequest(err error) *refusal {
	if err == nil {
		return nil
	}
	return &refusal{http.StatusBadRequest, err}
}

func tooLarge(limit int64) *refusal {
	return &refusal{http.StatusRequestEntityTooLarge, fault.LimitExceeded.New("the request is larger than %d bytes; send less at once", limit)}
}

type operationRequest struct {
	Query         string         `json:"query"`
	OperationName string         `json:"operationName"`
	Variables     map[string]any `json:"variables"`
	Extensions    map[string]any `json:"extensions"`
}

// hashOnly reports whether this is an automatic persisted query's first try.
func (o *operationRequest) hashOnly() bool {
	return o.Query == "" && o.Extensions["persistedQuery"] != nil
}

func (o *operationRequest) validate() error {
	if o.Query == "" && !o.hashOnly() {
		return fault.InvalidInput.New(`the request has no query; send one as in {"query": "{ __typename }"}`)
	}
	return nil
}

func (g *graphQL) readRequest(w http.ResponseWriter, r *http.Request) (*operationRequest, *refusal) {
	var request operationRequest
	var refused *refusal
	switch r.Method {
	case http.MethodPost:
		refused = readBody(w, r, g.limits.BodyBytes, &request)
	case http.MethodGet:
		refused = badRequest(request.readQueryString(r.URL.RawQuery))
	default:
		w.Header().Set("Allow", "GET, POST")
		refused = &refusal{http.StatusMethodNotAllowed, fault.InvalidInput.New("send GraphQL with POST or GET")}
	}
	if refused != nil {
		return nil, refused
	}
	return &request, badRequest(request.validate())
}

func readBody(w http.ResponseWriter, r *http.Request, limit int64, into any) *refusal {
	if !isJSON(r.Header.Get("Content-Type")) {
		return &refusal{http.StatusUnsupportedMediaType, fault.InvalidInput.New("send UTF-8 JSON, with the header Content-Type: application/json")}
	}
	if !limitBody(w, r, limit) {
		return tooLarge(limit)
	}
	body, err := io.ReadAll(r.Body)
	if exceeded, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return tooLarge(exceeded.Limit)
	}
	if err != nil {
		return badRequest(fault.InvalidInput.New("the request's body did not arrive in full; send it again"))
	}
	return badRequest(decodeJSON("the request", bytes.TrimPrefix(body, []byte(byteOrderMark)), into))
}

// limitBody reports false when the body is known to be too large, and caps one of unknown length.
func limitBody(w http.ResponseWriter, r *http.Request, limit int64) bool {
	if r.ContentLength < 0 {
		r.Body = http.MaxBytesReader(w, r.Body, limit)
	}
	return r.ContentLength <= limit
}

func isJSON(contentType string) bool {
	mediaType, parameters, err := mime.ParseMediaType(contentType)
	isUTF8 := slices.Contains([]string{"", "utf-8", "utf8"}, strings.ToLower(parameters["charset"]))
	return err == nil && mediaType == "application/json" && isUTF8
}

func (o *operationRequest) readQueryString(raw string) error {
	values, err := url.ParseQuery(raw)
	o.Query, o.OperationName = values.Get("query"), values.Get("operationName")
	if err != nil || !utf8.ValidString(o.Query) {
		return fault.InvalidInput.New("the URL's parameters are not percent-encoded UTF-8")
	}
	if text := values.Get("variables"); text != "" {
		if err := decodeJSON("variables", []byte(text), &o.Variables); err != nil {
			return err
		}
	}
	if text := values.Get("extensions"); text != "" {
		return decodeJSON("extensions", []byte(text), &o.Extensions)
	}
	return nil
}

// decodeJSON reads one object. Its errors say where the mistake is, and never quote the text.
func decodeJSON(what string, text []byte, into any) error {
	// The decoder would replace bad bytes silently, and a check would then be about another resource.
	if !utf8.Valid(text) {
		return fault.InvalidInput.New("%s is not valid UTF-8", what)
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	err := decoder.Decode(into)
	if err == nil && len(bytes.TrimSpace(text[decoder.InputOffset():])) == 0 {
		return nil
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fault.InvalidInput.New("%s is not valid JSON: look at byte %d", what, syntax.Offset)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
		return fault.InvalidInput.New("%s has the wrong JSON type for %q", what, mismatch.Field)
	}
	if _, ok := errors.AsType[*time.ParseError](err); ok {
		return fault.InvalidInput.New("write a time as RFC 3339 with its zone, such as 2030-01-31T09:00:00Z")
	}
	return fault.InvalidInput.New("%s must be one complete JSON object", what)
}
