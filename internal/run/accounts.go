package run

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/call"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/model"
	"github.com/jackfield-mcp/jackfield/internal/toolset"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// Accounts returns how the actor's own accounts for an agent's personal services stand.
func (s *Runs) Accounts(ctx context.Context, actor *identity.Actor, slug string, draft bool) ([]toolset.Account, error) {
	t, err := s.Toolsets.For(ctx, actor, toolset.Scope{Agent: slug, Draft: draft, Run: true}, call.Visitor(actor).Caller)
	if err != nil {
		return nil, err
	}
	return t.Accounts(), nil
}

func (w *worker) wantedAccounts(t *toolset.Toolset) []toolset.Account {
	return slices.DeleteFunc(t.Accounts(), func(a toolset.Account) bool { return w.IsUnattended || !a.NeedsPerson() })
}

func connectAccountTool(wanted []toolset.Account) wire.Object {
	var keys, names []string
	for _, a := range wanted {
		keys, names = append(keys, a.Key), append(names, fmt.Sprintf("%s (%s)", a.Key, a.Service))
	}
	return wire.Object{
		{Name: "name", Value: wire.String(toolset.ConnectAccount)},
		{Name: "description", Value: wire.String("Asks the person to connect, or sign in again to, their own account for a service that you need now, and waits for them. " +
			"You then have its tools, unless they skip it. The services are: " + strings.Join(names, ", ") + ".")},
		{Name: "inputSchema", Value: fmt.Appendf(nil, `{"type":"object","properties":{"service":{"type":"string","enum":%s}},"required":["service"]}`, wire.Strings(keys))},
	}
}

func (t *toolCall) askForAccount() error {
	key, accounts := paramsOf(t.part).Object("arguments").Text("service"), t.setting.tools.Accounts()
	i := slices.IndexFunc(accounts, func(a toolset.Account) bool { return a.Key == key })
	switch {
	case i < 0 || t.IsUnattended:
		return t.finish(toolError(fmt.Sprintf("%.60q is not a service that the person can connect for this agent.", key)))
	case !accounts[i].NeedsPerson():
		return t.finish(model.Part{Kind: model.Result, Content: texts(accounts[i].Service + " is connected already.")})
	}
	return t.commit(change{waits: []waitRow{t.newWait(waitBody{Wait: Wait{Kind: ForAccount, Service: accounts[i].Service, ServiceKey: key, URL: accounts[i].Link}})}})
}

func accountResult(w waitRow) model.Part {
	text := "The person skipped connecting %s. Go on without it, say what you could not do, and do not ask again."
	if w.accepted() {
		text = "%s is connected, and you have its tools now."
	}
	return model.Part{Kind: model.Result, Content: texts(fmt.Sprintf(text, w.Body.Wait.Service))}
}

// isConnected reports whether a run's author has an account whose tools are known.
func (s *Runs) isConnected(ctx context.Context, r row, key string) (bool, error) {
	actor, err := s.Directory.Acting(ctx, r.OrgID, r.KeyID)
	if err != nil {
		return false, err
	}
	accounts, err := s.Accounts(ctx, actor, r.Agent, r.IsTest)
	return slices.ContainsFunc(accounts, func(a toolset.Account) bool { return a.Key == key && a.State == toolset.Connected }), err
}

// noticeAccounts lets the runs go on whose accounts have been connected, wherever that was done.
func (s *Runs) noticeAccounts(ctx context.Context) error {
	type waiting struct {
		row
		Body waitBody
	}
	all, err := db.All[waiting](ctx, s.DB.Read, `SELECT r.*, w.body FROM run_waits w JOIN runs r ON r.id = w.run_id WHERE w.kind = $1 AND w.answer = ''`, ForAccount)
	for _, w := range all {
		connected, problem := s.isConnected(ctx, w.row, w.Body.Wait.ServiceKey)
		if connected {
			problem = s.DB.Transact(ctx, func(tx *sqlx.Tx) error {
				_, err := storeAnswer(ctx, tx, w.OrgID, w.Body.Wait.ID, actionOf(Accept))
				if err == nil {
					_, err = tx.ExecContext(ctx, nudgeOne, db.Now(), w.OrgID, w.ID)
				}
				return err
			})
			s.kickAll()
		}
		if fault.KindOf(problem) == "" {
			err = errors.Join(err, problem)
		}
	}
	return err
}
