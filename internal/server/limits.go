package server

import (
	"cmp"
	"time"
)

// DefaultBodyBytes is the size limit of a request's body and of a WebSocket message.
const DefaultBodyBytes = 1 << 20

// Limits bound what one client can cost. A zero field takes its default.
type Limits struct {
	BodyBytes int64
	// Tokens bounds the words and punctuation of a query.
	Tokens int
	// Selections bounds the fields and fragments of a query, with its fragments expanded.
	Selections int
	// Depth bounds the nesting of fields. Standard introspection needs 15.
	Depth int
	// Complexity bounds an operation's fields, each counted ten times for each list above it.
	Complexity int
	// ResponseBytes bounds a response, and each event of a subscription.
	ResponseBytes int64
	// SocketOperations bounds the operations running at once on a WebSocket.
	SocketOperations int

	// InitTimeout is how long a WebSocket may take to send connection_init.
	InitTimeout time.Duration
	// WriteTimeout is how long a client may take to accept a message or answer a ping.
	WriteTimeout time.Duration
	// KeepAlive is the interval between pings, which stop proxies from closing a quiet stream.
	KeepAlive time.Duration
}

func (l Limits) orDefaults() Limits {
	return Limits{
		BodyBytes:        cmp.Or(l.BodyBytes, DefaultBodyBytes),
		Tokens:           cmp.Or(l.Tokens, 15_000),
		Selections:       cmp.Or(l.Selections, 1_000),
		Depth:            cmp.Or(l.Depth, 20),
		Complexity:       cmp.Or(l.Complexity, 100_000),
		ResponseBytes:    cmp.Or(l.ResponseBytes, 32<<20),
		SocketOperations: cmp.Or(l.SocketOperations, 100),
		InitTimeout:      cmp.Or(l.InitTimeout, 10*time.Second),
		WriteTimeout:     cmp.Or(l.WriteTimeout, 15*time.Second),
		KeepAlive:        cmp.Or(l.KeepAlive, 15*time.Second),
	}
}
