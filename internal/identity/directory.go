package identity

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/cluster"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/vault"
)

// Challenge is the WWW-Authenticate value of every 401.
const Challenge = `Bearer realm="jackfield"`

// Directory holds the people and their keys.
type Directory struct {
	// Leaving runs inside a member's removal; last says that the person is in no other organization.
	Leaving func(tx *Tx, personID string, last bool) error
	// KeyEnded runs when a key that has been used is revoked or expires.
	KeyEnded func()
	// Issued returns the actor of an access token of ours, and Foreign that of a JWT whose audience is the resource. Either may be nil.
	Issued  func(ctx context.Context, token string) (*Actor, error)
	Foreign func(ctx context.Context, token, resource string) (*Actor, error)
	// PublicURL begins the links that people are given.
	PublicURL string
	// Chain records the events that are no member's change.
	Chain *audit.Chain

	db       *db.DB
	node     *cluster.Node
	attempts attempts

	// loading orders the loading of an actor against the changes that outdate it.
	loading sync.RWMutex
	actors  sync.Map // by the key's digest
	lives   sync.Map // by the key's id
}

// life is the part of a key's state that outlasts its actors.
type life struct {
	ctx        context.Context //nolint:containedctx // It is the key's lifetime.
	end        context.CancelFunc
	used, kept atomic.Int64 // when the key was last used, and the time that is stored; in Unix seconds
}

// NewDirectory returns the directory in d.
func NewDirectory(d *db.DB, v *vault.Vault) *Directory {
	alone := cluster.Alone()
	return &Directory{Chain: audit.NewChain(v), db: d, node: alone, attempts: newAttempts(alone)}
}

type digest [sha256.Size]byte

// digestOf needs no salt or stretching: a key is long and random.
func digestOf(key string) digest { return sha256.Sum256([]byte(key)) }

func (d digest) String() string { return hex.EncodeToString(d[:]) }

func newSecret(prefix string) string {
	return prefix + "_" + strings.ToLower(rand.Text()+rand.Text()[:14])
}

var errBadKey = fault.New(fault.Unauthenticated, "this key is unknown, has expired or was revoked")

// Authenticate returns the actor of an Authorization header. It costs no query unless something has changed.
func (d *Directory) Authenticate(ctx context.Context, authorization string) (*Actor, error) {
	key := bearerOf(authorization)
	if key == "" {
		return nil, fault.New(fault.Unauthenticated, "a key is required: send the header Authorization: Bearer KEY")
	}
	return d.use(ctx, key, false)
}

func bearerOf(authorization string) string {
	if scheme, secret, _ := strings.Cut(authorization, " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(secret)
	}
	return ""
}

// use returns the actor of a secret that came as a session's cookie, or else as a key.
func (d *Directory) use(ctx context.Context, secret string, asSession bool) (*Actor, error) {
	actor, err := d.actorOf(ctx, digestOf(secret))
	if err != nil {
		return nil, err
	} else if actor.IsSession() != asSession {
		return nil, errBadKey
	}
	return actor.used()
}

// used notes a request of the actor's, unless it has expired.
func (a *Actor) used() (*Actor, error) {
	now := time.Now()
	if !a.ExpiresAt.IsZero() && now.After(a.ExpiresAt.Time) {
		return nil, errBadKey
	}
	if a.life.used.Load() != now.Unix() {
		a.life.used.Store(now.Unix())
	}
	return a, nil
}

// Current returns the same key's actor as things stand now.
func (d *Directory) Current(ctx context.Context, actor *Actor) (*Actor, error) {
	return d.actorOf(ctx, actor.digest)
}

func (d *Directory) actorOf(ctx context.Context, sum digest) (*Actor, error) {
	if err := d.node.Current(ctx); err != nil {
		return nil, err
	}
	if actor, ok := d.actors.Load(sum); ok {
		return actor.(*Actor), nil
	}
	d.loading.RLock()
	defer d.loading.RUnlock()
	actor, err := loadActor(ctx, d.db.Read, sum)
	if fault.KindOf(err) == fault.NotFound {
		return nil, errBadKey
	} else if err != nil {
		return nil, err
	}
	actor.life = d.lifeOf(actor)
	cached, _ := d.actors.LoadOrStore(sum, actor)
	return cached.(*Actor), nil
}

func loadActor(ctx context.Context, q db.Querier, sum digest) (*Actor, error) {
	found, err := db.All[*Actor](ctx, q, `
		SELECT k.org_id, o.is_first AS in_first_org, m.person_id, k.member_id, m.role, p.language, p.profile,
			k.id AS key_id, k.kind, k.via, k.agent, k.act_as_me, k.resource, k.read_only, k.expires_at, k.permissions AS key_permissions
		FROM api_keys k JOIN members m ON m.id = k.member_id JOIN people p ON p.id = m.person_id JOIN organizations o ON o.id = k.org_id
		WHERE k.digest = $1 AND k.revoked_at IS NULL AND m.removed_at IS NULL AND NOT (`+isRefusedByProvider+`)`, sum.String())
	if err != nil {
		return nil, err
	} else if len(found) == 0 {
		return nil, fault.NoSuch("key")
	}
	actor := found[0]
	role, err := roleNamed(ctx, q, actor.OrgID, actor.Role)
	if err != nil {
		return nil, err
	}
	actor.reaches, actor.digest, actor.outdated = role.Permissions, sum, make(chan struct{})
	return actor, nil
}

func (d *Directory) lifeOf(actor *Actor) *life {
	l := new(life)
	if actor.ExpiresAt.IsZero() {
		l.ctx, l.end = context.WithCancel(context.Background())
	} else {
		l.ctx, l.end = context.WithDeadline(context.Background(), actor.ExpiresAt.Time)
	}
	known, loaded := d.lives.LoadOrStore(actor.KeyID, l)
	if loaded {
		l.end()
	} else if d.KeyEnded != nil {
		context.AfterFunc(l.ctx, d.KeyEnded)
	}
	return known.(*life)
}

// SaveUse stores when each key was last used. Requests only note that in memory.
func (d *Directory) SaveUse(ctx context.Context) error {
	const keysPerStatement = 200 // Each holds the writer, for which recorded calls wait.
	due := map[int64][]string{}  // by the second of their use
	for id, value := range d.lives.Range {
		if l := value.(*life); l.used.Load() != l.kept.Load() {
			used := l.used.Load()
			due[used] = append(due[used], id.(string))
		}
	}
	for used, keys := range due {
		for ids := range slices.Chunk(keys, keysPerStatement) {
			at := db.Time{Time: time.Unix(used, 0)} // Another replica may have stored a later one.
			list, args := db.Among(ids, at)
			if _, err := d.db.Exec(ctx, `UPDATE api_keys SET last_used_at = $1 WHERE COALESCE(last_used_at, 0) < $1 AND id IN `+list, args...); err != nil {
				return err
			}
			for _, id := range ids {
				if l, ok := d.lives.Load(id); ok {
					l.(*life).kept.Store(used)
				}
			}
		}
	}
	return nil
}
