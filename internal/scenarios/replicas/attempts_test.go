package replicas

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/jackfield-mcp/jackfield/internal/app"
	"github.com/jackfield-mcp/jackfield/internal/testkit"
)

// triesUntilRefused goes round the replicas. It gives up where each would still allow more if it counted alone.
func triesUntilRefused(t *testing.T, f *testkit.Fleet, burst int, isRefused func(*testkit.Jackfield) bool) {
	t.Helper()
	for try := range burst * len(f.Each) {
		if isRefused(f.Each[try%len(f.Each)]) {
			if try < burst {
				t.Errorf("try %d of a burst of %d was refused", try+1, burst)
			}
			return
		}
	}
	t.Errorf("each replica allows a burst of %d", burst)
}

func TestAttemptsAreCountedForAllReplicasTogether(t *testing.T) {
	t.Parallel()
	provider := new(testkit.IdentityProvider).Start(t)
	f := testkit.Replicas(t, 3, nil, func(s *app.Settings) { s.AllowedHosts = []string{provider.Host} })

	t.Run("passwords", func(t *testing.T) {
		triesUntilRefused(t, f, 5, func(j *testkit.Jackfield) bool {
			return j.Visitor().Post("/sign-in", "email", "ann@example.com", "password", "not her password").Status == http.StatusTooManyRequests
		})
	})
	t.Run("registrations", func(t *testing.T) {
		triesUntilRefused(t, f, 30, func(j *testkit.Jackfield) bool {
			return j.HTTP("", http.MethodPost, "/oauth/register", `{}`).Status == http.StatusTooManyRequests
		})
	})
	t.Run("test notices", func(t *testing.T) {
		triesUntilRefused(t, f, 5, func(j *testkit.Jackfield) bool {
			return j.HTTP(j.OwnerKey, http.MethodPost, "/api/v1/me/notices/test", "").Status == http.StatusTooManyRequests
		})
	})
	t.Run("returns from a provider", func(t *testing.T) {
		testkit.API[any](f.Jackfield, http.MethodPatch, "/sso", testkit.JSON(map[string]any{
			"issuer": provider.Issuer, "client_id": testkit.ProviderClientID, "client_secret": testkit.ProviderSecret, "default_role": "member",
		}))
		arrive := func(j *testkit.Jackfield, code string) (location string) {
			v := j.Visitor()
			begun := v.Post("/sso/" + j.App().Install.OrgID)
			callback, err := url.Parse(provider.Authorize(begun.Header.Get("Location"), map[string]any{"sub": "ann", "email": "ann@example.com", "email_verified": true}))
			if err != nil {
				t.Fatal(err)
			}
			ticket, _, _ := strings.Cut(begun.Header.Get("Set-Cookie"), ";")
			v.Header.Set("Cookie", ticket)
			return v.Get(strings.Replace(callback.RequestURI(), "code=", "code="+code, 1)).Header.Get("Location")
		}
		for _, j := range f.Each { // These do not count.
			if location := arrive(j, ""); strings.Contains(location, "refused") {
				t.Fatal(location)
			}
		}
		triesUntilRefused(t, f, 30, func(j *testkit.Jackfield) bool { return strings.Contains(arrive(j, "wrong"), "refused=too_many") })
	})
}
