// Package fault gives errors a stable kind, which each entrance maps to its own
// status once. A fault's message is written for the caller and holds no secret.
package fault

import (
	"errors"
	"fmt"
	"net/http"
)

// Kind is the stable code of a fault.
type Kind string

// The kinds of fault.
const (
	Invalid         Kind = "invalid"
	Unauthenticated Kind = "unauthenticated"
	Forbidden       Kind = "forbidden"
	NotFound        Kind = "not_found"
	Conflict        Kind = "conflict"
	RateLimited     Kind = "rate_limited"
	Unavailable     Kind = "unavailable"
)

// Error is a refusal that may be shown to the caller.
type Error struct {
	Kind    Kind
	Field   string // the input at fault, if it is one field
	Message string
	// Format and Args made the message, so that it can be made in another language.
	Format string
	Args   []any
}

func (e *Error) Error() string { return e.Message }

// New returns a fault of the given kind.
func New(kind Kind, format string, args ...any) error {
	return &Error{Kind: kind, Message: fmt.Sprintf(format, args...), Format: format, Args: args}
}

// Field returns an Invalid fault that names one input field.
func Field(field, format string, args ...any) error {
	return &Error{Kind: Invalid, Field: field, Message: fmt.Sprintf(format, args...), Format: format, Args: args}
}

// NoSuch is the fault for a thing that does not exist, or that the caller may not know of.
func NoSuch(thing string) error { return New(NotFound, "there is no such %s", thing) }

// Taken is the fault for a name that is in use.
func Taken(field, format string, args ...any) error {
	return &Error{Kind: Conflict, Field: field, Message: fmt.Sprintf(format, args...), Format: format, Args: args}
}

// KindOf returns err's kind, or "" for an internal error, whose text must not be shown.
func KindOf(err error) Kind {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Kind
	}
	return ""
}

// HTTPStatus returns the status for err; an internal error's is 500.
func HTTPStatus(err error) int {
	switch KindOf(err) {
	case Invalid:
		return http.StatusBadRequest
	case Unauthenticated:
		return http.StatusUnauthorized
	case Forbidden:
		return http.StatusForbidden
	case NotFound:
		return http.StatusNotFound
	case Conflict:
		return http.StatusConflict
	case RateLimited:
		return http.StatusTooManyRequests
	case Unavailable:
		return http.StatusServiceUnavailable
	}
	return http.StatusInternalServerError
}

// All returns the faults in err, which may join several.
func All(err error) (faults []*Error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok { //nolint:errorlint // This is the unwrapping.
		for _, one := range joined.Unwrap() {
			faults = append(faults, All(one)...)
		}
	} else if e, ok := errors.AsType[*Error](err); ok {
		faults = append(faults, e)
	}
	return faults
}
