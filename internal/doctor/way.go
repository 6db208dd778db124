package doctor

import (
	"bufio"
	"compress/gzip"
	"context"
	"crypto/x509"
	"encoding/json"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/egress"
	"github.com/jackfield-mcp/jackfield/internal/upstream"
	"github.com/jackfield-mcp/jackfield/internal/vault"
)

const (
	wayTimeout = 15 * time.Second
	// together is how soon after the probe's first event its last must come, to have been held back with it.
	together  = 250 * time.Millisecond
	maxAnswer = 64 << 10
)

// Way checks the way from here to Jackfield at an address. With a vault, it must be that vault's Jackfield.
// publicURL is what that Jackfield says of itself, and empty if none answered.
func Way(ctx context.Context, client *egress.Client, address string, v *vault.Vault) (found []Finding, publicURL string) {
	ctx, cancel := context.WithTimeout(ctx, wayTimeout)
	defer cancel()
	base, err := url.Parse(address)
	if err != nil || base.Host == "" || base.User != nil {
		return []Finding{unreached.Of("", "it is not of the form https://host/path")}, ""
	}
	resp, err := get(ctx, client, address+ProbePath)
	if err != nil {
		return []Finding{unreached.Of(address, upstream.FailureOf(err).Reason)}, ""
	}
	defer func() { _ = resp.Body.Close() }()
	events := lines(resp)
	line, _ := events.ReadString('\n')
	var hello greeting
	switch {
	case resp.StatusCode == http.StatusForbidden && strings.Contains(line, "--public-url"):
		return []Finding{hostRefused.Of(address)}, ""
	case json.Unmarshal([]byte(strings.TrimPrefix(line, "data: ")), &hello) != nil || hello.Peer == "":
		return []Finding{notJackfield.Of(address, resp.StatusCode)}, ""
	}
	peer := []byte("?")
	if v != nil {
		if peer, err = v.Open(hello.Peer, sealContext); err != nil {
			return []Finding{anotherInstall.Of(address)}, ""
		}
	}
	ofStream := streaming(events, cancel, address)
	ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), wayTimeout)
	defer cancel()
	found = PublicURL.orWell(address, addressing(ctx, client, base, hello))
	return append(append(found, proxying(address, hello, string(peer))...), ofStream), hello.PublicURL
}

// get asks as a host would: with a key, and for compression, in which some proxies buffer.
func get(ctx context.Context, client *egress.Client, address string) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	req.Header = http.Header{"Authorization": {"Bearer none"}, "Accept": {"application/json, text/event-stream"}, "Accept-Encoding": {"gzip"}}
	return client.Do(req)
}

func lines(resp *http.Response) *bufio.Reader {
	var body io.Reader = resp.Body
	if resp.Header.Get("Content-Encoding") == "gzip" {
		if unzipped, err := gzip.NewReader(body); err == nil {
			body = unzipped
		}
	}
	return bufio.NewReader(io.LimitReader(body, maxAnswer))
}

// streaming goes by what follows the first event, not by how long that took, so a slow network is no fault.
func streaming(rest io.Reader, hangUp func(), address string) Finding {
	waiting := time.AfterFunc(together, hangUp)
	more, _ := io.ReadAll(rest)
	switch endedEarly := waiting.Stop(); {
	case strings.Contains(string(more), probeEnd):
		return buffered.Of(address)
	case endedEarly:
		return streamCut.Of(address)
	}
	return Streaming.Well(address)
}

func isLocal(u *url.URL) bool {
	ip, _ := netip.ParseAddr(u.Hostname())
	return ip.IsLoopback() || u.Hostname() == "localhost"
}

func addressing(ctx context.Context, client *egress.Client, base *url.URL, hello greeting) (found []Finding) {
	address := base.String()
	if public, err := url.Parse(hello.PublicURL); err == nil && isLocal(public) && !egress.SameOrigin(public, base) && (hello.Forwarded || !isLocal(base)) {
		found = append(found, publicURLIsLocal.Of(address, hello.PublicURL))
	}
	if base.Scheme == "http" && !isLocal(base) {
		found = append(found, unencrypted.Of(address))
	}
	if base.Path != "" && address == hello.PublicURL {
		// RFC 8414 puts the issuer's path after the well-known one, where a proxy for the path alone does not look.
		metadata := base.Scheme + "://" + base.Host + "/.well-known/oauth-authorization-server" + base.EscapedPath()
		var document struct{ Issuer string }
		if resp, err := get(ctx, client, metadata); err == nil {
			_ = json.NewDecoder(lines(resp)).Decode(&document)
			_ = resp.Body.Close()
		}
		if document.Issuer != address {
			found = append(found, wellKnownLost.Of(address, metadata))
		}
	}
	return found
}

// proxying finds nothing where there is no sign of a proxy.
func proxying(address string, hello greeting, peer string) []Finding {
	switch {
	case !hello.Authorized:
		return []Finding{authorizationLost.Of(address)}
	case hello.Forwarded && !hello.Trusted:
		return []Finding{proxyUntrusted.Of(address, peer)}
	case hello.Forwarded:
		return []Finding{Proxy.Well(address)}
	case hello.Trusted && address == hello.PublicURL:
		return []Finding{clientUnnamed.Of(address)}
	}
	return nil
}

// Expiry checks the certificate that Jackfield serves, if there is one. Renewal is usual once a third of its life is left.
func Expiry(leaf *x509.Certificate) []Finding {
	if leaf == nil {
		return nil
	}
	names, end := append([]string{}, leaf.DNSNames...), leaf.NotAfter.UTC().Format(time.DateOnly)
	for _, ip := range leaf.IPAddresses {
		names = append(names, ip.String())
	}
	switch name, left := strings.Join(names, ", "), time.Until(leaf.NotAfter); {
	case left < 0:
		return []Finding{expired.Of(name, end)}
	case left < min(14*24*time.Hour, leaf.NotAfter.Sub(leaf.NotBefore)/6):
		return []Finding{expiring.Of(name, end)}
	default:
		return []Finding{Certificate.Well(name)}
	}
}
