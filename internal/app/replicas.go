package app

import (
	"context"
	"net"

	"github.com/jackfield-mcp/jackfield/internal/cluster"
)

// join makes this process one of the replicas, or the only one.
func (a *App) join(ctx context.Context) (err error) {
	listen := a.settings.PeerListen
	if listen == "" {
		host, _, _ := net.SplitHostPort(a.Address)
		listen = net.JoinHostPort(host, "0")
	}
	if a.node, err = cluster.Join(ctx, cluster.Options{DB: a.db, Vault: a.vault, Logger: a.logger, Listen: listen}); err == nil {
		a.undo = append(a.undo, a.node.Close)
	}
	return err
}

// Node returns this process among the replicas.
func (a *App) Node() *cluster.Node { return a.node }
