package doctor

import (
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/throttle"
	"github.com/jackfield-mcp/jackfield/internal/vault"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// ProbePath is the event stream by which the way to Jackfield is tried.
const ProbePath = "/streamz"

const (
	// probeHold is the silence between the probe's two events. A proxy that buffers delivers them together.
	probeHold   = 3 * time.Second
	probeEnd    = "data: end\n"
	sealContext = "doctor's probe"
)

// greeting is the probe's first event: how the request arrived.
type greeting struct {
	PublicURL  string `json:"public_url"`
	Authorized bool   `json:"has_authorization"`
	Forwarded  bool   `json:"has_forwarded_for"`
	Trusted    bool   `json:"is_from_trusted_proxy"`
	// Peer is sealed: it is an address inside the operator's network, and its opening shows whose Jackfield this is.
	Peer string `json:"peer"`
}

// Probe serves ProbePath to anyone, with the headers of every other stream.
func Probe(publicURL string, proxies throttle.Proxies, v *vault.Vault) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		peer, trusted := proxies.Peer(r)
		first, _ := json.Marshal(greeting{
			PublicURL: publicURL, Authorized: r.Header.Get("Authorization") != "", Forwarded: r.Header.Get("X-Forwarded-For") != "",
			Trusted: trusted, Peer: v.Seal([]byte(peer), sealContext),
		})
		wire.SetStreamHeaders(w.Header().Set)
		_, _ = fmt.Fprintf(w, "data: %s\n\n", first)
		_ = http.NewResponseController(w).Flush()
		select {
		case <-r.Context().Done():
		case <-time.After(probeHold):
			_, _ = fmt.Fprint(w, probeEnd, "\n")
		}
	}
}
