package db

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"
	"github.com/pressly/goose/v3"
)

// Table is one of Jackfield's own tables.
type Table struct {
	Name    string
	Columns []Column
}

// Column has its type as the migrations spell it.
type Column struct{ Name, Type string }

func (t Table) columnList() string {
	names := make([]string, len(t.Columns))
	for i, c := range t.Columns {
		names[i] = `"` + c.Name + `"`
	}
	return strings.Join(names, ", ")
}

// Format is the number of the last migration: what this release writes, and the newest that it reads.
func Format() int64 {
	files, _ := migrations.ReadDir("migrations")
	last, _ := goose.NumericComponent(files[len(files)-1].Name())
	return last
}

// runMigrations runs the scripts after one format and up to another, and returns their numbers.
func runMigrations(ctx context.Context, tx sqlx.ExecerContext, types *strings.Replacer, after, upTo int64) (ran []int64, err error) {
	files, err := migrations.ReadDir("migrations")
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		version, err := goose.NumericComponent(file.Name())
		if err != nil {
			return nil, err
		} else if version <= after || version > upTo {
			continue
		}
		script, err := migrations.ReadFile("migrations/" + file.Name())
		if err == nil {
			_, err = tx.ExecContext(ctx, types.Replace(string(script)))
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file.Name(), err)
		}
		ran = append(ran, version)
	}
	return ran, nil
}

// Tables returns the tables of a format, each after those that it refers to. They are read from a
// database made in memory, so a stranger's tables in the same PostgreSQL schema are never among them.
func Tables(ctx context.Context, format int64) ([]Table, error) {
	if format > Format() {
		return nil, fmt.Errorf("a newer Jackfield wrote it (format %d; this one reads up to %d)", format, Format())
	}
	model, err := sqlx.Open("sqlite", ":memory:")
	if err != nil {
		return nil, err
	}
	defer func() { _ = model.Close() }()
	model.SetMaxOpenConns(1) // Each connection has a memory of its own.
	if _, err := runMigrations(ctx, model, strings.NewReplacer(), 0, format); err != nil {
		return nil, err
	}
	var names []string
	if err := model.SelectContext(ctx, &names, `SELECT name FROM pragma_table_list WHERE name NOT LIKE 'sqlite_%' ORDER BY name`); err != nil {
		return nil, err
	}
	var (
		tables  []Table
		visited []string
		visit   func(names []string) error
	)
	visit = func(names []string) error {
		for _, name := range names {
			if slices.Contains(visited, name) {
				continue
			}
			visited = append(visited, name)
			table, parents := Table{Name: name}, []string{}
			if err := model.SelectContext(ctx, &table.Columns, `SELECT name, type FROM pragma_table_info($1)`, name); err != nil {
				return err
			}
			if err := model.SelectContext(ctx, &parents, `SELECT "table" FROM pragma_foreign_key_list($1)`, name); err != nil {
				return err
			}
			if err := visit(parents); err != nil {
				return err
			}
			tables = append(tables, table)
		}
		return nil
	}
	err = visit(names)
	return tables, err
}
