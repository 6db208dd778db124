package connection

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/pin"
	"github.com/jackfield-mcp/jackfield/internal/scan"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// Defined names one thing that a server defines.
type Defined struct {
	Kind pin.Kind `json:"kind" enum:"tool,prompt,instructions,server_info"`
	Name string   `json:"name,omitempty"`
}

func definedBy(key pin.Key) (d Defined) {
	d.Kind, d.Name = key.Split()
	return d
}

// Change is one difference in what a server says of itself.
type Change struct {
	ID string `json:"id" doc:"While the change waits, a digest of both its sides."`
	Defined
	Effect    pin.Effect       `json:"effect" enum:"added,changed,input_changed,removed" doc:"Hosts get the accepted definition of what is changed, and nothing of what is added or has its input changed."`
	InSession bool             `json:"in_session" doc:"Only a member's own session with the server has shown it."`
	SeenAt    db.Time          `json:"seen_at"`
	Diff      string           `json:"diff" doc:"A unified diff that holds all of both definitions."`
	Findings  []scan.Suspicion `json:"findings" nullable:"false" doc:"Of the new definition."`
}

func changeOf(c pin.Change, scanner *scan.Scanner) Change {
	return Change{
		ID: c.ID, Defined: definedBy(c.Key), Effect: c.Effect, InSession: c.After.InSession, SeenAt: db.Time{Time: c.After.Since},
		Diff: pin.Diff(c.Before, c.After.Definition), Findings: scanner.Scan(c.After.Definition),
	}
}

// Review is a page of the changes that wait.
type Review struct {
	db.Page[Change]
	Total int    `json:"total"`
	ID    string `json:"id,omitempty" doc:"Stands for all of these changes. It is there only if this page holds all that wait."`
}

// PendingChanges returns the changes that wait for a connection's managers.
func (r *Registry) PendingChanges(ctx context.Context, actor *identity.Actor, id string, p db.Paging) (Review, error) {
	f, err := r.Managed(ctx, r.db.Read, actor, id)
	if err != nil {
		return Review{}, err
	}
	pins, err := r.pinsOf(ctx, f.Row)
	if err != nil || pins.Waiting() == 0 {
		return Review{Page: db.Whole([]Change{})}, err
	}
	pins, scanner, err := r.scannerOf(ctx, actor, f.Row)
	if err != nil {
		return Review{}, err
	}
	waiting := pins.Changes()
	// The cursor is made of ids, since a name can be of any length.
	page := db.Slice(slices.Clone(waiting), p, func(c pin.Change) string { return c.ID })
	review := Review{Page: db.Whole([]Change{}), Total: len(waiting)}
	if review.NextCursor = page.NextCursor; len(waiting) > 0 && len(page.Items) == len(waiting) {
		review.ID = pin.ReviewID(waiting)
	}
	slices.SortStableFunc(page.Items, func(a, b pin.Change) int { return cmp.Compare(a.Key, b.Key) })
	for _, c := range page.Items {
		review.Items = append(review.Items, changeOf(c, scanner))
	}
	return review, nil
}

// Reviewed names the changes that were reviewed.
type Reviewed struct {
	IDs []string `json:"ids" nullable:"false" doc:"The ids of changes, or of a whole review. Unless all of them still wait, none is accepted."`
}

// AcceptChanges lets hosts have the definitions that were reviewed, and no others.
func (r *Registry) AcceptChanges(ctx context.Context, actor *identity.Actor, id string, in Reviewed) error {
	return r.directory.Change(ctx, actor, func(tx *identity.Tx) error {
		f, err := r.Managed(tx.Ctx, tx, actor, id)
		if err != nil {
			return err
		}
		if len(in.IDs) == 0 {
			return fault.Field("ids", "ids must name the changes to accept")
		}
		pins, err := loadPins(tx.Ctx, tx, f.Row)
		if err != nil {
			return err
		}
		next, accepted, ok := pins.Accept(in.IDs, time.Now().UTC())
		if !ok {
			return fault.New(fault.Conflict, "these are no longer the changes that wait, so nothing was accepted; review them again")
		}
		pins = &pinned{Pins: next, revision: pins.revision + 1}
		tx.Check(savePins(tx.Ctx, tx.Tx, f.Row, pins, accepted, actor.MemberID))
		tx.Record("definitions.accept", id, changeDetails(f.Row, accepted))
		tx.AffectsOnly("") // The server announces it.
		tx.Signal(learntTopic, []byte(id))
		tx.Then(func() {
			r.changing.Lock()
			defer r.changing.Unlock()
			if c := r.living(id); c != nil && originOf(c.Row) == originOf(f.Row) {
				c.Server.adopt(pins)
			}
		})
		return nil
	})
}

// PastChange is a change that hosts have been given.
type PastChange struct {
	Change
	AcceptedAt db.Time `json:"accepted_at"`
	AcceptedBy string  `json:"accepted_by" doc:"A member's name, or empty if nobody had to accept it."`
}

// PastChanges returns a connection's latest accepted changes, newest first.
func (r *Registry) PastChanges(ctx context.Context, actor *identity.Actor, id string, p db.Paging) (page db.Page[PastChange], err error) {
	f, err := r.Managed(ctx, r.db.Read, actor, id)
	if err != nil {
		return page, err
	}
	rows, err := db.All[struct {
		ID, AcceptedBy string
		AcceptedAt     db.Time
		Content        []byte
	}](ctx, r.db.Read, `
		SELECT c.id, c.accepted_at, c.content, COALESCE(p.name, c.member_id) AS accepted_by FROM definition_changes c
		LEFT JOIN members m ON m.id = c.member_id LEFT JOIN people p ON p.id = m.person_id
		WHERE c.org_id = $1 AND c.connection_id = $2 AND ($3 = '' OR c.id < $3) ORDER BY c.id DESC LIMIT $4`, f.OrgID, id, p.Cursor, p.Limit+1)
	if err != nil || len(rows) == 0 {
		return db.Whole[PastChange](nil), err
	}
	_, scanner, err := r.scannerOf(ctx, actor, f.Row)
	if err != nil {
		return page, err
	}
	past := make([]PastChange, len(rows))
	for i, row := range rows {
		var c pin.Change
		if err := json.Unmarshal(row.Content, &c, verbatim); err != nil {
			return page, err
		}
		c.ID = row.ID
		past[i] = PastChange{changeOf(c, scanner), row.AcceptedAt, row.AcceptedBy}
	}
	return db.Cut(past, p, func(c PastChange) string { return c.ID }), nil
}

// Flagged is an accepted definition in which the scan finds something.
type Flagged struct {
	Defined
	Findings []scan.Suspicion `json:"findings" nullable:"false"`
}

// Scan returns what is suspicious in a connection's accepted definitions, as a host with every capability gets them.
func (r *Registry) Scan(ctx context.Context, actor *identity.Actor, id string) ([]Flagged, error) {
	f, err := r.Seen(ctx, r.db.Read, actor, id)
	if err != nil {
		return nil, err
	}
	pins, scanner, err := r.scannerOf(ctx, actor, f.Row)
	if err != nil {
		return nil, err
	}
	var flagged []Flagged
	for _, key := range slices.Sorted(maps.Keys(pins.Items)) {
		var findings []scan.Suspicion
		for _, v := range pins.Items[key].Accepted {
			// What only some member's session has shown is not for all who see the connection.
			if len(v.For) > 0 || v.InSession && f.Manageable {
				findings = append(findings, scanner.Scan(v.Definition)...)
			}
		}
		if len(findings) > 0 {
			flagged = append(flagged, Flagged{definedBy(key), slices.Compact(findings)})
		}
	}
	return flagged, nil
}

// ScanTools gives some of a connection's tools their findings.
func (r *Registry) ScanTools(ctx context.Context, actor *identity.Actor, id string, tools []ToolSummary) error {
	f, err := r.Seen(ctx, r.db.Read, actor, id)
	if err != nil {
		return err
	}
	_, scanner, err := r.scannerOf(ctx, actor, f.Row)
	for i := 0; i < len(tools) && err == nil; i++ {
		tools[i].Findings = scanner.Scan(tools[i].Definition)
	}
	return err
}

// scannerOf returns a connection's pins, and a scanner that knows the tools of the other connections that the actor can see.
func (r *Registry) scannerOf(ctx context.Context, actor *identity.Actor, row Row) (*pinned, *scan.Scanner, error) {
	pins, err := r.pinsOf(ctx, row)
	if err != nil {
		return nil, nil, err
	}
	visible, err := r.Visible(ctx, actor)
	if err != nil {
		return nil, nil, err
	}
	rows, err := db.All[struct {
		ID    string
		Tools db.List[string]
	}](ctx, r.db.Read, `SELECT c.id, p.tools FROM connections c JOIN pins p ON p.connection_id = c.id WHERE c.owner_id IN ($1, $2)`, actor.OrgID, actor.PersonID)
	if err != nil {
		return nil, nil, err
	}
	tools := map[string][]string{}
	for _, stored := range rows {
		tools[stored.ID] = stored.Tools
	}
	var others []scan.Server
	for _, f := range visible {
		// Another account with the same service is no other server.
		if f.ID != row.ID && (f.CatalogKey == "" || f.CatalogKey != row.CatalogKey) {
			others = append(others, scan.Server{Name: f.Name, Tools: tools[f.ID]})
		}
	}
	return pins, scan.New(scan.Server{Name: row.Name, Tools: pins.ProbedTools()}, others), nil
}

// pinsOf returns a connection's pins, without bringing it to life.
func (r *Registry) pinsOf(ctx context.Context, row Row) (*pinned, error) {
	if c := r.living(row.ID); c != nil && c.Revision == row.Revision {
		return c.Server.pins.Load(), nil
	}
	return loadPins(ctx, r.db.Read, row)
}

// fullestListing returns what a host with every capability gets, or nil, and counts the changes that wait.
func (r *Registry) fullestListing(ctx context.Context, row Row, known knowledge) (listing *Listing, waiting int, err error) {
	if listing = known.listings.pick(wire.AllCapabilities); row.OnChange == Accept {
		return listing, 0, nil
	}
	pins, err := r.pinsOf(ctx, row)
	if err != nil {
		return nil, 0, err
	}
	return listing.accepted(pins.Pins, wire.AllCapabilities), pins.Waiting(), nil
}
