package notice

import (
	"context"
	"crypto/tls"
	"errors"
	"os"
	"slices"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/db"
)

const (
	maxSending     = 8
	attemptTimeout = 15 * time.Second
	// claimFor is how long a delivery is left to the process that took it, which may have died.
	claimFor = 4 * attemptTimeout
	// lookEvery finds what another process has posted or dropped.
	lookEvery = time.Minute
	// lastWords is how long attempts under way get at shutdown: one that is cut off may be sent twice.
	lastWords = time.Second

	maxAttempts  = 8
	longestPause = time.Hour
	// staleAfter ends the deliveries that have queued behind failing ones for too long to be news.
	staleAfter = 24 * time.Hour
)

// delivery is a notice on its way by one channel.
type delivery struct {
	NoticeID, OrgID, MemberID string
	Channel                   Channel
	Attempts                  int
	DueAt                     db.Time
}

// outcome is how an attempt ended. The zero value is success.
type outcome struct {
	problem string // for the member
	cause   error  // for the operator
	isFinal bool   // trying again would not help
}

func networkProblem(err error) string {
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return "its certificate is not trusted"
	} else if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, os.ErrDeadlineExceeded) {
		return "it did not answer in time"
	}
	return "no working connection to it could be made"
}

func (s *Notices) rouse() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

func (s *Notices) keepDelivering(ctx context.Context) {
	attempts, cutOff := context.WithCancel(context.WithoutCancel(ctx))
	context.AfterFunc(ctx, func() { time.AfterFunc(lastWords, cutOff) })
	sending := make(chan struct{}, maxSending)
	for {
		claimed, wait, err := s.claim(attempts, maxSending-len(sending))
		if err != nil {
			s.Logger.Warn("notices could not be taken for delivery", "error", err)
		}
		for _, d := range claimed {
			sending <- struct{}{}
			s.work.Go(func() {
				if err := s.attempt(attempts, d); err != nil {
					s.Logger.Warn("a notice's delivery could not be stored", "notice", d.NoticeID, "error", err)
				}
				<-sending
				s.rouse()
			})
		}
		select {
		case <-s.wake:
		case <-time.After(wait):
		case <-ctx.Done():
		}
		if ctx.Err() != nil {
			return
		}
	}
}

// claim takes up to limit deliveries that are due, and says how long it is until another is. It takes only the oldest
// of one member and channel: so a recovery never overtakes its outage, and a dead webhook holds up nobody else.
func (s *Notices) claim(ctx context.Context, limit int) (claimed []delivery, wait time.Duration, err error) {
	if wait = lookEvery; limit == 0 {
		return nil, wait, nil
	}
	err = s.DB.Transact(ctx, func(tx *sqlx.Tx) error {
		oldest, err := db.All[delivery](ctx, tx, `
			SELECT d.notice_id, d.org_id, d.member_id, d.channel, d.attempts, d.due_at FROM notice_deliveries d
			JOIN (SELECT MIN(notice_id) AS notice_id, channel FROM notice_deliveries WHERE due_at IS NOT NULL GROUP BY member_id, channel) oldest
				ON oldest.notice_id = d.notice_id AND oldest.channel = d.channel
			ORDER BY d.due_at LIMIT $1`, limit)
		for _, d := range oldest {
			if until := time.Until(d.DueAt.Time); until > 0 {
				wait = min(wait, until)
				break
			}
			taken, err := db.All[int](ctx, tx, `
				UPDATE notice_deliveries SET attempts = attempts + 1, due_at = $1, tried_at = NULL, problem = ''
				WHERE notice_id = $2 AND channel = $3 AND attempts = $4 AND due_at = $5 RETURNING attempts`,
				db.Time{Time: time.Now().Add(claimFor)}, d.NoticeID, d.Channel, d.Attempts, d.DueAt)
			if err != nil {
				return err
			} else if len(taken) > 0 { // Otherwise another process was quicker.
				d.Attempts = taken[0]
				claimed = append(claimed, d)
			}
		}
		return err
	})
	if err != nil {
		return nil, wait, err
	}
	return claimed, wait, nil
}

// attempt sends a claimed delivery, and stores what became of it.
func (s *Notices) attempt(ctx context.Context, d delivery) error {
	r, err1 := readerOf(ctx, s.DB.Read, d.MemberID)
	n, err2 := db.One[Notice](ctx, s.DB.Read, "notice", selectNotices+` AND id = $3`, d.OrgID, d.MemberID, d.NoticeID)
	var result outcome
	switch err := errors.Join(err1, err2); {
	case err != nil:
		result = outcome{problem: "it could not be read", cause: err}
	case !slices.Contains(s.waysTo(r, n.Kind), d.Channel):
		result = outcome{problem: "it was switched off", isFinal: true}
	case d.Attempts > maxAttempts, time.Since(n.CreatedAt.Time) > staleAfter:
		result = outcome{problem: "it waited too long", isFinal: true}
	default:
		result = s.send(ctx, r, d.Channel, n)
	}

	var retryAt db.Time
	if result.problem != "" && !result.isFinal && d.Attempts < maxAttempts {
		retryAt.Time = time.Now().Add(min(s.FirstRetry<<(2*(d.Attempts-1)), longestPause))
	}
	_, err := s.DB.Exec(context.WithoutCancel(ctx), `
		UPDATE notice_deliveries SET due_at = $1, tried_at = $2, problem = $3 WHERE notice_id = $4 AND channel = $5 AND attempts = $6`,
		retryAt, db.Now(), result.problem, d.NoticeID, d.Channel, d.Attempts)
	return err
}

func (s *Notices) send(ctx context.Context, r reader, channel Channel, n Notice) (result outcome) {
	ctx, cancel := context.WithTimeout(ctx, attemptTimeout)
	defer cancel()
	if s.complete(&n, r.Language); channel == Email {
		result = s.mail(ctx, r, n)
	} else {
		result = s.callWebhook(ctx, r, n)
	}
	if result.problem != "" {
		s.Logger.Warn("a notice was not delivered", "notice", n.ID, "member", r.MemberID, "channel", channel, "problem", result.problem, "error", result.cause)
	}
	return result
}
