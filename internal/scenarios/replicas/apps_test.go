package replicas

import (
	"encoding/json"
	"net/http"
	"net/url"
	"testing"

	"golang.org/x/oauth2"

	"github.com/jackfield-mcp/jackfield/internal/authserver"
	"github.com/jackfield-mcp/jackfield/internal/testkit"
)

func TestReplicasAgreeOnWhichOfAnAppsTokensWork(t *testing.T) {
	t.Parallel()
	f := testkit.Replicas(t, 2, nil)
	var issued []string
	redeem := func(form url.Values) (refreshToken string) {
		form.Set("client_id", authserver.CommandLineID)
		reply := json.RawMessage(f.Each[0].HTTP("", http.MethodPost, authserver.TokenPath, form.Encode(), "Content-Type", "application/x-www-form-urlencoded").Body)
		issued = append(issued, testkit.Field[string](reply, "access_token"))
		return testkit.Field[string](reply, "refresh_token")
	}
	statusAt := func(j *testkit.Jackfield, token string) int {
		return j.HTTP(token, http.MethodGet, "/api/v1/me", "").Status
	}
	want := func(status, nth int) {
		t.Helper()
		for i, j := range f.Each {
			if got := statusAt(j, issued[nth]); got != status {
				t.Errorf("token %d of %d gets %d at replica %d, want %d", nth+1, len(issued), got, i, status)
			}
		}
	}

	verifier := oauth2.GenerateVerifier()
	request := url.Values{
		"client_id": {authserver.CommandLineID}, "response_type": {"code"}, "resource": {f.Settings.PublicURL + authserver.APIResource},
		"code_challenge": {oauth2.S256ChallengeFromVerifier(verifier)}, "code_challenge_method": {"S256"},
	}
	answer, _ := url.Parse(testkit.API[authserver.AppAnswer](f.Each[1], http.MethodPost, "/apps", testkit.JSON(authserver.Consent{URL: "?" + request.Encode()})).RedirectURL)
	refreshToken := redeem(url.Values{"grant_type": {"authorization_code"}, "code": answer.Query()["code"], "code_verifier": {verifier}})
	for range 32 {
		want(http.StatusOK, 0)
		refreshToken = redeem(url.Values{"grant_type": {"refresh_token"}, "refresh_token": {refreshToken}})
	}
	want(http.StatusUnauthorized, 0)
	want(http.StatusOK, 1)

	f.SQL(`WITH dropped AS (DELETE FROM app_tokens) DELETE FROM signals`)
	testkit.Eventually(t, "the refusal, with the signal lost", func() bool { return statusAt(f.Each[1], issued[1]) == http.StatusUnauthorized })
}
