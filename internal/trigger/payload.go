package trigger

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/plaintext"
)

// The headers of a delivery, which are GitHub's. The signature covers none of them.
const (
	signatureHeader = "X-Hub-Signature-256"
	eventHeader     = "X-Github-Event"
	deliveryHeader  = "X-Github-Delivery"
)

// keptBytes is enough to fill a payload, even of a form in which every byte is escaped.
const keptBytes = 3*maxPayloadBytes + 16

// posted is a delivery whose signature is right.
type posted struct {
	event, action, text string
	isCut               bool
	// bodyDigest and idDigest tell it from others. The second is empty if the sender gave no id.
	bodyDigest, idDigest string
}

// head keeps the beginning of what is written to it.
type head struct{ strings.Builder }

func (h *head) Write(p []byte) (int, error) {
	h.Builder.Write(p[:min(len(p), keptBytes-h.Len())])
	return len(p), nil
}

// readSigned checks the signature as the body arrives, so a stranger's large one takes no memory.
func readSigned(header http.Header, body io.Reader, secret []byte) (posted, error) {
	digits, hasPrefix := strings.CutPrefix(header.Get(signatureHeader), "sha256=")
	signature, err := hex.DecodeString(digits)
	if !hasPrefix || err != nil || len(signature) != sha256.Size {
		return posted{}, errSignature
	}
	var kept head
	mac, digest := hmac.New(sha256.New, secret), sha256.New()
	if _, err := io.Copy(io.MultiWriter(mac, digest, struct{ io.Writer }{&kept}), body); err != nil {
		return posted{}, err
	} else if !hmac.Equal(mac.Sum(nil), signature) {
		return posted{}, errSignature
	}
	p := posted{
		event: fmt.Sprintf("%.100s", db.Text(header.Get(eventHeader))), text: textOf(header.Get("Content-Type"), kept.String()),
		bodyDigest: fmt.Sprintf("body %x", digest.Sum(nil)), isCut: kept.Len() == keptBytes,
	}
	if id := header.Get(deliveryHeader); id != "" {
		p.idDigest = fmt.Sprintf("id %x", sha256.Sum256([]byte(id)))
	}
	p.action = actionOf(p.text)
	return p, nil
}

// textOf returns the JSON that GitHub's form has in its one field, and any other body whole. It may not be valid text.
func textOf(contentType, body string) string {
	mediaType, _, _ := mime.ParseMediaType(contentType)
	if field, isGitHubs := strings.CutPrefix(body, "payload="); isGitHubs && mediaType == "application/x-www-form-urlencoded" {
		if escape := strings.LastIndexByte(field, '%'); len(body) == keptBytes && escape >= len(field)-2 { // It was cut there.
			field = field[:escape]
		}
		if text, err := url.QueryUnescape(field); err == nil {
			return text
		}
	}
	if text, err := plaintext.Decode([]byte(body)); err == nil {
		return text
	}
	return body
}

// actionOf returns the member action of a JSON object, of which the end may be missing.
func actionOf(text string) string {
	decoder := jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	if first, err := decoder.ReadToken(); err != nil || first.Kind() != '{' {
		return ""
	}
	for decoder.PeekKind() == '"' {
		name, err := decoder.ReadToken()
		if err != nil {
			break
		}
		if name.String() == "action" && decoder.PeekKind() == '"' {
			if value, err := decoder.ReadToken(); err == nil {
				return value.String()
			}
		}
		if decoder.SkipValue() != nil {
			break
		}
	}
	return ""
}

func (p posted) delivery() Delivery {
	subject, text := p.event, p.text
	if p.event != "" {
		if text = "Event: " + p.event + "\n\n" + text; p.action != "" {
			subject += "." + p.action
		}
	}
	d := newDelivery(subject, text)
	d.IsPartial = d.IsPartial || p.isCut || !plaintext.Is(p.text)
	return d
}
