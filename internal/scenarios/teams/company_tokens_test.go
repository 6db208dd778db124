package teams

import (
	"slices"
	"strings"
	"testing"
	"time"

	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
)

const companyAudience = "https://jackfield.example"

// holding returns whoever has an access token for name from the provider.
func (f firm) holding(name string, more ...object) user {
	return f.owner.with(f.provider.Sign("at+jwt", merged(object{"sub": "sub-" + name, "aud": companyAudience}, more)))
}

func TestAProvidersAccessTokensNeedOurAudience(t *testing.T) {
	t.Parallel()
	f := newFirm(t, object{"default_role": "member"})
	f.owner.publish("helper")
	f.owner.publish("other")
	annID := f.signedIn(employee("ann")).member()
	ann := f.holding("ann")
	equal(t, "before an audience is set", ann.greets("agents/helper"), 401)
	f.owner.ok("PATCH /sso", object{"audience": companyAudience})
	equal(t, "after", ann.greets("agents/helper"), 200)
	ann.try("GET /me", nil).is(401)

	ours := object{"sub": "sub-ann", "aud": companyAudience}
	forger := new(kit.IdentityProvider).Start(t)
	for what, token := range map[string]string{
		"another audience": f.holding("ann", object{"aud": "https://other.example"}).key,
		"no audience":      f.holding("ann", object{"aud": nil}).key,
		"the client's too": f.holding("ann", object{"aud": []string{companyAudience, kit.ProviderClientID}}).key,
		"expired":          f.holding("ann", object{"exp": time.Now().Add(-time.Minute).Unix()}).key,
		"no expiry":        f.holding("ann", object{"exp": nil}).key,
		"no member":        f.holding("bob").key,
		"bound to a key":   f.holding("ann", object{"cnf": object{"jkt": "x"}}).key,
		"an ID token":      f.provider.Sign("JWT", ours),
		"one with a scope": f.provider.Sign("JWT", ours, object{"scope": "openid", "nonce": "n"}),
		"an assertion":     f.provider.Sign("oauth-id-jag+jwt", ours, object{"scope": "mcp"}),
		"another's key":    forger.Sign("at+jwt", ours, object{"iss": f.provider.Issuer}),
		"another issuer":   forger.Sign("at+jwt", ours),
		"not a token":      "eyJ.x.y",
	} {
		equal(t, what, ann.with(token).greets("agents/helper"), 401)
	}
	equal(t, "an untyped one with a scope", ann.with(f.provider.Sign("JWT", ours, object{"scp": "mcp"})).greets("agents/helper"), 200)
	forOne := f.holding("ann", object{"aud": f.URL + "/agents/helper/mcp"})
	equal(t, "for one endpoint", [2]int{forOne.greets("agents/helper"), forOne.greets("agents/other")}, [2]int{200, 401})

	before := f.provider.Requests.Load()
	for range 20 {
		ann.with(forger.Sign("at+jwt", ours, object{"iss": f.provider.Issuer})).greets("agents/helper")
	}
	if asked := f.provider.Requests.Load() - before; asked > 5 {
		t.Errorf("20 bad signatures made %d requests to the provider", asked)
	}

	f.owner.ok("PATCH /members/"+annID, object{"role": "viewer"})
	equal(t, "a viewer", ann.greets("agents/helper"), 403)
	f.owner.ok("PATCH /members/"+annID, object{"role": "member"})
	f.owner.ok("PATCH /sso", object{"audience": "another"})
	equal(t, "once the audience has changed", ann.greets("agents/helper"), 401)

	f.owner.ok("PATCH /sso", object{"audience": companyAudience})
	ann.greets("agents/helper")
	f.SQL(`DELETE FROM provider_links`)
	equal(t, "a token that was accepted is not looked up again", ann.greets("agents/helper"), 200)
}

func TestATokenForUsingAgentsGetsNoPlatform(t *testing.T) {
	t.Parallel()
	f := newFirm(t, object{"default_role": "member", "audience": companyAudience})
	f.owner.publish("helper")
	app, fromProvider := f.signedIn(employee("ann")).allowApp("helper"), f.holding("ann")
	f.owner.rebindHelper(object{"account": "platform"})
	equal(t, "a person's own key gets the tools", slices.Contains(f.owner.host("helper", kit.New).Tools(), "list_members"), true)

	for who, u := range map[string]user{"an app for the agent": app, "the provider's token": fromProvider} {
		host := u.host("helper", kit.New)
		equal(t, "the tools of "+who, len(host.Tools()), 0)
		equal(t, who+" is told why", strings.Contains(kit.Field[string](host.Greeting, "instructions"), "only for using the agent"), true)
		equal(t, who+" at /mcp", f.HTTP(u.key, "POST", "/mcp", `{}`).Status, 401)
	}
}

func TestLeavingEndsEverythingAndComingBackRestoresNothing(t *testing.T) {
	t.Parallel()
	for how, leave := range map[string]func(f firm, scim scimClient, userID, memberID string){
		"removed":     func(f firm, _ scimClient, _, memberID string) { f.owner.ok("DELETE /members/"+memberID, nil) },
		"deactivated": func(_ firm, scim scimClient, userID, _ string) { scim.setActive(userID, false).is(200) },
	} {
		t.Run(how, func(t *testing.T) {
			t.Parallel()
			tm := newTeamOn(t, &kit.Server{Handle: func(r *kit.Request) bool { return r.Calls("write") && r.Hang() }}, nil)
			f := tm.connectProvider(tm.owner, object{"audience": companyAudience})
			f.owner.publish("helper", personal(service))
			ann := f.owner.add("ann", "admin")
			session := f.signedIn(employee("ann"))
			ann.account(f.up, "hers")
			invitation, hersToo, token := ann.invite("friend", "member"), ann.scim(), f.holding("ann")
			userID := hersToo.addUser("ann")
			scim := hersToo
			if how == "removed" {
				scim = f.owner.scim()
			}

			app := session.allowApp("helper")
			equal(t, "her app", app.greets("agents/helper"), 200)
			host := token.host("helper", kit.New)
			stream := host.Listen(t.Context(), `{"toolsListChanged":true}`)
			call := make(chan struct{})
			go func() {
				defer close(call)
				host.Call(service+"_write", `{}`)
			}()
			kit.Eventually(t, "her call, with her account", func() bool { return len(f.up.Got("tools/call")) == 1 })
			equal(t, "its credential", credentialsOf(f.up.Got("tools/call")[0]), "hers")

			leave(f, scim, userID, ann.id)
			kit.Eventually(t, "the end of her stream", closed(stream))
			kit.Eventually(t, "the end of her call", closed(call))
			holdsNothing := func() {
				t.Helper()
				equal(t, "session", session.member(), "")
				equal(t, "key, app and token", [3]int{ann.greets("agents/helper"), app.greets("agents/helper"), token.greets("agents/helper")}, [3]int{401, 401, 401})
				ann.with("").try("POST /invitations/accept", object{"token": invitation}).is(404)
				hersToo.try("GET /Users", nil).is(401)
			}
			holdsNothing()
			equal(t, "signing in", f.signsIn(employee("ann")), "removed")

			scim = f.owner.scim()
			if how == "removed" {
				equal(t, "a mere update", scim.setActive(userID, true).json("active"), "false")
				scim.setActive(userID, false).is(200)
			}
			equal(t, "reactivated", scim.setActive(userID, true).json("active"), "true")
			holdsNothing()
			equal(t, "her role", f.owner.roleOf("ann"), "member")
			f.signedIn(employee("ann"))
			fresh := f.holding("ann", object{"iat": time.Now().Add(2 * time.Second).Unix()})
			are(t, "her account's tools", fresh.host("helper", kit.New).Tools())
		})
	}
}
