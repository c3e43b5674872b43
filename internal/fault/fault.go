// Package fault holds the errors that clients may see. Any other error is
// logged and reported as Internal, so that SQL and server paths stay private.
package fault

import (
	"errors"
	"fmt"
)

// Code is the stable name of a failure, sent as extensions.code.
type Code string

// The codes of the API.
const (
	Unauthenticated        Code = "unauthenticated"
	Forbidden              Code = "forbidden"
	NotFound               Code = "not_found"
	InvalidInput           Code = "invalid_input"
	Conflict               Code = "conflict"
	LimitExceeded          Code = "limit_exceeded"
	Unavailable            Code = "unavailable"
	Internal               Code = "internal"
	RequestAlreadyAnswered Code = "request_already_answered"
	ProfileNotFound        Code = "ai_profile_not_found"
	ProfileForbidden       Code = "ai_profile_forbidden"
	ProfileReadonly        Code = "ai_profile_readonly"
	BuiltinSkillFailed     Code = "ai_builtin_skill_preference_failed"
	SkillToggleFailed      Code = "hermes_skill_toggle_failed"
)

// Error is a failure whose Message is safe to show. Its Cause is for the log alone.
type Error struct {
	Code    Code
	Message string
	Cause   error
	// Passing marks a limit that the same input can meet later.
	Passing bool
}

// New returns an Error. The message should name the cause and the remedy.
func (c Code) New(format string, args ...any) error {
	return &Error{Code: c, Message: fmt.Sprintf(format, args...)}
}

// Busy is LimitExceeded for a limit on a rate or on a queue, not on the input.
func Busy(format string, args ...any) error {
	return &Error{Code: LimitExceeded, Message: fmt.Sprintf(format, args...), Passing: true}
}

// Wrap is New with a private cause.
func (c Code) Wrap(cause error, format string, args ...any) error {
	return &Error{Code: c, Message: fmt.Sprintf(format, args...), Cause: cause}
}

func (e *Error) Error() string {
	if e.Cause == nil {
		return e.Message
	}
	return e.Message + ": " + e.Cause.Error()
}

func (e *Error) Unwrap() error { return e.Cause }

// CodeOf returns the code that err carries, Internal for any other error, and "" for nil.
func CodeOf(err error) Code {
	if err == nil {
		return ""
	}
	if known, ok := errors.AsType[*Error](err); ok {
		return known.Code
	}
	return Internal
}

// Is reports whether err is a fault, and so has a message that is safe to show.
func Is(err error) bool {
	_, ok := errors.AsType[*Error](err)
	return ok
}

// ErrTokenExpired is the same wherever a token is found to have expired.
var ErrTokenExpired = Unauthenticated.New("the token has expired; get a new one")

// While, deferred, makes an error say what was being done. A fault says so already, in the client's terms.
func While(doing string, err *error) {
	if *err != nil && !Is(*err) {
		*err = fmt.Errorf("%s: %w", doing, *err)
	}
}

// MessageOr returns the message of a fault, and otherwise the fallback.
func MessageOr(err error, fallback string) string {
	if known, ok := errors.AsType[*Error](err); ok {
		return known.Message
	}
	return fallback
}
