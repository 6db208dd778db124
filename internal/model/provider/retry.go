package provider

import (
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/egress"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/timing"
)

const (
	maxAttempts = 4
	firstPause  = 500 * time.Millisecond
	maxPause    = 2 * time.Minute
	maxWords    = 500
)

// final marks an error after which nothing is sent again.
type final struct{ error }

func (f final) Unwrap() error { return f.error }

// persist runs f until it works or no more can be hoped. The libraries' own retries are off: they would not cover an
// error in a stream, would repeat what the guard refused, and Anthropic's would wait for as long as it is told to.
func (d *driver) persist(ctx context.Context, f func(context.Context, *line) error) error {
	for attempts := 1; ; attempts++ {
		err := attempt(ctx, d.HTTP, f)
		if err == nil {
			return nil
		} else if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		pause := firstPause << (attempts - 1)
		pause -= rand.N(pause / 4) //nolint:gosec // It only spreads retries.
		_, isFinal := errors.AsType[final](err)
		if blocked, ok := errors.AsType[*egress.Refusal](err); ok && !blocked.Unresolved() {
			isFinal = true
		} else if refused, ok := errors.AsType[*refusal](err); ok {
			if isFinal = isFinal || !refused.mayPass(); refused.wait() > 0 {
				pause = refused.wait()
			}
		}
		switch {
		case !isFinal && pause > maxPause:
			return fault.New(fault.RateLimited, "the provider of the model %s asks for a pause of %s", d.Name, pause.Round(time.Second))
		case isFinal || attempts == maxAttempts:
			return d.explain(err)
		}
		if !timing.Sleep(ctx, pause) {
			return context.Cause(ctx)
		}
	}
}

// explain returns a fault that any member may see.
func (d *driver) explain(err error) error {
	refused, ok := errors.AsType[*refusal](err)
	if !ok {
		if netErr, ok := errors.AsType[*net.OpError](err); ok {
			err = netErr.Err // without the addresses
		} else if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
			err = errBrokeOff
		}
		return fault.New(fault.Unavailable, "the model %s failed: %s", d.Name, d.quote(err.Error()))
	}
	words := d.quote(refused.words())
	if words == "" {
		words = http.StatusText(refused.status)
	}
	switch refused.status {
	case http.StatusUnauthorized: // The provider's words may quote a part of the key.
		return fault.New(fault.Unavailable, "the provider of the model %s did not accept its API key", d.Name)
	case http.StatusTooManyRequests:
		return fault.New(fault.RateLimited, "the model %s is over its provider's limit: %s", d.Name, words)
	}
	return fault.New(fault.Unavailable, "the provider of the model %s answered with status %d: %s", d.Name, refused.status, words)
}

// quote makes one short line, without the key, of someone else's words.
func (d *driver) quote(words string) string {
	if d.Key != "" {
		words = strings.ReplaceAll(words, d.Key, "[key]")
	}
	if words = strings.Join(strings.Fields(strings.ReplaceAll(words, "\x00", "")), " "); len(words) > maxWords {
		words = words[:maxWords] + "…"
	}
	return strings.ToValidUTF8(words, "")
}
