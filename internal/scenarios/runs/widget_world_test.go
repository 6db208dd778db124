package runs

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/jackfield-mcp/jackfield/internal/app"
	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
)

const widgetSite = "https://shop.example"

func behindAProxy(s *app.Settings) { s.TrustedProxies = []string{"127.0.0.0/8"} }

// widgetGuest is a visitor's browser, on a page of widgetSite.
type widgetGuest struct {
	w              *platformWorld
	id             string
	token, address string
}

// newWidget makes one for an agent, with any further fields, and returns its first visitor.
func (w *platformWorld) newWidget(slug string, fields ...string) *widgetGuest {
	w.t.Helper()
	made := w.api("POST /widgets", `{`+strings.Join(append(fields, `"agent":"`+slug+`","origins":["`+widgetSite+`"]`), ",")+`}`)
	return &widgetGuest{w: w, id: made.text("id"), address: "192.0.2.1"}
}

func (g *widgetGuest) another(address string) *widgetGuest {
	return &widgetGuest{w: g.w, id: g.id, address: address}
}

func (g *widgetGuest) post(action, body string) kit.Reply {
	return g.w.HTTP("", http.MethodPost, "/widgets/"+g.id+"/"+action, body, "Origin", widgetSite, "Content-Type", "text/plain", "X-Forwarded-For", g.address)
}

func (g *widgetGuest) try(text string) kit.Reply {
	reply := g.post("messages", kit.JSON(map[string]string{"token": g.token, "text": text}))
	if reply.Status == http.StatusCreated {
		g.token = platformJSON(reply.Body).text("token")
	}
	return reply
}

func (g *widgetGuest) read() kit.Reply { return g.post("turns", `{"token":"`+g.token+`"}`) }

// ask returns the message's turn once that has ended.
func (g *widgetGuest) ask(text string) platformJSON {
	g.w.t.Helper()
	if reply := g.try(text); reply.Status != http.StatusCreated {
		g.w.t.Fatalf("%q was refused: %d %s", text, reply.Status, reply.Body)
	}
	events := strings.Split(strings.TrimSpace(g.read().Body), "data: ")
	return platformJSON(events[len(events)-1])
}

// widgetRefuses wants a refusal that holds nothing but its code and, for a 429, the time to wait.
func widgetRefuses(t *testing.T, reply kit.Reply, status int, code string) {
	t.Helper()
	var said map[string]any
	_ = json.Unmarshal([]byte(reply.Body), &said)
	if seconds, _ := said["retry_after"].(float64); status == http.StatusTooManyRequests && (seconds < 1 || seconds > 3601 || reply.Header.Get("Retry-After") != kit.JSON(seconds)) {
		t.Errorf("no time to wait in %s, %v", reply.Body, reply.Header)
	}
	if delete(said, "retry_after"); reply.Status != status || len(said) != 1 || said["code"] != code {
		t.Errorf("got %d %s, want %d %s", reply.Status, reply.Body, status, code)
	}
}
