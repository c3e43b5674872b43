package server

import (
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/public"
)

const jsonWriteTimeout = 15 * time.Second

// Call is one request to a JSON route.
type Call struct {
	*http.Request
	writer http.ResponseWriter
}

// Token returns the bearer token, or "".
func (c Call) Token() string { return auth.BearerToken(c.Header.Get("Authorization")) }

// Decode reads the body. Unknown fields are ignored.
func (c Call) Decode(into any) error {
	if refused := readBody(c.writer, c.Request, DefaultBodyBytes, into); refused != nil {
		return refused
	}
	return nil
}

// JSON is a route that answers with a value, or with {"error": {"code", "message"}} and the code's HTTP status.
type JSON func(Call) (any, error)

func (route JSON) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	answer, err := route(Call{r, w})
	if err != nil {
		writeFault(w, r, err)
		return
	}
	writeJSON(w, http.StatusOK, answer)
}

// Unrouted answers in JSON for the paths below prefix that mux has no route for, or none with that method.
func Unrouted(mux *http.ServeMux, prefix string) {
	mux.Handle(prefix, JSON(func(call Call) (any, error) {
		allowed := slices.DeleteFunc([]string{http.MethodGet, http.MethodPost, http.MethodPut}, func(method string) bool {
			_, pattern := mux.Handler(&http.Request{Method: method, URL: call.URL})
			return pattern == prefix
		})
		if len(allowed) == 0 {
			return nil, fault.NotFound.New("there is no such route; check the path")
		}
		call.writer.Header().Set("Allow", strings.Join(allowed, ", "))
		return nil, &refusal{http.StatusMethodNotAllowed, fault.InvalidInput.New("call this route with %s", strings.Join(allowed, " or "))}
	}))
}

// Status is the HTTP status that stands for a fault.
func Status(shown *fault.Error) int {
	if shown.Passing {
		return http.StatusTooManyRequests
	}
	return statusOf(shown.Code)
}

func writeFault(w http.ResponseWriter, r *http.Request, err error) {
	shown := public.Error(r.Context(), err)
	status := Status(shown)
	if refused, ok := errors.AsType[*refusal](err); ok {
		status = refused.status
	}
	writeJSON(w, status, map[string]any{"error": map[string]any{"code": shown.Code, "message": shown.Message}})
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(jsonWriteTimeout)) // A broken connection fails with the write.
	write(w, status, plainJSONType, jsonLine(value))
}
