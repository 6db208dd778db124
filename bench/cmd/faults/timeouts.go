package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"regexp"
	"strings"
	"time"

	"golang.org/x/oauth2"

	"github.com/jackfield-mcp/jackfield/bench/internal/control"
)

// shortTimes sets every limit of time, so that it can be passed in seconds.
// A probe gives its first request three tenths of its time, which must be well over the time to connect.
var shortTimes = []string{
	"--connect-timeout", "1s", "--probe-timeout", "7500ms", "--start-timeout", "1s", "--call-timeout", "1s", "--max-call-time", "3s",
	"--input-timeout", "1s", "--approval-wait", "200ms", "--approval-life", "2s", "--idle-timeout", "2s",
	"--token-lifetime", "2s", "--refresh-grace", "200ms", "--keep-alive", "200ms", "--drain-timeout", "500ms",
}

// passTimeouts lets every limit of time run out at once.
func (t *trial) passTimeouts() {
	// It takes connections, since the kernel does, and never reads from them.
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	t.must(err)
	defer func() { _ = silent.Close() }()
	held := overHTTP(t)
	held["approval"] = "all"
	j := t.deploy(deployment{
		servers: map[string]server{"web": overHTTP(t, "-faulty", "-legacy"), "held": held, "mute": {"command": "sleep", "args": []string{"600"}}},
		flags:   append([]string{"--allowed-hosts", silent.Addr().String()}, shortTimes...),
	})
	t.must(t.eventually(func() error { return j.echoes("web") }))

	const silence = "did not answer in time"
	mute := "/api/v1/mcp-connections/" + j.connectionID("mute")
	t.commitAtOnce(1, []offence{
		{"`--connect-timeout` ends a TLS handshake", j.within(2*time.Second, j.probeSays("https://"+silent.Addr().String()+"/mcp", silence))},
		{"`--probe-timeout` ends a probe", j.within(9*time.Second, j.probeSays("http://"+silent.Addr().String()+"/mcp", silence))},
		{"`--start-timeout` ends a process's start", func() error { return j.send(http.MethodGet, mute, nil, nil).says(silence) }},
		{"`--call-timeout` ends a silent call", j.within(2*time.Second, func() error { return j.misbehaves("web", "hang").says("timed out") })},
		{"`--max-call-time` ends one with progress", func() error { return j.misbehaves("web", "drip-progress").says("timed out") }},
		{"`--input-timeout` refuses a late answer", j.answerLate},
		{"`--approval-wait` answers a held call, and `--approval-life` ends its approval", j.leaveUndecided},
		{"`--idle-timeout` ends a session", j.abandonSession},
		{"`--token-lifetime` ends an access token, and `--refresh-grace` a replaced refresh token", j.outliveTokens},
		{"`--keep-alive` breaks a stream's silence", j.within(2*time.Second, j.hearKeepAlive)},
	})

	t.must(j.Stop())
	j.flags = append(j.flags, "--call-timeout", "1h", "--max-call-time", "1h")
	delete(j.servers, "mute")
	j.writeServers()
	j.start()
	t.claimNoError("`--drain-timeout` ends a call at shutdown, and its host is told", j.within(5*time.Second, j.stopDuringCall)())
}

// within tells a short limit from a longer one that would end the same wait, except with -short.
func (j *jackfield) within(limit time.Duration, wait func() error) func() error {
	return func() error {
		began := time.Now()
		err := wait()
		return errors.Join(err, unless(j.t.short || time.Since(began) < limit, "it took %s", time.Since(began)))
	}
}

var requestState = regexp.MustCompile(`"requestState":"[^"]+"`)

func (j *jackfield) answerLate() error {
	call, state := toolCall{tool: "web_misbehave", arguments: saying("ask"), capabilities: `"elicitation":{}`}, ""
	if err := j.t.eventually(func() error {
		r := j.call(call)
		state = requestState.FindString(r.text)
		return r.says("requestState")
	}); err != nil {
		return err
	}
	j.t.pause(1100 * time.Millisecond)
	call.more = state + `,"inputResponses":{},`
	return j.call(call).says("requestState has expired")
}

func (j *jackfield) leaveUndecided() error {
	if err := j.t.eventually(func() error {
		return j.call(toolCall{tool: "held_note", arguments: saying("wait")}).says("/approvals/")
	}); err != nil {
		return err
	}
	return j.t.eventually(func() error { return j.send(http.MethodGet, "/api/v1/approvals", nil, nil).says(`"status":"expired"`) })
}

func (j *jackfield) abandonSession() error {
	session, err := j.openSession()
	if err != nil {
		return err
	}
	// Asking the session itself would keep it in use.
	if err := j.t.eventually(func() error {
		v, err := j.vitals()
		return errors.Join(err, unless(v.sessions == 0, "it is still there"))
	}); err != nil {
		return err
	}
	return j.send(http.MethodPost, defaultEndpoint, session, strings.NewReader(`{"jsonrpc":"2.0","id":2,"method":"ping"}`)).says("HTTP 404")
}

func (j *jackfield) outliveTokens() error {
	ctx := context.WithValue(j.t.ctx, oauth2.HTTPClient, control.Client)
	app, first, err := control.SignIn(ctx, j.url(""), j.url(defaultEndpoint), j.ownerKey)
	if err != nil {
		return err
	}
	refresh := func() (*oauth2.Token, error) {
		return app.TokenSource(ctx, &oauth2.Token{RefreshToken: first.RefreshToken}).Token()
	}
	second, err := refresh()
	if err != nil {
		return err
	}
	if err := j.t.eventually(func() error {
		return j.send(http.MethodPost, defaultEndpoint, control.Bearer(second.AccessToken), strings.NewReader("{}")).says("HTTP 401")
	}); err != nil {
		return fmt.Errorf("the access token: %w", err)
	}
	_, err = refresh() // The grace is shorter than the access token's life was.
	return unless(err != nil && strings.Contains(err.Error(), "invalid_grant"), "the replaced refresh token got: %v", err)
}

func (j *jackfield) hearKeepAlive() error {
	s, err := j.openStream(1)
	if err != nil {
		return err
	}
	return errors.Join(s.await(": keep-alive"), s.Close())
}

func (j *jackfield) stopDuringCall() error {
	answer := make(chan reply, 1)
	go func() { answer <- j.misbehaves("web", "hang") }()
	if err := j.t.eventually(func() error {
		return j.send(http.MethodGet, "/api/v1/calls?outcome=running", nil, nil).says("misbehave")
	}); err != nil {
		return err
	}
	return errors.Join(j.Stop(), (<-answer).says("Jackfield stopped", "did not run"))
}
