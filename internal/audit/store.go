package audit

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/cluster"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/vault"
)

const (
	// maxRoutes bounds the routes remembered. A forgotten one is simply stored again.
	maxRoutes = 50_000
	// routeLife is for how long new calls may use a stored route, so that retention can tell when none will.
	routeLife = 24 * time.Hour
	// commitTimeout ends the wait for a database server that says nothing. It outlasts a replica that freezes in a transaction.
	commitTimeout = 30 * time.Second
	// lateAfter is far less than it takes for a replica to be given up for dead.
	lateAfter = time.Second
)

// store turns batches into rows. Only the log's writer writes with it.
//
// A call gets its id in the transaction that stores it. Those are serial, also among
// replicas, so ids never collide, and none appears below one that a reader has seen.
type store struct {
	db                      *db.DB
	vault                   *vault.Vault
	node                    *cluster.Node
	chain                   *Chain
	routes                  map[Route]storedRoute
	newRoutes, calls, later *inserter
	insertLink              *sql.Stmt

	lastID  int64
	tails   map[string]*tail // by organization
	touched []*tail          // by this commit
	doubt   *doubt
	// isOvertaken says that another replica has written calls since the last commit.
	isOvertaken bool
}

type storedRoute struct {
	id     int64
	digest []byte
}

// tail is the end of one organization's chain of calls.
type tail struct {
	orgID          string
	head, proposed head
	rows           rowSet // for the next link
}

// doubt is a commit that reported failure, and may still have landed. Its rows must not be chained twice.
type doubt struct {
	orgID        string
	link         head
	calls, ended []*Call
}

func openStore(ctx context.Context, d *db.DB, v *vault.Vault, node *cluster.Node) (*store, error) {
	s := &store{db: d, vault: v, node: node, chain: NewChain(v), routes: map[Route]storedRoute{}, tails: map[string]*tail{}}
	var errs [5]error
	s.newRoutes, errs[0] = newInserter(ctx, d, "call_routes", routeColumns)
	s.calls, errs[1] = newInserter(ctx, d, "calls", callColumns)
	s.later, errs[2] = newInserter(ctx, d, "call_outcomes", outcomeColumns)
	s.insertLink, errs[3] = d.Write.PrepareContext(ctx, insertLink)
	// Retention may have left a block and none of its calls.
	errs[4] = d.Read.GetContext(ctx, &s.lastID,
		`SELECT COALESCE(MAX(id), 0) FROM (SELECT MAX(id) AS id FROM calls UNION SELECT MAX(last_id) FROM call_blocks) AS lasts`)
	return s, errors.Join(errs[:]...)
}

func (s *store) close() error {
	return errors.Join(s.newRoutes.close(), s.calls.close(), s.later.close(), s.insertLink.Close())
}

// write commits new calls, each as it stood when its batch closed, the endings of earlier ones, and the links
// for both. It returns the last id that the log had before.
func (s *store) write(calls []*Call, endings []ending, ended []*Call) (afterID int64, err error) {
	if len(calls)+len(ended) == 0 {
		return s.lastID, nil
	}
	ctx := context.Background()
	if !s.node.Shared() {
		return s.commit(ctx, calls, endings, ended)
	}
	ctx, cancel := context.WithTimeout(ctx, commitTimeout)
	defer cancel()
	// A connection that the server has dropped is no reason to refuse calls.
	if afterID, err = s.commit(ctx, calls, endings, ended); err != nil && ctx.Err() == nil {
		return s.commit(ctx, calls, endings, ended)
	}
	return afterID, err
}

func (s *store) commit(ctx context.Context, calls []*Call, endings []ending, ended []*Call) (afterID int64, err error) {
	defer s.reset()
	committing := false
	err = s.db.Transact(ctx, func(tx *sqlx.Tx) error {
		if err := s.catchUp(ctx, tx); err != nil {
			return err
		}
		afterID = s.lastID
		captured, late := s.addRows(calls, endings, ended)
		err := s.insert(ctx, tx, captured, late)
		committing = err == nil && len(s.touched) > 0
		return err
	})
	if err == nil {
		for _, t := range s.touched {
			t.head = t.proposed
		}
	} else if committing {
		s.doubt = &doubt{s.touched[0].orgID, s.touched[0].proposed, calls, ended}
	}
	if err != nil || len(s.routes) > maxRoutes {
		clear(s.routes)
	}
	return afterID, err
}

// catchUp learns what has been committed unseen: by this process, or by others.
func (s *store) catchUp(ctx context.Context, tx *sqlx.Tx) error {
	if err := s.settleDoubt(ctx, tx); err != nil || !s.node.Shared() {
		return err
	}
	var lastID int64
	err := tx.GetContext(ctx, &lastID, selectLastID)
	s.isOvertaken, s.lastID = lastID > s.lastID, max(s.lastID, lastID)
	return err
}

const selectLastID = `SELECT COALESCE(MAX(id), 0) FROM calls`

// addRows returns the calls that have content to keep, and those that another replica may have given up on.
func (s *store) addRows(calls []*Call, endings []ending, ended []*Call) (captured []*Call, late []int64) {
	for i, c := range calls {
		if c.stored {
			continue
		}
		// Ids follow the clock, so that they sort by time.
		s.lastID = max(s.lastID+1, c.Started.UnixMicro())
		c.id = s.lastID
		if s.addCall(c, endings[i]); endings[i].outcome != Running && c.Content != nil {
			captured = append(captured, c)
		}
	}
	longAgo := time.Now().Add(-lateAfter)
	for _, c := range ended {
		if c.endingStored {
			continue
		}
		s.later.add(c.id, int64(c.ending.outcome), c.ending.duration.Microseconds(), int64(c.ending.responseBytes))
		if s.rowsOf(c.OrgID).add(outcomeRow, s.later.lastRow(), nil); c.Content != nil {
			captured = append(captured, c)
		}
		if s.node.Shared() && c.Started.Before(longAgo) {
			late = append(late, c.id)
		}
	}
	return captured, late
}

func (s *store) addCall(c *Call, e ending) {
	route, known := s.routes[c.Route]
	if !known || c.id-route.id > routeLife.Microseconds() {
		s.newRoutes.add(c.id, c.OrgID, c.MemberID, c.KeyID, c.Client, c.Agent, c.ConnectionID, c.Connection, c.Tool, s.node.ID)
		route = storedRoute{c.id, routeDigest(s.newRoutes.lastRow())}
		s.routes[c.Route] = route
	}
	hash := c.ArgumentHash
	if hash == nil {
		hash = []byte{} // NULL would fail this batch, and every retry of it.
	}
	s.calls.add(c.id, route.id, c.Started.UnixMicro(), c.RequestID, hash, int64(c.RequestBytes))
	if e.outcome == Running {
		s.calls.add(nil, nil, nil)
	} else {
		s.calls.add(int64(e.outcome), e.duration.Microseconds(), int64(e.responseBytes))
	}
	s.rowsOf(c.OrgID).add(callRow, s.calls.lastRow(), route.digest)
}

func (s *store) rowsOf(orgID string) *rowSet {
	t := s.tails[orgID]
	if t == nil {
		t = &tail{orgID: orgID}
		s.tails[orgID] = t
	}
	if len(t.rows.entries) == 0 {
		s.touched = append(s.touched, t)
	}
	return &t.rows
}

func (s *store) insert(ctx context.Context, tx *sqlx.Tx, captured []*Call, late []int64) (err error) {
	for _, table := range []*inserter{s.newRoutes, s.calls, s.later} {
		if err := table.exec(ctx, tx.Tx); err != nil {
			return err
		}
	}
	for _, c := range captured {
		if err := s.writeContent(ctx, tx, c); err != nil {
			return err
		}
	}
	if err := dropBlocksOf(ctx, tx, late); err != nil {
		return err
	}
	insert := tx.Stmt(s.insertLink) //nolint:sqlclosecheck // The transaction closes it.
	for _, t := range s.touched {
		if s.isOvertaken {
			t.head.Time = 0 // Reading the head at once spares an insert that would fail.
		}
		if t.proposed, err = s.chain.extend(ctx, tx, insert, t.orgID, callLog, &t.rows, t.head); err != nil {
			return err
		}
	}
	return nil
}

func (s *store) reset() {
	for _, table := range []*inserter{s.newRoutes, s.calls, s.later} {
		table.reset()
	}
	for _, t := range s.touched {
		const worthKeeping = 1 << 20
		if t.rows = (rowSet{entries: t.rows.entries[:0], encoded: t.rows.encoded[:0]}); cap(t.rows.encoded) > worthKeeping {
			t.rows = rowSet{}
		}
	}
	s.touched = s.touched[:0]
}

// settleDoubt marks the rows of a doubtful commit as stored, if its link is. Once tx has begun, that commit can no longer be on its way.
func (s *store) settleDoubt(ctx context.Context, tx *sqlx.Tx) error {
	d := s.doubt
	if d == nil {
		return nil
	}
	landed, err := db.Any(ctx, tx,
		`SELECT 1 FROM audit_links WHERE org_id = $1 AND log = $2 AND seq = $3 AND mac = $4`, d.orgID, callLog, d.link.Seq, d.link.MAC)
	if err != nil {
		return err
	}
	if s.doubt = nil; landed {
		for _, c := range d.calls {
			c.stored = true
		}
		for _, c := range d.ended {
			c.endingStored = true
		}
	}
	return nil
}

// rowsPerStatement are the sizes of the prepared inserts: one statement for
// many rows costs far less than one for each.
var rowsPerStatement = [...]int{16, 8, 4, 2, 1}

// inserter gathers rows for one table.
type inserter struct {
	columns    int
	statements [len(rowsPerStatement)]*sql.Stmt
	values     []any
}

func newInserter(ctx context.Context, d *db.DB, table, columns string) (in *inserter, err error) {
	in = &inserter{columns: strings.Count(columns, ",") + 1}
	row := ",(" + strings.Repeat(",?", in.columns)[1:] + ")"
	for i, rows := range rowsPerStatement {
		// A row that someone has put in a call's place must not stop the log: verification finds it.
		query := fmt.Sprintf("INSERT INTO %s (%s) VALUES %s ON CONFLICT DO NOTHING", table, columns, strings.Repeat(row, rows)[1:])
		if in.statements[i], err = d.Write.PrepareContext(ctx, d.Write.Rebind(query)); err != nil {
			return nil, err
		}
	}
	return in, nil
}

func (in *inserter) add(values ...any) { in.values = append(in.values, values...) }

func (in *inserter) lastRow() []any { return in.values[len(in.values)-in.columns:] }

func (in *inserter) exec(ctx context.Context, tx *sql.Tx) error {
	values := in.values
	for i, rows := range rowsPerStatement {
		size := rows * in.columns
		if len(values) < size {
			continue
		}
		statement := tx.Stmt(in.statements[i]) //nolint:sqlclosecheck // The transaction closes it.
		for ; len(values) >= size; values = values[size:] {
			if _, err := statement.ExecContext(ctx, values[:size]...); err != nil {
				return err
			}
		}
	}
	return nil
}

func (in *inserter) reset() {
	clear(in.values)
	in.values = in.values[:0]
}

func (in *inserter) close() (err error) {
	for _, statement := range in.statements {
		err = errors.Join(err, statement.Close())
	}
	return err
}
