package server

import (
	"context"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/public"
)

const (
	// Validation quotes what it refuses, once for each mistake. These keep the answer small.
	maxRequestErrors = 10
	maxMessageBytes  = 300
)

var errShuttingDown = fault.Unavailable.New("the server is shutting down; try again")

func failure(errs ...*gqlerror.Error) *graphql.Response {
	return &graphql.Response{Errors: errs}
}

func clientError(code fault.Code, message string) *gqlerror.Error {
	return &gqlerror.Error{Message: message, Extensions: map[string]any{"code": string(code)}}
}

// present shows a fault's message and hides any other error's.
func present(ctx context.Context, err error) *gqlerror.Error {
	known := public.Error(ctx, err)
	shown := clientError(known.Code, known.Message)
	shown.Path = graphql.GetPath(ctx)
	return shown
}

// endOfSession explains why a context from Connect ended.
func endOfSession(session context.Context) error {
	if cause := context.Cause(session); fault.Is(cause) {
		return cause
	}
	return fault.Unauthenticated.New("the token has expired or was revoked; connect again with a new one")
}

func codeOf(response *graphql.Response) fault.Code {
	if len(response.Errors) > 0 {
		if code, ok := response.Errors[0].Extensions["code"].(string); ok {
			return fault.Code(code)
		}
	}
	return fault.Internal
}

// requestErrors gives parsing, validation and variable errors the API's codes.
func requestErrors(errs ...*gqlerror.Error) gqlerror.List {
	var shown gqlerror.List
	for _, err := range errs[:min(len(errs), maxRequestErrors)] {
		code, message := fault.InvalidInput, strings.ReplaceAll(err.Message, "<EOF>", "end of the query")
		if fault.Is(err.Err) {
			code = fault.CodeOf(err.Err)
		}
		if len(err.Path) > 0 {
			message = err.Path.String() + ": " + message
		}
		coded := clientError(code, shorten(message, maxMessageBytes))
		coded.Locations = err.Locations
		shown = append(shown, coded)
	}
	return shown
}

func shorten(text string, size int) string {
	const ellipsis = "..."
	if len(text) <= size {
		return text
	}
	return strings.ToValidUTF8(text[:size-len(ellipsis)], "") + ellipsis
}
