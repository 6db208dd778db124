package redact

import (
	"bytes"
	"regexp"
	"strings"
)

// tokenFormat is a vendor's prefix, and what follows it.
type tokenFormat struct {
	prefix string
	least  int    // characters after the prefix
	others string // that may be among them, besides letters and digits
}

var tokenFormats = func() (byInitial [256][]tokenFormat) {
	for _, f := range []tokenFormat{
		{"AKIA ASIA", 16, ""}, // AWS
		{"ghp_ gho_ ghu_ ghs_ ghr_ npm_ hf_ gsk_", 30, ""},
		{"github_pat_ sbp_ dop_v1_ doo_v1_ dor_v1_ lin_api_ ntn_ shpat_ shpss_ shpca_ shppa_", 30, "_"},
		{"whsec_", 30, "+/="}, // Standard Webhooks writes it in base64.
		{"sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_ rk_prod_", 16, ""}, // Stripe
		{"glpat- glrt- xoxb- xoxp- xoxa- xoxe- xoxr- xoxs- xapp- GOCSPX-", 20, "_-"},
		{"sk- AIza pypi- xai- r8_", 30, "_-"},
		{"ya29. SG. hvs. hvb. eyJ", 30, "_-."}, // The last is a JSON Web Token.
		{"hooks.slack.com/services/ hooks.slack.com/workflows/ hooks.slack.com/triggers/", 30, "/"},
	} {
		for prefix := range strings.FieldsSeq(f.prefix) {
			byInitial[prefix[0]] = append(byInitial[prefix[0]], tokenFormat{prefix, f.least, f.others})
		}
	}
	return byInitial
}()

func (f tokenFormat) fits(body []byte) bool {
	if len(body) < f.least {
		return false
	}
	switch f.prefix {
	case "AKIA", "ASIA":
		return len(body) == f.least && bytes.Equal(body, bytes.ToUpper(body))
	case "eyJ":
		return bytes.Count(body, []byte(".")) >= 2
	}
	// A long name may begin like a token, but it is made of words.
	const longestWord = 15
	for word := range bytes.FieldsFuncSeq(body, func(r rune) bool { return !isAlnum(byte(r)) }) {
		if len(word) > longestWord {
			return true
		}
	}
	return bytes.ContainsAny(body, "0123456789") && !bytes.Equal(body, bytes.ToLower(body))
}

func tokensIn(text []byte) (found []span) {
	const longestRetry = 64 // A longer run that is no token is not read again from each of its parts.
	for i := 0; i < len(text); i++ {
		if i > 0 && isAlnum(text[i-1]) {
			continue
		}
		for _, f := range tokenFormats[text[i]] {
			body := i + len(f.prefix)
			if body > len(text) || string(text[i:body]) != f.prefix {
				continue
			}
			end := endOfRun(text, body, f.others)
			if token := bytes.TrimRight(text[body:end], "."); f.fits(token) {
				found, i = append(found, span{start: i, end: body + len(token), kind: Token}), end-1
			} else if end-body > longestRetry {
				i = end - 1
			}
			break
		}
	}
	return found
}

// passwordsIn finds those of addresses such as postgres://app:password@host.
func passwordsIn(text []byte) (found []span) {
	for at := indexFrom(text, 0, "://"); at >= 0; at = indexFrom(text, at, "://") {
		at += len("://")
		authority := text[at:endOfRun(text, at, "-._~%!$&*+=:@")]
		if colon, end := bytes.IndexByte(authority, ':'), bytes.LastIndexByte(authority, '@'); colon >= 0 && colon+1 < end {
			found = append(found, span{start: at + colon + 1, end: at + end, kind: Token})
		}
	}
	return found
}

var (
	keyBegins = regexp.MustCompile(`^-----BEGIN [A-Z0-9 ]{0,24}PRIVATE KEY( BLOCK)?-----`)
	keyEnds   = regexp.MustCompile(`^-----END [A-Z0-9 ]{1,48}-----`)
)

// privateKeysIn finds PEM blocks, also those that are cut short or whose lines have been numbered or quoted.
func privateKeysIn(text []byte) (found []span) {
	const dashes, longestLine, longestKey = "-----", 80, 16 << 10
	line := func(at int) []byte { return text[at:min(len(text), at+longestLine)] }
	for at := indexFrom(text, 0, dashes+"BEGIN "); at >= 0; {
		end := at + len(dashes)
		if first := keyBegins.Find(line(at)); first != nil {
			body := at + len(first)
			if end = indexFrom(text, body, dashes); end >= 0 && end-body < longestKey && keyEnds.Match(line(end)) {
				end += len(keyEnds.Find(line(end)))
			} else {
				end = endOfRun(text, body, "+/=\r\n")
			}
			if end-body > len("\n") {
				found = append(found, span{start: at, end: end, kind: PrivateKey})
			}
		}
		at = indexFrom(text, end, dashes+"BEGIN ")
	}
	return found
}
