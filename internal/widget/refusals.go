package widget

import (
	"net/http"
	"time"
)

// refusal is all that a visitor learns of why something failed. The script words it in their language.
type refusal struct {
	Code string `json:"code"`
	// RetryAfter is in seconds.
	RetryAfter int64 `json:"retry_after,omitempty"`

	status int
}

func (r *refusal) Error() string { return r.Code }

const (
	codeTooFast = "too_fast" // this visitor's limit
	codeBusy    = "busy"     // everyone's
)

var (
	errNoWidget    = &refusal{Code: "no_widget", status: http.StatusNotFound}
	errOrigin      = &refusal{Code: "origin_not_allowed", status: http.StatusForbidden}
	errMalformed   = &refusal{Code: "malformed", status: http.StatusBadRequest}
	errTooLong     = &refusal{Code: "too_long", status: http.StatusRequestEntityTooLarge}
	errNoVisit     = &refusal{Code: "no_conversation", status: http.StatusNotFound}
	errAnswering   = &refusal{Code: "answering", status: http.StatusConflict}
	errFull        = &refusal{Code: "conversation_full", status: http.StatusConflict}
	errUnavailable = &refusal{Code: "unavailable", status: http.StatusServiceUnavailable}
)

func tooMany(code string, wait time.Duration) error {
	return &refusal{Code: code, RetryAfter: int64(wait/time.Second) + 1, status: http.StatusTooManyRequests}
}
