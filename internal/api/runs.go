package api

import (
	"encoding/json"
	"fmt"
	"net/http"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/run"
	"github.com/jackfield-mcp/jackfield/internal/toolset"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// Patience says how a run is reported.
type Patience struct {
	Accept string `header:"Accept" doc:"text/event-stream, without application/json, asks for events."`
	Stream bool   `query:"stream" doc:"Answers with events: run, delta and message."`
	NoWait bool   `query:"no_wait" doc:"Answers at once, though the run may still be running."`
}

type newRun struct {
	BySlug
	Patience
	IdempotencyKey string `header:"Idempotency-Key" doc:"A repetition with the same value returns the first run. Another request with it is refused."`
	Body           run.Turn
}

type runQuery struct {
	ByID
	Patience
	run.Following
}

type runAnswer struct {
	ByID
	Patience
	Body run.Answer
}

type accountsQuery struct {
	BySlug
	Draft bool `query:"draft"`
}

type messagesQuery struct {
	ByID
	run.MessageFilter
}

func (s *server) addRuns() {
	register(s, op("POST /agents/{slug}/runs", "runs start", "Send an agent a message, and wait until its run ends or waits", s.reportsRun),
		func(ctx cx, a actor, in *newRun) (*huma.StreamResponse, error) {
			started, err := s.Runs.Start(ctx, a, run.Start{Turn: in.Body, Agent: in.Slug, Surface: "api", IdempotencyKey: in.IdempotencyKey})
			if err != nil {
				return nil, err
			}
			return s.report(ctx, a, started.ID, in.Patience, run.Following{})
		})
	reply(s, op("GET /runs", "runs list", "List runs"), func(ctx cx, a actor, in *run.Filter) (db.Page[run.Run], error) { return s.Runs.List(ctx, a, *in) })
	register(s, op("GET /runs/{id}", "runs get", "Show a run, once it has ended or waits", s.reportsRun), func(ctx cx, a actor, in *runQuery) (*huma.StreamResponse, error) {
		return s.report(ctx, a, in.ID, in.Patience, in.Following)
	})
	register(s, op("POST /runs/{id}/answer", "runs answer", "Give a run what it waits for", s.reportsRun), func(ctx cx, a actor, in *runAnswer) (*huma.StreamResponse, error) {
		if err := s.Runs.Answer(ctx, a, in.ID, in.Body); err != nil {
			return nil, err
		}
		return s.report(ctx, a, in.ID, in.Patience, run.Following{})
	})
	reply(s, op("POST /runs/{id}/cancel", "runs cancel", "Cancel a run"), func(ctx cx, a actor, in *ByID) (run.Run, error) { return s.Runs.Cancel(ctx, a, in.ID) })
	reply(s, op("GET /agents/{slug}/accounts", "agents accounts", "Show how your own accounts for an agent's personal services stand"),
		func(ctx cx, a actor, in *accountsQuery) (db.Page[toolset.Account], error) {
			accounts, err := s.Runs.Accounts(ctx, a, in.Slug, in.Draft)
			return db.Whole(accounts), err
		})

	reply(s, op("GET /conversations", "conversations list", "List your conversations, or a project's"),
		func(ctx cx, a actor, in *run.ConversationFilter) (db.Page[run.Conversation], error) {
			return s.Runs.Conversations(ctx, a, *in)
		})
	reply(s, op("GET /conversations/{id}", "conversations get", "Show a conversation"), func(ctx cx, a actor, in *ByID) (run.Conversation, error) {
		return s.Runs.Conversation(ctx, a, in.ID)
	})
	reply(s, op("GET /conversations/{id}/messages", "conversations messages", "Read a conversation"), func(ctx cx, a actor, in *messagesQuery) (db.Page[run.Message], error) {
		return s.Runs.Messages(ctx, a, in.ID, in.MessageFilter)
	})
	reply(s, op("PATCH /conversations/{id}", "conversations update", "Rename a conversation, or move it to a project"),
		func(ctx cx, a actor, in *idAnd[run.ConversationChanges]) (run.Conversation, error) {
			return s.Runs.UpdateConversation(ctx, a, in.ID, in.Body)
		})
	act(s, op("DELETE /conversations/{id}", "conversations delete", "Delete a conversation's messages; its runs and costs stay"), func(ctx cx, a actor, in *ByID) error {
		return s.Runs.DeleteConversation(ctx, a, in.ID)
	})
}

func (s *server) reportsRun(o *huma.Operation) {
	o.Responses = map[string]*huma.Response{"200": {Description: "The run, or its events.", Content: map[string]*huma.MediaType{
		wire.JSONType: {Schema: s.huma.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[run.Run](), true, "")},
		wire.SSEType:  {Schema: &huma.Schema{Type: huma.TypeString}},
	}}}
}

// report answers with a run. Hanging up does not cancel it.
func (s *server) report(ctx cx, a actor, id string, p Patience, following run.Following) (*huma.StreamResponse, error) {
	streams := p.Stream || strings.Contains(p.Accept, wire.SSEType) && !strings.Contains(p.Accept, wire.JSONType)
	var (
		r   run.Run
		err error
	)
	if streams || p.NoWait {
		r, err = s.Runs.Get(ctx, a, id)
	} else {
		r, err = s.Runs.Follow(ctx, a, id, following, nil)
	}
	return &huma.StreamResponse{Body: func(out huma.Context) {
		if streams {
			s.streamRun(out, a, id, following)
			return
		}
		out.SetHeader("Content-Type", wire.JSONType)
		_ = json.NewEncoder(out.BodyWriter()).Encode(r) // Only the client's leaving fails it.
	}}, err
}

func (s *server) streamRun(out huma.Context, a actor, id string, following run.Following) {
	wire.SetStreamHeaders(out.SetHeader)
	w := out.BodyWriter().(http.ResponseWriter)
	send := func(name string, data any) error {
		encoded, err := json.Marshal(data)
		if err == nil {
			_, err = fmt.Fprintf(w, "event: %s\ndata: %s\n\n", name, encoded)
		}
		if err != nil {
			return err
		}
		return http.NewResponseController(w).Flush()
	}
	_, err := s.Runs.Follow(out.Context(), a, id, following, func(e run.Event) error {
		switch {
		case e.Delta != nil:
			return send("delta", e.Delta)
		case e.Message != nil:
			return send("message", e.Message)
		case e.Run != nil:
			return send("run", e.Run)
		}
		return send("ping", struct{}{})
	})
	if err != nil && out.Context().Err() == nil {
		_ = send("error", s.problemOf(err, ""))
	}
}
