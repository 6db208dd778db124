package db

import (
	"context"
	"slices"
)

// Lookup finds rows by a key. Code that handles one thing can then serve a list of them without a query for each.
type Lookup[T any] struct {
	// Query ends in the key's column and IN. Its parameters, if any, are a scope's.
	Query string
	KeyOf func(T) string
}

type readAhead[T any] struct {
	scope []any
	rows  map[string][]T
}

// Get returns one key's rows, which the caller must not change.
func (l *Lookup[T]) Get(ctx context.Context, q Querier, key string, scope ...any) ([]T, error) {
	if ahead, ok := ctx.Value(l).(readAhead[T]); ok && slices.Equal(ahead.scope, scope) {
		if rows, isRead := ahead.rows[key]; isRead {
			return rows, nil
		}
	}
	return l.read(ctx, q, []string{key}, scope)
}

func (l *Lookup[T]) read(ctx context.Context, q Querier, keys []string, scope []any) ([]T, error) {
	list, args := Among(keys, slices.Clone(scope)...)
	return All[T](ctx, q, l.Query+" "+list, args...)
}

// Ahead returns a context under which Get answers for these keys from what is read now, so nothing may be written under it.
// If that reading fails, Get asks the database as usual, and meets the error itself.
func (l *Lookup[T]) Ahead(ctx context.Context, q Querier, keys []string, scope ...any) context.Context {
	const atOnce = 100
	ahead := readAhead[T]{scope, make(map[string][]T, len(keys))}
	for some := range slices.Chunk(keys, atOnce) {
		rows, err := l.read(ctx, q, some, scope)
		if err != nil {
			return ctx
		}
		for _, key := range some {
			ahead.rows[key] = nil
		}
		for _, row := range rows {
			ahead.rows[l.KeyOf(row)] = append(ahead.rows[l.KeyOf(row)], row)
		}
	}
	return context.WithValue(ctx, l, ahead)
}
