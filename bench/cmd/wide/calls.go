package main

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/cluster"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/vault"
)

// fillCalls needs the server stopped.
func (s *site) fillCalls() {
	began, before := time.Now(), s.storedBytes()
	must(s.writeCalls())
	s.BytesPerCall = float64(s.storedBytes()-before) / float64(s.count(calls))
	s.note(fmt.Sprintf("%d calls took %.1f s", s.count(calls), time.Since(began).Seconds()))
}

func (s *site) storedBytes() int64 {
	if s.schema != nil {
		size, err := s.schema.Bytes(s.ctx)
		must(err)
		return size
	}
	file, err := os.Stat(filepath.Join(s.location().Dir, "jackfield.db"))
	must(err)
	return file.Size()
}

// writeCalls goes through the call log itself. Member and tool are drawn apart, so most calls have a route of their own.
func (s *site) writeCalls() (err error) {
	at := s.location()
	database, err := db.Open(s.ctx, at)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, database.Close()) }()
	sealer, err := vault.Load(s.ctx, database, at.Dir, "")
	if err != nil {
		return err
	}
	log, err := audit.Open(s.ctx, database, sealer, cluster.Alone(), slog.Default())
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, log.Close()) }()

	const span = 29 * 24 * time.Hour
	d, first, total := diceFor(calls.what, 0), time.Now().Add(-span), s.count(calls)
	failures := []audit.Outcome{audit.ToolError, audit.ServerError, audit.Refused, audit.Unavailable, audit.Timeout}
	for i := range total {
		server := d.skewed(len(s.Connections))
		c := &audit.Call{
			Route: audit.Route{
				OrgID: s.OrgID, MemberID: s.someone(d).ID, Client: "bench", Agent: fmt.Sprint("agent-", server*agents.usual/connections.usual),
				ConnectionID: s.Connections[server], Connection: fmt.Sprint("server-", server), Tool: fmt.Sprint("tool-", d.IntN(10)),
			},
			Started: first.Add(span / time.Duration(total) * time.Duration(i)), RequestID: fmt.Sprintf("%024x", d.Uint64()), ArgumentHash: make([]byte, 16),
		}
		outcome := audit.OK
		if d.IntN(25) == 0 {
			outcome = failures[d.skewed(len(failures))]
		}
		if err := log.Begin(c, false); err != nil {
			return err
		}
		log.End(c, outcome, time.Duration(d.about(80_000))*time.Microsecond, 500)
	}
	return nil
}
