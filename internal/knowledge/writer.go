package knowledge

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"
)

// writer is a transaction whose statements stop at their first error.
type writer struct {
	*sqlx.Tx
	ctx context.Context //nolint:containedctx // It is the transaction's.
	err error
}

// do runs a statement, and reports whether it changed a row.
func (w *writer) do(statement string, args ...any) bool {
	if w.err != nil {
		return false
	}
	result, err := w.ExecContext(w.ctx, statement, args...)
	var changed int64
	if w.err = err; err == nil {
		changed, w.err = result.RowsAffected()
	}
	return changed > 0
}

// insert runs a statement whose %s stands for rows, each of which begins with the shared values.
func (w *writer) insert(statement string, shared []any, rows [][]any) {
	const atOnce = 50 // SQLite's driver binds n parameters in n² steps.
	for some := range slices.Chunk(rows, atOnce) {
		args, tuples := slices.Clone(shared), make([]string, len(some))
		for i, row := range some {
			tuples[i] = "(" + placeholders(0, len(shared)) + ", " + placeholders(len(args), len(row)) + ")"
			args = append(args, row...)
		}
		w.do(fmt.Sprintf(statement, strings.Join(tuples, ", ")), args...)
	}
}

// placeholders returns a list of count parameters, which follow so many others.
func placeholders(after, count int) string {
	names := make([]string, count)
	for i := range names {
		names[i] = fmt.Sprint("$", after+i+1)
	}
	return strings.Join(names, ", ")
}

// writeBriefly runs one of a long series of small transactions.
func (b *Bases) writeBriefly(ctx context.Context, f func(*writer)) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx) // Cancelling a transaction would close the connection.
	return b.DB.TransactYielding(ctx, func(tx *sqlx.Tx) error {
		w := &writer{Tx: tx, ctx: ctx}
		f(w)
		return w.err
	})
}
