package main

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"strconv"

	"github.com/jackfield-mcp/jackfield/bench/internal/control"
	"github.com/jackfield-mcp/jackfield/bench/internal/mcpload"
)

var basicTools = [...]string{"echo", "note", "blob"}

// upstreamSpec describes the server behind a gateway. The zero value serves
// both revisions over HTTP, and answers as JSON.
type upstreamSpec struct {
	onlyRevision string
	fillers      int
	sse, stdio   bool
	oauth        bool // and then Jackfield's hosts sign in too
}

func (s upstreamSpec) args() []string {
	args := []string{"-tools", strconv.Itoa(s.fillers)}
	switch s.onlyRevision {
	case mcpload.SessionRevision:
		args = append(args, "-legacy")
	case mcpload.StatelessRevision:
		args = append(args, "-modern")
	}
	if s.oauth {
		args = append(args, "-oauth")
	}
	if s.sse {
		args = append(args, "-sse")
	}
	return args
}

func (s upstreamSpec) toolNames() []string {
	names := append([]string{}, basicTools[:]...)
	for i := range s.fillers {
		names = append(names, fmt.Sprintf("filler_%04d", i))
	}
	return names
}

// upstream is a running HTTP server, or a stdio command for a gateway to run.
type upstream struct {
	upstreamSpec
	addr      string
	command   []string
	tallyPath string
}

func (r *rig) startUpstream(ctx context.Context, spec upstreamSpec) (*upstream, error) {
	if !spec.stdio {
		_, addr, err := r.startServer(ctx, "upstream", spec.args()...)
		return &upstream{upstreamSpec: spec, addr: addr}, err
	}
	tally, err := os.CreateTemp(r.workDir, "tally-")
	if err != nil {
		return nil, err
	}
	command := append([]string{r.binary("upstream"), "-stdio", "-tally", tally.Name()}, spec.args()...)
	return &upstream{upstreamSpec: spec, command: command, tallyPath: tally.Name()}, tally.Close()
}

func (u *upstream) url() string { return mcpURL(u.addr) }

// callsServed returns the number of tool calls that have reached the upstream.
func (u *upstream) callsServed(ctx context.Context) (int, error) {
	if u.stdio {
		info, err := os.Stat(u.tallyPath)
		if err != nil {
			return 0, err
		}
		return int(info.Size()), nil
	}
	var count struct{ Calls int }
	err := control.FetchJSON(ctx, http.MethodGet, "http://"+u.addr+"/count", "", "", &count)
	return count.Calls, err
}

func mcpURL(addr string) string { return "http://" + addr + "/mcp" }
