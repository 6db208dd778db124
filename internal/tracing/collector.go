package tracing

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	otlp "go.opentelemetry.io/proto/otlp/trace/v1"
	"golang.org/x/net/http/httpguts"
	"google.golang.org/protobuf/proto"

	"github.com/jackfield-mcp/jackfield/internal/egress"
	"github.com/jackfield-mcp/jackfield/internal/timing"
	"github.com/jackfield-mcp/jackfield/internal/upstream"
)

// collector takes OTLP over HTTP. The SDK's own client would bring all of gRPC with it, and go round package egress.
type collector struct {
	client  *egress.Client
	logger  *slog.Logger
	url     string
	header  http.Header
	timeout time.Duration
	failing bool // The SDK sends one batch at a time.
}

// exporterSetting prefers the variable that is for traces alone.
func exporterSetting(name string) string {
	return cmp.Or(os.Getenv("OTEL_EXPORTER_OTLP_TRACES_"+name), os.Getenv("OTEL_EXPORTER_OTLP_"+name))
}

// collectorFromEnvironment quotes no value in an error: addresses and headers hold keys.
func collectorFromEnvironment(client *egress.Client, logger *slog.Logger) (*collector, error) {
	c := &collector{client: client, logger: logger, url: os.Getenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"), header: http.Header{}}
	if base := os.Getenv("OTEL_EXPORTER_OTLP_ENDPOINT"); c.url == "" && base != "" {
		c.url = strings.TrimRight(base, "/") + "/v1/traces"
	}
	exporters := strings.Split(cmp.Or(os.Getenv("OTEL_TRACES_EXPORTER"), "otlp"), ",")
	if c.url == "" || !slices.Contains(exporters, "otlp") || strings.EqualFold(os.Getenv("OTEL_SDK_DISABLED"), "true") {
		return nil, nil
	}
	if protocol := exporterSetting("PROTOCOL"); protocol != "" && protocol != "http/protobuf" {
		// A cluster may set this for all of its programs, so it must not keep Jackfield from starting.
		logger.Warn("no traces are sent: OTEL_EXPORTER_OTLP_PROTOCOL must be http/protobuf")
		return nil, nil
	}
	if u, err := url.Parse(c.url); err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return nil, errors.New("OTEL_EXPORTER_OTLP_ENDPOINT must look like http://host:4318")
	}
	millis, err := strconv.ParseUint(cmp.Or(exporterSetting("TIMEOUT"), "10000"), 10, 31)
	if err != nil {
		return nil, errors.New("OTEL_EXPORTER_OTLP_TIMEOUT must be a number of milliseconds")
	}
	c.timeout = time.Duration(millis) * time.Millisecond
	for pair := range strings.FieldsFuncSeq(exporterSetting("HEADERS"), func(r rune) bool { return r == ',' }) {
		name, escaped, found := strings.Cut(pair, "=")
		value, err := url.PathUnescape(strings.TrimSpace(escaped))
		if name = strings.TrimSpace(name); err != nil || !found || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, errors.New("OTEL_EXPORTER_OTLP_HEADERS must look like name=value,name=value")
		}
		c.header.Set(name, value)
	}
	if c.header.Set("Content-Type", "application/x-protobuf"); exporterSetting("COMPRESSION") == "gzip" {
		c.header.Set("Content-Encoding", "gzip")
	}
	return c, nil
}

func (*collector) Start(context.Context) error { return nil }
func (*collector) Stop(context.Context) error  { return nil }

// UploadTraces reports an outage once, where the SDK would report every batch.
func (c *collector) UploadTraces(ctx context.Context, spans []*otlp.ResourceSpans) error {
	// An export request has the same one field.
	body, err := proto.Marshal(&otlp.TracesData{ResourceSpans: spans})
	if err != nil {
		return err
	}
	if c.header.Get("Content-Encoding") != "" {
		var packed bytes.Buffer
		packer := gzip.NewWriter(&packed)
		_, _ = packer.Write(body) // A buffer does not fail.
		_ = packer.Close()
		body = packed.Bytes()
	}
	if c.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, c.timeout)
		defer cancel()
	}
	failure := c.deliver(ctx, body)
	if failure != "" && !c.failing {
		c.logger.Warn("traces are being dropped", "reason", failure)
	} else if failure == "" && c.failing {
		c.logger.Info("traces are being sent again")
	}
	c.failing = failure != ""
	return nil
}

var retryable = []int{http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout}

// deliver tries, with growing pauses, until ctx ends. It returns why it failed, or "".
func (c *collector) deliver(ctx context.Context, body []byte) (failure string) {
	for pause := 250 * time.Millisecond; ; pause *= 2 {
		req, err := http.NewRequestWithContext(ctx, http.MethodPost, c.url, bytes.NewReader(body))
		if err != nil {
			return "the address is malformed"
		}
		req.Header = c.header.Clone()
		if resp, err := c.client.Do(req); err != nil {
			failure = upstream.FailureOf(err).Reason
		} else {
			_, _ = io.CopyN(io.Discard, resp.Body, 64<<10)
			if _ = resp.Body.Close(); resp.StatusCode < http.StatusMultipleChoices {
				return ""
			}
			if failure = "the collector answered " + strconv.Itoa(resp.StatusCode); !slices.Contains(retryable, resp.StatusCode) {
				return failure
			}
			seconds, _ := strconv.ParseUint(resp.Header.Get("Retry-After"), 10, 16)
			pause = max(pause, time.Duration(seconds)*time.Second)
		}
		if !timing.Sleep(ctx, pause) {
			return failure
		}
	}
}
