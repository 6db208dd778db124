package scenarios

import (
	"net/http"
	"strings"
	"testing"

	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
)

func TestAConnectionsMetricsGoWithIt(t *testing.T) {
	t.Parallel()
	entry := new(kit.Server).Start(t).Entry()
	j := kit.Start(t, kit.Servers{"staying": entry, "leaving": entry})
	host := j.Host(kit.New)
	host.Call("staying_read", `{}`)
	host.Call("leaving_read", `{}`)
	metrics := func() string { return j.HTTP(j.OwnerKey, http.MethodGet, "/metrics", "").Body }
	contains(t, metrics(), `jackfield_calls_total{connection="leaving"`)

	j.SetServers(kit.Servers{"staying": entry})
	kit.Eventually(t, "its series to go", func() bool { return !strings.Contains(metrics(), "leaving") })
	contains(t, metrics(), `jackfield_calls_total{connection="staying",outcome="ok"} 1`)
}
