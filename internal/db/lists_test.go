package db_test

import (
	"fmt"
	"testing"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/db/dbtest"
)

func TestALongListFindsItsRowsThroughBothPools(t *testing.T) {
	t.Parallel()
	d, subjects := dbtest.Open(t, dbtest.Migrated(t)), []string{"stored"}
	for i := range 40 {
		subjects = append(subjects, fmt.Sprint("absent-", i))
	}
	for _, subject := range []string{"stored", "other"} {
		_, err := d.Exec(t.Context(), insert, subject)
		must(t, err)
	}
	list, args := db.Among(subjects, "o")
	from := ` FROM sealed WHERE owner_id = $1 AND subject IN ` + list
	read, err := db.All[string](t.Context(), d.Read, `SELECT subject`+from, args...)
	must(t, err)
	inTransaction, err := db.Returning[string](t.Context(), d, `SELECT subject`+from, args...)
	must(t, err)
	deleted, err := d.Exec(t.Context(), `DELETE`+from, args...)
	if must(t, err); fmt.Sprint(read, inTransaction, deleted) != "[stored] [stored] 1" {
		t.Errorf("read %v and %v, and deleted %d", read, inTransaction, deleted)
	}
}
