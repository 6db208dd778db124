package channel

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/timing"
	"github.com/jackfield-mcp/jackfield/internal/vault"
)

const (
	requestTimeout = 10 * time.Second
	// lookEvery is how soon what another replica has stored is acted on.
	lookEvery = time.Second
	// keptFor is how long a thread's words are kept for the others in it, and a message's id against its repetition.
	keptFor = 7 * 24 * time.Hour

	firstReconnect, lastReconnect = 500 * time.Millisecond, time.Minute
)

// alarm wakes one loop.
type alarm chan struct{}

func newAlarm() alarm { return make(alarm, 1) }

func (a alarm) ring() {
	select {
	case a <- struct{}{}:
	default:
	}
}

// line is a channel at work, with the tokens of one revision.
type line struct {
	*Channels
	orgID, id string
	revision  int64
	service   Service
	bot       Bot
	tokens    Tokens
	client    Client

	turnsDue, postsDue alarm
	quietUntil         time.Time // the outbox's

	cancel context.CancelFunc
	work   sync.WaitGroup
}

// Serve keeps every enabled channel connected until ctx ends. Only one replica may run it at a time.
func (s *Channels) Serve(ctx context.Context) {
	lines := map[string]*line{}
	var tidied time.Time
	timing.Every(ctx, lookEvery, s.changed, func(ctx context.Context) {
		err := s.follow(ctx, lines)
		if time.Since(tidied) > time.Hour {
			tidied, err = time.Now(), errors.Join(err, s.tidy(ctx))
		}
		if err != nil && ctx.Err() == nil {
			s.Logger.Warn("channels could not be looked after", "error", err)
		}
	})
	for _, l := range lines {
		l.close()
	}
}

// follow makes the lines those of the enabled channels, and wakes the ones that have work. An idle one asks the database nothing.
func (s *Channels) follow(ctx context.Context, lines map[string]*line) error {
	type enabled struct {
		ID, OrgID          string
		Revision           int64
		HasTurns, HasPosts bool
	}
	channels, err := db.All[enabled](ctx, s.DB.Read, `
		SELECT id, org_id, revision, EXISTS (SELECT 1 FROM channel_messages WHERE channel_id = c.id AND ended_at IS NULL) AS has_turns,
			EXISTS (SELECT 1 FROM channel_posts WHERE channel_id = c.id AND due_at IS NOT NULL)
			OR EXISTS (SELECT 1 FROM channel_posts WHERE channel_id = c.id AND is_asking) AS has_posts
		FROM channels c WHERE enabled`)
	if err != nil {
		return err
	}
	revisions := map[string]int64{}
	for _, c := range channels {
		revisions[c.ID] = c.Revision
	}
	for id, l := range lines {
		if revision, isEnabled := revisions[id]; !isEnabled || revision != l.revision {
			l.close()
			delete(lines, id)
		}
	}
	for _, c := range channels {
		if lines[c.ID] == nil {
			l, problem := s.open(ctx, c.OrgID, c.ID)
			if err = errors.Join(err, problem); problem != nil {
				continue
			}
			lines[c.ID] = l
		}
		if c.HasTurns {
			lines[c.ID].turnsDue.ring()
		}
		if c.HasPosts {
			lines[c.ID].postsDue.ring()
		}
	}
	return err
}

func (s *Channels) open(ctx context.Context, orgID, id string) (*line, error) {
	r, err := find(ctx, s.DB.Read, orgID, id)
	if err != nil {
		return nil, err
	}
	l := &line{
		Channels: s, orgID: orgID, id: id, revision: r.Revision, service: s.Service(r.Service), bot: Bot{r.BotID, r.Bot, r.WorkspaceID, r.Workspace},
		turnsDue: newAlarm(), postsDue: newAlarm(),
	}
	if l.tokens, err = s.tokensOf(ctx, r); err != nil && !errors.Is(err, vault.ErrBroken) {
		return nil, err
	}
	if ctx, l.cancel = context.WithCancel(ctx); err != nil {
		l.report(ctx, Failing, "its stored tokens cannot be read; give it new ones")
		return l, nil //nolint:nilerr // It stays idle until it has them.
	}
	l.client = l.service.Client(s.HTTP, l.tokens)
	l.work.Go(func() { l.listen(ctx) })
	l.work.Go(func() { l.whenever(ctx, l.turnsDue, l.takeTurns) })
	l.work.Go(func() { l.whenever(ctx, l.postsDue, l.deliver) })
	return l, nil
}

func (l *line) close() {
	l.cancel()
	l.work.Wait()
}

func (l *line) whenever(ctx context.Context, due alarm, chore func(context.Context) error) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-due:
		}
		if err := chore(ctx); err != nil && ctx.Err() == nil {
			l.Logger.Warn("a channel's work failed, and will be tried again", "channel", l.id, "error", err)
		}
	}
}

// listen connects, and connects again after a pause that grows until a connection has lasted.
func (l *line) listen(ctx context.Context) {
	for pause := firstReconnect; ; pause = min(2*pause, lastReconnect) {
		began := time.Now()
		failure := failureOf(l.client.Listen(ctx, l.bot, inbox{l, func() { l.report(ctx, Connected, "") }}))
		if ctx.Err() != nil {
			return
		} else if time.Since(began) > lastReconnect {
			pause = firstReconnect
		}
		l.report(ctx, Failing, failure.Reason)
		if !timing.Sleep(ctx, max(pause, failure.RetryAfter)) {
			return
		}
	}
}

// report stores a status, a problem or both, for admins.
func (l *line) report(ctx context.Context, status Status, problem string) {
	var at db.Time
	if problem = l.tokens.without(problem); problem != "" {
		at = db.Now()
		l.Logger.Warn("a channel has a problem", "channel", l.id, "problem", problem)
	}
	_, err := l.DB.Exec(ctx, `
		UPDATE channels SET status = COALESCE(NULLIF($1, ''), status), last_error = COALESCE(NULLIF($2, ''), last_error), last_error_at = COALESCE($3, last_error_at)
		WHERE org_id = $4 AND id = $5 AND revision = $6`, status, problem, at, l.orgID, l.id, l.revision)
	if err != nil && ctx.Err() == nil {
		l.Logger.Warn("a channel's status could not be stored", "channel", l.id, "error", err)
	}
}

// failureOf takes any error but a service's refusal for one that may pass.
func failureOf(err error) Failure {
	if failure, ok := errors.AsType[*Failure](err); ok {
		return *failure
	} else if err != nil {
		return Failure{Reason: err.Error()}
	}
	return Failure{}
}

// without makes an error's text one line that holds neither token: a service may have its token in every address.
func (t Tokens) without(text string) string {
	for _, token := range []string{t.Bot, t.App} {
		if token != "" {
			text = strings.ReplaceAll(text, token, "[token]")
		}
	}
	return oneLine(text)
}

func (s *Channels) tidy(ctx context.Context) error {
	_, err := s.DB.Exec(ctx, `DELETE FROM channel_messages WHERE ended_at < $1`, db.Time{Time: time.Now().Add(-keptFor)})
	return err
}
