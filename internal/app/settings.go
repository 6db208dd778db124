package app

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/adrg/xdg"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/catalog"
	"github.com/jackfield-mcp/jackfield/internal/certificate"
	"github.com/jackfield-mcp/jackfield/internal/connection"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/model"
	"github.com/jackfield-mcp/jackfield/internal/notice"
	"github.com/jackfield-mcp/jackfield/internal/toolset"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// Settings are the operator's choices.
type Settings struct {
	Listen         string
	PeerListen     string
	Data           string
	Config         string
	PublicURL      string
	CAFile         string
	MasterKey      string
	OwnerKey       string
	DatabaseURL    string
	AllowedHosts   []string
	HostCeiling    []string
	TrustedProxies []string

	// ClientDocuments lets a host name itself by the URL of its metadata, which Jackfield must then fetch.
	ClientDocuments bool

	// ClientMetadataURL is where providers find our client ID metadata document, if not below the public URL.
	ClientMetadataURL string

	TLS certificate.Settings

	Retention      audit.Retention
	RunRetention   int           // in days; 0 is for ever
	RetentionDelay time.Duration // from a start until retention is first applied

	Mail notice.MailSettings

	// Drivers speak to model providers. Without them, models can be kept but not asked.
	Drivers model.Drivers

	// SlackURL and TelegramURL are the operator's: whoever chooses them can speak as any linked member.
	SlackURL, TelegramURL string

	RegistryURL      string
	RegistryInterval time.Duration // between scheduled syncs; 0 is none
	// Curated stands in for the built-in catalogue in searches and checks, for tests.
	Curated []catalog.Entry

	// Resolve stands in for the system's resolver in the address guard, for tests.
	Resolve func(ctx context.Context, host string) ([]netip.Addr, error)
	// Dial stands in for the network behind the address guard, for tests.
	Dial func(ctx context.Context, to netip.AddrPort) (net.Conn, error)

	NameBudget       int
	Message          wire.Limits
	MaxBodyBytes     int
	MaxDocumentBytes int
	MaxListEntries   int
	MaxListBytes     int
	MaxOpenCalls     int

	ConnectTimeout time.Duration
	ProbeTimeout   time.Duration
	StartTimeout   time.Duration
	CallTimeout    time.Duration
	MaxCallTime    time.Duration
	InputTimeout   time.Duration
	ApprovalWait   time.Duration
	RunWait        time.Duration // of a tool for a run; short of the minute after which the official clients give up
	StaleAfter     time.Duration // of a server's silence, at which a run has it probed
	ApprovalLife   time.Duration
	IdleTimeout    time.Duration
	DrainDelay     time.Duration // for a balancer to see that we are not ready
	DrainTimeout   time.Duration
	KeepAlive      time.Duration
	TokenLifetime  time.Duration
	RefreshGrace   time.Duration
	HealthInterval time.Duration
	OutageGrace    time.Duration
	NoticeRetry    time.Duration
}

// Defaults returns the settings that hold unless the operator says otherwise.
func Defaults() Settings {
	return Settings{
		Listen: "127.0.0.1:7400", Data: filepath.Join(xdg.DataHome, "jackfield"),
		NameBudget: 48, Message: wire.DefaultLimits, MaxBodyBytes: 1 << 20, MaxListEntries: 10_000, MaxListBytes: 32 << 20,
		MaxDocumentBytes: 50 << 20, MaxOpenCalls: 2000,
		ConnectTimeout: 3 * time.Second, ProbeTimeout: 10 * time.Second, StartTimeout: time.Minute,
		CallTimeout: 2 * time.Minute, MaxCallTime: time.Hour, InputTimeout: 15 * time.Minute,
		IdleTimeout: 30 * time.Minute, DrainTimeout: 25 * time.Second, KeepAlive: 15 * time.Second,
		ApprovalWait: 45 * time.Second, RunWait: 50 * time.Second, ApprovalLife: 72 * time.Hour, StaleAfter: 2 * time.Minute,
		Retention: audit.Retention{Content: 7}, RetentionDelay: 30 * time.Second,
		HealthInterval: 15 * time.Minute, OutageGrace: time.Minute, NoticeRetry: 10 * time.Second,
		SlackURL: "https://slack.com/api", TelegramURL: "https://api.telegram.org",
		TLS:             certificate.Settings{ACMEURL: certificate.LetsEncrypt},
		RegistryURL:     catalog.OfficialRegistry,
		ClientDocuments: true, TokenLifetime: time.Hour, RefreshGrace: 30 * time.Second,
	}
}

// Database says where the database is.
func (s *Settings) Database() db.Location { return db.Location{Dir: s.Data, URL: s.DatabaseURL} }

var documentURL = regexp.MustCompile(`^https://[^/@\s]+/[^#\s]+$`)

func (s *Settings) check() error {
	const maxNameBudget, maxDepth, maxDays = 128, 10_000, 36_500
	switch {
	case s.Data == "":
		return errors.New("--data must name a directory")
	case s.ClientMetadataURL != "" && s.ClientMetadataURL != connection.NoDocument && !documentURL.MatchString(s.ClientMetadataURL):
		return errors.New("--client-metadata-url must look like https://host/client.json, or be off")
	case s.NameBudget < toolset.MinNameBudget || s.NameBudget > maxNameBudget:
		return fmt.Errorf("--name-budget must be from %d to %d", toolset.MinNameBudget, maxNameBudget)
	case s.Message.Depth > maxDepth:
		return fmt.Errorf("--max-message-depth must be at most %d", maxDepth)
	case min(s.Message.Bytes, s.Message.Depth, s.MaxBodyBytes, s.MaxDocumentBytes, s.MaxListEntries, s.MaxListBytes, s.MaxOpenCalls) < 1:
		return errors.New("every limit must be positive")
	case min(s.ConnectTimeout, s.ProbeTimeout, s.StartTimeout, s.CallTimeout, s.MaxCallTime, s.InputTimeout, s.IdleTimeout,
		s.DrainTimeout, s.KeepAlive, s.OutageGrace, s.NoticeRetry, s.RefreshGrace) < time.Millisecond:
		return errors.New("every time limit must be at least 1ms")
	case min(s.Retention.Calls, s.Retention.Events, s.Retention.Content, s.RunRetention) < 0, max(s.Retention.Calls, s.Retention.Events, s.Retention.Content, s.RunRetention) > maxDays:
		return fmt.Errorf("every retention must be from 1 to %d days, or 0 for ever", maxDays)
	case s.HealthInterval != 0 && s.HealthInterval < time.Millisecond:
		return errors.New("--health-interval must be at least 1ms, or 0 for no periodic probes")
	case s.RegistryInterval != 0 && s.RegistryInterval < time.Millisecond:
		return errors.New("--registry-interval must be at least 1ms, or 0 for no scheduled syncs")
	case s.DrainDelay < 0:
		return errors.New("--drain-delay must not be negative")
	case s.TokenLifetime < time.Second:
		return errors.New("--token-lifetime must be at least 1s")
	}
	given, err := s.givenURL()
	if err != nil {
		return err
	}
	return s.TLS.Check(given)
}

// publicURL returns the address that people see, without a final slash.
func (s *Settings) publicURL(listening *net.TCPAddr, served certificate.Source) (*url.URL, error) {
	if s.PublicURL != "" {
		return s.givenURL()
	}
	host, _, _ := net.SplitHostPort(s.Listen)
	if listening.IP.IsUnspecified() {
		host = "127.0.0.1"
	}
	port := fmt.Sprint(listening.Port)
	if served == nil {
		return &url.URL{Scheme: "http", Host: net.JoinHostPort(host, port)}, nil
	}
	return &url.URL{Scheme: "https", Host: strings.TrimSuffix(net.JoinHostPort(nameIn(served.Leaf(), host), port), ":443")}, nil
}

// givenURL is nil unless the operator has named one.
func (s *Settings) givenURL() (*url.URL, error) {
	if s.PublicURL == "" {
		return nil, nil
	}
	u, err := url.Parse(strings.TrimRight(s.PublicURL, "/"))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || u.User != nil || u.RawQuery != "" || u.Fragment != "" {
		return nil, errors.New("--public-url must look like https://host or https://host/path")
	}
	return u, nil
}
