package trigger

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/run"
)

const (
	// maxBodyBytes has room for GitHub's largest, of 25 MB.
	maxBodyBytes = 25 << 20
	readTimeout  = time.Minute
	// unusedMemory is how long a delivery that started nothing is recognised.
	unusedMemory = 30 * 24 * time.Hour

	duplicate run.Status = "duplicate"
	// whyDuplicate is for the sender who meant an equal body as a new event.
	whyDuplicate = "this body or this delivery id has come before, so it starts nothing; to send a new event, put a time or a counter in the body"
)

var (
	errSignature = fault.New(fault.Forbidden, "the header X-Hub-Signature-256 must be sha256= and the hex HMAC-SHA-256 of the body, keyed with the trigger's secret")
	errTooLarge  = fault.New(fault.Invalid, "a delivery has at most %d MiB", maxBodyBytes>>20)
	errQueueFull = fault.New(fault.RateLimited, "the trigger's queue is full; send this again once runs have ended")
)

// receipt is the answer to a delivery.
type receipt struct {
	Status     run.Status `json:"status"`
	DeliveryID string     `json:"delivery_id"`
	Detail     string     `json:"detail,omitempty"`
}

// ServeHTTP takes a delivery to the trigger that the route's {id} names.
func (s *Triggers) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(readTimeout)) // Otherwise the server's own holds.
	answer, err := s.receive(r, http.MaxBytesReader(w, r.Body, maxBodyBytes))
	if err == nil {
		writeJSON(w, http.StatusAccepted, "application/json", answer)
		return
	}
	status, detail := fault.HTTPStatus(db.Outage(err)), err.Error()
	switch {
	case errors.Is(err, errTooLarge):
		status = http.StatusRequestEntityTooLarge
	case errors.Is(err, errQueueFull):
		w.Header().Set("Retry-After", "60")
	case fault.KindOf(err) == "":
		s.Logger.Error("a webhook's delivery was not stored", "error", err)
		detail = "Jackfield failed; its log says why"
	}
	writeJSON(w, status, "application/problem+json", map[string]any{"title": http.StatusText(status), "status": status, "detail": detail})
}

func writeJSON(w http.ResponseWriter, status int, contentType string, body any) {
	w.Header().Set("Content-Type", contentType)
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // A sender that has left needs no report.
}

// sendersFault makes a failure to read a request a fault.
type sendersFault struct{ io.Reader }

func (b sendersFault) Read(p []byte) (int, error) {
	n, err := b.Reader.Read(p)
	if _, isTooLarge := errors.AsType[*http.MaxBytesError](err); isTooLarge {
		err = errTooLarge
	} else if err != nil && !errors.Is(err, io.EOF) {
		err = fault.New(fault.Invalid, "the delivery's body did not arrive whole")
	}
	return n, err
}

func (s *Triggers) receive(req *http.Request, body io.Reader) (answer receipt, err error) {
	ctx := context.WithoutCancel(req.Context())
	r, err := db.One[row](ctx, s.DB.Read, "trigger", `SELECT id, org_id FROM triggers WHERE id = $1 AND kind = $2`, req.PathValue("id"), Webhook)
	if err != nil {
		return answer, err
	} else if req.ContentLength > maxBodyBytes {
		return answer, errTooLarge
	}
	secret, err := s.Vault.Get(ctx, s.DB.Read, r.secretItem())
	if err != nil {
		return answer, err
	}
	p, err := readSigned(req.Header, sendersFault{body}, secret)
	if err != nil {
		return answer, err
	}
	err = s.DB.Transact(ctx, func(tx *sqlx.Tx) (err error) {
		if r, err = s.load(ctx, tx, r.ID); err != nil {
			return err
		}
		// The secret may have been rotated while the body was on its way.
		if now, err := s.Vault.Get(ctx, tx, r.secretItem()); err != nil || !bytes.Equal(now, secret) {
			return cmp.Or(err, errSignature)
		}
		answer, err = r.admit(ctx, tx, p)
		return err
	})
	if err == nil && answer.Status == Queued {
		s.startAtOnce(ctx, r.ID)
	} else if errors.Is(err, errQueueFull) {
		s.Logger.Warn("a delivery was refused, since its trigger's queue is full", "trigger", r.ID)
	}
	return answer, err
}

// admit stores a delivery, unless it has come before.
//
// Whoever has seen a delivery can send it again with other headers, since only its body is signed. So a body runs
// once whatever its id, and one that was paused or filtered can run later only as the event that it first came as.
func (r row) admit(ctx context.Context, tx *sqlx.Tx, p posted) (receipt, error) {
	d := p.delivery()
	if !r.wants(p.event, p.action) {
		d.Status = Filtered
	} else if !r.Enabled {
		d.Status = Paused
	}
	earlier, err := db.All[struct {
		Event, DeliveryID string
		ExpiresAt         db.Time
	}](ctx, tx, `SELECT event, delivery_id, expires_at FROM trigger_digests WHERE trigger_id = $1 AND digest IN ($2, $3)`, r.ID, p.bodyDigest, p.idDigest)
	if err != nil {
		return receipt{}, err
	}
	for _, e := range earlier {
		if hasRun := e.ExpiresAt.IsZero(); hasRun || e.Event != p.event || d.Status != Queued {
			_, err := tx.ExecContext(ctx, `UPDATE trigger_deliveries SET repeats = repeats + 1 WHERE org_id = $1 AND trigger_id = $2 AND id = $3`, r.OrgID, r.ID, e.DeliveryID)
			return receipt{duplicate, e.DeliveryID, whyDuplicate}, err
		}
	}

	digests, expiresAt := []string{p.bodyDigest}, db.Time{}
	switch {
	case d.Status != Queued:
		expiresAt.Time = time.Now().Add(unusedMemory)
	case r.Queued >= maxQueued:
		return receipt{}, errQueueFull
	case p.idDigest != "":
		digests = append(digests, p.idDigest)
	}
	for _, digest := range digests {
		if _, err := tx.ExecContext(ctx, `
			INSERT INTO trigger_digests (trigger_id, digest, event, delivery_id, expires_at) VALUES ($1, $2, $3, $4, $5)
			ON CONFLICT (trigger_id, digest) DO UPDATE SET delivery_id = excluded.delivery_id, expires_at = excluded.expires_at`,
			r.ID, digest, p.event, d.ID, expiresAt); err != nil {
			return receipt{}, err
		}
	}
	return receipt{Status: d.Status, DeliveryID: d.ID}, r.remember(ctx, tx, d)
}

// Forget drops the digests of the deliveries that started nothing long ago.
func (s *Triggers) Forget(ctx context.Context, now time.Time) error {
	_, err := s.DB.Exec(ctx, `DELETE FROM trigger_digests WHERE expires_at < $1`, db.Time{Time: now})
	return err
}
