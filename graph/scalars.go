// Package graph is gqlgen's output for schema/, and the scalars that it binds to.
// It follows the schema and the services, and is not an API for other programs.
package graph

import (
	"strconv"
	"time"

	"github.com/99designs/gqlgen/graphql"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// MarshalID writes the empty id, which means none, as null.
func MarshalID(id string) graphql.Marshaler { return textOrNull(id) }

// UnmarshalID reads null as the empty id. It refuses "", which a script sends by
// mistake, and which would otherwise widen a rule from one user to everyone.
func UnmarshalID(value any) (string, error) {
	if value == "" {
		return "", fault.InvalidInput.New("an id cannot be empty; leave it out or send null")
	}
	return text[string](value)
}

// MarshalSerial writes a row's number as an ID, and 0 as null.
func MarshalSerial(id int64) graphql.Marshaler {
	if id == 0 {
		return graphql.Null
	}
	return graphql.MarshalString(strconv.FormatInt(id, 10))
}

// UnmarshalSerial reads what MarshalSerial writes.
func UnmarshalSerial(value any) (int64, error) { return graphql.UnmarshalInt64(value) }

// MarshalAccess writes AnyAccess as null.
func MarshalAccess(access policy.Access) graphql.Marshaler { return textOrNull(access) }

// UnmarshalAccess reads null as AnyAccess.
func UnmarshalAccess(value any) (policy.Access, error) { return text[policy.Access](value) }

// MarshalPermissionResult writes NoOpinion as null.
func MarshalPermissionResult(result policy.Result) graphql.Marshaler { return textOrNull(result) }

// UnmarshalPermissionResult reads null as NoOpinion.
func UnmarshalPermissionResult(value any) (policy.Result, error) { return text[policy.Result](value) }

// MarshalDateTime writes UTC, to the microsecond that Postgres keeps.
func MarshalDateTime(at time.Time) graphql.Marshaler {
	return graphql.MarshalString(at.UTC().Truncate(time.Microsecond).Format(time.RFC3339Nano))
}

// UnmarshalDateTime requires a zone, since a time without one is ambiguous.
func UnmarshalDateTime(value any) (time.Time, error) {
	written, _ := value.(string)
	at, err := time.Parse(time.RFC3339Nano, written)
	if err != nil || at.UTC().Year() < 1 || at.UTC().Year() > 9999 {
		return at, fault.InvalidInput.New("write a time as RFC 3339 with its zone, such as 2030-01-31T09:00:00Z")
	}
	return at, nil
}

func textOrNull[T ~string](value T) graphql.Marshaler {
	if value == "" {
		return graphql.Null
	}
	return graphql.MarshalString(string(value))
}

func text[T ~string](value any) (T, error) {
	read, err := graphql.UnmarshalString(value)
	if err != nil {
		return "", fault.InvalidInput.New("expected a string")
	}
	return T(read), nil
}
