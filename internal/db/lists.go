package db

import (
	"database/sql/driver"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
)

// plannedAnew has PostgreSQL plan a statement with a long list for its values. The plan that it would keep for
// any values may compare each row with each of the list's, which took thirty times as long among 2,000 rows.
func plannedAnew(query string, args []driver.NamedValue) []driver.NamedValue {
	const long = 16
	if len(args) < long || !strings.Contains(query, " IN ($") {
		return args
	}
	return slices.Concat([]driver.NamedValue{{Value: pgx.QueryExecModeCacheDescribe}}, args)
}
