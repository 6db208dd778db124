package main

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/jackfield-mcp/jackfield/bench/internal/mcpload"
)

const (
	mebibyte = 1 << 20
	// memoryCapMiB is what the kernel lets Jackfield have, as RLIMIT_DATA.
	memoryCapMiB = 1024
	// offenders is how many clients pass each limit at once.
	offenders = 8
)

// offence passes one limit, and fails unless that has the documented effect.
type offence struct {
	title  string
	commit func() error
}

// commitAtOnce runs each offence in that many goroutines, all together.
func (t *trial) commitAtOnce(copies int, offences []offence) {
	groups := make([]errgroup.Group, len(offences))
	for i, o := range offences {
		for range copies {
			groups[i].Go(o.commit)
		}
	}
	for i, o := range offences {
		t.claimNoError(o.title, groups[i].Wait())
	}
}

// filler is an endless body.
type filler struct{}

func (filler) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = ' '
	}
	return len(p), nil
}

// passLimits passes the default limits of size and number all at once, while a host makes ordinary calls.
func (t *trial) passLimits() {
	addr, many := t.startUpstream("-faulty"), t.startUpstream("-tools", "10001")
	endless := t.startUpstream("-tools", "3000", "-endless-list")
	j := t.deploy(deployment{
		servers: map[string]server{"good": overHTTP(t), "web": serverAt(addr), "local": overStdio(t, "-faulty"), "metered": serverAt(addr)},
		// A busy machine must not turn a limit of size into one of time.
		flags:   []string{"--allowed-hosts", strings.Join([]string{addr, many, endless}, ","), "--probe-timeout", "1m"},
		wrapper: []string{"prlimit", fmt.Sprint("--data=", memoryCapMiB*mebibyte)},
		env:     []string{fmt.Sprintf("GOMEMLIMIT=%dMiB", memoryCapMiB/2)},
	})
	t.must(j.echoes("good"))
	before := j.mustVitals()

	var (
		over      atomic.Bool
		bystander errgroup.Group
	)
	bystander.Go(func() (err error) {
		for err == nil && !over.Load() && t.pause(retryPause) {
			err = j.echoes("good")
		}
		return err
	})
	offences := append(j.offencesOfHosts(), j.offencesOfServers(many, endless)...)
	t.commitAtOnce(t.size(1, offenders), append(offences, j.offencesOfNumber()...))
	over.Store(true)
	t.claimNoError("Another host's calls work throughout", bystander.Wait())
	if !j.Running() {
		t.must(j.Explain(errors.New("it did not survive")))
	}
	peak := j.mustVitals().peakMiB
	t.claim(peak < memoryCapMiB, fmt.Sprintf("The process stays within %d MiB", memoryCapMiB), "%.0f MiB at most", peak)
	j.claimSettles(before)
}

func (j *jackfield) offencesOfHosts() []offence {
	var base struct{ ID string }
	j.t.must(j.api(&base, "POST /collections", `{"name":"Base"}`))
	// A client that is still sending may find the connection closed before it has read the refusal. It then tries again.
	endless := func(path string, header http.Header, refusal string) func() error {
		return func() error {
			var r reply
			_ = j.t.eventually(func() error {
				r = j.send(http.MethodPost, path, header, filler{})
				return r.err
			})
			return r.says(refusal)
		}
	}
	calling := func(tool, arguments string, want ...string) func() error {
		return func() error { return j.call(toolCall{tool: tool, arguments: arguments}).says(want...) }
	}
	const passedOn = "unknown tool or bad arguments" // is the server's own refusal
	return []offence{
		{"An endless MCP message gets 413", endless(defaultEndpoint, statelessHeader(mcpload.CallTool, "web_echo"), "HTTP 413")},
		{"An endless REST body gets 413", endless("/api/v1/agents", nil, "HTTP 413")},
		// Documents go to disk, not to memory, so more of them would only take longer.
		{"An endless document is refused", sync.OnceValue(endless("/api/v1/collections/"+base.ID+"/documents?name=a.txt",
			http.Header{"Content-Type": {"application/octet-stream"}}, "larger than the limit"))},
		{"A message nested a million deep gets 400", calling("web_echo", strings.Repeat("[", 1e6)+strings.Repeat("]", 1e6), "HTTP 400")},
		{"Arguments that do not fit are refused", calling("web_echo", `{"message":5}`, "do not fit the tool's input schema")},
		{"Arguments over 1 MiB pass unchecked", calling("web_blob", saying(strings.Repeat("x", 2*mebibyte)), passedOn)},
		{"A number with an exponent over 999 passes unchecked", calling("web_echo", `{"message":1e999999999}`, "it answered HTTP 400")},
		{"A schema over 256 KiB is not applied", calling("web_filler_huge", saying("unchecked"), `"text":"unchecked"`)},
	}
}

func (j *jackfield) offencesOfServers(many, endless string) []offence {
	const tooLarge = "its reply is larger than the message limit"
	return []offence{
		{"An endless answer over HTTP fails its call", func() error { return j.misbehaves("web", "flood-bytes").says(tooLarge) }},
		{"An answer of 40 MiB over stdio fails its call", func() error {
			return j.call(toolCall{tool: "local_blob", arguments: fmt.Sprintf(`{"bytes":%d}`, 40*mebibyte)}).says(tooLarge)
		}},
		{"An answer nested 100,000 deep fails its call", func() error { return j.misbehaves("web", "deep").says("not a valid MCP message") }},
		// A server has one probe at a time.
		{"A list of over 10,000 tools fails its probe", sync.OnceValue(j.probeSays(serverAt(many)["url"], "it lists more than 10000 tools"))},
		{"A list of endless pages fails its probe", sync.OnceValue(j.probeSays(serverAt(endless)["url"], "its lists are larger than the limit"))},
	}
}

var connectionsMade atomic.Int64

// probeSays makes a connection, whose probe must fail for that reason.
func (j *jackfield) probeSays(url any, reason string) func() error {
	return func() error {
		body := fmt.Sprintf(`{"name":"probed-%d","url":%q}`, connectionsMade.Add(1), url)
		return j.send(http.MethodPost, "/api/v1/mcp-connections", nil, strings.NewReader(body)).says(reason)
	}
}

func (j *jackfield) offencesOfNumber() []offence {
	const allowed, attempts, maxLimits = 10, 60, 1000
	metered := j.connectionID("metered")
	j.t.must(j.api(nil, "POST /limits", `{"calls":%d,"period":"day","per":"all","connection_id":%q}`, allowed, metered))
	offences := []offence{
		{"Of 60 calls at once, a quota of 10 lets 10 through", sync.OnceValue(func() error {
			var (
				passed atomic.Int64
				calls  errgroup.Group
			)
			for range attempts {
				calls.Go(func() error {
					r := j.call(toolCall{tool: "metered_echo", arguments: saying("passed")})
					if r.says("passed") == nil {
						passed.Add(1)
					}
					return r.says("passed", "is used up")
				})
			}
			return errors.Join(calls.Wait(), unless(passed.Load() == allowed, "%d passed", passed.Load()))
		})},
		{"The 1,001st limit is refused", sync.OnceValue(func() error {
			for n := 2; n <= maxLimits+1; n++ {
				err := j.api(nil, "POST /limits", `{"calls":1,"period":"day","connection_id":%q,"tool":"t%d"}`, metered, n)
				if err != nil {
					return unless(n > maxLimits && strings.Contains(err.Error(), "room for only"), "limit %d: %w", n, err)
				}
			}
			return errors.New("it was accepted")
		})},
	}
	return offences[:j.t.size(1, len(offences))]
}
