package redact_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/jackfield-mcp/jackfield/internal/redact"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// The numbers are the usual examples of their formats, and the tokens are made up.
var examples = map[redact.Kind][]string{
	redact.Token: {
		"AKIA" + "Q7EXAMPLE2ZXW4PM", "ghp_" + strings.Repeat("a1B", 12), "sk-proj-" + strings.Repeat("x9Y_", 12), "xoxb-" + "1234567890-aB3dE6gH9jK2mN5pQ8sT",
		"sk_live_" + strings.Repeat("4eC", 8), "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2lnbmF0dXJl",
		"xoxe-" + "1-" + strings.Repeat("A1", 73), "doo_v1_" + strings.Repeat("a1", 32), "shppa_" + strings.Repeat("a1", 16), "rk_prod_" + strings.Repeat("4eC", 8),
		"hvb." + strings.Repeat("a1B", 46), "hooks.slack.com/" + "triggers/T0/1/" + strings.Repeat("a1", 16),
		"gsk_" + strings.Repeat("a1Bc", 13), "r8_" + strings.Repeat("a1B-c2D_e", 4) + "f", "sbp_" + strings.Repeat("a1", 20), "whsec_" + strings.Repeat("a1+B/c2D", 5) + "e3E=",
		"GOCSPX-" + strings.Repeat("a1B-c_D", 4), "xai-" + strings.Repeat("a1B_c", 16), "ya29." + strings.Repeat("a1B-c_D", 20),
	},
	redact.PrivateKey: {"-----BEGIN RSA PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\n\nMIIB+w/A==\n-----END RSA PRIVATE KEY-----", "-----BEGIN PRIVATE KEY-----\nMIIB\nAAAA"},
	redact.Email:      {"ann@example.com", "o'neil+tag@mail.example.co.uk", "łukasz@żółw.pl"},
	redact.Phone:      {"+48 601 234 567", "+14155552671", "+1 (415) 555-2671", "+49 (0)30 1234567", "(415) 555-2671", "415-555-2671"},
	redact.Card:       {"4111111111111111", "5555 5555 5555 4444", "3782-822463-10005", "2223003122003222"},
	redact.IBAN:       {"DE89370400440532013000", "GB82 WEST 1234 5698 7654 32", "PL61 1090 1014 0000 0712 1981 2874", "NO9386011117947"},
	redact.NationalID: {"123-45-6789", "AB 12 34 56 C", "12345678Z", "X1234567L", "529.982.247-25"},
}

func redacted(value wire.Raw) wire.Raw { return redact.AllKinds().Redact("", value) }

func TestEachKindIsFoundThroughAnyEscapes(t *testing.T) {
	for _, kind := range redact.AllKinds() {
		for _, example := range examples[kind] {
			survivesLayers(t, "é \"is\"\n"+example+". OK", "é \"is\"\n[redacted:"+string(kind)+"]. OK", redacted)
			if got := (redact.Kinds{kind}).First("", wire.String(example)); got != kind {
				t.Errorf("%s is %q", example, got)
			}
		}
	}
}

func TestLookAlikesStay(t *testing.T) {
	for _, text := range []string{
		"4111111111111112", "0.4111111111111111", "1767225600000", "1234567890123456789", "DE89370400440532013001", "000-12-3456", "12345678A", "529.982.247-26",
		"2026-03-14T09:26:53+01:00", "192.168.100.200", "3f2b8c1e-5d4a-4111-1111-111111111111", "978-3-16-148410-0", "+52.2296756", "44051401359", "601234567",
		"phone bought 2026-03-14", "hotel 60123456", "logo@2x.png", "react@18.2.0", "@types/node", "git@github.com:a/b.git", "https://example.com:8080/a@b",
		"sk-learn-is-a-library-for-machine-learning", "task-0123456789abcdef0123456789abcdef", "ASIAPACIFIC", "-----BEGIN PUBLIC KEY-----\nMIIB\n-----END PUBLIC KEY-----",
	} {
		if got := redacted(wire.String(text)); string(got) != string(wire.String(text)) {
			t.Errorf("%s became %s", text, got)
		}
	}
}

func TestTheShapeOfJSONSurvives(t *testing.T) {
	image := `{"data":"` + strings.Repeat("AAAA", 64) + `/4111111111111111/A=="}`
	for given, want := range map[string]string{
		`{"card": 4111111111111111, "id": 9007199254740995}`:         `{"card": "[redacted:card]", "id": 9007199254740995}`,
		`"{\"card\":4111111111111111}"`:                              `"{\"card\":\"[redacted:card]\"}"`,
		`{"a@example.com":1,"b@example.com":2}`:                      `{"[redacted:email]":1,"[redacted:email 2]":2}`,
		`"Got: {\"to\":\"x\\nann@example.com\"}"`:                    `"Got: {\"to\":\"x\\n[redacted:email]\"}"`,
		`{"pesel":"44051401359","homePhone":["601 234 567"]}`:        `{"pesel":"[redacted:national_id]","homePhone":["[redacted:phone]"]}`,
		`"Steuer-ID: 86 095 742 719, SSN 123456789, tel. 601234567"`: `"Steuer-ID: [redacted:national_id], SSN [redacted:national_id], tel. [redacted:phone]"`,
		`"BE68 5390 0754 7034 BIC postgres://app:pw@db/x"`:           `"[redacted:iban] BIC postgres://app:[redacted:token]@db/x"`,
		image: image,
	} {
		if got := string(redacted(wire.Raw(given))); got != want {
			t.Errorf("%s\n got %s\nwant %s", given, got, want)
		}
	}
}

// A search that began again at each repetition would not end before the test's time does.
func TestRepetitiveTextIsReadOnce(t *testing.T) {
	for _, unit := range []string{"eyJ-", "sk-", "a@", "a", "://", "-----BEGIN PRIVATE KEY-----", `\`, "1", "[", `","`} {
		value := wire.String(strings.Repeat(unit, (1<<20)/len(unit)))
		if got := redacted(value); len(got) != len(value) {
			t.Errorf("%q changed", unit)
		}
	}
}

func FuzzRedact(f *testing.F) {
	for _, list := range examples {
		f.Add(`{"k":` + string(wire.String(string(wire.Strings(list)))) + `,"tel":[6012345678]}`)
	}
	f.Fuzz(func(t *testing.T, text string) {
		value := validOrQuoted(text)
		got := redacted(value)
		if !json.Valid(got) {
			t.Fatalf("not JSON: %s", got)
		}
		if found := redact.AllKinds().First("", value) != ""; found == (string(got) == string(value)) {
			t.Errorf("found is %t, but the result is %s", found, got)
		}
		if inner := wire.StringOf(value); wire.Raw(inner).Kind() == '{' && json.Valid([]byte(inner)) && !json.Valid([]byte(wire.StringOf(got))) {
			t.Errorf("the JSON inside is broken: %s", got)
		}
	})
}

func BenchmarkRedact(b *testing.B) {
	value := largeResult()
	for name, kinds := range map[string]redact.Kinds{"secrets": {redact.Token, redact.PrivateKey}, "all": redact.AllKinds()} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(value)))
			for b.Loop() {
				kinds.Redact("", value)
			}
		})
	}
}
