package server

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

// runningOperation is compared by address, since a client may reuse the id of one that it has cancelled.
type runningOperation struct {
	cancel context.CancelFunc
}

func (s *socket) subscribe(message incoming) bool {
	if s.session == nil {
		return s.close(closeUnauthorized, "send connection_init first")
	}
	if message.ID == "" {
		return s.close(closeBadMessage, "subscribe needs an id")
	}

	s.mu.Lock()
	duplicate, full := s.running[message.ID] != nil, s.busy >= s.limits.SocketOperations
	if !duplicate && !full {
		ctx, cancel := context.WithCancel(s.session)
		operation := &runningOperation{cancel: cancel}
		s.running[message.ID] = operation
		s.busy++
		s.workers.Go(func() { s.run(ctx, message, operation) })
	}
	s.mu.Unlock()

	switch {
	case duplicate:
		return s.close(closeDuplicateID, "Subscriber for "+message.ID+" already exists")
	case full:
		reason := fmt.Sprintf("a socket runs at most %d operations at once; complete one first", s.limits.SocketOperations)
		return s.send(outgoing{Type: "error", ID: message.ID, Payload: gqlerror.List{clientError(fault.LimitExceeded, reason)}})
	default:
		return true
	}
}

func (s *socket) cancel(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if operation := s.running[id]; operation != nil {
		operation.cancel()
		delete(s.running, id)
	}
}

func (s *socket) run(ctx context.Context, message incoming, operation *runningOperation) {
	defer operation.cancel()
	errs := s.stream(ctx, message.ID, message.Payload)

	// The id and the slot are free before the client hears of the end.
	s.mu.Lock()
	if s.running[message.ID] == operation {
		delete(s.running, message.ID)
	}
	s.busy--
	s.mu.Unlock()

	switch {
	case ctx.Err() != nil: // The client cancelled, or the socket is closing and "complete" would stop it from resubscribing.
	case len(errs) > 0:
		s.send(outgoing{Type: "error", ID: message.ID, Payload: errs})
	default:
		s.send(outgoing{Type: "complete", ID: message.ID})
	}
}

// stream sends an operation's results, and returns the errors that ended it, if any did.
func (s *socket) stream(ctx context.Context, id string, payload json.RawMessage) gqlerror.List {
	operation, errs := s.readOperation(ctx, payload)
	if errs != nil {
		return errs
	}
	s.execute(ctx, operation, func(response *graphql.Response) bool {
		if len(response.Data) == 0 {
			errs = response.Errors
			return false
		}
		return ctx.Err() == nil && s.send(outgoing{Type: "next", ID: id, Payload: response})
	})
	return errs
}

func (s *socket) readOperation(ctx context.Context, payload json.RawMessage) (*graphql.OperationContext, gqlerror.List) {
	var request operationRequest
	if err := cmp.Or(decodeJSON("the payload", payload, &request), request.validate()); err != nil {
		return nil, gqlerror.List{present(ctx, err)}
	}
	return s.prepare(ctx, &request)
}
