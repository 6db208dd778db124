package audit

import (
	"bufio"
	"context"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
)

// Format is the form of an export, and the ending of its file's name.
type Format string

// The formats.
const (
	JSONLines Format = "jsonl"
	CSV       Format = "csv"
)

// MediaTypes are those of the formats.
var MediaTypes = map[Format]string{JSONLines: "application/jsonl", CSV: "text/csv"}

// exportPage is how many rows are read at once. No connection is held while a slow reader takes them.
const exportPage = 1000

// Export is a file that is made as it is written.
type Export struct {
	Name, MediaType string
	Write           func(context.Context, io.Writer) error
}

// exportable is a row of an export.
type exportable interface {
	header() []string
	cells() []string
}

// newExport takes a function that returns each page in turn, and whether more may follow.
func newExport[T exportable](log string, format Format, next func(context.Context) (page []T, more bool, err error)) (Export, error) {
	if MediaTypes[format] == "" {
		return Export{}, fault.Field("format", "format must be jsonl or csv")
	}
	name := fmt.Sprintf("jackfield-%s-%s.%s", log, time.Now().UTC().Format("20060102-150405"), format)
	return Export{name, MediaTypes[format], func(ctx context.Context, w io.Writer) (err error) {
		buffer := bufio.NewWriterSize(w, 64<<10)
		lines, sheet := json.NewEncoder(buffer), csv.NewWriter(buffer)
		write := func(row T) error { return lines.Encode(row) }
		if format == CSV {
			write = func(row T) error { return sheet.Write(defused(row.cells())) }
			err = sheet.Write((*new(T)).header())
		}
		for more := true; more && err == nil; {
			var page []T
			page, more, err = next(ctx)
			for i := 0; i < len(page) && err == nil; i++ {
				err = write(page[i])
			}
		}
		if sheet.Flush(); err != nil {
			return err
		}
		return buffer.Flush()
	}}, nil
}

// formula finds where a spreadsheet could begin one: at the start of a cell, and
// wherever one that is set to split at semicolons or tabs would start a cell.
var formula = regexp.MustCompile(`(^|[;\t\r\n])([\p{Z}\p{C}"]*[=+\-@＝＋－＠])`)

// defused marks as text whatever could be taken for a formula.
func defused(cells []string) []string {
	for i, cell := range cells {
		if !isPlain(cell) {
			cells[i] = formula.ReplaceAllString(cell, "$1'$2")
		}
	}
	return cells
}

// isPlain spares most cells the pattern.
func isPlain(cell string) bool {
	for i := range len(cell) {
		if b := cell[i]; b == ';' || b < ' ' || i == 0 && (b < '0' || b > 'z' || b == '=' || b == '@') {
			return false
		}
	}
	return true
}

func (Record) header() []string {
	return []string{
		"id", "time", "member_id", "member", "key_id", "key", "client", "agent", "connection_id", "connection", "tool",
		"argument_hash", "outcome", "duration_ms", "request_bytes", "response_bytes", "request_id",
	}
}

func (r Record) cells() []string {
	return []string{
		r.ID, r.Time.Format(time.RFC3339Nano), r.MemberID, r.Member, r.KeyID, r.Key, r.Client, r.Agent, r.ConnectionID, r.Connection, r.Tool,
		r.ArgumentHash, r.Outcome, strconv.FormatFloat(r.DurationMS, 'f', -1, 64), strconv.Itoa(r.RequestBytes), strconv.Itoa(r.ResponseBytes), r.RequestID,
	}
}

func (Event) header() []string {
	return []string{"id", "time", "member_id", "member", "key_id", "action", "target", "target_name", "details"}
}

func (e Event) cells() []string {
	details, _ := json.Marshal(e.Details) // They were read from JSON.
	return []string{e.ID, e.Time.Format(time.RFC3339Nano), e.MemberID, e.Member, e.KeyID, e.Action, e.Target, e.TargetName, string(details)}
}

// Export returns the selected calls that have begun by now, oldest first. It reads the chained rows, not the index.
func (l *Log) Export(ctx context.Context, f Filter, format Format) (Export, error) {
	q, err := f.selection()
	if err != nil {
		return Export{}, err
	}
	l.flushAll(ctx)
	var lastID int64
	if err := l.db.Read.GetContext(ctx, &lastID, selectLastID); err != nil {
		return Export{}, err
	}
	// No call's id is below its start.
	condition, args := "c.id >= $2 AND c.id <= $3 AND c.started_at >= $4 AND c.started_at < $5", []any{f.OrgID, q.since, lastID, q.since, q.until}
	for column, wanted := range map[string]string{
		"member_id": f.MemberID, "agent": f.Agent, "connection_id": f.ConnectionID, "connection": f.Connection, "tool": f.Tool,
	} {
		if wanted != "" {
			args = append(args, wanted)
			condition += fmt.Sprintf(" AND r.%s = $%d", column, len(args))
		}
	}
	return newExport(callLog, format, func(ctx context.Context) ([]Record, bool, error) {
		page, err := l.recordsWhere(ctx, fmt.Sprintf("%s ORDER BY c.id LIMIT %d", condition, exportPage), db.Storable(args)...)
		more := len(page) == exportPage
		if more {
			id, _ := parseID(page[exportPage-1].ID)
			args[1] = id + 1
		}
		return slices.DeleteFunc(page, func(r Record) bool {
			outcome, _ := outcomeNamed(r.Outcome)
			return q.outcomes.bit(uint8(outcome)) == 0
		}), more, err
	})
}

// ExportEvents returns an organization's events, oldest first. A zero time is no bound.
func ExportEvents(q db.Querier, orgID string, since, until time.Time, format Format) (Export, error) {
	bounds, err := Filter{OrgID: orgID, Since: since, Until: until}.selection()
	if err != nil {
		return Export{}, err
	}
	after := ""
	return newExport(eventLog, format, func(ctx context.Context) ([]Event, bool, error) {
		page, err := db.All[Event](ctx, q, selectEvents+`WHERE e.org_id = $1 AND e.id > $2 AND e.time >= $3 AND e.time < $4 ORDER BY e.id LIMIT $5`,
			orgID, after, bounds.since, bounds.until, exportPage)
		if len(page) > 0 {
			after = page[len(page)-1].ID
		}
		return page, len(page) == exportPage, err
	})
}

// Serve sends the file as a download. One that fails midway is broken off, so that no client takes it for whole.
func (e Export) Serve(w http.ResponseWriter, r *http.Request, logger *slog.Logger) {
	w.Header().Set("Content-Type", e.MediaType+"; charset=utf-8")
	w.Header().Set("Content-Disposition", `attachment; filename="`+e.Name+`"`)
	if err := e.Write(r.Context(), w); err != nil {
		if r.Context().Err() == nil {
			logger.Warn("an export was broken off", "error", err)
		}
		panic(http.ErrAbortHandler)
	}
}
