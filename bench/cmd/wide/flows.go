package main

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"net/http"
)

// widgetOrigin is only named: nothing dials it.
const widgetOrigin = "https://shop.invalid"

// timeEntrances times what is sent from outside, without a key.
func (s *site) timeEntrances() {
	for _, what := range []string{"look", "messages"} {
		s.time("POST /widgets/{id}/"+what, func() action {
			route, body := s.expand("POST /widgets/$widget/"+what), s.expand(`{"text":"$query"}`)
			return func() []byte {
				text, _ := s.send(route, body, http.Header{"Origin": {widgetOrigin}})
				return text
			}
		})
	}
	s.time("POST /hooks/{id}", func() action {
		mac := hmac.New(sha256.New, []byte(s.api(s.expand("POST /webhook-triggers/$trigger/secret"), "").Secret))
		route, body := s.expand("POST /hooks/$trigger"), s.expand(`{"id":"$n","text":"$text"}`)
		_, _ = mac.Write([]byte(body))
		header := http.Header{"Content-Type": {"application/json"}, "X-Hub-Signature-256": {fmt.Sprintf("sha256=%x", mac.Sum(nil))}}
		return func() []byte {
			text, _ := s.send(route, body, header)
			return text
		}
	})
}
