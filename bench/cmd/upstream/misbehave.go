package main

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"strings"
	"time"
)

const (
	misbehaveTool = "misbehave"
	// floodBytes is the size of one write of a flood, so that flooding costs the server next to nothing.
	floodBytes = 16 << 10
	dripGap    = 20 * time.Millisecond
)

// misdeed is one call of the tool misbehave, whose message names what to do. It lasts until the call is given up.
type misdeed struct {
	*request
	ctx context.Context //nolint:containedctx // It lasts for one request.
	out io.Writer
	// What goes around a message, in the transport's framing.
	before, after string
	// die ends the connection or the process.
	die func()
}

func (r *request) misbehaves() bool {
	return r.Method == "tools/call" && r.Params.Name == misbehaveTool
}

func (m *misdeed) commit() {
	const notification = `{"jsonrpc":"2.0","method":"notifications/`
	progress := m.frame(notification + `progress","params":{"progress":1,"progressToken":` + string(m.Params.Meta.ProgressToken) + `}}`)
	unfinished := m.envelope() + `"result":{"content":[{"type":"text","text":"`

	switch m.Params.Arguments.Message {
	case "hang":
	case "ask":
		m.write(m.frame(`{"jsonrpc":"2.0","id":"q","method":"elicitation/create","params":{"message":"Sure?",` +
			`"requestedSchema":{"type":"object","properties":{}}}}`))
	case "drip-bytes":
		m.write(m.before + unfinished)
		m.repeat(m.out, "x", dripGap)
		m.write(m.after)
	case "drip-progress":
		m.repeat(m.out, progress, dripGap)
	case "flood-progress":
		m.flood(m.out, progress)
	case "flood-changes":
		m.flood(m.out, m.frame(notification+`tools/list_changed"}`))
	case "flood-requests":
		var pings strings.Builder
		for id := 0; pings.Len() < floodBytes; id++ {
			pings.WriteString(m.frame(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"ping"}`, id)))
		}
		m.flood(m.out, pings.String())
	case "flood-blanks":
		m.flood(m.out, "\n")
	case "flood-bytes":
		m.write(m.before + unfinished)
		m.flood(m.out, "x")
		m.write(m.after)
	case "flood-stderr":
		m.flood(os.Stderr, "something went wrong, and will again\n")
	case "garbage":
		noise := make([]byte, floodBytes)
		_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
		m.flood(m.out, m.frame(string(noise)))
	case "malformed":
		m.write(m.frame(unfinished))
		return
	case "deep":
		const depth = 100_000
		m.write(m.frame(m.envelope() + `"result":{"content":[],"deep":` + strings.Repeat("[", depth) + strings.Repeat("]", depth) + "}}"))
		return
	case "die":
		m.write(m.before + unfinished)
		m.die()
	default:
		m.write(m.frame(m.envelope() + `"error":{"code":-32602,"message":"unknown misdeed"}}`))
		return
	}
	<-m.ctx.Done()
}

func (m *misdeed) frame(message string) string { return m.before + message + m.after }

// write needs no error: a client that has gone ends ctx.
func (m *misdeed) write(text string) { _, _ = io.WriteString(m.out, text) }

func (m *misdeed) flood(to io.Writer, text string) {
	m.repeat(to, strings.Repeat(text, max(floodBytes/len(text), 1)), 0)
}

func (m *misdeed) repeat(to io.Writer, text string, gap time.Duration) {
	for data := []byte(text); m.ctx.Err() == nil; time.Sleep(gap) {
		if _, err := to.Write(data); err != nil {
			return
		}
	}
}

func misbehaveOverHTTP(w http.ResponseWriter, r *http.Request, req *request) {
	w.Header().Set("Content-Type", "text/event-stream")
	die := func() { panic(http.ErrAbortHandler) }
	(&misdeed{request: req, ctx: r.Context(), out: flushing{w}, before: "data: ", after: "\n\n", die: die}).commit()
}

type flushing struct{ w http.ResponseWriter }

func (f flushing) Write(data []byte) (int, error) {
	n, err := f.w.Write(data)
	if err != nil {
		return n, err
	}
	return n, http.NewResponseController(f.w).Flush()
}
