package widget

import "testing"

var originCases = map[string]string{
	"https://www.example.com":       "https://www.example.com",
	"HTTPS://WWW.Example.com:443/":  "https://www.example.com",
	"http://example.com:80":         "http://example.com",
	"http://example.com:443":        "http://example.com:443",
	"http://localhost:03000":        "http://localhost:3000",
	"http://127.0.0.1:8080":         "http://127.0.0.1:8080",
	"http://[0:0:0:0:0:0:0:1]:8080": "http://[::1]:8080",
	"https://straße.example":        "https://xn--strae-oqa.example",
	"https://my_app.pr--1.example":  "https://my_app.pr--1.example",

	"": "", "*": "", "null": "", "example.com": "", "https://": "", "https://*.example.com": "", "https://example.com/shop": "", "https://example.com?a": "",
	"https://user@example.com": "", "ftp://example.com": "", "file:///index.html": "", "https:example.com": "", "https://example.com:70000": "",
	"https://a.example,https://b.example": "", "https://a..example": "", "http://[fe80::1%25eth0]": "", "https://a\x00b": "", "https://a<b.example": "",
	"http://a\x98.example": "", "http://a%98.example": "",
}

func TestAnOriginIsKeptAsABrowserSendsIt(t *testing.T) {
	for text, want := range originCases {
		if got, ok := parseOrigin(text); ok != (want != "") || ok && got != want {
			t.Errorf("%q gave %q, %t; want %q", text, got, ok, want)
		}
	}
}

func FuzzAStoredOriginStaysAsItIs(f *testing.F) {
	for text := range originCases {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if origin, ok := parseOrigin(text); ok {
			if again, ok := parseOrigin(origin); !ok || again != origin {
				t.Errorf("%q gave %q, and that %q, %t", text, origin, again, ok)
			}
		}
	})
}
