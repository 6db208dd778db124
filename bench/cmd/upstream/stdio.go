package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
)

// serveStdio answers one message per line until in ends. Each reply is a write
// of its own, as with real servers, so a gateway gains nothing from batching here.
func serveStdio(s *server, in io.Reader, out *os.File) error {
	var (
		delayed  sync.WaitGroup
		misdeeds = map[string]context.CancelFunc{} // by request id
	)
	defer delayed.Wait()
	respond := func(req *request) {
		stateless := !s.legacy && req.Params.Meta.Version == statelessVersion
		line := req.envelope() + strings.Join(s.answer(context.Background(), req, stateless), "") + "}\n"
		_, _ = out.WriteString(line) // A file takes one write at a time. If the client has gone, in ends too.
	}

	lines := bufio.NewScanner(in)
	lines.Buffer(nil, maxRequestBytes)
	for lines.Scan() {
		var req request
		switch err := json.Unmarshal(lines.Bytes(), &req); {
		case err != nil:
			return fmt.Errorf("bad JSON-RPC message: %w", err)
		case !req.wantsAnswer():
			if cancel := misdeeds[string(req.Params.RequestID)]; cancel != nil {
				cancel()
			}
		case req.misbehaves():
			m := &misdeed{request: &req, out: out, after: "\n", die: func() { os.Exit(1) }}
			m.ctx, misdeeds[string(req.ID)] = context.WithCancel(context.Background())
			go m.commit()
		case s.delay > 0:
			delayed.Go(func() { respond(&req) })
		default:
			respond(&req)
		}
	}
	return lines.Err()
}
