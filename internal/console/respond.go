package console

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"

	"github.com/a-h/templ"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
)

// show answers with a page in the console's frame.
func (v *visit) show(title string, content templ.Component) error {
	return v.showWith(http.StatusOK, title, content)
}

func (v *visit) showWith(status int, title string, content templ.Component) (err error) {
	ctx, f := v.r.Context(), frame{Title: title, Notice: v.takeNotice()}
	if f.Me, err = v.Directory.Me(ctx, v.actor); err != nil {
		return err
	}
	if f.Organizations, err = v.Directory.Organizations(ctx, v.actor); err != nil {
		return err
	}
	f.Counts = map[string]int{}
	if f.Counts["/approvals"], err = v.Approvals.Waiting(ctx, v.actor, maxCount); err != nil {
		return err
	}
	if f.Counts["/notices"], err = v.Notices.Unread(ctx, v.actor, maxCount); err != nil {
		return err
	}
	return v.render(status, framed(f, content))
}

// showAlone answers with a card in the middle of an empty page, as for signing in.
func (v *visit) showAlone(title string, content templ.Component) error {
	return v.render(http.StatusOK, alone(frame{Title: title, Notice: v.takeNotice()}, content))
}

// showPart answers with a piece for a page's script to put in place.
func (v *visit) showPart(content templ.Component) error { return v.render(http.StatusOK, content) }

func (v *visit) render(status int, content templ.Component) error {
	var page bytes.Buffer
	if err := content.Render(v.r.Context(), &page); err != nil {
		return err
	}
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.w.WriteHeader(status)
	_, _ = page.WriteTo(v.w) // A browser that has left needs no report.
	return nil
}

// redirect sends the browser to a path of the console, which shows the notice, if any.
func (v *visit) redirect(path string, notice phrase, args ...any) error {
	v.leaveNotice(notice, args...)
	return v.sendTo(link(v.r.Context(), path))
}

// sendTo sends the browser to any address, which the caller must have checked.
func (v *visit) sendTo(address string) error {
	if v.isPartial() {
		v.w.Header().Set("Hx-Redirect", address)
		v.w.WriteHeader(http.StatusNoContent)
	} else {
		v.w.Header().Set("Location", address)
		v.w.WriteHeader(http.StatusSeeOther)
	}
	return nil
}

// reload has the page that sent a form drawn again where it is.
func (v *visit) reload(notice phrase, args ...any) error {
	if !v.isPartial() {
		return v.redirect(v.cameFrom(), notice, args...)
	}
	v.leaveNotice(notice, args...)
	v.w.Header().Set("Hx-Refresh", "true")
	v.w.WriteHeader(http.StatusNoContent)
	return nil
}

// cameFrom returns the path of the page that made the request.
func (v *visit) cameFrom() string {
	from, err := url.Parse(v.r.Referer())
	if err != nil {
		return "/"
	}
	return localPath(strings.TrimPrefix(from.RequestURI(), v.PublicURL.EscapedPath()))
}

// localPath returns a path that someone supplied, or "/" if a browser could take it for another site's address.
func localPath(path string) string {
	if _, err := url.ParseRequestURI(path); err != nil || path[0] != '/' || strings.HasPrefix(path, "//") || strings.Contains(path, `\`) {
		return "/"
	}
	return path
}

func (v *visit) askToSignIn() error {
	next := v.r.URL.RequestURI()
	if v.isPartial() || v.r.Method != http.MethodGet {
		next = v.cameFrom()
	}
	if next == "/" {
		next = ""
	}
	return v.redirect(withQuery("/sign-in", url.Values{}, "next", next), "")
}

// problem is one refusal, for a page's script to show beside its field.
type problem struct {
	Field   string `json:"field"`
	Message string `json:"message"`
}

func (v *visit) problemsOf(err error) (problems []problem) {
	if fault.KindOf(err) == "" && v.r.Context().Err() == nil {
		v.Logger.Error("a request failed", "error", err)
		err = db.Outage(err)
	}
	for _, f := range fault.All(err) {
		problems = append(problems, problem{f.Field, explain(v.r.Context(), f)})
	}
	if len(problems) > 0 {
		return problems
	}
	return []problem{{Message: t(v.r.Context(), "Jackfield failed; its log says why.")}}
}

// fail leaves a form as it was typed, and has the reasons shown in it; a page that cannot be drawn is replaced by them.
func (v *visit) fail(err error) {
	status, problems := fault.HTTPStatus(db.Outage(err)), v.problemsOf(err)
	if v.isPartial() {
		v.w.Header().Set("Content-Type", "application/json")
		v.w.WriteHeader(status)
		_ = json.NewEncoder(v.w).Encode(problems)
		return
	}
	title := t(v.r.Context(), failureTitle(status))
	if v.actor == nil || v.showWith(status, title, failure(title, problems)) != nil {
		_ = v.render(status, alone(frame{Title: title}, failure(title, problems)))
	}
}

func failureTitle(status int) phrase {
	switch status {
	case http.StatusNotFound:
		return "Not found"
	case http.StatusForbidden:
		return "You cannot open this"
	}
	return "That did not work"
}
