package approval

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
)

const maxDenial = 2000 // characters

const selectApprovals = `
	SELECT a.*, COALESCE(p.name, '') AS member, COALESCE(k.name, '') AS key, COALESCE(dp.name, '') AS decider FROM approvals a
	LEFT JOIN members m ON m.id = a.member_id LEFT JOIN people p ON p.id = m.person_id LEFT JOIN api_keys k ON k.id = a.key_id
	LEFT JOIN members dm ON dm.id = a.decided_by LEFT JOIN people dp ON dp.id = dm.person_id
	WHERE a.org_id = $1`

// judge is someone who looks at approvals.
type judge struct {
	*identity.Actor
	groups []string
	// lineage is the actor's key, the key that made it, and so on. It leaves out sessions, which are the person and no host.
	lineage []string
}

func judgeOf(ctx context.Context, q db.Querier, actor *identity.Actor) (j judge, err error) {
	if j.Actor = actor; actor.Reach(identity.ViewRuns) == "" {
		if err := actor.Require(identity.DecideApprovals); err != nil {
			return j, err
		}
	}
	if j.groups, err = groupsOf(ctx, q, actor); err != nil {
		return j, err
	}
	j.lineage, err = db.All[string](ctx, q, `
		WITH RECURSIVE line (id, made_with, kind) AS (
			SELECT id, made_with, kind FROM api_keys WHERE org_id = $1 AND id = $2
			UNION SELECT k.id, k.made_with, k.kind FROM api_keys k JOIN line ON k.id = line.made_with)
		SELECT id FROM line WHERE kind <> $3`, actor.OrgID, actor.KeyID, identity.KindSession)
	return j, err
}

func groupsOf(ctx context.Context, q db.Querier, actor *identity.Actor) ([]string, error) {
	return db.All[string](ctx, q, `
		SELECT g.name FROM group_members gm JOIN member_groups g ON g.id = gm.group_id WHERE gm.org_id = $1 AND gm.member_id = $2`, actor.OrgID, actor.MemberID)
}

func (j judge) isNamedBy(a Approval) bool {
	return len(a.Approvers) > 0 && !slices.ContainsFunc(a.Approvers, func(group string) bool { return !slices.Contains(j.groups, group) })
}

func (j judge) sees(a Approval) bool {
	isOwn, reach := a.MemberID == j.MemberID, j.Reach(identity.DecideApprovals)
	if a.IsPersonal {
		return isOwn && j.ActAsMe
	}
	return isOwn || reach == identity.All || reach != "" && j.isNamedBy(a)
}

// objection says why someone who sees a call may not approve it.
func (j judge) objection(a Approval) error {
	switch err := j.Require(identity.DecideApprovals); {
	case err != nil:
		return err
	case a.RunID == "" && slices.Contains(j.lineage, a.KeyID): // In a run the model, which holds no key, makes the call.
		return fault.New(fault.Forbidden, "the key that made a call cannot approve it, nor can a key made from that one; approve it in the console")
	case a.NotCaller && a.MemberID == j.MemberID:
		return fault.New(fault.Forbidden, "someone other than the caller must approve this call")
	case len(a.Approvers) > 0 && !j.isNamedBy(a):
		return fault.New(fault.Forbidden, "only members of %s may approve this call", strings.Join(a.Approvers, ", "))
	}
	return nil
}

// show completes an approval for the judge.
func (s *Approvals) show(ctx context.Context, q db.Querier, j judge, a *Approval) (err error) {
	a.expire()
	a.MayApprove = a.Status == Pending && j.objection(*a) == nil
	a.MayDeny = (a.Status == Pending || a.Status == Approved) && j.Reach(identity.DecideApprovals) != ""
	a.Arguments, err = s.Vault.Get(ctx, q, a.item())
	return err
}

func (s *Approvals) find(ctx context.Context, q db.Querier, actor *identity.Actor, id string) (judge, Approval, error) {
	j, err := judgeOf(ctx, q, actor)
	if err != nil {
		return j, Approval{}, err
	}
	a, err := db.One[Approval](ctx, q, "approval", selectApprovals+` AND a.id = $2`, actor.OrgID, id)
	if err != nil || !j.sees(a) {
		return j, Approval{}, cmp.Or(err, fault.NoSuch("approval"))
	}
	err = s.show(ctx, q, j, &a)
	return j, a, err
}

// Get returns one approval.
func (s *Approvals) Get(ctx context.Context, actor *identity.Actor, id string) (Approval, error) {
	_, a, err := s.find(ctx, s.DB.Read, actor, id)
	return a, err
}

// Filter selects approvals.
type Filter struct {
	Status Status `query:"status" enum:"pending,approved,denied,expired,sent,done,unknown"`
	db.Paging
}

// List returns a page of the approvals that the actor may see, newest first.
func (s *Approvals) List(ctx context.Context, actor *identity.Actor, f Filter) (db.Page[Approval], error) {
	j, seen, err := s.visible(ctx, actor, f)
	page := db.Cut(seen, f.Paging, func(a Approval) string { return a.ID })
	for i := 0; i < len(page.Items) && err == nil; i++ {
		err = s.show(ctx, s.DB.Read, j, &page.Items[i])
	}
	return page, err
}

// Waiting counts, up to a limit, the calls that the actor could approve now.
func (s *Approvals) Waiting(ctx context.Context, actor *identity.Actor, limit int) (int, error) {
	if actor.Reach(identity.DecideApprovals) == "" {
		return 0, nil
	}
	j, seen, err := s.visible(ctx, actor, Filter{Pending, db.Paging{Limit: limit}})
	return min(limit, len(slices.DeleteFunc(seen, func(a Approval) bool { return j.objection(a) != nil }))), err
}

// visible returns up to one more than the filter's limit.
func (s *Approvals) visible(ctx context.Context, actor *identity.Actor, f Filter) (j judge, seen []Approval, err error) {
	if j, err = judgeOf(ctx, s.DB.Read, actor); err != nil {
		return j, nil, err
	}
	// The query only narrows; sees decides.
	query := selectApprovals + ` AND a.id < $2 AND (a.member_id = $3 OR NOT a.is_personal AND ($4 OR a.approvers <> 'null'))`
	args := []any{actor.OrgID, cmp.Or(f.Cursor, "b"), actor.MemberID, actor.Reach(identity.DecideApprovals) == identity.All} // "b" is after every id.
	switch f.Status {
	case "":
	case Pending, Approved:
		query, args = query+` AND a.status = $5 AND a.expires_at > $6`, append(args, f.Status, db.Now())
	case Expired:
		query, args = query+` AND a.status IN ($5, $6) AND a.expires_at <= $7`, append(args, Pending, Approved, db.Now())
	default:
		query, args = query+` AND a.status = $5`, append(args, f.Status)
	}
	rows, err := s.DB.Read.QueryxContext(ctx, query+` ORDER BY a.id DESC`, db.Storable(args)...)
	if err != nil {
		return j, nil, err
	}
	defer func() { _ = rows.Close() }()
	for len(seen) <= f.Limit && rows.Next() {
		var a Approval
		if err := rows.StructScan(&a); err != nil {
			return j, nil, err
		} else if j.sees(a) {
			seen = append(seen, a)
		}
	}
	return j, seen, rows.Err()
}

// Approve lets a call run, once.
func (s *Approvals) Approve(ctx context.Context, actor *identity.Actor, id string) (Approval, error) {
	return s.decide(ctx, actor, id, Approved, "")
}

// Deny refuses a call, also one that was approved and has not run. The reason goes to the model.
func (s *Approvals) Deny(ctx context.Context, actor *identity.Actor, id, reason string) (Approval, error) {
	if reason = strings.TrimSpace(reason); utf8.RuneCountInString(reason) > maxDenial {
		return Approval{}, fault.Field("reason", "a reason has at most %d characters", maxDenial)
	}
	return s.decide(ctx, actor, id, Denied, reason)
}

func (s *Approvals) decide(ctx context.Context, actor *identity.Actor, id string, status Status, denial string) (Approval, error) {
	if err := actor.Require(identity.DecideApprovals); err != nil {
		return Approval{}, err
	}
	err := s.Directory.Change(ctx, actor, func(tx *identity.Tx) error {
		j, a, err := s.find(ctx, tx, actor, id)
		switch {
		case err != nil:
			return err
		case a.Status == Expired:
			return fault.New(fault.Conflict, "this call waited too long, and must be made again")
		case a.Status != Pending && (status == Approved || !a.MayDeny):
			return errDecided
		case status == Approved && !a.MayApprove:
			return j.objection(a)
		}
		now := db.Now()
		_, err = db.One[string](ctx, tx, "approval", `
			UPDATE approvals SET status = $1, decided_by = $2, decided_at = $3, expires_at = $4, denial = $5 WHERE org_id = $6 AND id = $7 AND status = $8 RETURNING id`,
			status, actor.MemberID, now, db.Time{Time: now.Add(s.Life)}, denial, actor.OrgID, id, a.Status)
		if fault.KindOf(err) == fault.NotFound {
			return errDecided
		}
		tx.Check(err)
		tx.Check(a.settleNotices(tx.Ctx, tx.Tx))
		tx.AffectsOnly("")
		tx.Record(map[Status]string{Approved: "approval.approve", Denied: "approval.deny"}[status], id, a.details())
		tx.Then(func() {
			s.wake(id)
			s.Node.Tell(decidedMessage, []byte(id))
		})
		if a.RunID != "" {
			s.Decided(tx, a.RunID)
		}
		return nil
	})
	if err != nil {
		return Approval{}, err
	}
	a, err := s.Get(ctx, actor, id)
	a.Status = status // The waiting call may have been sent by now.
	return a, err
}

var errDecided = fault.New(fault.Conflict, "this call has been decided already")
