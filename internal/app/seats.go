package app

import "github.com/jackfield-mcp/jackfield/internal/seat"

// keepSeats has each member's sessions stay at one replica.
func (a *App) keepSeats() {
	idle := a.settings.IdleTimeout
	a.seats = seat.New(seat.Options{DB: a.db, Node: a.node, Logger: a.logger, Life: 2 * idle})
	if a.node.Shared() {
		a.every(idle, "unused seats could not be given up", a.seats.Lapse)
	}
}
