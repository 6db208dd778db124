package main

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"sync"
)

const sessionHeader = "Mcp-Session-Id"

// httpServer holds sessions in memory only, so that after a restart it answers
// their ids with 404, as a real server would.
type httpServer struct {
	*server
	sse      bool
	sessions sync.Map // set of session ids
}

func newHTTPHandler(s *server, sse bool) http.Handler {
	h := &httpServer{server: s, sse: sse}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /mcp", h.post) // The mux answers GET with 405.
	mux.HandleFunc("DELETE /mcp", h.endSession)
	mux.HandleFunc("GET /count", h.count)
	mux.HandleFunc("POST /v1/chat/completions", complete)
	return mux
}

// post answers one JSON-RPC message.
func (h *httpServer) post(w http.ResponseWriter, r *http.Request) {
	var req request
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequestBytes))
	if err != nil || json.Unmarshal(body, &req) != nil {
		http.Error(w, "bad JSON-RPC message", http.StatusBadRequest)
		return
	}

	stateless := !h.legacy && r.Header.Get("Mcp-Protocol-Version") == statelessVersion
	switch {
	case stateless:
		if req.wantsAnswer() && !checkHeaders(w, r, &req) {
			return
		}
	case h.modern: // There are no sessions; answer refuses the request.
	case req.Method == "initialize":
		id := rand.Text()
		h.sessions.Store(id, nil)
		w.Header().Set(sessionHeader, id)
	case !h.checkSession(w, r):
		return
	}

	if !req.wantsAnswer() {
		w.WriteHeader(http.StatusAccepted)
	} else if req.misbehaves() {
		misbehaveOverHTTP(w, r, &req)
	} else if parts := h.answer(r.Context(), &req, stateless); parts != nil {
		h.reply(w, &req, parts)
	}
}

// checkHeaders reports whether a stateless request's headers agree with its
// body, and refuses it if not. A gateway cannot save time by leaving them out.
func checkHeaders(w http.ResponseWriter, r *http.Request, req *request) bool {
	if req.Params.Meta.Version == statelessVersion &&
		r.Header.Get("Mcp-Method") == req.Method && r.Header.Get("Mcp-Name") == req.Params.Name {
		return true
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(http.StatusBadRequest)
	_, _ = io.WriteString(w, req.envelope()+`"error":{"code":-32020,"message":"headers and body differ"}}`)
	return false
}

// checkSession reports whether r names a live session, and refuses r if not.
func (h *httpServer) checkSession(w http.ResponseWriter, r *http.Request) bool {
	id := r.Header.Get(sessionHeader)
	if id == "" {
		http.Error(w, "missing session id", http.StatusBadRequest)
		return false
	}
	_, ok := h.sessions.Load(id)
	if !ok {
		http.Error(w, "unknown session", http.StatusNotFound)
	}
	return ok
}

// reply writes a response whose result or error member is the joined parts.
// A failed write means that the client has gone, and is its to report.
func (h *httpServer) reply(w http.ResponseWriter, req *request, parts []string) {
	head, tail := req.envelope(), "}"
	if h.sse {
		head, tail = "event: message\ndata: "+head, "}\n\n"
		w.Header().Set("Content-Type", "text/event-stream")
	} else {
		size := len(head) + len(tail)
		for _, p := range parts {
			size += len(p)
		}
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Content-Length", strconv.Itoa(size))
	}
	_, _ = io.WriteString(w, head)
	for _, p := range parts {
		_, _ = io.WriteString(w, p)
	}
	_, _ = io.WriteString(w, tail)
	if h.sse {
		// Real servers flush each event, so the stream is chunked and its end comes apart.
		_ = http.NewResponseController(w).Flush()
	}
}

func (h *httpServer) endSession(w http.ResponseWriter, r *http.Request) {
	h.sessions.Delete(r.Header.Get(sessionHeader))
	w.WriteHeader(http.StatusNoContent)
}

// count reports what was served, which exposes a gateway that caches, drops
// or repeats calls, or that shakes hands again for each one.
func (h *httpServer) count(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	_, _ = fmt.Fprintf(w, `{"calls":%d,"lists":%d,"initializes":%d}`+"\n", h.calls.Load(), h.lists.Load(), h.inits.Load())
}
