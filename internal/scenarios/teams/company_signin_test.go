package teams

import (
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/app"
	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
)

func TestAProviderAdmitsOnlyWhomSomethingLetsIn(t *testing.T) {
	t.Parallel()
	f := newFirm(t, nil)
	equal(t, "a stranger", f.signsIn(employee("ann")), "no_access")
	f.owner.ok("POST /invitations", object{"email": "ann@example.com", "without_link": true})
	equal(t, "an invitation without a link", f.signsIn(employee("ann")), "no_access")
	f.owner.invite("ann", "builder")
	for _, verdict := range []any{false, "false", nil} {
		equal(t, "an unverified address", f.signsIn(employee("ann", object{"email_verified": verdict})), "unverified")
	}
	f.owner.invite("kim", "admin")
	equal(t, "an address that only folds to another", f.signsIn(employee("x", object{"email": "\u212aim@example.com"})), "unverified")
	ann := f.signedIn(employee("ann", object{"email": "Ann@Example.com"}))
	equal(t, "the invitation's role", f.owner.roleOf("ann"), "builder")
	are(t, "open invitations", f.owner.ok("GET /invitations", nil).each("email"), "kim@example.com")

	equal(t, "the subject, under a new address", f.signedIn(employee("ann", object{"email": "new@example.com"})).member(), ann.member())
	equal(t, "the address, under a new subject", f.signsIn(employee("ann", object{"sub": "other"})), "taken")

	f.owner.ok("PATCH /sso", object{"default_role": "viewer", "domains": []string{"Example.com"}, "trust_email": true})
	equal(t, "another domain", f.signsIn(employee("eve", object{"email": "eve@notexample.com"})), "no_access")
	equal(t, "an address that is said to be unverified", f.signsIn(employee("bob", object{"email_verified": false})), "unverified")
	f.signedIn(employee("bob", object{"email_verified": nil}))
	f.signedIn(object{"sub": "cy", "userinfo": object{"email": "cy@example.com", "email_verified": true}})
	are(t, "the default role", []string{f.owner.roleOf("bob"), f.owner.roleOf("cy")}, "viewer", "viewer")

	f.owner.ok("DELETE /members/"+ann.member(), nil)
	equal(t, "her session", ann.member(), "")
	equal(t, "her subject", f.signsIn(employee("ann", object{"email": "new@example.com"})), "removed")
	equal(t, "her address", f.signsIn(employee("ann", object{"sub": "other"})), "removed")
	f.owner.invite("ann", "member")
	equal(t, "invited again", f.signsIn(employee("ann")), admitted)
}

func TestASignInIsBoundToItsBrowserAndItsProvider(t *testing.T) {
	t.Parallel()
	f := newFirm(t, object{"default_role": "member"})
	for what, claims := range map[string]object{
		"nonce": {"nonce": "other"}, "audience": {"aud": "other"}, "issuer": {"iss": "https://other.example"}, "party": {"azp": "other"},
		"expiry": {"exp": time.Now().Add(-time.Hour).Unix()}, "subject": {"sub": ""}, "user info": {"email": nil, "userinfo": object{"sub": "other"}},
		"further audience": {"aud": []string{kit.ProviderClientID, "other"}},
	} {
		equal(t, "a wrong "+what, f.signsIn(employee("ann", claims)), "bad_token")
	}
	for _, c := range []struct{ old, new, want string }{
		{"state=", "state=x", "expired"}, {"iss=", "iss=x", "bad_token"}, {"iss=", "x=", "bad_token"}, {"code=", "code=x", "bad_client"}, {"code=", "error=", "denied"},
		{"code=", "iss=x&error=", "bad_token"}, {f.orgID, f.connectProvider(f.owner.found("Other"), nil).orgID, "expired"},
	} {
		b := f.newTab()
		equal(t, c.old+" altered", b.arrive(strings.Replace(b.approach(employee("ann")), c.old, c.new, 1)), c.want)
	}
	equal(t, "members so far", f.owner.roleOf("ann"), "")
	equal(t, "a further audience, in a token issued to us",
		f.signsIn(employee("bob", object{"aud": []string{kit.ProviderClientID, "other"}, "azp": kit.ProviderClientID})), admitted)

	b, thief := f.newTab(), f.newTab()
	callback := b.approach(employee("ann"))
	equal(t, "in another browser", thief.arrive(callback), "expired")
	site, _ := url.Parse(f.URL)
	thief.client.Jar.SetCookies(site, b.client.Jar.Cookies(site))
	location, _ := b.visit(callback)
	equal(t, "where it leads", location, "/you")
	equal(t, "a second time, with a copy of the cookie", thief.arrive(callback), "expired")

	callback = b.approach(employee("ann"))
	f.owner.ok("PATCH /sso", object{"client_id": "another"})
	equal(t, "after the client changed", b.arrive(callback), "expired")
}

func TestAProvidersSettingsAreChecked(t *testing.T) {
	t.Parallel()
	unlisted, next := new(kit.IdentityProvider).Start(t), new(kit.IdentityProvider).Start(t)
	leading := (&kit.IdentityProvider{Metadata: object{"token_endpoint": unlisted.Issuer + "/token"}}).Start(t)
	huge := (&kit.IdentityProvider{Metadata: object{"padding": strings.Repeat("x", 65<<10)}}).Start(t)
	f := newFirm(t, object{"default_role": "member"}, func(s *app.Settings) { s.AllowedHosts = append(s.AllowedHosts, next.Host, leading.Host, huge.Host) })
	for issuer, why := range map[string]string{
		unlisted.Issuer: "blocked address", leading.Issuer: "unusable endpoint", huge.Issuer: "64 KiB", next.Issuer + "/": "another issuer",
		next.Issuer + "/x": "no discovery document", "nonsense": "malformed", "": "required",
	} {
		contains(t, f.owner.try("PATCH /sso", object{"issuer": issuer}).is(400, "body.issuer").Body, why)
	}
	equal(t, "requests past the guard", unlisted.Requests.Load(), 0)
	for field, value := range (object{"audience": kit.ProviderClientID, "default_role": "nobody", "domains": []string{"a b"}, "required": true, "client_id": " "}) {
		f.owner.try("PATCH /sso", object{field: value}).is(400, "body."+field)
	}
	f.owner.add("bo", "builder").try("GET /sso", nil).is(403)
	f.owner.newKey().try("PATCH /sso", object{"label": "x"}).is(403)
	f.owner.newKey().try("POST /scim/token", nil).is(403)

	ann := f.signedIn(employee("ann"))
	f.owner.ok("PATCH /sso", object{"required": true})
	lacks(t, f.owner.ok("GET /sso", nil).Body+f.owner.ok("GET /audit-events", nil).Body+f.Logs(), "client secret")
	moved := f.owner.ok("PATCH /sso", object{"issuer": next.Issuer})
	are(t, "under a new issuer", []string{moved.json("has_secret"), moved.json("required"), moved.json("linked_members"), ann.member()}, "false", "false", "0", "")
	f.provider = next
	equal(t, "the old secret is not sent", f.signsIn(employee("ann")), "bad_client")
}

func TestTheProvidersGroupsGiveGroupsAndRoles(t *testing.T) {
	t.Parallel()
	f := newFirm(t, nil)
	engineers, club := f.owner.ok("POST /groups", object{"name": "Engineers"}).id(), f.owner.ok("POST /groups", object{"name": "Club"}).id()
	f.owner.ok("POST /sso/mappings", object{"provider_group": "eng", "role": "builder", "group_id": engineers})
	f.owner.ok("POST /sso/mappings", object{"provider_group": "it", "role": "admin"})
	f.owner.ok("POST /sso/mappings", object{"provider_group": "board", "role": "owner"})
	in := func(groups ...string) object { return employee("ann", object{"userinfo": object{"groups": groups}}) }

	ann := f.signedIn(in("eng", "it"))
	f.owner.ok("PUT /groups/"+club+"/members/"+ann.member(), nil)
	are(t, "in both", append(f.owner.namesIn(engineers), f.owner.roleOf("ann")), "ann", "admin")
	f.signedIn(employee("ann", object{"_claim_names": object{"groups": "s"}, "_claim_sources": object{"s": object{}}}))
	equal(t, "when the token has too many groups to list", f.owner.roleOf("ann"), "admin")
	f.signedIn(in())
	are(t, "in neither", append(f.owner.namesIn(engineers), f.owner.roleOf("ann")), "viewer")
	are(t, "a group that is not mapped", f.owner.namesIn(club), "ann")
	_, page := ann.visit("/settings/sso")
	lacks(t, page, "Base URL")

	f.owner.ok("PATCH /members/"+ann.member(), object{"role": "operator"})
	f.signedIn(in())
	equal(t, "a role given by hand", f.owner.roleOf("ann"), "operator")

	f.signedIn(in("board"))
	f.owner.ok("PATCH /me", object{"email": "first@example.com"})
	f.signedIn(employee("first", object{"groups": "eng"}))
	equal(t, "an owner made by hand", f.owner.roleOf("first"), "owner")
	f.owner.ok("PATCH /members/"+f.owner.id, object{"role": "admin"})
	f.signedIn(in("eng"))
	equal(t, "the last owner", f.owner.roleOf("ann"), "owner")
}

func TestAnAdminsProviderNeverYieldsAnOwner(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	tm.owner.ok("PATCH /me", object{"email": "first@example.com"})
	admin := tm.owner.add("adm", "admin")
	f := tm.connectProvider(admin, object{"default_role": "member"})
	admin.try("PATCH /sso", object{"signs_in_owners": true}).is(403)
	admin.try("POST /sso/mappings", object{"provider_group": "g", "role": "owner"}).is(403)
	f.owner.try("POST /sso/mappings", object{"provider_group": "g", "role": "owner"}).is(400, "body.role")
	equal(t, "the owner's address", f.signsIn(employee("first")), "owner_kept")
	f.owner.invite("second", "owner")
	equal(t, "an invited owner's address", f.signsIn(employee("second")), "owner_kept")

	ann := f.signedIn(employee("ann"))
	f.owner.ok("PATCH /members/"+ann.member(), object{"role": "owner"})
	are(t, "once she is an owner", []string{ann.member(), f.signsIn(employee("ann"))}, "", "owner_kept")

	f.owner.ok("PATCH /sso", object{"signs_in_owners": true})
	equal(t, "when an owner has allowed it", f.signedIn(employee("first")).member(), f.owner.id)
	admin.try("PATCH /sso", object{"signs_in_owners": false}).is(403)
	admin.try("DELETE /sso", nil).is(403)

	// An admin's SCIM token must not give an owner an address that the admin can sign in with, nor put the admin in a group of owners.
	f.owner.ok("POST /sso/mappings", object{"provider_group": "board", "role": "owner"})
	scim := admin.scim()
	first := scim.addUser("first")
	scim.patch("/Users/"+first, object{"op": "replace", "path": "userName", "value": "mine@example.com"}).is(200)
	scim.setActive(first, false).is(403)
	scim.try("POST /Groups", object{"displayName": "board", "members": byValue(scim.addUser("adm"))}).is(201)
	f.signedIn(employee("adm"))
	are(t, "roles", []string{f.owner.roleOf("first"), f.owner.roleOf("adm")}, "owner", "admin")
}

func TestAProviderReachesNobodyOutsideItsOrganization(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	home := tm.owner.ok("GET /organization", nil).id()
	outsider, both := tm.owner.add("out", "member"), tm.owner.add("both", "member")
	both.account(tm.up, "private", object{"label": "Private"})
	away := tm.owner.found("Other")
	bothAway := both.accept(away.invite("both", "member"))
	f := tm.connectProvider(away, object{"default_role": "member"})

	// The address of someone who is only elsewhere makes a new person.
	b := f.signedIn(employee("out"))
	b.visit("/switch-organization", "id", home)
	are(t, "who that is", away.ok("GET /members?q=out@", nil).each("id"), b.member())
	own, _ := f.withPassword(outsider)
	equal(t, "their own password", own.member(), outsider.id)

	own, _ = f.withPassword(both)
	equal(t, "someone in both", f.signsIn(employee("both")), "link_first")
	away.ok("PATCH /sso", object{"required": true})
	b = f.signedIn(employee("both"))
	b.visit("/switch-organization", "id", home)
	equal(t, "the membership, and no more", b.member(), bothAway.id)
	are(t, "accounts there", bothAway.ok("GET /me/mcp-connections", nil).each("label"))
	are(t, "accounts at home", both.ok("GET /me/mcp-connections", nil).each("label"), "Private")
	are(t, "organizations there", bothAway.ok("GET /organizations", nil).each("name"), "Other")
	equal(t, "their session at home", own.member(), both.id)

	tm.owner.ok("PATCH /me", object{"email": "first@example.com"})
	equal(t, "an owner of both", f.signsIn(employee("first")), "owner_kept")
	away.scim().try("POST /Users", object{"userName": "first@example.com", "displayName": "Renamed"}).is(201)
	equal(t, "their name", tm.owner.ok("GET /me", nil).text("name"), "Owner")
}

func TestJoiningAnotherOrganizationEndsTheProvidersReach(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	away := tm.owner.found("Other")
	f := tm.connectProvider(tm.owner, nil)
	ann := tm.owner.add("ann", "member")
	viaProvider := f.signedIn(employee("ann"))
	later := ann.newKey(object{"act_as_me": true})
	invitation := away.invite("ann", "member")

	_, page := viaProvider.visit("/join", "token", invitation)
	contains(t, page, "one organization")
	ann.accept(invitation)
	equal(t, "the provider's session", viaProvider.member(), "")
	later.try("GET /me", nil).is(401)
	are(t, "her organizations", ann.ok("GET /organizations", nil).each("name"), "Default", "Other")
	equal(t, "links", tm.owner.ok("GET /sso", nil).json("linked_members"), "0")
}

func TestOnlyAMembersOwnLinkKeepsTheirAccounts(t *testing.T) {
	t.Parallel()
	f := newFirm(t, nil)
	ann, bob := f.owner.add("ann", "member"), f.owner.add("bob", "member")
	ann.account(f.up, "v", object{"label": "Hers"})
	bob.account(f.up, "v", object{"label": "His"})

	b, _ := f.withPassword(ann)
	equal(t, "by her address", f.signsIn(employee("ann")), "link_first")
	equal(t, "from her session", b.link(object{"sub": "sub-ann"}), admitted)
	equal(t, "afterwards", f.signedIn(employee("ann")).member(), ann.id)
	are(t, "her accounts", ann.ok("GET /me/mcp-connections", nil).each("label"), "Hers")

	b = f.signedIn(employee("bob"))
	bob.try("GET /me", nil).is(401)
	recovered, err := app.RecoverKey(t.Context(), f.Settings, bob.id)
	must(t, err)
	are(t, "his accounts", bob.with(recovered).ok("GET /me/mcp-connections", nil).each("label"))
	equal(t, "linking her subject to him", b.link(employee("ann")), "taken")
}

func TestRequiringTheProviderLeavesOwnersAWayIn(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	away := tm.owner.found("Other")
	f := tm.connectProvider(tm.owner, nil)
	f.owner.ok("PATCH /me", object{"email": "first@example.com"})
	ann, bob := f.owner.add("ann", "admin"), f.owner.add("bob", "member")
	annAway := ann.accept(away.invite("ann", "member"))
	owners, _ := f.withPassword(f.owner)
	bobs, _ := f.withPassword(bob)
	viaProvider := f.signedIn(employee("bob"))
	f.owner.ok("PATCH /sso", object{"required": true})
	are(t, "sessions", []string{owners.member(), bobs.member(), viaProvider.member()}, f.owner.id, "", bob.id)

	bobs, location := f.withPassword(bob)
	are(t, "a password", []string{bobs.member(), location}, "", "/sso/"+f.orgID)
	anns, _ := f.withPassword(ann)
	location, _ = anns.visit("/switch-organization", "id", f.orgID)
	are(t, "the switcher", []string{anns.member(), location}, annAway.id, "/sso/"+f.orgID)
	_, consent := f.app("default")
	location, _ = anns.visit(consent, "organization", f.orgID)
	equal(t, "the consent page", location, "/sso/"+f.orgID+"?next="+url.QueryEscape(consent))
	invitation := f.owner.invite("cy", "member")
	f.owner.with("").try("POST /invitations/accept", object{"token": invitation}).is(403)
	location, _ = f.newTab().visit("/join", "token", invitation, "name", "Cy", "password", kit.Password)
	equal(t, "an invitation", location, "/sso/"+f.orgID)
	f.signedIn(employee("cy"))

	f.owner.ok("PATCH /members/"+bob.id, object{"role": "owner"})
	bobs, _ = f.withPassword(bob)
	equal(t, "an owner's password", bobs.member(), bob.id)
	f.owner.ok("PATCH /members/"+bob.id, object{"role": "member"})
	equal(t, "a former owner's session", bobs.member(), "")

	link, err := app.RecoverPassword(t.Context(), f.Settings, "")
	must(t, err)
	b := f.newTab()
	_, token, _ := strings.Cut(link, "#")
	b.visit("/reset", "token", token, "password", kit.Password+"er")
	equal(t, "the operator's recovery", b.member(), f.owner.id)
}

func TestTheOperatorRecoversAnOwnerWhoHasOnlyTheProvider(t *testing.T) {
	t.Parallel()
	f := newFirm(t, nil)
	f.owner.invite("ann", "owner")
	ann := f.signedIn(employee("ann")).member()
	f.owner.ok("PATCH /sso", object{"required": true})

	link, err := app.RecoverPassword(t.Context(), f.Settings, "ann@example.com")
	must(t, err)
	b := f.newTab()
	_, token, _ := strings.Cut(link, "#")
	b.visit("/reset", "token", token, "email", "ann@example.com", "password", kit.Password)
	equal(t, "who is signed in", b.member(), ann)
}
