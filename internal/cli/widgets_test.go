package cli_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/jackfield-mcp/jackfield/internal/app"
	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
)

func TestWidgetsFromTheCommandLine(t *testing.T) {
	address := new(kit.Server).Start(t).URL()
	j := kit.Start(t, nil, func(s *app.Settings) { s.AllowedHosts = []string{strings.Split(address, "/")[2]} })
	t.Setenv("JACKFIELD_URL", j.URL)
	t.Setenv("JACKFIELD_KEY", j.OwnerKey)
	kit.API[any](j, http.MethodPost, "/models", `{"name":"main","provider":"openai-compatible","model":"m","base_url":"`+address+`"}`)
	do(t, "agents create helper --name Helper --model main").expect(t, 0, ``)
	do(t, "agents publish helper").expect(t, 0, ``)

	do(t, "widgets create helper --origins shop.example").expect(t, 1, `not a site's origin`)
	do(t, "widgets create helper --origins https://shop.example,https://b.example --monthly-usd 25").expect(t, 0, `<script src="`+j.URL+`/widgets/wgt_\w+/widget.js" async></script>`)
	do(t, "widgets update Helper --enabled=false --visitor-hourly 5").expect(t, 0, `Helper +helper +https://shop.example, ?https://b.example +no `)
	do(t, "widgets get Helper").expect(t, 0, `widget\.js`)
	do(t, "widgets delete Helper").expect(t, 0, ``)
	do(t, "widgets list").expect(t, 0, `No widgets`)
}
