package console

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/authserver"
	"github.com/jackfield-mcp/jackfield/internal/company"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
)

const (
	ssoSettingsPath = "/settings/sso"
	ticketCookie    = "sso"
	// providerCookie holds the organization whose provider last signed this browser in, so that its button is offered again.
	providerCookie = "provider"
	providerKept   = 365 * 24 * time.Hour
)

var refusalTexts = map[company.Refusal]phrase{
	company.Expired:     "That sign-in has expired, or began in another browser. Try again.",
	company.TooMany:     "Too many sign-ins from your address have failed. Try again in a minute.",
	company.Unreachable: "The provider did not answer. Try again in a moment.",
	company.Denied:      "The provider did not sign you in.",
	company.BadClient:   "The provider refused Jackfield. An admin should check the client ID and secret.",
	company.BadToken:    "The provider's answer could not be verified.",
	company.Unverified:  "The provider did not give a verified email address for you.",
	company.NoAccess:    "You have no access to this organization. Ask an admin to invite you.",
	company.Removed:     "You were removed from this organization. Only an admin can bring you back.",
	company.Taken:       "This member or this account at the provider is linked to another already.",
	company.LinkFirst:   "You have accounts or other organizations here. Sign in with your password once, and link the provider from there.",
	company.WasReset:    "Your password was set with a link from an admin. Sign in with it once, and link the provider from there. If you did not choose it, ask for a new link.",
	company.OwnerKept:   "The provider works, but you keep signing in with your password: you are an owner, and either it may not sign in owners or you are in other organizations too.",
}

func (c *console) addSSO() {
	c.handleOpen("GET /sso/{org}", showProvider)
	c.handleOpen("POST /sso/{org}", func(ctx context.Context, v *visit) error {
		attempt, err := v.Company.Begin(ctx, v.param("org"), shortPath(v.form("next")))
		return v.goToProvider(attempt, err)
	})
	c.handleOpen("GET /sso/{org}/callback", returnFromProvider)

	c.handle("GET /settings/sso", showSSO)
	c.handle("POST /settings/sso/link", func(ctx context.Context, v *visit) error {
		return v.goToProvider(v.Company.BeginLink(ctx, v.actor, ssoSettingsPath))
	})
	c.handle("POST /settings/sso/provider", saveProvider)
	c.handle("POST /settings/sso/access", saveAccess)
	c.handle("POST /settings/sso/remove", func(ctx context.Context, v *visit) error {
		return v.reloadUnless(v.Company.RemoveProvider(ctx, v.actor), "The provider is removed.")
	})
	c.handle("POST /settings/sso/mappings", func(ctx context.Context, v *visit) error {
		_, err := v.Company.AddMapping(ctx, v.actor, company.NewMapping{ProviderGroup: v.form("provider_group"), Role: v.form("role"), GroupID: v.form("group_id")})
		return v.reloadUnless(err, "Saved.")
	})
	c.handle("POST /settings/sso/mappings/{id}/remove", func(ctx context.Context, v *visit) error {
		return v.reloadUnless(v.Company.RemoveMapping(ctx, v.actor, v.param("id")), "The mapping is removed.")
	})
	c.handle("POST /settings/sso/scim", func(ctx context.Context, v *visit) error {
		provisioning, err := v.Company.CreateSCIMToken(ctx, v.actor)
		if err != nil {
			return err
		}
		return v.showPart(provisioningPart(provisioning))
	})
	c.handle("POST /settings/sso/scim/revoke", func(ctx context.Context, v *visit) error {
		return v.reloadUnless(v.Company.RevokeSCIMToken(ctx, v.actor), "The token is revoked.")
	})
}

// shortPath is localPath for one that must fit in a cookie with the ticket.
func shortPath(path string) string {
	const room = 2400
	if len(path) > room {
		return "/"
	}
	return localPath(path)
}

func providerPath(orgID string, query ...string) string {
	return withQuery("/sso/"+url.PathEscape(orgID), url.Values{}, query...)
}

// offerProvider turns the refusal of a password, a switch or an invitation into the way that works.
func (v *visit) offerProvider(err error) error {
	if required, ok := errors.AsType[identity.ProviderRequired](err); ok {
		next := v.form("next")
		if v.r.URL.Path == authserver.AuthorizePath {
			next = v.r.URL.RequestURI()
		}
		return v.redirect(providerPath(required.OrgID, "next", next), "This organization requires single sign-on.")
	}
	return err
}

func showProvider(ctx context.Context, v *visit) error {
	buttons, err := v.Company.Buttons(ctx, v.param("org"))
	if err != nil {
		return err
	}
	i := slices.IndexFunc(buttons, func(b company.Button) bool { return b.OrgID == v.param("org") })
	if i < 0 {
		return fault.NoSuch("identity provider")
	}
	return v.showAlone(t(ctx, "Sign in"), providerPage(buttons[i], v.query("next")))
}

func (v *visit) goToProvider(attempt company.Attempt, err error) error {
	if errors.Is(err, company.Unreachable) {
		return fault.New(fault.Unavailable, "the identity provider cannot be reached")
	} else if err != nil {
		return err
	}
	v.setCookie(ticketCookie, attempt.Ticket, company.AttemptLife)
	return v.sendTo(attempt.URL)
}

func returnFromProvider(ctx context.Context, v *visit) error {
	orgID := v.param("org")
	outcome, err := v.Company.Finish(ctx, orgID, v.cookie(ticketCookie), v.clientAddress(), v.r.URL.Query(), v.actor)
	v.setCookie(ticketCookie, "", 0)
	refusal, isRefused := errors.AsType[company.Refusal](err)
	switch {
	case isRefused && outcome.WasLinking:
		return v.redirect(withQuery(ssoSettingsPath, url.Values{}, "refused", string(refusal)), "")
	case isRefused:
		v.Logger.Info("single sign-on was refused", "organization", orgID, "reason", string(refusal))
		return v.redirect(providerPath(orgID, "refused", string(refusal), "next", outcome.Next), "")
	case err != nil:
		return err
	}
	v.setCookie(providerCookie, orgID, providerKept)
	if outcome.WasLinking {
		return v.enter(outcome.Session, outcome.Next, "Single sign-on works, and your account is linked.")
	}
	return v.enter(outcome.Session, outcome.Next, "")
}

// ssoPage is what Settings → Single sign-on shows. All but Standing is for those who manage it.
type ssoPage struct {
	Standing      company.Standing
	Settings      company.Settings
	Mappings      []company.Mapping
	Provisioning  company.Provisioning
	Roles, Groups []option
}

func showSSO(ctx context.Context, v *visit) (err error) {
	var page ssoPage
	if page.Standing, err = v.Company.Standing(ctx, v.actor); err == nil && v.actor.IsAdmin() {
		err = page.load(ctx, v)
	}
	if err != nil {
		return err
	}
	return v.show(t(ctx, "Single sign-on"), ssoSettings(page))
}

func (p *ssoPage) load(ctx context.Context, v *visit) error {
	const mostGroups = 1000
	var errs [3]error
	p.Settings, errs[0] = v.Company.Settings(ctx, v.actor)
	p.Mappings, errs[1] = v.Company.Mappings(ctx, v.actor)
	p.Provisioning, errs[2] = v.Company.Provisioning(ctx, v.actor)
	roles, rolesErr := v.Directory.Roles(ctx, v.actor)
	groups, groupsErr := v.Directory.Groups(ctx, v.actor, db.Paging{Limit: mostGroups})
	for _, role := range roles {
		p.Roles = append(p.Roles, option{role.Name, role.Name})
	}
	for _, group := range groups.Items {
		p.Groups = append(p.Groups, option{group.ID, group.Name})
	}
	slices.SortFunc(p.Groups, func(a, b option) int { return strings.Compare(a.Label, b.Label) })
	return errors.Join(append(errs[:], rolesErr, groupsErr)...)
}

// roleOptions begins with what having none means.
func (p *ssoPage) roleOptions(none string, withOwner bool) []option {
	return slices.DeleteFunc(append([]option{{"", none}}, p.Roles...), func(o option) bool { return o.Value == identity.Owner && !withOwner })
}

func isOwner(ctx context.Context) bool { return visitOf(ctx).actor.Role == identity.Owner }

func saveProvider(ctx context.Context, v *visit) error {
	change := company.ProviderChange{Issuer: v.given("issuer"), ClientID: v.given("client_id"), Label: v.given("label")}
	if v.form("client_secret") != "" {
		change.ClientSecret = v.given("client_secret")
	}
	_, err := v.Company.Configure(ctx, v.actor, change)
	return v.reloadUnless(err, "Saved.")
}

func saveAccess(ctx context.Context, v *visit) error {
	change := company.ProviderChange{
		DefaultRole: v.given("default_role"), GroupsClaim: v.given("groups_claim"), Audience: v.given("audience"),
		Domains: new(strings.Fields(strings.ReplaceAll(v.form("domains"), ",", " "))), TrustEmail: new(v.checked("trust_email")), Required: new(v.checked("required")),
	}
	if isOwner(ctx) {
		change.SignsInOwners = new(v.checked("signs_in_owners"))
	}
	_, err := v.Company.Configure(ctx, v.actor, change)
	return v.reloadUnless(err, "Saved.")
}

// authorOf names whoever made a change.
func authorOf(ctx context.Context, e audit.Event) string {
	if by := e.Details["by"]; by == identity.ViaProvider || by == company.BySCIM {
		return t(ctx, "Identity provider")
	}
	return cmp.Or(e.Member, t(ctx, "The operator"))
}
