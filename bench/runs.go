package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/jackfield-mcp/jackfield/bench/internal/control"
	"github.com/jackfield-mcp/jackfield/bench/internal/procstat"
)

const (
	boundServers   = 50
	toolsPerServer = 10
	timedTurns     = 101
	streamingRuns  = 500
)

var (
	turnMillisTarget = target{must: 20}
	unbounded        = target{must: math.Inf(1)}
)

// standInModel speaks enough of the chat completions protocol to say two words, the second once it is released.
type standInModel struct {
	arrivals chan time.Time
	hold     sync.RWMutex
}

func (m *standInModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	select {
	case m.arrivals <- time.Now():
	default:
	}
	const chunk = `data: {"id":"1","object":"chat.completion.chunk","choices":[{"index":0,"delta":{"role":"assistant","content":%q},"finish_reason":%s}]}` + "\n\n"
	w.Header().Set("Content-Type", "text/event-stream")
	_, _ = fmt.Fprintf(w, chunk, "First ", "null")
	_ = http.NewResponseController(w).Flush()
	m.hold.RLock()
	defer m.hold.RUnlock()
	_, _ = fmt.Fprintf(w, chunk+"data: [DONE]\n\n", "second.", `"stop"`)
}

// measureRuns times the way from a message to the model's having all of its request, and streams many runs at once.
func (b *bench) measureRuns(ctx context.Context) ([]footprint, error) {
	return withRig(b, func(r *rig) (figures []footprint, err error) {
		up, err := r.startUpstream(ctx, upstreamSpec{fillers: toolsPerServer - len(basicTools)})
		if err != nil {
			return nil, err
		}
		model, isSilent := &standInModel{arrivals: make(chan time.Time, 1)}, new(atomic.Bool)
		mux, proxy := http.NewServeMux(), httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: up.addr})
		mux.Handle("/v1/", model)
		mux.HandleFunc("/mcp", func(w http.ResponseWriter, r *http.Request) {
			if !isSilent.Load() {
				proxy.ServeHTTP(w, r)
			} else if _, err := io.Copy(io.Discard, r.Body); err == nil {
				<-r.Context().Done()
			}
		})
		front := httptest.NewServer(mux)
		defer front.Close()
		defer front.CloseClientConnections()
		r.alsoAllowed = front.Listener.Addr().String()
		j, err := r.startJackfield(ctx, up, "runs")
		if err == nil {
			err = j.addModelAgents(ctx, up, front.URL)
		}
		if err != nil {
			return nil, err
		}
		isSilent.Store(true)

		for _, agent := range []struct{ slug, title string }{{"searching", "with tool search"}, {"listing", "with every tool in the request"}} {
			millis, err := j.timeTurns(ctx, model, agent.slug)
			if err != nil {
				return nil, j.process.Explain(err)
			}
			title := fmt.Sprintf("From a message to the model's request, %d servers, %s: ", boundServers, agent.title)
			figures = append(figures, footprint{title + "the first turn", "ms", millis[0], unbounded},
				footprint{title + "the slowest other", "ms", slices.Max(millis[1:]), unbounded}, footprint{title + "median", "ms", median(millis), turnMillisTarget})
		}
		streams, err := j.streamAtOnce(ctx, model)
		return append(figures, streams...), errors.Join(err, j.process.Stop())
	})
}

func (j *jackfield) addModelAgents(ctx context.Context, up *upstream, front string) (err error) {
	post := func(path, body string, args ...any) {
		if err == nil {
			_, err = control.Fetch(ctx, http.MethodPost, j.url("/api/v1"+path), j.ownerKey, fmt.Sprintf(body, args...))
		}
	}
	var bindings []string
	for i, address := range append(slices.Repeat([]string{up.url()}, boundServers-1), front+"/mcp") {
		post("/mcp-connections", `{"name":"server-%d","url":%q}`, i, fmt.Sprint(address, "?n=", i))
		bindings = append(bindings, fmt.Sprintf(`{"account":"organization","connection":"server-%d"}`, i))
	}
	for slug, limits := range map[string]string{"searching": "", "listing": `,"max_tools":1000,"context_tokens":1000000`} {
		post("/models", `{"name":%q,"provider":"openai-compatible","model":"m","base_url":%q%s}`, slug, front+"/v1", limits)
		post("/agents", `{"slug":%[1]q,"name":%[1]q,"model":%[1]q,"mcp_servers":[%s]}`, slug, strings.Join(bindings, ","))
		post("/agents/"+slug+"/publish", "")
	}
	return err
}

func (j *jackfield) timeTurns(ctx context.Context, model *standInModel, slug string) (millis []float64, _ error) {
	for range timedTurns {
		var run struct{ Output, Error string }
		sent := time.Now()
		if err := control.FetchJSON(ctx, http.MethodPost, j.url("/api/v1/agents/"+slug+"/runs"), j.ownerKey, `{"input":"Hello."}`, &run); err != nil {
			return nil, err
		} else if run.Output != "First second." {
			return nil, fmt.Errorf("a run said %q: %s", run.Output, run.Error)
		}
		millis = append(millis, (<-model.arrivals).Sub(sent).Seconds()*1000)
	}
	return millis, nil
}

// streamAtOnce lets no reply end before every client has read the beginning of its own.
func (j *jackfield) streamAtOnce(ctx context.Context, model *standInModel) ([]footprint, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	var (
		begun sync.WaitGroup
		group errgroup.Group
	)
	model.hold.Lock()
	start := time.Now()
	for range streamingRuns {
		begun.Add(1)
		group.Go(func() error { return j.streamRun(ctx, sync.OnceFunc(begun.Done)) })
	}
	begun.Wait()
	allBegun := time.Since(start)
	usage, err := procstat.Read(j.process.PID())
	model.hold.Unlock()
	title := fmt.Sprintf("%d runs started together: ", streamingRuns)
	return []footprint{
		{title + "until all stream", "ms", allBegun.Seconds() * 1000, unbounded}, {title + "RSS while they do", "MiB", float64(usage.RSSKiB) / 1024, unbounded},
	}, errors.Join(err, group.Wait())
}

func (j *jackfield) streamRun(ctx context.Context, begun func()) error {
	defer begun()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, j.url("/api/v1/agents/searching/runs?stream=true"), strings.NewReader(`{"input":"Hello."}`))
	if err != nil {
		return err
	}
	request.Header = control.Bearer(j.ownerKey)
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	last := ""
	for lines := bufio.NewScanner(response.Body); lines.Scan(); {
		if data, isData := strings.CutPrefix(lines.Text(), "data: "); isData {
			if last = data; strings.Contains(data, `"text":"First "`) {
				begun()
			}
		}
	}
	if !strings.Contains(last, `"output":"First second."`) {
		return fmt.Errorf("a stream ended with %d %.300s", response.StatusCode, last)
	}
	return nil
}
