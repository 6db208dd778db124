package console

import (
	"context"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/routine"
)

const maxAgentsOffered = 1000

func (c *console) addRoutines() {
	c.handle("GET /routines", showRoutines)
	c.handle("GET /routines/new", showNewRoutine)
	c.handle("POST /routines", createRoutine)
	c.handle("GET /routines/{id}", showRoutine)
	c.handle("POST /routines/{id}", func(ctx context.Context, v *visit) error {
		_, err := v.Routines.Update(ctx, v.actor, v.param("id"), routine.Changes{Name: new(v.form("name")), Cron: new(v.form("cron")), Prompt: new(v.form("prompt"))})
		return v.reloadUnless(err, "Saved.")
	})
	c.handle("POST /routines/{id}/switch", func(ctx context.Context, v *visit) error {
		_, err := v.Routines.Update(ctx, v.actor, v.param("id"), routine.Changes{Enabled: new(v.checked("enabled"))})
		return v.reloadUnless(err, "Saved.")
	})
	c.handle("POST /routines/{id}/run", func(ctx context.Context, v *visit) error {
		_, err := v.Routines.RunNow(ctx, v.actor, v.param("id"))
		return v.reloadUnless(err, "The routine has started.")
	})
	c.handle("POST /routines/{id}/delete", func(ctx context.Context, v *visit) error {
		if err := v.Routines.Delete(ctx, v.actor, v.param("id")); err != nil {
			return err
		}
		return v.redirect("/routines", "The routine is deleted.")
	})
}

func showRoutines(ctx context.Context, v *visit) error {
	routines, err := v.Routines.List(ctx, v.actor, routine.Filter{Agent: v.query("agent"), Paging: v.paging()})
	if err != nil {
		return err
	}
	return v.show(t(ctx, "Routines"), routinesPage(routines))
}

// runnableAgents returns the published agents with a model that the visitor may run.
func runnableAgents(ctx context.Context, v *visit) (runnable []option, err error) {
	agents, err := v.Agents.List(ctx, v.actor, db.Paging{Limit: maxAgentsOffered})
	for _, a := range agents.Items {
		if a.MayRun && a.Version > 0 && a.Model != "" {
			runnable = append(runnable, option{a.Slug, a.Name})
		}
	}
	return runnable, err
}

func showNewRoutine(ctx context.Context, v *visit) error {
	runnable, err := runnableAgents(ctx, v)
	if err != nil {
		return err
	}
	return v.showPart(newRoutineDialog(runnable))
}

func createRoutine(ctx context.Context, v *visit) error {
	r, err := v.Routines.Create(ctx, v.actor, routine.NewRoutine{Agent: v.form("agent"), Name: v.form("name"), Cron: v.form("cron"), Prompt: v.form("prompt")})
	if err != nil {
		return err
	}
	return v.redirect(routinePath(r), "")
}

func showRoutine(ctx context.Context, v *visit) error {
	r, err := v.Routines.Get(ctx, v.actor, v.param("id"))
	if err != nil {
		return err
	}
	history, err := v.Routines.History(ctx, v.actor, r.ID, v.paging())
	if err != nil {
		return err
	}
	return v.show(r.Name, routinePage(r, history))
}

func routinePath(r routine.Routine) string { return "/routines/" + r.ID }

func seesRunsOf(ctx context.Context, memberID string) bool {
	return visitOf(ctx).actor.Reach(identity.ViewRuns) == identity.All || isMe(ctx, memberID) && can(ctx, identity.ViewRuns)
}

var commonSchedules = []struct {
	Cron  string
	Label phrase
}{
	{"0 * * * *", "Every hour"}, {"0 9 * * *", "Every day at 09:00"}, {"0 9 * * 1-5", "On weekdays at 09:00"},
	{"0 9 * * 1", "On Mondays at 09:00"}, {"0 9 1 * *", "On the first of the month at 09:00"},
}
