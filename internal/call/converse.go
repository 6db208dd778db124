package call

import (
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/jackfield-mcp/jackfield/internal/timing"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

const (
	// MaxRounds bounds how often a server may put questions to an older host in one call.
	MaxRounds = 32
	// MaxQuestions bounds one round.
	MaxQuestions = 64
)

// converse gets the server's response. Whatever the server's revision has and
// the host's lacks, it does on the host's behalf: rounds of input, and tasks.
func (r *relay) converse() (*wire.Message, error) {
	if r.tool != nil && r.tool.NeedsTask {
		return r.runSessionTask()
	}
	var (
		params   = r.params
		more     wire.Capabilities // that Jackfield declares for the host
		relisted bool
		rounds   int
		wait     time.Duration
	)
	for {
		response, err := r.send(r.method, params, more)
		if err != nil {
			return nil, err
		}
		if e := response.Error; e != nil {
			// Both errors say that the call did not run.
			switch stateless := r.part.Server.Dialect().Revision == wire.Stateless; {
			case stateless && e.Code == wire.CodeHeaderMismatch && r.tool != nil && !relisted:
				r.rebuildHeaders(r.ctx)
				relisted = true
			case stateless && e.Code == wire.CodeHeaderMismatch:
				return nil, stalled("it refuses the headers that its own tool list asks for")
			case stateless && more == 0 && r.tool != nil && (!r.caller.stateless() || r.caller.RunID != "") && lacksOnlyTasks(e):
				more = wire.Tasks
			default:
				return response, nil
			}
			continue
		}

		switch result := response.Body; result.Text("resultType") {
		case "", wire.Complete:
			return response, nil
		case wire.TaskCreated:
			return r.takeTask(response)
		case wire.InputRequired:
			if !r.takesInput() {
				return nil, stalled("it asked for input where the protocol allows none")
			}
			if r.caller.stateless() {
				return r.passQuestions(result)
			}
			questions := result.Object("inputRequests")
			if len(questions) == 0 { // "Just retry": the idle limit ends this.
				if wait = min(2*wait+25*time.Millisecond, time.Second); !timing.Sleep(r.ctx, wait) {
					return nil, r.ctx.Err()
				}
			} else if rounds++; rounds > MaxRounds {
				return nil, stalled(fmt.Sprintf("it asked for input more than %d times", MaxRounds))
			}
			answers, err := r.gather(questions)
			if err != nil {
				return nil, err
			}
			params = r.params.With("inputResponses", answers.OrAbsent()).With("requestState", result.Get("requestState"))
		default:
			return nil, stalled("its result is of a kind that was not agreed")
		}
	}
}

func lacksOnlyTasks(e *wire.Error) bool {
	return e.Code == wire.CodeMissingCapability &&
		wire.CapabilitiesOf(wire.ObjectOf(e.Data).Get("requiredCapabilities"), wire.Stateless) == wire.Tasks
}

// gather puts a stateless server's questions to a host that takes requests.
func (r *relay) gather(questions wire.Object) (wire.Object, error) {
	if len(questions) > MaxQuestions {
		return nil, stalled(fmt.Sprintf("it asked more than %d questions at once", MaxQuestions))
	}
	answers := make(wire.Object, len(questions))
	group, ctx := errgroup.WithContext(r.ctx)
	for i, question := range questions {
		group.Go(func() error {
			answer, err := r.askOne(ctx, wire.ObjectOf(question.Value))
			answers[i] = wire.Member{Name: question.Name, Value: answer}
			return err
		})
	}
	return answers, group.Wait()
}

func (r *relay) askOne(ctx context.Context, question wire.Object) (wire.Raw, error) {
	answer, refusal := r.Ask(ctx, question.Text("method"), question.Object("params"))
	if refusal != nil {
		return nil, unanswerable(refusal)
	}
	return answer.Raw(), nil
}

func unanswerable(refusal *wire.Error) error {
	return stalled(fmt.Sprintf("it needs input that the host did not give (%.200s)", refusal.Message))
}

// passQuestions hands a stateless server's questions to a stateless host, with the server's state sealed inside ours.
func (r *relay) passQuestions(result wire.Object) (*wire.Message, error) {
	result, refusal := r.prepareQuestions(result)
	if refusal != nil {
		return nil, unanswerable(refusal)
	}
	return &wire.Message{Body: result.With("requestState", r.sealState(requestState{Upstream: result.Get("requestState")}))}, nil
}
