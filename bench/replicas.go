package main

import (
	"context"
	"errors"
	"net/http"
	"path/filepath"
	"slices"

	"github.com/jackfield-mcp/jackfield/bench/internal/child"
	"github.com/jackfield-mcp/jackfield/bench/internal/control"
	"github.com/jackfield-mcp/jackfield/bench/internal/loopback"
	"github.com/jackfield-mcp/jackfield/bench/internal/mcpload"
)

// addReplicas starts more processes on the deployment's database, until there are so many.
func (j *jackfield) addReplicas(ctx context.Context, total int) (err error) {
	for len(j.others) < total-1 {
		other := *j
		other.others, other.profilePath = nil, ""
		if other.addr, err = loopback.FreeAddr(); err != nil {
			return err
		}
		other.data = filepath.Join(j.dir, "data-"+other.addr)
		if err := other.start(ctx); err != nil {
			return err
		}
		j.others = append(j.others, &other)
	}
	return nil
}

func (j *jackfield) replicas() []*jackfield { return append([]*jackfield{j}, j.others...) }

func (j *jackfield) metric(ctx context.Context, name string) (int, error) {
	metrics, err := control.Fetch(ctx, http.MethodGet, j.url("/metrics"), j.ownerKey, "")
	if err != nil {
		return 0, err
	}
	return control.SumSeries(string(metrics), name)
}

// awayFromSeat returns a replica that must relay whatever the clients send in a session.
func (j *jackfield) awayFromSeat(ctx context.Context) (*jackfield, error) {
	session, err := mcpload.Dial(mcpload.Host{URL: j.endpoint(), Header: control.Bearer(j.agentKey), Revision: mcpload.SessionRevision, Timeout: child.Patience})
	if err != nil {
		return nil, err
	}
	defer session.Close()
	all := j.replicas()
	for i, replica := range all {
		if sessions, err := replica.metric(ctx, "jackfield_host_sessions"); err != nil || sessions > 0 {
			return slices.Delete(all, i, i+1)[0], err
		}
	}
	return nil, errors.New("no replica has the session that was opened")
}
