package mailbox

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/oauth"
)

// Service is where a mail host's tokens come from.
type Service struct {
	Issuer string
	// Claims is the issuer that its metadata names, if that is another.
	Claims  string
	Options oauth.Options

	mailHosts, issuerHosts []string
}

// hosted are the services that know no resource parameter. Only the scope says that a token is for their mail, so nothing else would keep it from another host.
var hosted = []Service{
	{
		Issuer: "https://accounts.google.com",
		Options: oauth.Options{
			Scopes: []string{"https://mail.google.com/"}, OmitResource: true, AuthorizeParams: map[string]string{"access_type": "offline", "prompt": "consent"},
		},
		mailHosts: []string{"imap.gmail.com", "imap.googlemail.com"}, issuerHosts: []string{"accounts.google.com"},
	},
	{
		Issuer: "https://login.microsoftonline.com/common/v2.0", Claims: "https://login.microsoftonline.com/{tenantid}/v2.0",
		Options:     oauth.Options{Scopes: []string{"https://outlook.office.com/IMAP.AccessAsUser.All", "offline_access"}, OmitResource: true, AssumePKCE: true},
		mailHosts:   []string{"outlook.office365.com", "outlook.office.com", "imap-mail.outlook.com"},
		issuerHosts: []string{"login.microsoftonline.com", "login.microsoft.com", "login.windows.net", "sts.windows.net", "login.live.com"},
	},
}

// ServiceOf returns the provider for a mail host, given the issuer that a person has named, if any.
func ServiceOf(host, issuer string) (Service, error) {
	named, err := url.Parse(issuer)
	if err != nil || issuer != "" && named.Host == "" {
		return Service{}, fault.Field("issuer", "issuer must be an address such as https://auth.example.com")
	}
	for _, service := range hosted {
		isItsMail := slices.Contains(service.mailHosts, strings.TrimSuffix(host, "."))
		isItsIssuer := slices.Contains(service.issuerHosts, strings.TrimSuffix(strings.ToLower(named.Hostname()), "."))
		switch {
		case isItsMail && (isItsIssuer || issuer == ""):
			service.Issuer = cmp.Or(issuer, service.Issuer)
			return service, nil
		case isItsMail || isItsIssuer:
			return Service{}, fault.Field("issuer", "the tokens of %s are not for %s", named.Hostname(), host)
		}
	}
	if issuer == "" {
		return Service{}, fault.Field("issuer", "give the address of the provider that issues this mail server's tokens")
	}
	return Service{Issuer: issuer}, nil
}
