package console

import (
	"context"
	"strconv"
	"strings"

	"github.com/jackfield-mcp/jackfield/internal/widget"
)

const widgetsPath = "/channels/widgets"

func (c *console) addWidgets() {
	c.handle("GET "+widgetsPath, func(ctx context.Context, v *visit) error {
		widgets, err := v.Widgets.List(ctx, v.actor)
		if err != nil {
			return err
		}
		return v.show(t(ctx, "Widgets"), widgetsPage(widgets))
	})
	c.handle("GET "+widgetsPath+"/new", func(ctx context.Context, v *visit) error {
		agents, err := v.chatAgents(ctx)
		if err != nil {
			return err
		}
		return v.showPart(newWidgetDialog(agentOptions(agents)))
	})
	c.handle("POST "+widgetsPath, createWidget)
	c.handle("GET "+widgetsPath+"/{id}", showWidget)
	c.handle("POST "+widgetsPath+"/{id}", saveWidget)
	c.handle("POST "+widgetsPath+"/{id}/switch", func(ctx context.Context, v *visit) error {
		_, err := v.Widgets.Update(ctx, v.actor, v.param("id"), widget.Changes{Settings: widget.Settings{Enabled: new(v.checked("enabled"))}})
		return v.reloadUnless(err, "Saved.")
	})
	c.handle("POST "+widgetsPath+"/{id}/delete", func(ctx context.Context, v *visit) error {
		if err := v.Widgets.Delete(ctx, v.actor, v.param("id")); err != nil {
			return err
		}
		return v.redirect(widgetsPath, "The widget is deleted.")
	})
}

func widgetPath(w widget.Widget) string { return widgetsPath + "/" + w.ID }

func createWidget(ctx context.Context, v *visit) error {
	w, err := v.Widgets.Create(ctx, v.actor, widget.NewWidget{
		Agent: v.form("agent"), Origins: strings.Fields(v.form("origins")), Settings: widget.Settings{Knowledge: new(v.checked("knowledge"))},
	})
	if err != nil {
		return err
	}
	return v.redirect(widgetPath(w), "")
}

func showWidget(ctx context.Context, v *visit) error {
	w, err := v.Widgets.Get(ctx, v.actor, v.param("id"))
	if err != nil {
		return err
	}
	agents, err := v.chatAgents(ctx)
	if err != nil {
		return err
	}
	return v.show(w.Name, widgetPage(w, including(agentOptions(agents), w.Agent)))
}

func saveWidget(ctx context.Context, v *visit) error {
	// What is no number becomes 0, which is refused with the range that is allowed.
	count := func(name string) *int64 {
		n, _ := strconv.ParseInt(strings.TrimSpace(v.form(name)), 10, 64)
		return &n
	}
	budget, _ := strconv.ParseFloat(strings.TrimSpace(v.form("monthly_usd")), 64)
	_, err := v.Widgets.Update(ctx, v.actor, v.param("id"), widget.Changes{
		Agent: new(v.form("agent")), Origins: new(strings.Fields(v.form("origins"))),
		Settings: widget.Settings{
			Name: new(v.form("name")), Greeting: new(v.form("greeting")), Color: new(v.form("color")), Knowledge: new(v.checked("knowledge")),
			VisitorHourly: count("visitor_hourly"), Hourly: count("hourly"), MonthlyMessages: count("monthly_messages"), MonthlyUSD: &budget,
		},
	})
	return v.reloadUnless(err, "Saved.")
}

func widgetConversationsLink(ctx context.Context, w widget.Widget) string {
	return link(ctx, "/chat/all", "surface", widget.Surface, "agent", w.Agent)
}
