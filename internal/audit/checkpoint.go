package audit

import (
	"context"
	"encoding/hex"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
)

// Checkpoint says where an organization's chains ended at one time. Kept elsewhere, it shows a cut tail.
type Checkpoint struct {
	Checkpoint string `json:"checkpoint" doc:"Keep it where whoever can write to the database cannot."`
}

// heads are a checkpoint's, in the order of logs.
type heads [2]head

func (h heads) checkpoint(orgID string) Checkpoint {
	return Checkpoint{fmt.Sprintf("%s.%d-%x.%d-%x", orgID, h[0].Seq, h[0].MAC, h[1].Seq, h[1].MAC)}
}

const headPattern = `\.(0|[1-9]\d{0,17})-([0-9a-f]{64}|)`

var checkpointPattern = regexp.MustCompile(`^(\w+)` + headPattern + headPattern + `$`)

func parseCheckpoint(text string) (orgID string, h heads, err error) {
	parts := checkpointPattern.FindStringSubmatch(strings.TrimSpace(text))
	for i := range h {
		if parts == nil || (parts[2+2*i] == "0") != (parts[3+2*i] == "") {
			return "", h, fault.Field("checkpoint", "this is not a whole checkpoint")
		}
		h[i].Seq, _ = strconv.ParseInt(parts[2+2*i], 10, 64) // The pattern has checked both.
		h[i].MAC, _ = hex.DecodeString(parts[3+2*i])
	}
	return parts[1], h, nil
}

// Checkpoint returns an organization's present checkpoint.
func (l *Log) Checkpoint(ctx context.Context, orgID string) (_ Checkpoint, err error) {
	l.flushAll(ctx)
	var h heads
	for i, log := range logs {
		if h[i], err = headOf(ctx, l.db.Read, orgID, log); err != nil {
			return Checkpoint{}, err
		}
	}
	return h.checkpoint(orgID), nil
}

// VerifyAll verifies every organization that has left a trace, or has one of the checkpoints.
func (c *Chain) VerifyAll(ctx context.Context, d *db.DB, checkpoints []string) (all []Verification, err error) {
	orgIDs, err := db.All[string](ctx, d.Read, `SELECT id FROM organizations UNION SELECT org_id FROM audit_links
		UNION SELECT org_id FROM audit_events UNION SELECT org_id FROM call_routes ORDER BY 1`)
	if err != nil {
		return nil, err
	}
	given := map[string]string{}
	for _, text := range checkpoints {
		orgID, _, err := parseCheckpoint(text)
		if err != nil {
			return nil, err
		}
		if given[orgID] != "" {
			return nil, fault.Field("checkpoint", "give each organization one checkpoint, its latest")
		}
		if given[orgID] = text; !slices.Contains(orgIDs, orgID) {
			orgIDs = append(orgIDs, orgID)
		}
	}
	for _, orgID := range orgIDs {
		v, err := c.Verify(ctx, d, orgID, given[orgID])
		if err != nil {
			return nil, err
		}
		all = append(all, v)
	}
	return all, nil
}
