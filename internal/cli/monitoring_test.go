package cli_test

import (
	"io"
	"net/http"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/app"
	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
)

func TestEveryMetricThatDeployNamesIsServedAndDocumented(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("some of the process's metrics are only Linux's")
	}
	address, both := kit.FreeAddress(t), filepath.Join(t.TempDir(), "both.pem")
	cert, key := selfSigned(t, address, time.Hour)
	write(t, both, cert+key)
	j := kit.Launch(t, kit.Servers{"up": new(kit.Server).Start(t).Entry()}, func(s *app.Settings) {
		s.Listen, s.TLS.CertFile, s.TLS.KeyFile = address, both, both
	})
	t.Setenv("JACKFIELD_URL", j.App().URL)
	t.Setenv("JACKFIELD_KEY", j.OwnerKey)
	t.Setenv("JACKFIELD_CA_FILE", both)
	kit.Eventually(t, "a call", func() bool { return do(t, "call up_read").status == 0 })
	req, _ := http.NewRequest(http.MethodGet, j.App().URL+"/metrics", nil)
	req.Header.Set("Authorization", "Bearer "+j.OwnerKey)
	resp, err := trusting(cert, address).Do(req)
	if err != nil {
		t.Fatal(err)
	}
	body, _ := io.ReadAll(resp.Body)
	served := string(body)
	if !strings.Contains(served, "\njackfield_database_up 1\n") {
		t.Fatal(served)
	}

	for _, file := range []string{"alerts.yml", "grafana-dashboard.json"} {
		names := regexp.MustCompile(`\b(jackfield|process|go)_\w+`).FindAllString(textIn(t, "../../deploy/"+file), -1)
		if len(names) == 0 {
			t.Error(file, "names no metric")
		}
		for _, name := range names {
			if !regexp.MustCompile(`\n`+name+`[ {]`).MatchString(served) && (name != "jackfield_data_free_bytes" || j.Settings.DatabaseURL == "") {
				t.Errorf("%s names %s, which is not served", file, name)
			}
		}
	}
	manual := textIn(t, "../../docs/monitoring.md")
	for _, match := range regexp.MustCompile(`# TYPE (jackfield_\w+)`).FindAllStringSubmatch(served, -1) {
		if !strings.Contains(manual, "`"+match[1]+"`") {
			t.Error("the manual lacks", match[1])
		}
	}
}
