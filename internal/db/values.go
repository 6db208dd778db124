package db

import (
	"crypto/rand"
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	faster "github.com/go-json-experiment/json/v1" // encoding/json's rules on a quicker decoder
)

var lastID atomic.Int64

// NewID returns an id whose prefix says what it names. Later ids sort after earlier ones.
func NewID(prefix string) string {
	for {
		last := lastID.Load()
		if next := max(last+1, time.Now().UnixMicro()); lastID.CompareAndSwap(last, next) {
			return prefix + "_" + strconv.FormatInt(next, 32) + strings.ToLower(rand.Text()[:10])
		}
	}
}

// Time is a time that is stored as an integer, or as NULL if it is zero.
type Time struct{ time.Time }

// Now returns the time, as it will be read back.
func Now() Time { return Time{time.Now().UTC().Truncate(time.Microsecond)} }

// Value implements driver.Valuer.
func (t Time) Value() (driver.Value, error) {
	return sql.NullInt64{Int64: t.UnixMicro(), Valid: !t.IsZero()}.Value()
}

// Scan implements sql.Scanner.
func (t *Time) Scan(src any) error {
	var micros sql.NullInt64
	err := micros.Scan(src)
	if *t = (Time{}); micros.Valid {
		t.Time = time.UnixMicro(micros.Int64).UTC()
	}
	return err
}

// List is a list that is stored as JSON, so nil and empty stay apart.
type List[T any] []T

// Value implements driver.Valuer.
func (l List[T]) Value() (driver.Value, error) { return JSON([]T(l)) }

// Scan implements sql.Scanner.
func (l *List[T]) Scan(src any) error { return ScanJSON(src, (*[]T)(l)) }

// JSON is the Value of a type that is stored as JSON.
func JSON(v any) (driver.Value, error) {
	encoded, err := json.Marshal(v)
	return string(encoded), err
}

// ScanJSON is the Scan of a type that is stored as JSON.
func ScanJSON(src, into any) error {
	var text sql.NullString
	if err := text.Scan(src); err != nil || !text.Valid {
		return err
	}
	return faster.Unmarshal([]byte(text.String), into)
}
