package catalog

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
)

// CheckedServer is an entry's latest result.
type CheckedServer struct {
	Key       string `json:"key"`
	Name      string `json:"name"`
	Source    string `json:"source" enum:"curated,registry"`
	URL       string `json:"url"`
	IsChecked bool   `json:"is_checked" doc:"It answered, and in the way that it promises."`
	CheckResult
}

// ResultFilter selects results.
type ResultFilter struct {
	Source  string `query:"source" enum:"catalog,registry,all" doc:"Those of the curated catalogue, the mirror, or both."`
	Failing bool   `query:"failing" doc:"Only servers that cannot be connected."`
	db.Paging
}

// Results lists the entries that have been checked, with those that the check has hidden.
func (c *Catalog) Results(ctx context.Context, actor *identity.Actor, f ResultFilter) (db.Page[CheckedServer], error) {
	if err := cmp.Or(RequireOperator(actor), c.stock(ctx)); err != nil {
		return db.Page[CheckedServer]{}, err
	}
	condition := `c.outcome IS NOT NULL`
	if f.Failing {
		condition = `c.outcome IN ('unreachable', 'broken', 'refused')`
	}
	entries, err := entriesWhere(ctx, c.DB.Read, condition+` AND e.key > $1 AND `+checkable(f.Source)+` ORDER BY e.key LIMIT $2`, f.Cursor, f.Limit+1)
	results := make([]CheckedServer, len(entries))
	for i, e := range entries {
		results[i] = CheckedServer{e.Key, e.Name, e.Source, e.URL, e.IsChecked, *e.Check}
	}
	return db.Cut(results, f.Paging, func(r CheckedServer) string { return r.Key }), err
}

// Snapshot is the file in which one deployment's results go to another.
type Snapshot struct {
	Results []CheckedServer `json:"results"`
}

// LoadedSnapshot says what a snapshot held.
type LoadedSnapshot struct {
	Results int `json:"results"`
}

// LoadSnapshot takes another deployment's results for the addresses that this one has not checked itself.
func (c *Catalog) LoadSnapshot(ctx context.Context, actor *identity.Actor, file io.Reader) (LoadedSnapshot, error) {
	if err := cmp.Or(RequireOperator(actor), c.stock(ctx)); err != nil {
		return LoadedSnapshot{}, err
	}
	findings, err := readSnapshot(file)
	if err != nil {
		return LoadedSnapshot{}, err
	}
	err = c.Directory.Change(ctx, actor, func(tx *identity.Tx) error {
		tx.AffectsOnly("")
		tx.Record("catalog.snapshot", "catalog", audit.Details{"results": len(findings)})
		return nil
	})
	for batch := range slices.Chunk(findings, batchSize) {
		if err == nil {
			err = c.DB.TransactYielding(c.life, func(tx *sqlx.Tx) error { return record(c.life, tx, batch) })
		}
	}
	return LoadedSnapshot{len(findings)}, cmp.Or(err, c.tallyIfLarge(c.life))
}

func readSnapshot(file io.Reader) (findings []finding, err error) {
	var content []byte
	if err := readUpload(file, func(text io.Reader) (err error) { content, err = io.ReadAll(text); return err }); err != nil {
		return nil, err
	}
	var snapshot Snapshot
	err = json.Unmarshal(content, &snapshot)
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok && wrong.JSONPointer != "" {
		return nil, fault.Field("file", "the snapshot has no valid value at %.100q; counts are whole numbers, and dates look like 2030-01-31T12:00:00Z", wrong.JSONPointer)
	} else if err != nil || snapshot.Results == nil {
		return nil, fault.Field("file", "the file is not a snapshot as catalog check --snapshot writes it: plain JSON, with a list of results")
	}
	for i, r := range snapshot.Results {
		_, host := addressOf(r.URL)
		switch {
		case host == "" || Plain(r.URL, maxTemplate) != r.URL || !slices.Contains(Outcomes, r.Outcome) || r.ReadOnlyTools < 0 || r.Tools < r.ReadOnlyTools:
			return nil, fault.Field("file", "result %d of the snapshot has no valid url, outcome or counts", i+1)
		case r.CheckedAt.IsZero() || time.Until(r.CheckedAt.Time) > 24*time.Hour:
			return nil, fault.Field("file", "result %d of the snapshot has no date, or one in the future", i+1)
		case r.Outcome != Refused: // That tells of the other deployment's guard, not of the server.
			address, _ := addressOf(r.URL)
			r.FromSnapshot = true
			findings = append(findings, finding{address, r.CheckResult})
		}
	}
	return findings, nil
}
