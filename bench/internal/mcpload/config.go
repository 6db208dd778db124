// Package mcpload is a closed-loop MCP load client for a server on loopback.
// Each worker has its own session and connection, and checks that every reply
// answers its own request.
package mcpload

import (
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/jackfield-mcp/jackfield/bench/internal/loopback"
)

// The protocol revisions that the client speaks.
const (
	SessionRevision   = "2025-11-25"
	StatelessRevision = "2026-07-28"
)

// The methods that the client can repeat.
const (
	CallTool  = "tools/call"
	ListTools = "tools/list"
)

// Host says where a client connects, and what it presents itself as.
type Host struct {
	URL          string
	Header       http.Header // may be nil
	Revision     string
	Capabilities []string      // such as "elicitation"; declared, but never served
	Timeout      time.Duration // for one request
}

// Work is the request that every worker repeats.
type Work struct {
	Method   string
	Tool     string // as the endpoint exposes it
	Wrapper  string // if set, the tool that is given Tool's name and arguments
	Bytes    int    // reply size to ask of the blob tool; 0 for a tool that echoes
	MinTools int    // fewest tools that a correct list holds
	Workers  int
}

// Config describes one run.
type Config struct {
	Host
	Work
	Duration  time.Duration
	Requests  int64         // stop early after this many; 0 leaves it to Duration
	PID       int           // process whose CPU time and memory to report; 0 for none
	OtherPIDs []int         // processes whose CPU time counts too
	Hold      time.Duration // idle time between the last reply and the reading of PID's usage
}

func (h *Host) check() error {
	switch {
	case h.Revision != SessionRevision && h.Revision != StatelessRevision:
		return fmt.Errorf("unsupported revision %q", h.Revision)
	case h.Timeout <= 0:
		return errors.New("the timeout must be positive")
	}
	return loopback.CheckURL(h.URL)
}

func (c *Config) check() error {
	switch {
	case c.Method != CallTool && c.Method != ListTools:
		return fmt.Errorf("unsupported method %q", c.Method)
	case c.Workers < 1 || c.Duration <= 0:
		return errors.New("the number of workers and the duration must be positive")
	}
	return nil
}
