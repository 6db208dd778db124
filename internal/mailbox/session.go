// Package mailbox reads new mail over IMAP, and turns a message into text. It changes nothing on the server, and stores nothing.
//
// Its faults never quote the server, which may repeat a password.
package mailbox

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"strconv"
	"strings"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapclient"
	"github.com/emersion/go-sasl"

	"github.com/jackfield-mcp/jackfield/internal/egress"
	"github.com/jackfield-mcp/jackfield/internal/fault"
)

// maxSessionBytes bounds all that a server may send, since the library keeps some replies whole.
const maxSessionBytes = 64 << 20

// Security is how a connection comes to be encrypted. There is no way to do without.
type Security string

// The ways.
const (
	TLS      Security = "tls"
	StartTLS Security = "starttls"
)

// Account is whose mail is read, and where. A credential belongs to one.
type Account struct {
	Host     string `json:"host"`
	Port     int    `json:"port"`
	Username string `json:"username"`
}

// Address returns the host with its port.
func (a Account) Address() string { return net.JoinHostPort(a.Host, strconv.Itoa(a.Port)) }

// Login is an account with a password, or else an OAuth access token.
type Login struct {
	Account
	Security        Security
	Password, Token string
}

// ErrRefused is for a credential that the server does not accept.
var ErrRefused = fault.New(fault.Conflict, "the mail server refused the sign-in; check the user name, and the password or the OAuth sign-in")

var errBadReply = fault.New(fault.Unavailable, "the mail server's reply was malformed, refused or cut short")

// Session is a connection on which someone has signed in.
type Session struct {
	client *imapclient.Client
	socket *limitedConn
	stop   func() bool
}

type limitedConn struct {
	net.Conn
	left io.LimitedReader
}

func (c *limitedConn) Read(p []byte) (int, error) { return c.left.Read(p) }

// Open signs in through the guarded client. ctx bounds the whole session.
func Open(ctx context.Context, guarded *egress.Client, login Login) (*Session, error) {
	conn, config, err := guarded.Stream(ctx, login.Address())
	if refused, ok := errors.AsType[*egress.Refusal](err); ok {
		return nil, fault.New(fault.Conflict, "the mail server may not be reached: %s", refused)
	} else if err != nil {
		return nil, fault.New(fault.Unavailable, "the mail server cannot be reached")
	}
	s := &Session{socket: &limitedConn{conn, io.LimitedReader{R: conn, N: maxSessionBytes}}, stop: context.AfterFunc(ctx, func() { _ = conn.Close() })}
	if err = s.secure(ctx, config, login.Security); err == nil {
		err = s.signIn(login)
	}
	if err != nil {
		s.hangUp()
		return nil, err
	}
	return s, nil
}

func (s *Session) secure(ctx context.Context, config *tls.Config, how Security) (err error) {
	if how == StartTLS {
		s.client, err = imapclient.NewStartTLS(s.socket, &imapclient.Options{TLSConfig: config})
	} else {
		secured := tls.Client(s.socket, config)
		if err = secured.HandshakeContext(ctx); err == nil {
			s.client = imapclient.New(secured, nil)
		}
	}
	if _, isUntrusted := errors.AsType[*tls.CertificateVerificationError](err); isUntrusted {
		return fault.New(fault.Conflict, "the mail server's certificate is not trusted, or is for another host; the operator can add a root with --ca-file")
	} else if err != nil {
		return fault.New(fault.Unavailable, "the mail server did not begin TLS; port 993 usually takes tls, and port 143 starttls")
	}
	return nil
}

func (s *Session) signIn(login Login) (err error) {
	switch offers := s.client.Caps(); {
	case offers == nil:
		return errBadReply
	case login.Token != "" && offers.Has(imap.AuthCap(sasl.OAuthBearer)):
		name := strings.NewReplacer("=", "=3D", ",", "=2C").Replace(login.Username) // RFC 5801; the library does not.
		err = s.client.Authenticate(oauthBearer{sasl.NewOAuthBearerClient(&sasl.OAuthBearerOptions{Username: name, Token: login.Token, Host: login.Host, Port: login.Port})})
	case login.Token != "" && offers.Has(imap.AuthCap(xoauth2Name)):
		err = s.client.Authenticate(xoauth2(login))
	case login.Token != "":
		return fault.New(fault.Conflict, "the mail server takes no OAuth tokens; give a password")
	case offers.Has(imap.AuthCap(sasl.Plain)): // Unlike LOGIN, it is defined for passwords beyond ASCII.
		err = s.client.Authenticate(oneStep{sasl.NewPlainClient("", login.Username, login.Password)})
	case offers.Has(imap.CapLoginDisabled):
		return fault.New(fault.Conflict, "the mail server takes no passwords; sign in with OAuth")
	default:
		err = s.client.Login(login.Username, login.Password).Wait()
	}
	switch said, isStatus := errors.AsType[*imap.Error](err); {
	case err == nil || errors.Is(err, ErrRefused):
		return err
	case isStatus && said.Type == imap.StatusResponseTypeNo && said.Code != imap.ResponseCodeUnavailable:
		return ErrRefused
	}
	return errBadReply
}

// oneStep is a mechanism in which a challenge can only say why the credential was refused.
type oneStep struct{ sasl.Client }

func (oneStep) Next([]byte) ([]byte, error) { return nil, ErrRefused }

// oauthBearer acknowledges the challenge that says why a token was refused, as RFC 7628 requires. The server then ends the exchange.
type oauthBearer struct{ sasl.Client }

func (oauthBearer) Next([]byte) ([]byte, error) { return []byte{1}, nil }

const xoauth2Name = "XOAUTH2"

// xoauth2 is the forerunner of OAUTHBEARER, and all that Microsoft offers.
type xoauth2 Login

func (x xoauth2) Start() (mechanism string, response []byte, err error) {
	return xoauth2Name, []byte("user=" + x.Username + "\x01auth=Bearer " + x.Token + "\x01\x01"), nil
}

func (xoauth2) Next([]byte) ([]byte, error) { return nil, ErrRefused }

// Close says goodbye, without waiting for the server's.
func (s *Session) Close() {
	s.client.Logout()
	s.hangUp()
}

func (s *Session) hangUp() {
	if s.stop(); s.client != nil {
		_ = s.client.Close()
	}
	_ = s.socket.Close()
}
