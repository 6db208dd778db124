package main

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/jackfield-mcp/jackfield/bench/internal/child"
	"github.com/jackfield-mcp/jackfield/bench/internal/control"
	"github.com/jackfield-mcp/jackfield/bench/internal/schema"
)

const (
	directName    = "direct"
	nginxName     = "nginx"
	plainName     = "plain"
	sdkName       = "sdk"
	jackfieldName = "jackfield"
	aloneName     = "jackfield, with one of each"

	upstreamName = "up"
	toolPrefix   = upstreamName + "_"
)

var gatewayNames = []string{directName, nginxName, plainName, sdkName, jackfieldName}

// gateway is a running way to reach an upstream.
type gateway struct {
	url        string
	header     http.Header
	toolPrefix string
	wrapper    string
	process    *child.Process // nil for the direct connection
	otherPIDs  []int          // of its replicas
	schema     *schema.Schema // nil unless it has PostgreSQL

	// For a gateway that keeps a log: how long it may go on writing after a
	// reply, and a check that it holds the given number of calls.
	logDelay time.Duration
	checkLog func(ctx context.Context, calls int) error
}

// startGateway puts the named gateway in front of up, for a row.
func (r *rig) startGateway(ctx context.Context, name string, up *upstream, row speedRow) (gateway, error) {
	switch name {
	case directName:
		return gateway{url: up.url()}, nil
	case nginxName:
		return r.startNginx(ctx, up)
	case plainName:
		p, addr, err := r.startServer(ctx, "plainproxy", "-to", up.addr)
		return gateway{url: mcpURL(addr), process: p}, err
	case sdkName:
		args := up.command
		if !up.stdio {
			args = []string{"-to", up.url()}
		}
		p, addr, err := r.startServer(ctx, "sdkgateway", append([]string{"-prefix", toolPrefix}, args...)...)
		return gateway{url: mcpURL(addr), toolPrefix: toolPrefix, process: p}, err
	case jackfieldName, aloneName:
		j, err := r.startDeployment(ctx, up, row.name, row.replicas)
		if err == nil && row.crowded {
			err = j.populate(ctx, up, name == jackfieldName)
		} else if err == nil && up.oauth {
			err = j.signInBothSides(ctx, up)
		} else if err == nil && row.setUp != nil {
			err = row.setUp(j, ctx)
		}
		entry := j
		if err == nil && row.relayed {
			entry, err = j.awayFromSeat(ctx)
		}
		if err != nil {
			return gateway{}, err
		}
		g := gateway{
			url: entry.endpoint(), header: control.Bearer(j.agentKey), toolPrefix: toolPrefix, wrapper: j.wrapper, process: j.process,
			logDelay: logDelay, checkLog: j.checkCallLog, schema: j.schema,
		}
		for _, other := range j.others {
			g.otherPIDs = append(g.otherPIDs, other.process.PID())
		}
		return g, nil
	}
	return gateway{}, fmt.Errorf("unknown gateway %q", name)
}
