package testkit

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapclient"

	"github.com/jackfield-mcp/jackfield/internal/app"
)

// DovecotPassword is every user's.
const DovecotPassword = `pä55 "word\ of all`

// Dovecot is a real IMAP server on loopback, with a mailbox for any user name. It takes the tokens of its Provider too.
type Dovecot struct {
	TLS, StartTLS string // addresses
	Provider      *Provider
	// Config has its certificate, and trusts it.
	Config *tls.Config

	t     testing.TB
	roots string
}

const dovecotConfig = `
base_dir = {dir}/run
state_dir = {dir}/state
log_path = /dev/stderr
protocols = imap
listen = {tls-host}
default_login_user = {login-user}
default_internal_user = {internal-user}
default_internal_group = {internal-group}
first_valid_uid = 1
ssl = required
ssl_cert = <{dir}/cert.pem
ssl_key = <{dir}/key.pem
auth_mechanisms = {mechanisms}
auth_failure_delay = 0
mail_location = maildir:{dir}/mail/%u
mail_fsync = never
passdb {
  driver = passwd-file
  mechanisms = plain login
  args = username_format=anyone {dir}/passwords
}
passdb {
  driver = oauth2
  mechanisms = oauthbearer xoauth2
  args = {dir}/oauth2.conf
}
userdb {
  driver = static
  args = uid={uid} gid={gid} home={dir}/mail/%u
}
service anvil {
  chroot =
  unix_listener anvil-auth-penalty {
    mode = 0
  }
}
service imap-login {
  chroot =
  service_count = 0
  inet_listener imap {
    address = {starttls-host}
    port = {starttls-port}
  }
  inet_listener imaps {
    address = {tls-host}
    port = {tls-port}
  }
}
`

// StartDovecot offers the SASL mechanisms, and skips the test where Dovecot 2.3 is not installed.
func StartDovecot(t testing.TB, mechanisms string) *Dovecot {
	t.Helper()
	const program = "/usr/sbin/dovecot"
	if version, _ := exec.CommandContext(t.Context(), program, "--version").Output(); !strings.HasPrefix(string(version), "2.3.") {
		t.Skip("it needs Dovecot 2.3: apt-get install dovecot-imapd")
	}
	d := &Dovecot{t: t, TLS: FreeAddress(t), StartTLS: FreeAddress(t), Provider: new(Provider).Start(t)}
	introspection := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		grant, isValid := d.Provider.GrantOf(r)
		WriteJSON(w, http.StatusOK, object{"active": isValid, "username": grant.Subject})
	}))
	t.Cleanup(introspection.Close)

	// Not the test's own directory: other users must get in, and a socket's path is short.
	dir, err := os.MkdirTemp("", "dovecot")
	d.must(err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	d.must(os.Chmod(dir, 0o755))
	d.must(os.Mkdir(filepath.Join(dir, "mail"), 0o700))
	d.must(os.Chmod(filepath.Join(dir, "mail"), 0o777))
	certificate, key := d.borrowCertificate()
	d.roots = filepath.Join(dir, "cert.pem")
	for name, content := range map[string]string{
		"cert.pem": certificate, "key.pem": key, "passwords": "anyone:{PLAIN}" + DovecotPassword + "\n", "dovecot.conf": d.config(dir, mechanisms),
		"oauth2.conf": "introspection_url = " + introspection.URL + "\nintrospection_mode = auth\nusername_attribute = username\nactive_attribute = active\nactive_value = true\n",
	} {
		d.must(os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
	}

	log, err := os.Create(filepath.Join(dir, "log"))
	d.must(err)
	server := exec.Command(program, "-F", "-c", filepath.Join(dir, "dovecot.conf"))
	server.Stderr, server.Env = log, []string{"DOVECOT_HOSTNAME=test", "DOVECOT_HOSTDOMAIN=test.invalid"} // It would look its name up.
	d.must(server.Start())
	t.Cleanup(func() {
		_ = server.Process.Signal(syscall.SIGTERM)
		_, _ = server.Wait(), log.Close()
		if said, _ := os.ReadFile(log.Name()); t.Failed() {
			t.Logf("Dovecot's log:\n%s", said)
		}
	})
	Eventually(t, "Dovecot", func() bool {
		conn, err := tls.Dial("tcp", d.TLS, d.Config)
		if err == nil {
			_ = conn.Close()
		}
		return err == nil
	})
	return d
}

func (d *Dovecot) must(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}

// borrowCertificate returns, in PEM form, the one that httptest has for 127.0.0.1.
func (d *Dovecot) borrowCertificate() (certificate, key string) {
	lender := httptest.NewTLSServer(nil)
	defer lender.Close()
	d.Config = &tls.Config{Certificates: lender.TLS.Certificates, RootCAs: x509.NewCertPool(), ServerName: "127.0.0.1"}
	d.Config.RootCAs.AddCert(lender.Certificate())
	encoded, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	d.must(err)
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw})), string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encoded}))
}

// config has everything run as the test's user or, since Dovecot refuses root, as those that its package made.
func (d *Dovecot) config(dir, mechanisms string) string {
	owner, err := user.Current()
	d.must(err)
	loginUser := owner.Username
	if os.Geteuid() == 0 {
		owner, err = user.Lookup("dovecot")
		d.must(err)
		loginUser = "dovenull"
	}
	group, err := user.LookupGroupId(owner.Gid)
	d.must(err)
	tlsHost, tlsPort, _ := net.SplitHostPort(d.TLS)
	plainHost, plainPort, _ := net.SplitHostPort(d.StartTLS)
	return strings.NewReplacer(
		"{dir}", dir, "{mechanisms}", mechanisms, "{tls-host}", tlsHost, "{tls-port}", tlsPort, "{starttls-host}", plainHost, "{starttls-port}", plainPort,
		"{login-user}", loginUser, "{internal-user}", owner.Username, "{internal-group}", group.Name, "{uid}", owner.Uid, "{gid}", owner.Gid,
	).Replace(dovecotConfig)
}

// Trusted lets Jackfield reach it and its provider, and gives it the certificate.
func (d *Dovecot) Trusted(s *app.Settings) {
	s.CAFile, s.AllowedHosts = d.roots, append(s.AllowedHosts, d.TLS, d.StartTLS, d.Provider.Host())
}

// MailboxAt returns the fields of POST /mailbox-triggers that say where a user's mail is.
func MailboxAt(address, username string) map[string]any {
	host, port, _ := net.SplitHostPort(address)
	number, _ := strconv.Atoi(port)
	return object{"host": host, "port": number, "username": username}
}

// As runs f in a user's own mail program.
func (d *Dovecot) As(username string, f func(*imapclient.Client) error) {
	d.t.Helper()
	client, err := imapclient.DialTLS(d.TLS, &imapclient.Options{TLSConfig: d.Config})
	d.must(err)
	defer client.Close()
	d.must(client.Login(username, DovecotPassword).Wait())
	d.must(f(client))
}

// Deliver puts messages, whose lines may end in LF alone, in a user's folder.
func (d *Dovecot) Deliver(username, folder string, messages ...string) {
	d.t.Helper()
	d.As(username, func(client *imapclient.Client) error {
		for _, message := range messages {
			message = strings.ReplaceAll(message, "\n", "\r\n")
			appending := client.Append(folder, int64(len(message)), &imap.AppendOptions{})
			_, _ = appending.Write([]byte(message)) // Wait has the error.
			_ = appending.Close()
			if _, err := appending.Wait(); err != nil {
				return err
			}
		}
		return nil
	})
}
