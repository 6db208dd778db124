package audit

import (
	"bytes"
	"context"
	"crypto/sha256"
	"database/sql"
	"math"
	"strings"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
)

// Damage is a kind of finding.
type Damage string

// The kinds of damage.
const (
	Edited      Damage = "edited"       // or moved: a row's id is part of it
	Removed     Damage = "removed"      // a link lists a row that is gone
	Inserted    Damage = "inserted"     // no link vouches for the row
	BrokenLink  Damage = "broken_link"  // it was changed, moved or forged
	MissingLink Damage = "missing_link" // and maybe those after it
	CutTail     Damage = "cut_tail"     // the checkpoint's link is gone, or another has its place
)

// Finding is one thing that is wrong.
type Finding struct {
	Damage Damage    `json:"damage" enum:"edited,removed,inserted,broken_link,missing_link,cut_tail"`
	Log    string    `json:"log" enum:"calls,events"`
	Row    string    `json:"row,omitempty" doc:"The id of the call or event, if it can be told."`
	Link   int64     `json:"link,omitempty" doc:"The link's number in its chain."`
	Time   time.Time `json:"time,omitzero" doc:"When that link was made."`
}

// Verification is the result of checking an organization's chains.
type Verification struct {
	OrgID    string    `json:"organization_id"`
	Intact   bool      `json:"intact"`
	Calls    Extent    `json:"calls"`
	Events   Extent    `json:"events"`
	Findings []Finding `json:"findings" nullable:"false" doc:"The first 100."`
	Damaged  int       `json:"damaged" doc:"How many findings there are in all."`
	// Checkpoint is of exactly what was verified.
	Checkpoint string `json:"checkpoint,omitempty" doc:"For the next verification; only if all is intact."`
}

// Extent says how much of one log was checked.
type Extent struct {
	Rows       int       `json:"rows"`
	Links      int       `json:"links"`
	KeptSince  time.Time `json:"kept_since,omitzero" doc:"Retention has removed what was written up to this time."`
	TailProven bool      `json:"tail_proven" doc:"The chain still has the given checkpoint's link. False without one, or if retention has passed it."`
}

const maxFindings = 100

func (v *Verification) note(f Finding) {
	if v.Damaged++; len(v.Findings) < maxFindings {
		v.Findings = append(v.Findings, f)
	}
}

// Verify checks an organization's chains, and against a checkpoint unless that is empty. One verification runs at a time.
func (l *Log) Verify(ctx context.Context, orgID, checkpoint string) (Verification, error) {
	if err := l.verifying.Acquire(ctx, 1); err != nil { // Each holds one of the few connections that read.
		return Verification{}, err
	}
	defer l.verifying.Release(1)
	l.flushAll(ctx)
	return l.store.chain.Verify(ctx, l.db, orgID, checkpoint)
}

// Verify checks an organization's chains in one snapshot of the database, and in constant memory.
func (c *Chain) Verify(ctx context.Context, d *db.DB, orgID, checkpoint string) (Verification, error) {
	v := Verification{OrgID: orgID, Findings: []Finding{}}
	var wanted, ends heads
	if checkpoint != "" {
		of, parsed, err := parseCheckpoint(checkpoint)
		if err != nil {
			return v, err
		} else if of != orgID {
			return v, fault.Field("checkpoint", "this checkpoint is another organization's")
		}
		wanted = parsed
	}
	tx, err := d.Read.BeginTxx(ctx, &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true})
	if err != nil {
		return v, err
	}
	defer func() { _ = tx.Rollback() }() // It wrote nothing.
	for i, extent := range []*Extent{&v.Calls, &v.Events} {
		w := &walk{Verification: &v, chain: c, q: tx, log: logs[i], extent: extent, wanted: wanted[i]}
		extent.TailProven = checkpoint != "" && wanted[i].Seq == 0
		if err := w.run(ctx); err != nil {
			return v, err
		}
		ends[i] = w.last
	}
	if v.Intact = v.Damaged == 0; v.Intact {
		v.Checkpoint = ends.checkpoint(orgID).Checkpoint
	}
	return v, nil
}

// walk is the verification of one chain.
type walk struct {
	*Verification
	chain  *Chain
	q      db.Querier
	log    string
	extent *Extent
	wanted head

	last     head
	anchor   int64
	doubtful bool // whether last is not authentic
	pending  []listing
	entries  []entry // of those
	vouched  [len(tables)]census
}

// listing is an authentic link with its entries.
type listing struct {
	*link
	entries []entry
}

func (w *walk) run(ctx context.Context) error {
	const rowsAtOnce = 2000
	for after := int64(math.MinInt64); ; {
		links, err := linksAfter(ctx, w.q, w.OrgID, w.log, after)
		if err != nil {
			return err
		} else if len(links) == 0 {
			break
		}
		for _, l := range links {
			if w.follow(l); len(w.entries) >= rowsAtOnce {
				if err := w.compare(ctx); err != nil {
					return err
				}
			}
		}
		after = w.last.Seq
	}
	if err := w.compare(ctx); err != nil {
		return err
	}
	if !w.extent.TailProven && w.wanted.Seq > 0 && w.wanted.Seq >= w.anchor {
		w.note(Finding{Damage: CutTail, Log: w.log, Link: w.wanted.Seq})
	}
	return w.findInserted(ctx)
}

// follow checks a link and its place in the chain, and leaves its rows to compare.
func (w *walk) follow(l *link) {
	before, wasDoubtful, isFirst := w.last, w.doubtful, w.extent.Links == 0
	w.last, w.doubtful = l.head, false
	w.extent.Links++
	if l.Seq == w.wanted.Seq && bytes.Equal(l.MAC, w.wanted.MAC) {
		w.extent.TailProven = true
	}
	if isFirst && w.chain.isAnchor(l) {
		w.anchor, w.extent.KeptSince = l.Seq, time.UnixMicro(l.Time).UTC()
		return
	}
	if l.Seq > before.Seq+1 {
		w.note(Finding{Damage: MissingLink, Log: w.log, Link: before.Seq + 1})
	}
	if w.doubtful = !w.chain.isAuthentic(l); w.doubtful {
		w.note(Finding{Damage: BrokenLink, Log: w.log, Link: l.Seq})
		return
	}
	if l.Seq == before.Seq+1 && !wasDoubtful && !bytes.Equal(l.Previous, before.MAC) { // It is from another history, such as a backup's.
		w.note(w.finding(BrokenLink, l, ""))
	}
	entries := entriesOf(l)
	w.pending, w.entries = append(w.pending, listing{l, entries}), append(w.entries, entries...)
}

func (w *walk) finding(damage Damage, l *link, row string) Finding {
	return Finding{Damage: damage, Log: w.log, Row: row, Link: l.Seq, Time: time.UnixMicro(l.Time).UTC()}
}

// compare reads the rows of the pending links, and holds them against those.
func (w *walk) compare(ctx context.Context) error {
	stored := make(map[rowID][]byte, len(w.entries))
	for k, t := range tables {
		err := inLists(w.entries, kind(k), "t."+t.key, func(condition string, args []any) error {
			return w.read(ctx, kind(k), condition, args, stored)
		})
		if err != nil {
			return err
		}
	}
	for _, l := range w.pending {
		digest, before := sha256.New(), w.Damaged
		for _, e := range l.entries {
			if e.kind != outcomeRow {
				w.extent.Rows++
			}
			encoded, found := stored[e.rowID]
			if digest.Write(encoded); !found {
				w.note(w.finding(Removed, l.link, e.String()))
			} else if checksumOf(encoded) != e.checksum {
				w.note(w.finding(Edited, l.link, e.String()))
			}
		}
		if w.Damaged == before && !bytes.Equal(digest.Sum(nil), l.Digest) { // The edit was made to fit the checksum.
			w.note(w.finding(Edited, l.link, ""))
		}
	}
	w.pending, w.entries = w.pending[:0], w.entries[:0]
	return nil
}

// read encodes rows as their writer did, and counts those that are the organization's.
func (w *walk) read(ctx context.Context, k kind, condition string, args []any, into map[rowID][]byte) error {
	t := tables[k]
	columns := "t." + strings.ReplaceAll(t.columns, ", ", ", t.")
	own := strings.Count(columns, ",") + 1
	if t.route != "" {
		columns += ", r." + strings.ReplaceAll(t.route, ", ", ", r.")
	}
	rows, err := w.q.QueryContext(ctx, "SELECT "+columns+", "+t.owner+" FROM "+t.from+" WHERE "+condition, args...)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	owner := strings.Count(columns, ",") + 1
	values, places := make([]any, owner+1), make([]any, owner+1)
	for i := range values {
		places[i] = &values[i]
	}
	for rows.Next() {
		if err := rows.Scan(places...); err != nil {
			return err
		}
		id, encoded := idOf(k, values[0]), appendValues(make([]byte, 0, 160), values[:own]...)
		if t.route != "" {
			encoded = append(encoded, routeDigest(values[own:owner])...)
		}
		if into[id] = encoded; values[owner] == w.OrgID {
			w.vouched[k].add(id, -1)
		}
	}
	return rows.Err()
}

func idOf(k kind, key any) rowID {
	id := rowID{kind: k}
	id.number, _ = key.(int64)
	id.text, _ = key.(string)
	return id
}
