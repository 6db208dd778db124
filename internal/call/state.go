package call

import (
	"cmp"
	"crypto/sha256"
	"slices"
	"strings"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// requestState is what Jackfield needs to continue a call when a stateless host
// repeats it with answers. It travels through the host, sealed.
type requestState struct {
	RequestID string
	Upstream  wire.Raw // a stateless server's own state
	Handle    string   // of a call that is parked here
	OpenURLs  bool     // the server refused the call until some URLs are opened
	Approval  string   // under which the call was sent, and which of its rounds this state came from
	Round     int
	Ticket    string // that spares the next round a second admission
}

// inputTimeout is how long the caller has to come back with answers. A run waits for a person, as for an approval.
func (j *job) inputTimeout() time.Duration {
	if j.caller.RunID != "" {
		return j.path.Approvals.Life + j.path.InputTimeout
	}
	return j.path.InputTimeout
}

func (j *job) sealState(s requestState) wire.Raw {
	encoded := wire.Object{
		{Name: "expires", Value: wire.Int(time.Now().Add(j.inputTimeout()).UnixMilli())},
		{Name: "request", Value: wire.String(cmp.Or(j.state.RequestID, j.caller.RequestID))},
		{Name: "handle", Value: wire.String(s.Handle)},
		{Name: "urls", Value: wire.Bool(s.OpenURLs)},
	}.With("upstream", s.Upstream)
	if j.tool != nil && s.Handle == "" {
		encoded = encoded.With("ticket", wire.String(j.path.issueTicket()))
	}
	if a := j.approval; a != nil {
		encoded = encoded.With("approval", wire.String(a.ID)).With("round", wire.Int(int64(a.Round)))
	}
	holder := ""
	if s.Handle != "" { // The next request must find the replica that has the call.
		holder = HeldBy(j.path.Node, "")
	}
	return wire.String(holder + j.path.Vault.Seal(encoded.Raw(), j.stateContext(holder)...))
}

// stateContext binds state to the caller and the call.
func (j *job) stateContext(holder string) []string {
	arguments := wire.EmptyObject
	if j.asked.Has("arguments") {
		arguments = j.asked.Get("arguments")
	}
	digest := sha256.Sum256(wire.Sorted(arguments)) // A host may write the same arguments in another order.
	return []string{
		"request state" + holder, j.caller.Actor.KeyID, j.toolset.Agent, j.part.ID, j.method,
		j.params.Text(wire.NameParam(j.method)), string(digest[:]),
	}
}

// openState replaces the state that a host returned with the server's own, or refuses the request.
func (j *job) openState() *wire.Message {
	if !j.takesInput() {
		return nil
	}
	if !j.caller.stateless() {
		j.params = j.params.Without("requestState", "inputResponses")
		return nil
	}
	answers, isNotAnswer := j.asked.Get("inputResponses"), func(m wire.Member) bool { return m.Value.Kind() != '{' }
	if j.asked.Has("inputResponses") && (answers.Kind() != '{' || slices.ContainsFunc(wire.ObjectOf(answers), isNotAnswer)) {
		return invalid("inputResponses must be an object whose values are result objects.")
	}
	if !j.asked.Has("requestState") {
		if j.wasAskedToSignIn() || j.asked.Object("inputResponses").Has(approvalKey) {
			j.params = j.params.Without("inputResponses")
		}
		j.params = j.params.Without("requestState")
		return nil
	}
	given := j.asked.Text("requestState")
	seal := strings.IndexByte(given, '.') + 1
	plain, err := j.path.Vault.Open(given[seal:], j.stateContext(given[:seal])...)
	if err != nil {
		return invalid("requestState is not one that was given to this caller for this request.")
	}
	state := wire.ObjectOf(plain)
	if time.Now().UnixMilli() > wire.IntOf(state.Get("expires")) {
		return invalid("requestState has expired. Start the request again without it.")
	}
	j.state = requestState{
		RequestID: state.Text("request"), Upstream: state.Get("upstream"), Handle: state.Text("handle"), OpenURLs: state.True("urls"),
		Approval: state.Text("approval"), Round: int(wire.IntOf(state.Get("round"))), Ticket: state.Text("ticket"),
	}
	j.params = j.params.With("requestState", j.state.Upstream)
	if j.state.OpenURLs {
		if declined(j.asked.Object("inputResponses")) {
			return j.failure("The person did not open the page that the server %q needs, so the call did not run.", j.part.Name)
		}
		j.params = j.params.Without("inputResponses")
	}
	return nil
}
