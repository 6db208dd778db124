package db

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/fault"
)

// Querier is the read pool or a transaction.
type Querier = sqlx.QueryerContext

// Storable mends the strings among a query's arguments that PostgreSQL would
// refuse. No stored text has such bytes, so they then simply match nothing.
func Storable(args []any) []any {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = Text(text)
		}
	}
	return args
}

// Text mends one string as Storable does.
func Text(text string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", "\xff"), "\ufffd")
}

// Containing returns the pattern for LIKE … ESCAPE '\' that finds a text anywhere.
func Containing(text string) string {
	return "%" + strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`).Replace(text) + "%"
}

// Among returns the list for an IN, and a query's arguments with the list's added.
func Among(values []string, args ...any) (list string, all []any) {
	places := []string{"NULL"} // PostgreSQL takes no empty list.
	for _, value := range values {
		args = append(args, value)
		places = append(places, "$"+strconv.Itoa(len(args)))
	}
	return "(" + strings.Join(places[min(len(values), 1):], ", ") + ")", args
}

// Unless returns the condition that a column equals a text parameter, or else one that always holds.
// Deciding that in SQL, with OR, would keep the database from using the column's index.
func Unless(anyValue bool, column, parameter string) string {
	if anyValue {
		return "CAST(" + parameter + " AS TEXT) IS NOT NULL"
	}
	return column + " = " + parameter
}

// One returns the query's row. If there is none, the fault says that there is no such thing.
func One[T any](ctx context.Context, q Querier, thing, query string, args ...any) (row T, err error) {
	if err = sqlx.GetContext(ctx, querier(ctx, q), &row, query, Storable(args)...); errors.Is(err, sql.ErrNoRows) {
		err = fault.NoSuch(thing)
	}
	return row, markLost(err)
}

// All returns the query's rows.
func All[T any](ctx context.Context, q Querier, query string, args ...any) ([]T, error) {
	rows := []T{}
	err := sqlx.SelectContext(ctx, querier(ctx, q), &rows, query, Storable(args)...)
	return rows, markLost(err)
}

// Any reports whether the query has a row.
func Any(ctx context.Context, q Querier, query string, args ...any) (found bool, err error) {
	err = sqlx.GetContext(ctx, querier(ctx, q), &found, "SELECT EXISTS ("+query+")", Storable(args)...)
	return found, markLost(err)
}

// Paging asks for one page of a list.
type Paging struct {
	Limit  int    `query:"limit" default:"100" minimum:"1" maximum:"1000" doc:"How many to list."`
	Cursor string `query:"cursor" maxLength:"300" doc:"The next_cursor of the page before."`
}

// Page is one page of a list.
type Page[T any] struct {
	Items      []T     `json:"items" nullable:"false"`
	NextCursor *string `json:"next_cursor" doc:"Pass it as cursor for the next page; null on the last."`
}

// Whole returns a page that is all of its list.
func Whole[T any](items []T) Page[T] { return Page[T]{Items: append([]T{}, items...)} }

// Cut returns the page for rows that start after the cursor, of which there may be more than the limit.
func Cut[T any](rows []T, p Paging, key func(T) string) Page[T] {
	if len(rows) <= p.Limit {
		return Whole(rows)
	}
	return Page[T]{Items: rows[:p.Limit], NextCursor: new(key(rows[p.Limit-1]))}
}

// Slice returns one page of a whole list, in the order of its keys.
func Slice[T any](all []T, p Paging, key func(T) string) Page[T] {
	slices.SortFunc(all, func(a, b T) int { return strings.Compare(key(a), key(b)) })
	return Cut(slices.DeleteFunc(all, func(row T) bool { return key(row) <= p.Cursor }), p, key)
}
