package postgres

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"io"
	"net"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/puddle/v2"
)

// IsUnavailable reports whether err says that the database could not be reached or cannot work, rather than that it refused a statement.
func IsUnavailable(err error) bool {
	if _, ok := errors.AsType[*pgconn.ConnectError](err); ok {
		return true
	}
	if _, ok := errors.AsType[*pgconn.PgError](err); ok {
		const connection, readOnly, idleTooLong, resources, shutdown, disk = "08", "25006", "25P03", "53", "57P", "58"
		return RefusedWith(err, connection, readOnly, idleTooLong, resources, shutdown, disk)
	}
	if _, ok := errors.AsType[*net.OpError](err); ok {
		return true
	}
	for _, broken := range []error{io.ErrUnexpectedEOF, driver.ErrBadConn, sql.ErrConnDone, pgconn.ErrConnClosed, puddle.ErrClosedPool} {
		if errors.Is(err, broken) {
			return true
		}
	}
	return false
}

// IsOutage is IsUnavailable, or Timeout: a deadline that passed while ctx, the statement's own context, lives on.
func IsOutage(ctx context.Context, err error) bool {
	timedOut := ctx.Err() == nil && errors.Is(err, context.DeadlineExceeded)
	return timedOut || IsUnavailable(err)
}

// IsBadText reports whether Postgres refused text that holds a NUL or is not UTF-8.
func IsBadText(err error) bool {
	const notInRepertoire, untranslatable = "22021", "22P05"
	return RefusedWith(err, notInRepertoire, untranslatable)
}

// RefusedWith reports whether Postgres refused a statement with a SQLSTATE that starts with one of classes.
func RefusedWith(err error, classes ...string) bool {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	return ok && slices.ContainsFunc(classes, func(class string) bool { return strings.HasPrefix(refusal.Code, class) })
}
