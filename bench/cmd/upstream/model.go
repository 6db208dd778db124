package main

import (
	"encoding/json"
	"fmt"
	"net/http"
)

// complete stands in for an OpenAI-compatible model. It passes what a person says to the tool up_note, and then says "Done."
func complete(w http.ResponseWriter, r *http.Request) {
	var chat struct {
		Messages []struct {
			Role    string
			Content json.RawMessage
		}
	}
	if json.NewDecoder(r.Body).Decode(&chat) != nil || len(chat.Messages) == 0 {
		http.Error(w, "bad request", http.StatusBadRequest)
		return
	}
	delta, reason := `"content":"Done."`, "stop"
	if last := chat.Messages[len(chat.Messages)-1]; last.Role == "user" {
		arguments, _ := json.Marshal(`{"message":` + string(last.Content) + `}`) // A string always marshals.
		delta = `"tool_calls":[{"index":0,"id":"call_1","type":"function","function":{"name":"up_note","arguments":` + string(arguments) + `}}]`
		reason = "tool_calls"
	}
	w.Header().Set("Content-Type", "text/event-stream")
	_, _ = fmt.Fprintf(w, `data: {"id":"1","object":"chat.completion.chunk","choices":[{"index":0,"delta":{"role":"assistant",%s},"finish_reason":%q}]}`+
		"\n\ndata: [DONE]\n\n", delta, reason)
}
