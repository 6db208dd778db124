package main

import "net/http"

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
}
