package api

import (
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/widget"
)

func (s *server) addWidgets() {
	reply(s, op("GET /widgets", "widgets list", "List the chat bubbles for sites"), func(ctx cx, a actor, _ *struct{}) (db.Page[widget.Widget], error) {
		widgets, err := s.Widgets.List(ctx, a)
		return db.Whole(widgets), err
	})
	reply(s, op("POST /widgets", "widgets create", "Put an agent on a site, as a chat bubble", created),
		func(ctx cx, a actor, in *body[widget.NewWidget]) (widget.Widget, error) {
			return s.Widgets.Create(ctx, a, in.Body)
		})
	reply(s, op("GET /widgets/{id}", "widgets get", "Show a widget, with its tag and this month's use"),
		func(ctx cx, a actor, in *ByID) (widget.Widget, error) { return s.Widgets.Get(ctx, a, in.ID) })
	reply(s, op("PATCH /widgets/{id}", "widgets update", "Change a widget, or switch it on or off"),
		func(ctx cx, a actor, in *idAnd[widget.Changes]) (widget.Widget, error) {
			return s.Widgets.Update(ctx, a, in.ID, in.Body)
		})
	act(s, op("DELETE /widgets/{id}", "widgets delete", "Delete a widget; its runs stay"), func(ctx cx, a actor, in *ByID) error {
		return s.Widgets.Delete(ctx, a, in.ID)
	})
}
