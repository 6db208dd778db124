// Package audit keeps the call log, and the log of changes.
package audit

import (
	"slices"
	"time"
)

// Outcome says how a call ended. The numbers are stored: add only at the end.
type Outcome int

// The outcomes.
const (
	Running       Outcome = iota
	OK                    // the tool returned a result
	ToolError             // the tool returned a result marked as an error
	ServerError           // the server answered with a JSON-RPC error
	Refused               // Jackfield did not let it through
	Unavailable           // the server could not be reached, so it did not run
	Timeout               // the server did not answer in time; it may have run
	Unknown               // the connection broke or Jackfield stopped; it may have run
	Cancelled             // the caller gave up; it may have run
	InputRequired         // the server asked for input, and the caller may repeat the call with it
	Task                  // the server took it on as a task
	Held                  // it waits for a person's approval, and was not sent
	Withheld              // it ran, and a guard kept its result from the caller
)

// Outcomes names every outcome, in order.
var Outcomes = []string{
	"running", "ok", "tool_error", "server_error", "refused", "unavailable", "timeout", "unknown", "cancelled",
	"input_required", "task", "held", "withheld",
}

func (o Outcome) String() string { return Outcomes[o] }

func outcomeNamed(name string) (Outcome, bool) {
	i := slices.Index(Outcomes, name)
	return Outcome(i), i >= 0
}

// Route says who called what.
type Route struct {
	OrgID        string
	MemberID     string
	KeyID        string
	Client       string // as the host names itself
	Agent        string // empty on a server's own endpoint
	ConnectionID string
	Connection   string
	Tool         string // the server's name for it or, if unknown, the name asked for
}

// Call is the record of one use of a tool. Its caller fills in the exported
// fields before Log.Begin, and leaves it alone afterwards.
type Call struct {
	Route
	Started      time.Time
	RequestID    string
	ArgumentHash []byte
	RequestBytes int
	// Content, if it is to be kept, may be set until Log.End.
	Content *Content

	// Only the writer knows these.
	id                   int64
	stored, endingStored bool // by a commit that seemed to fail

	// The rest is guarded by Log.mu.
	taken  bool // by the writer, so the ending needs an entry of its own
	ending ending
}

type ending struct {
	outcome       Outcome
	duration      time.Duration
	responseBytes int
}
