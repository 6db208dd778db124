package replicas

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/jackfield-mcp/jackfield/internal/app"
	"github.com/jackfield-mcp/jackfield/internal/model"
	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
)

// widgetModel spares this package the providers' libraries.
type widgetModel struct{ model.Driver }

func (widgetModel) Complete(context.Context, model.Request, func(model.Delta)) (model.Reply, error) {
	return model.Reply{Message: model.Message{Role: model.Assistant, Parts: []model.Part{{Kind: model.Text, Text: "Welcome."}}}, Stop: model.Finished}, nil
}

func TestAWidgetsLimitsAndConversationsHoldAcrossReplicas(t *testing.T) {
	t.Parallel()
	const site = "https://shop.example"
	address := new(kit.Server).Start(t).URL()
	f := kit.Replicas(t, 2, nil, func(s *app.Settings) {
		s.AllowedHosts, s.Drivers = []string{strings.Split(address, "/")[2]}, func(model.Endpoint) model.Driver { return widgetModel{} }
	})
	kit.API[any](f.Jackfield, http.MethodPost, "/models", `{"name":"main","provider":"openai-compatible","model":"m","base_url":"`+address+`"}`)
	kit.API[any](f.Jackfield, http.MethodPost, "/agents", `{"slug":"support","name":"Support","model":"main"}`)
	kit.API[any](f.Jackfield, http.MethodPost, "/agents/support/publish", "")
	path := "/widgets/" + kit.API[struct{ ID string }](f.Jackfield, http.MethodPost, "/widgets", `{"agent":"support","origins":["`+site+`"],"visitor_hourly":5}`).ID

	replies := make([]kit.Reply, 16)
	var sending sync.WaitGroup
	for i := range replies {
		sending.Go(func() {
			replies[i] = f.Each[i%2].HTTP("", http.MethodPost, path+"/messages", fmt.Sprintf(`{"text":"Hi %d"}`, i), "Origin", site)
		})
	}
	sending.Wait()
	statuses := map[int]int{}
	for i, reply := range replies {
		if statuses[reply.Status]++; reply.Status != http.StatusCreated {
			continue
		}
		token := kit.Field[string](json.RawMessage(reply.Body), "token")
		if got := f.Each[(i+1)%2].HTTP("", http.MethodPost, path+"/turns", `{"token":"`+token+`"}`, "Origin", site).Body; !strings.Contains(got, "Welcome.") || !strings.Contains(got, fmt.Sprintf(`"Hi %d"`, i)) {
			t.Errorf("the other replica gave %s", got)
		}
	}
	if statuses[http.StatusCreated] != 5 || statuses[http.StatusTooManyRequests] != 11 {
		t.Errorf("the statuses were %v", statuses)
	}
}
