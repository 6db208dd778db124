package mailbox_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/jackfield-mcp/jackfield/internal/mailbox"
	"github.com/jackfield-mcp/jackfield/internal/plaintext"
)

func multipart(kind string, parts ...string) string {
	boundary := fmt.Sprint("b", len(strings.Join(parts, "")), kind)
	return "Content-Type: multipart/" + kind + "; boundary=" + boundary + "\n\n--" + boundary + "\n" + strings.Join(parts, "\n--"+boundary+"\n") + "\n--" + boundary + "--\n"
}

const (
	plain = "Content-Type: text/plain\n\n"
	html  = "Content-Type: text/html\n\n"
)

var messages = []struct {
	name, source, want string
	isPartial          bool
}{
	{"no type", "subject: Hello\n there\nX-Other: no\n\nOne\nTwo\n", "Subject: Hello there\n\nOne\nTwo", false},
	{
		"Latin-2", "From: =?iso-8859-2?Q?=A3ucja?= <l@example.com>\nContent-Type: text/plain; charset=ISO-8859-2\nContent-Transfer-Encoding: quoted-printable\n\n=BF=F3=\n=B3w",
		"From: Łucja <l@example.com>\n\nżółw", false,
	},
	{"Japanese", "Content-Type: text/plain; charset=iso-2022-jp\n\n\x1b$BF|K\\\x1b(B", "\n日本", false},
	{"Chinese", "Content-Type: TEXT/PLAIN; charset=\"gb2312\"\nContent-Transfer-Encoding: base64\n\nxOO6\nww==\n", "\n你好", false},
	{"a byte order mark", "Content-Type: text/plain; charset=utf-8\n\n\ufeffHi", "\nHi", false},
	{"a line break in a subject", "Subject: =?utf-8?Q?Hi=0AFrom:_boss?=\n\nText", "Subject: Hi From: boss\n\nText", false},
	{"only HTML", html + "<style>p{}</style><h1>Order</h1><p>Fish &amp; chips<br>twice<script>x()</script>", "\nOrder\n\nFish & chips\ntwice", false},
	{"alternatives", multipart("alternative", plain+"Plain", multipart("related", html+"<b>Rich</b>", "Content-Type: image/png\n\nx")), "Attachment, not included: unnamed (image/png)\n\nPlain", false},
	{"an empty plain alternative", multipart("alternative", plain+" ", html+"<b>Rich</b>"), "\nRich", false},
	{"a list's footer", multipart("mixed", html+"<b>Rich</b>", plain+"Footer"), "\nRich\n\nFooter", false},
	{
		"attachments", multipart("mixed", plain+"See these", "Content-Disposition: attachment; filename*=utf-8''za%C5%BC.txt\n\nNot shown",
			"Content-Type: application/pdf; name=\"=?utf-8?Q?=C4=87.pdf?=\"\n\nx", "Content-Type: message/rfc822\n\nSubject: Inner\n\nx"),
		"Attachment, not included: zaż.txt (text/plain)\nAttachment, not included: ć.pdf (application/pdf)\nAttachment, not included: unnamed (message/rfc822)\n\nSee these", false,
	},
	{"malformed parameters", "Content-Type: text/html; charset\n\n<p>Hi", "\nHi", false},
	{"an unknown charset", "Subject: =?x-none?Q?a?=\nContent-Type: text/plain; charset=x-none\n\nHi", "Subject: =?x-none?Q?a?=\n\nHi", true},
	{"an undeclared charset", plain + "caf\xe9", "\ncaf\ufffd", true},
	{"no last boundary", "Content-Type: multipart/mixed; boundary=b\n\n--b\n\nFirst\n--b\n\nSecond", "\nFirst\n\nSecond", true},
	{"no header", "Dear all\n\nHi", "\n", true},
}

func TestMailAsItIsReallySent(t *testing.T) {
	t.Parallel()
	for _, c := range messages {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			if got := mailbox.Parse(strings.NewReader(strings.ReplaceAll(c.source, "\n", lineEnd))); got.String() != c.want || got.IsPartial != c.isPartial {
				t.Errorf("%s: got %q, partial: %v; want %q", c.name, got, got.IsPartial, c.want)
			}
		}
	}
}

func TestAMessagesPartsAreBounded(t *testing.T) {
	t.Parallel()
	deep := plain + "Deep"
	for range 100 {
		deep = multipart("mixed", deep)
	}
	for name, source := range map[string]string{
		"deep": deep, "long": plain + strings.Repeat("x", 3<<20), "wide": multipart("mixed", strings.Split(strings.Repeat("Content-Type: a/b\n\nx|", 5000), "|")...),
	} {
		if got := mailbox.Parse(strings.NewReader(source)); !got.IsPartial || len(got.Text) > 1<<20 || len(got.Attachments) > 200 {
			t.Errorf("%s: got %d bytes and %d attachments, partial: %v", name, len(got.Text), len(got.Attachments), got.IsPartial)
		}
	}
}

func TestEncodedTextComesBack(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`\pL[\pL\pN\n =-]*\pL`).Draw(t, "text")
		source := "Content-Type: text/plain; charset=utf-8\nContent-Transfer-Encoding: base64\n\n" + base64.StdEncoding.EncodeToString([]byte(text))
		for _, kind := range rapid.SliceOfN(rapid.SampledFrom([]string{"mixed", "alternative", "related"}), 0, 5).Draw(t, "nesting") {
			source = multipart(kind, source)
		}
		if got := mailbox.Parse(strings.NewReader(source)); got.Text != text || got.IsPartial {
			t.Fatalf("got %+v", got)
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, c := range messages {
		f.Add(c.source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		got := mailbox.Parse(strings.NewReader(source))
		if !plaintext.Is(got.String()) || strings.ContainsAny(strings.Join(append(got.Headers, got.Attachments...), ""), "\r\n") {
			t.Errorf("got %q", got)
		}
	})
}

func TestAHostedServicesTokensAreOnlyForItsMail(t *testing.T) {
	t.Parallel()
	const google, tenant, own = "https://accounts.google.com", "https://login.microsoftonline.com/a-tenant/v2.0", "https://auth.example.com"
	for _, c := range [][3]string{
		{"imap.gmail.com", "", google}, {"outlook.office365.com", tenant, tenant}, {"imap.example.com", own, own},
		{"imap.example.com", google, ""}, {"imap.example.com", "https://ACCOUNTS.google.com.:443/", ""}, {"imap.gmail.com.example.com", google, ""},
		{"imap.gmail.com", tenant, ""}, {"imap.gmail.com", own, ""}, {"imap.example.com", "", ""}, {"imap.example.com", "auth.example.com", ""},
	} {
		if service, err := mailbox.ServiceOf(c[0], c[1]); service.Issuer != c[2] || (err != nil) != (c[2] == "") {
			t.Errorf("%v: got %q and %v", c, service.Issuer, err)
		}
	}
}
