package cli_test

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"math/big"
	"net"
	"net/http"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/app"
	"github.com/jackfield-mcp/jackfield/internal/certificate"
	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
)

// selfSigned returns a certificate for localhost and a loopback address, and its key.
func selfSigned(t *testing.T, address string, left time.Duration) (cert, key string) {
	host, _, _ := net.SplitHostPort(address)
	template := &x509.Certificate{
		SerialNumber: big.NewInt(1), DNSNames: []string{"localhost"}, IPAddresses: []net.IP{net.ParseIP(host)},
		NotBefore: time.Now().AddDate(0, -3, 0), NotAfter: time.Now().Add(left),
	}
	private, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	der, err := x509.CreateCertificate(rand.Reader, template, template, private.Public(), private)
	if err != nil {
		t.Fatal(err)
	}
	encoded, _ := x509.MarshalPKCS8PrivateKey(private)
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})), string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encoded}))
}

// trusting returns a client that takes only one root, and finds every name at one address.
func trusting(root, address string) *http.Client {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(root))
	return &http.Client{
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			TLSClientConfig: &tls.Config{RootCAs: roots}, DisableKeepAlives: true,
			DialContext: func(ctx context.Context, network, _ string) (net.Conn, error) {
				return new(net.Dialer).DialContext(ctx, network, address)
			},
		},
	}
}

func answers(client *http.Client, url string) func() bool {
	return func() bool {
		resp, err := client.Get(url + "/healthz")
		return err == nil && resp.Body.Close() == nil
	}
}

func TestTLSIsServedFromFiles(t *testing.T) {
	dir, address := t.TempDir(), kit.FreeAddress(t)
	certFile, keyFile, url := filepath.Join(dir, "cert.pem"), filepath.Join(dir, "key.pem"), "https://"+address
	cert, key := selfSigned(t, address, time.Hour)
	write(t, certFile, "\ufeff"+strings.ReplaceAll(cert, "\n", "\r\n"))
	write(t, keyFile, key)
	j := kit.Launch(t, kit.Servers{"up": new(kit.Server).Start(t).Entry()}, func(s *app.Settings) {
		s.Listen, s.CAFile, s.TLS.CertFile, s.TLS.KeyFile = address, certFile, certFile, keyFile
	})
	if j.App().URL != url {
		t.Error("the public URL is", j.App().URL)
	}
	if plain := j.HTTP("", http.MethodGet, "/", ""); !strings.Contains(plain.Body, "begin the URL with https://") {
		t.Error("plain HTTP gave", plain)
	}

	t.Setenv("JACKFIELD_URL", url)
	t.Setenv("JACKFIELD_KEY", j.OwnerKey)
	do(t, "whoami").expect(t, 1, `unknown authority; .*JACKFIELD_CA_FILE`)
	t.Setenv("JACKFIELD_CA_FILE", certFile)
	do(t, "doctor").expect(t, 0, `ok +streaming +https.*warning +certificate .*it expires on`)
	doctorOf(t, j, "--tls-cert", certFile, "--tls-key", keyFile).expect(t, 0, `ok +running.*ok +streaming +https`)
	run(t, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{}}}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"up_read","arguments":{"long":"`+strings.Repeat("x", 100_000)+`end"}}}
`, "connect", url+"/agents/default/mcp").expect(t, 0, `"id":2.*xend`)
	do(t, "install claude-desktop --dry-run --file", filepath.Join(dir, "host.json")).expect(t, 0, `"JACKFIELD_CA_FILE": ".*cert\.pem"`)

	resp, err := trusting(cert, address).PostForm(url+"/setup", map[string][]string{
		"token": {j.SetupToken()}, "email": {kit.OwnerEmail}, "password": {kit.Password},
	})
	if err != nil {
		t.Fatal(err)
	}
	if cookie := resp.Header.Get("Set-Cookie"); !strings.HasPrefix(cookie, "__Host-") || !strings.Contains(cookie, "; Secure") || resp.Header.Get("Strict-Transport-Security") == "" {
		t.Error("signing in gave", resp.Status, resp.Header)
	}

	renewed, renewedKey := selfSigned(t, address, 2*time.Hour)
	write(t, certFile, renewed)
	kit.Eventually(t, "the warning, while the earlier certificate serves", func() bool {
		return answers(trusting(cert, address), url)() && strings.Contains(j.Logs(), "the TLS certificate was not reloaded")
	})
	write(t, keyFile, renewedKey)
	kit.Eventually(t, "the renewed certificate", answers(trusting(renewed, address), url))
}

func TestTLSSettingsThatCannotWorkAreNamed(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	cert, key := selfSigned(t, "127.0.0.1:0", time.Hour)
	_, otherKey := selfSigned(t, "127.0.0.1:0", time.Hour)
	for name, content := range map[string]string{"cert": cert, "key": key, "other": otherKey, "der": "0\x82\x01", "locked": strings.ReplaceAll(key, " PRIVATE", " ENCRYPTED PRIVATE")} {
		write(t, filepath.Join(dir, name), content)
	}
	for flags, want := range map[string]string{
		"--tls-cert @cert":                                              `go together`,
		"--tls-cert @cert --tls-key @other":                             `does not match`,
		"--tls-cert @der --tls-key @key":                                `--tls-cert: .*der is not in PEM form`,
		"--tls-cert @cert --tls-key @locked":                            `has a passphrase`,
		"--tls-cert @cert --tls-key @key --public-url http://localhost": `must begin with https://`,
		"--acme":                                `needs a --public-url with a domain name`,
		"--acme --public-url https://127.0.0.1": `needs a --public-url with a domain name`,
	} {
		do(t, "serve --listen 127.0.0.1:0 --acme-url https://acme.invalid --data "+dir+" "+strings.ReplaceAll(flags, "@", dir+"/")).expect(t, 1, want)
	}
}

func TestACertificateIsObtainedFromPebble(t *testing.T) {
	t.Parallel()
	dir, address, names, authority, management := t.TempDir(), kit.FreeAddress(t), kit.FreeAddress(t), kit.FreeAddress(t), kit.FreeAddress(t)
	host, port, _ := net.SplitHostPort(address)
	tlsPort, _ := strconv.Atoi(port)
	cert, key := selfSigned(t, authority, time.Hour)
	certFile, keyFile, config := filepath.Join(dir, "cert.pem"), filepath.Join(dir, "key.pem"), filepath.Join(dir, "pebble.json")
	write(t, certFile, cert)
	write(t, keyFile, key)
	write(t, config, kit.JSON(map[string]any{"pebble": map[string]any{
		"listenAddress": authority, "managementListenAddress": management, "certificate": certFile, "privateKey": keyFile, "tlsPort": tlsPort,
	}}))
	// Pebble looks every name up in this resolver, which answers with Jackfield's address.
	background(t, names, nil, "pebble-challtestsrv", "-dns01", names, "-defaultIPv4", host, "-defaultIPv6", "",
		"-http01", "", "-https01", "", "-tlsalpn01", "", "-management", kit.FreeAddress(t))
	background(t, authority, []string{"PEBBLE_VA_NOSLEEP=1", "PEBBLE_WFE_NONCEREJECT=0"}, "pebble", "-config", config, "-dnsserver", names)
	var root []byte
	kit.Eventually(t, "Pebble's root", func() bool {
		resp, err := trusting(cert, management).Get("https://" + management + "/roots/0")
		if err == nil {
			root, err = io.ReadAll(resp.Body)
		}
		return err == nil
	})

	const url = "https://jackfield.test"
	j := kit.Launch(t, nil, func(s *app.Settings) {
		s.Listen, s.PublicURL, s.CAFile = address, url, certFile
		s.TLS = certificate.Settings{ACME: true, ACMEURL: "https://" + authority + "/dir", ACMEEmail: "operator@example.com"}
	})
	kit.Eventually(t, "the certificate, before anyone has asked", func() bool { return strings.Contains(j.Logs(), "a TLS certificate is in use") })
	served := func() string {
		resp, err := trusting(string(root), address).Get(url + "/healthz")
		if err != nil {
			t.Fatal(err)
		}
		return resp.TLS.PeerCertificates[0].SerialNumber.String()
	}
	first := served()
	if j.Restart(); served() != first {
		t.Error("a restart asked for another certificate")
	}
}
