package console

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/connection"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
)

// signInProblemCookie carries a failure to the servers page. In the address, anyone could have written it.
const signInProblemCookie = "sign_in_problem"

func (c *console) serveClientDocument(w http.ResponseWriter, r *http.Request) {
	self := c.Connections.Self()
	if self.DocumentURL == "" {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "public, max-age=3600")
	_ = json.NewEncoder(w).Encode(self.Document())
}

// completeServerSignIn is where a provider sends the browser back to.
func completeServerSignIn(ctx context.Context, v *visit) error {
	v.w.Header().Set("Referrer-Policy", "no-referrer")
	if key := v.r.Header.Get("Authorization"); key != "" && v.actor == nil {
		return completeWithKey(ctx, v, key)
	}
	if v.actor == nil {
		address, signIn := v.Connections.Self().RedirectURL+"?"+v.r.URL.RawQuery, link(ctx, "/sign-in", "next", v.r.URL.RequestURI())
		return v.render(http.StatusUnauthorized, alone(frame{Title: t(ctx, "One more step")}, callbackWithoutSession(address, signIn)))
	}
	c, err := v.Connections.Complete(ctx, v.actor, v.r.URL.Query())
	if err != nil {
		v.setCookie(signInProblemCookie, v.problemsOf(worded(ctx, err))[0].Message, time.Minute)
		return v.redirect(withQuery("/mcp-servers", url.Values{}, "sign_in_failed", c.ID), "")
	}
	return v.redirect(withQuery("/mcp-servers", url.Values{}, "signed_in", c.ID), "")
}

// completeWithKey serves a script that follows the provider's redirect itself.
func completeWithKey(ctx context.Context, v *visit, authorization string) error {
	actor, err := v.Directory.Authenticate(ctx, authorization)
	var c connection.View
	if err == nil {
		c, err = v.Connections.Complete(ctx, actor, v.r.URL.Query())
	}
	if err != nil {
		http.Error(v.w, v.problemsOf(err)[0].Message, fault.HTTPStatus(db.Outage(err)))
		return nil
	}
	return v.redirect(withQuery("/mcp-servers", url.Values{}, "signed_in", c.ID), "")
}

// signInOutcome is how the sign-in that led to the servers page ended. The connection may be unknown.
type signInOutcome struct {
	connection.View
	Problem string
}

func (v *visit) signInOutcome(ctx context.Context) (o signInOutcome) {
	id := v.query("signed_in")
	if o.Problem = v.cookie(signInProblemCookie); o.Problem != "" {
		v.setCookie(signInProblemCookie, "", 0)
		id = v.query("sign_in_failed")
	}
	if id != "" {
		o.View, _ = v.Connections.Get(ctx, v.actor, id) // If it has gone, there is nothing to offer.
	}
	return o
}
