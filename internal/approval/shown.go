package approval

import (
	"context"

	"github.com/jackfield-mcp/jackfield/internal/db"
)

// Shown returns an approval with its names and arguments, for the place in which its run was asked for. Deciding it takes an actor.
func (s *Approvals) Shown(ctx context.Context, orgID, id string) (Approval, error) {
	a, err := db.One[Approval](ctx, s.DB.Read, "approval", selectApprovals+` AND a.id = $2`, orgID, id)
	if err != nil {
		return a, err
	}
	a.expire()
	a.Arguments, err = s.Vault.Get(ctx, s.DB.Read, a.item())
	return a, err
}
