package connection

import (
	"context"
	"encoding/json"
	"errors"
	"maps"

	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/identity"
)

// Each replica has its own living connections. These topics keep them alike.
const (
	changedTopic  = "connection.changed"  // a member has changed its row, credential or sign-in; the payload is its id
	learntTopic   = "connection.learnt"   // its probe or its pins have been stored; the payload is its id
	narrowedTopic = "connection.narrowed" // the payload is the organization
)

func (r *Registry) followReplicas() {
	r.node.On(changedTopic, r.forLiving(func(c *Connection) { r.follow(r.life, c.Row) }))
	r.node.On(learntTopic, r.forLiving(func(c *Connection) {
		if err := r.learn(r.life, c); err != nil && r.life.Err() == nil {
			c.Server.logger.Warn("what another replica learnt of a server could not be read", "error", err)
		}
	}))
	r.node.On(narrowedTopic, func(payload []byte) {
		var org identity.Organization
		if json.Unmarshal(payload, &org) == nil {
			r.narrow(org)
		}
	})
}

// forLiving gives f the connection that a signal names or, if signals were lost, each one.
func (r *Registry) forLiving(f func(*Connection)) func(id []byte) {
	return func(id []byte) {
		if id == nil {
			for _, c := range r.Living() {
				f(c)
			}
			return
		}
		r.changing.Lock() // It may be coming to life, from what was stored before.
		c := r.living(string(id))
		if visitor, ok := r.visitors.Load(string(id)); ok && c == nil {
			c = visitor.(*Connection)
		}
		r.changing.Unlock()
		if c != nil {
			f(c)
		}
	}
}

// afterwards has a living connection follow a change at once, so that an old credential is not used again.
func (r *Registry) afterwards(tx *identity.Tx, row Row) {
	tx.Signal(changedTopic, []byte(row.ID))
	tx.Then(func() { r.follow(tx.Ctx, row) })
}

func (r *Registry) follow(ctx context.Context, row Row) {
	if row.Scope == Deployment {
		r.redeploy(ctx, row.ID)
		return
	}
	r.changing.Lock()
	r.dismissVisitor(row.ID)
	living := r.living(row.ID) != nil
	r.changing.Unlock()
	if living {
		_, _ = r.reload(ctx, row) // A fault has ended it; any other error is met again by its next user.
	}
}

// Narrowed ends the connections that an organization's new list of hosts does not allow.
func (r *Registry) Narrowed(tx *identity.Tx, org identity.Organization) {
	payload, err := json.Marshal(org)
	tx.Check(err)
	tx.Signal(narrowedTopic, payload)
	tx.Then(func() { r.narrow(org) })
}

// storeLearnt runs a transaction that may store a connection's probe or pins, and has the other replicas read them if it did.
func (r *Registry) storeLearnt(ctx context.Context, id string, store func(*sqlx.Tx) (stored bool, err error)) error {
	stored := false
	err := r.db.Transact(ctx, func(tx *sqlx.Tx) (err error) {
		if stored, err = store(tx); err != nil || !stored {
			return err
		}
		return r.node.SignalIn(ctx, tx, learntTopic, []byte(id))
	})
	if err == nil && stored {
		r.node.Settle(ctx)
	}
	return err
}

// learn takes in what another replica has stored of a server.
func (r *Registry) learn(ctx context.Context, c *Connection) error {
	s := c.Server
	pins, err1 := loadPins(ctx, r.db.Read, c.Row)
	probed, err2 := loadProbe(ctx, r.db.Read, c.Row, r.fingerprint(c.Scope, s.Access))
	signedIn, err3 := r.signInOf(ctx, r.db.Read, c.Row)
	if err := errors.Join(err1, err2, err3); err != nil {
		return err
	}
	if !pins.isMoved { // The other replica has a servers file that this one has yet to get.
		s.adopt(pins)
	}
	if signedIn = signedIn.at(s.Endpoint.URL); signedIn.GrantID == s.grantID {
		s.keeper.hold(signedIn)
	}
	s.adoptProbe(probed)
	return nil
}

// adoptProbe takes another replica's findings as this one's, without storing them again.
func (s *Server) adoptProbe(probed knowledge) {
	s.mu.Lock()
	defer s.mu.Unlock()
	known := *s.known.Load()
	relisted := probed.listings != nil && !maps.EqualFunc(probed.listings, known.listings, sameListing)
	differs := probed.status.State != known.status.State || probed.status.Reason != known.status.Reason
	switch {
	case probed.status.State == Starting, known.status.State == Starting:
		return
	case s.isProcess(): // It runs on each machine, and may differ there.
		return
	case probed.status.CheckedAt.Before(known.status.CheckedAt):
		if relisted { // This one's may not be stored yet, or the clocks differ. The server knows.
			s.recheck()
		}
		return
	case relisted:
		known.listings, known.dialect = probed.listings, probed.dialect
	}
	known.status = probed.status
	s.known.Store(&known)
	if relisted || differs {
		s.announce()
	}
	if differs && probed.status.State == Failing && s.watched.Load() {
		s.recheck() // The fault may be that replica's own.
	}
}
