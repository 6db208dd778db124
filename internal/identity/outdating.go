package identity

import (
	"encoding/json"
	"maps"

	"github.com/jackfield-mcp/jackfield/internal/cluster"
	"github.com/jackfield-mcp/jackfield/internal/db"
)

const outdatingTopic = "identity.outdate"

// outdating is what a change does to cached actors, on every replica.
type outdating struct {
	// Affected has the ids of the organizations, people and keys whose actors are loaded again.
	Affected map[string]bool `json:"affected,omitempty"`
	Revoked  []string        `json:"revoked,omitempty"`
}

func (o outdating) affects(a *Actor) bool {
	return o.Affected[a.OrgID] || o.Affected[a.PersonID] || o.Affected[a.KeyID]
}

func (o outdating) isEmpty() bool { return len(o.Affected) == 0 && len(o.Revoked) == 0 }

// AffectsOnly says that the change matters to one person alone, in all their organizations; or, given "", to nobody.
func (tx *Tx) AffectsOnly(personID string) { tx.affectsOnly(personID) }

// affectsOnly takes the id of a person or of a key.
func (tx *Tx) affectsOnly(id string) {
	if tx.affected = (map[string]bool{}); id != "" {
		tx.affected[id] = true
	}
}

// AffectsAmong is AffectsOnly for several people. The map may grow until the change ends.
func (tx *Tx) AffectsAmong(personIDs map[string]bool) { tx.affected = personIDs }

// outdating returns the change's effect so far. Unless it has said otherwise, that is on the whole organization.
func (tx *Tx) outdating() outdating {
	o := outdating{Affected: map[string]bool{}, Revoked: tx.revoked}
	if maps.Copy(o.Affected, tx.affected); tx.affected == nil {
		o.Affected[tx.Actor.OrgID] = true
	}
	maps.Copy(o.Affected, tx.joined)
	return o
}

// Signal has the other replicas hear of the change on a topic, before they outdate their actors and before Change returns.
func (tx *Tx) Signal(topic string, payload []byte) {
	if tx.signalled = true; tx.err == nil {
		tx.err = tx.node.SignalIn(tx.Ctx, tx.Tx, topic, payload)
	}
}

func (tx *Tx) signalOutdating(o outdating) {
	if tx.node.Shared() && !o.isEmpty() {
		payload, err := json.Marshal(o)
		tx.Check(err)
		tx.Signal(outdatingTopic, payload)
	}
}

// Share has the directory tell the other replicas of its changes, and follow theirs.
func (d *Directory) Share(node *cluster.Node) {
	d.node, d.attempts = node, newAttempts(node)
	node.On(outdatingTopic, func(payload []byte) {
		var o outdating
		if json.Unmarshal(payload, &o) != nil {
			d.Outdate()
			go d.endRevoked()
			return
		}
		d.outdate(o.affects, o.Revoked)
	})
}

// endRevoked ends what is still running under keys whose revocation this replica has missed.
func (d *Directory) endRevoked() {
	for id, value := range d.lives.Range {
		valid, err := db.Any(value.(*life).ctx, d.db.Read, `SELECT 1 FROM api_keys WHERE id = $1 AND revoked_at IS NULL`, id)
		if err == nil && !valid {
			d.outdate(func(*Actor) bool { return false }, []string{id.(string)})
		}
	}
}

// outdate drops the actors that a change affects, and ends the keys that it revoked.
func (d *Directory) outdate(affected func(*Actor) bool, revoked []string) {
	d.loading.Lock()
	defer d.loading.Unlock()
	for sum, value := range d.actors.Range {
		if actor := value.(*Actor); affected(actor) {
			d.actors.Delete(sum)
			close(actor.outdated)
		}
	}
	for _, id := range revoked {
		if l, ok := d.lives.LoadAndDelete(id); ok {
			l.(*life).end()
		}
	}
}

// Outdate has every actor of this replica loaded again, after a change that no member made.
func (d *Directory) Outdate() { d.outdate(func(*Actor) bool { return true }, nil) }
