package upstream

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/webhook/outbound"
)

// No error of the SDK or of net/http is passed on, even as a cause, since they quote the URL.

const maxMessage = 2000

var errNonsense = fault.Unavailable.New("its answer broke off or is not valid MCP over Streamable HTTP")

// turnedAway holds the statuses with which a server refuses a request before any tool runs.
var turnedAway = map[int]bool{
	http.StatusUnauthorized: true, http.StatusForbidden: true, http.StatusNotFound: true, http.StatusMethodNotAllowed: true,
	http.StatusRequestEntityTooLarge: true, http.StatusTooManyRequests: true,
}

func tooSlow(limit time.Duration) error {
	return fault.Unavailable.New("it did not answer within %g seconds", limit.Seconds())
}

func ended(ctx context.Context) error {
	if cause := context.Cause(ctx); fault.Is(cause) {
		return cause
	}
	return fault.Unavailable.New("the wait for its answer was cancelled")
}

func unreachable(err error) error {
	if errors.Is(err, outbound.ErrLinkLocal) {
		return outbound.ErrLinkLocal
	}
	return fault.Unavailable.New("%s", fault.OfNetwork(err))
}

func refusedWith(refusal *jsonrpc.Error, secrets secrets) error {
	return fault.Unavailable.New("it answered with error %d: %s", refusal.Code, input.Cut(secrets.scrub(refusal.Message), maxMessage))
}

// codeRejected marks errors that the SDK makes itself, in the form of a server's.
const codeRejected = -32005

func answeredWith(status int, err error, secrets secrets) error {
	message := fmt.Sprintf("it answered %d %s", status, http.StatusText(status))
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok && refusal.Code != codeRejected {
		message += " (" + input.Cut(secrets.scrub(refusal.Message), maxMessage) + ")"
	}
	switch {
	case status < http.StatusBadRequest:
		message += ", and redirects are not followed; an admin should register the final URL"
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		message += "; an admin should check its bearer token"
	case status == http.StatusNotFound, status == http.StatusMethodNotAllowed:
		message += "; it has just restarted, or its URL is not an MCP endpoint of Streamable HTTP"
	}
	return fault.Unavailable.New("%s", message)
}

func withOutcome(err error, mayHaveRun bool) error {
	if mayHaveRun {
		return Reword(err, "%s. The call may have run, and was not sent again; check its effect before you repeat it")
	}
	return Reword(err, "%s. The call did not run")
}

// Reword puts a fault's message in place of the format's last verb, and keeps its code.
func Reword(err error, format string, args ...any) error {
	known, ok := errors.AsType[*fault.Error](err)
	if !ok {
		return err
	}
	return &fault.Error{Code: known.Code, Passing: known.Passing, Message: fmt.Sprintf(format, append(args, known.Message)...)}
}
