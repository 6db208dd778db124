package audit

import (
	"context"
	"encoding/hex"
	"fmt"
	"slices"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
)

const defaultLimit = 100

// Record is a call as it is reported.
type Record struct {
	ID            string    `json:"id"`
	Time          time.Time `json:"time"`
	MemberID      string    `json:"member_id"`
	Member        string    `json:"member"`
	KeyID         string    `json:"key_id"`
	Key           string    `json:"key" doc:"The key's name."`
	Client        string    `json:"client"`
	Agent         string    `json:"agent"`
	ConnectionID  string    `json:"connection_id"`
	Connection    string    `json:"connection"`
	Tool          string    `json:"tool"`
	ArgumentHash  string    `json:"argument_hash"`
	Outcome       string    `json:"outcome"`
	DurationMS    float64   `json:"duration_ms"`
	RequestBytes  int       `json:"request_bytes"`
	ResponseBytes int       `json:"response_bytes"`
	RequestID     string    `json:"request_id"`
}

// List returns a page of calls, newest first.
func (l *Log) List(ctx context.Context, f Filter) (page db.Page[Record], err error) {
	if f.Limit <= 0 {
		f.Limit = defaultLimit
	}
	q, err := f.selection()
	if err != nil {
		return page, err
	}
	var ids []int64
	err = l.search(ctx, q, func(v *view) error {
		ids = nil
		return v.each(ctx, func(b *block, positions []uint16) bool {
			for _, i := range slices.Backward(positions) {
				if ids = append(ids, b.ids[i]); len(ids) > f.Limit {
					return false
				}
			}
			return true
		})
	})
	if err != nil {
		return page, err
	}
	records, err := l.records(ctx, f.OrgID, ids)
	page = db.Cut(records, f.Paging, func(r Record) string { return r.ID })
	orderNeighbours(page.Items)
	return page, err
}

// orderNeighbours puts newest first the calls that replicas have committed out of turn. Past a second it trusts the ids, not the clock.
func orderNeighbours(records []Record) {
	for i := range records {
		for j := i; j > 0; j-- {
			if later := records[j].Time.Sub(records[j-1].Time); later <= 0 || later >= time.Second {
				break
			}
			records[j-1], records[j] = records[j], records[j-1]
		}
	}
}

// Get returns one call of an organization and, unless memberID is empty, of that member.
func (l *Log) Get(ctx context.Context, orgID, memberID, id string) (Record, error) {
	number, ok := parseID(id)
	if !ok {
		return Record{}, fault.NoSuch("call")
	}
	l.flushAll(ctx) // Its ending may be waiting.
	records, err := l.records(ctx, orgID, []int64{number})
	if err != nil {
		return Record{}, err
	}
	if len(records) == 0 || memberID != "" && records[0].MemberID != memberID {
		return Record{}, fault.NoSuch("call")
	}
	return records[0], nil
}

func (l *Log) records(ctx context.Context, orgID string, ids []int64) ([]Record, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	return l.recordsWhere(ctx, "c.id IN "+listOf(ids)+" ORDER BY c.id DESC", orgID)
}

// recordsWhere takes the rest of a query, whose first argument is the organization.
func (l *Log) recordsWhere(ctx context.Context, rest string, args ...any) (records []Record, err error) {
	rows, err := l.db.Read.QueryContext(ctx, fmt.Sprintf(`
		SELECT c.id, c.started_at, r.member_id, COALESCE(p.name, ''), r.key_id, COALESCE(k.name, ''), r.client, r.agent,
			r.connection_id, r.connection, r.tool, c.argument_hash, COALESCE(c.outcome, o.outcome, %d), COALESCE(c.duration, o.duration, 0),
			c.request_bytes, COALESCE(c.response_bytes, o.response_bytes, 0), c.request_id, r.writer
		FROM calls c
		JOIN call_routes r ON r.id = c.route_id
		LEFT JOIN call_outcomes o ON o.call_id = c.id
		LEFT JOIN members m ON m.id = r.member_id
		LEFT JOIN people p ON p.id = m.person_id
		LEFT JOIN api_keys k ON k.id = r.key_id
		WHERE r.org_id = $1 AND %s`, Running, rest), args...)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()

	for rows.Next() {
		var (
			r                     Record
			id, started, duration int64
			hash                  []byte
			outcome               Outcome
			writer                string
		)
		if err := rows.Scan(&id, &started, &r.MemberID, &r.Member, &r.KeyID, &r.Key, &r.Client, &r.Agent, &r.ConnectionID,
			&r.Connection, &r.Tool, &hash, &outcome, &duration, &r.RequestBytes, &r.ResponseBytes, &r.RequestID, &writer); err != nil {
			return nil, err
		}
		if outcome == Running {
			outcome = outcomeSoFar(l.node, writer)
		}
		r.ID, r.Time = formatID(id), time.UnixMicro(started).UTC()
		r.ArgumentHash, r.Outcome, r.DurationMS = hex.EncodeToString(hash), outcome.String(), float64(duration)/1000
		records = append(records, r)
	}
	return records, rows.Err()
}
