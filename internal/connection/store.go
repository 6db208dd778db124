package connection

import (
	"context"
	"encoding/hex"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/db"
)

// verbatim stores servers' JSON as they wrote it.
var verbatim = json.JoinOptions(
	jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true), jsontext.PreserveRawStrings(true), json.Deterministic(true))

const upsertRow = `
	INSERT INTO connections (id, org_id, scope, owner_id, name, label, shown_url, has_token, catalog_key, allowed_tools, is_enabled,
		is_main, include_instructions, sampling, elicitation, approval, on_change, created_by, created_by_agent, created_at, revision)
	VALUES (:id, :org_id, :scope, :owner_id, :name, :label, :shown_url, :has_token, :catalog_key, :allowed_tools, :is_enabled,
		:is_main, :include_instructions, :sampling, :elicitation, :approval, :on_change, :created_by, :created_by_agent, :created_at, :revision)
	ON CONFLICT (id) DO UPDATE SET name = excluded.name, label = excluded.label, shown_url = excluded.shown_url,
		has_token = excluded.has_token, catalog_key = excluded.catalog_key, allowed_tools = excluded.allowed_tools,
		is_enabled = excluded.is_enabled, is_main = excluded.is_main, include_instructions = excluded.include_instructions,
		sampling = excluded.sampling, elicitation = excluded.elicitation, approval = excluded.approval, on_change = excluded.on_change, revision = excluded.revision`

// storedProbe is what a server last said, and how it was.
type storedProbe struct {
	ConnectionID, OrgID, Fingerprint string
	State                            State
	Reason                           string
	Detail, Listings                 []byte
	CheckedAt                        db.Time
}

// fingerprint changes when a stored probe can no longer be trusted. A member's
// change of credential is followed by a probe, so there only the address counts.
func (r *Registry) fingerprint(scope Scope, access Access) string {
	if scope != Deployment {
		return hex.EncodeToString(r.fingerprints.Sum([]byte(access.Endpoint.URL)))
	}
	encoded, _ := json.Marshal(access, verbatim) // Strings, maps and numbers always encode.
	return hex.EncodeToString(r.fingerprints.Sum(encoded))
}

// loadProbe returns a connection's last probe; given a fingerprint, only if it was made with that.
func loadProbe(ctx context.Context, q db.Querier, row Row, fingerprint string) (knowledge, error) {
	return readProbe(ctx, q, row, fingerprint, wholeProbes)
}

func probesWith(columns string) *db.Lookup[storedProbe] {
	return &db.Lookup[storedProbe]{
		Query: `SELECT ` + columns + ` FROM probes WHERE org_id = $1 AND connection_id IN`, KeyOf: func(p storedProbe) string { return p.ConnectionID },
	}
}

var (
	wholeProbes = probesWith(`*`)
	briefProbes = probesWith(`connection_id, fingerprint, state, reason, detail, checked_at`)
)

func readProbe(ctx context.Context, q db.Querier, row Row, fingerprint string, probes *db.Lookup[storedProbe]) (knowledge, error) {
	known := knowledge{status: Status{State: Starting}}
	stored, err := probes.Get(ctx, q, row.ID, row.OrgID)
	if err != nil || len(stored) == 0 || fingerprint != "" && stored[0].Fingerprint != fingerprint {
		return known, err
	}
	p := stored[0]
	known.status = Status{State: p.State, Reason: p.Reason, Detail: string(p.Detail), CheckedAt: p.CheckedAt.Time}
	if json.Unmarshal(p.Listings, &known.listings, verbatim) != nil || known.listings[0] == nil {
		known.listings = nil
	} else {
		known.dialect = known.listings[0].Dialect
	}
	return known, nil
}

// saveProbe stores what a server knows, unless another has replaced it.
func (r *Registry) saveProbe(row Row, fingerprint string, s *Server) {
	err := r.storeLearnt(context.Background(), row.ID, func(tx *sqlx.Tx) (bool, error) {
		known := s.known.Load()
		listings, err := json.Marshal(known.listings, verbatim)
		if err != nil || s.replaced.Load() {
			return false, err
		}
		_, err = tx.NamedExec(`
			INSERT INTO probes (connection_id, org_id, fingerprint, state, reason, detail, checked_at, listings)
			VALUES (:connection_id, :org_id, :fingerprint, :state, :reason, :detail, :checked_at, :listings)
			ON CONFLICT (connection_id) DO UPDATE SET fingerprint = excluded.fingerprint, state = excluded.state, reason = excluded.reason,
				detail = excluded.detail, checked_at = excluded.checked_at, listings = excluded.listings`,
			storedProbe{
				ConnectionID: row.ID, OrgID: row.OrgID, Fingerprint: fingerprint, State: known.status.State, Reason: known.status.Reason,
				Detail: append([]byte{}, known.status.Detail...), Listings: listings, CheckedAt: db.Time{Time: known.status.CheckedAt},
			})
		return true, err
	})
	if err != nil {
		s.logger.Warn("a server's lists could not be stored", "error", err)
	}
}
