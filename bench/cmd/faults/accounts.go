package main

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/jackfield-mcp/jackfield/bench/internal/control"
)

// hostPrefix begins the message of a host's call, which is also its request id in the call log. A run's call has no such id.
const hostPrefix = "h"

// accounts are three independent tellings of the same calls, each by message.
type accounts struct {
	told     map[string]error    // to the hosts
	received map[string][]string // by the servers: the tool, each time
	recorded map[string][]string // in the call log: the outcome, each time
}

// discrepancies counts calls.
type discrepancies struct {
	changes, cutOff                  int // received changes; received calls whose answer no host got
	unrecorded, resent, doubled      int
	misreported, running, recordLost int
}

func (a accounts) compare() (d discrepancies) {
	count := func(n *int, when bool) {
		if when {
			*n++
		}
	}
	for message, tools := range a.received {
		count(&d.resent, len(tools) > 1 && message != stillHere)
		if strings.HasPrefix(message, hostPrefix) {
			count(&d.changes, tools[0] == "note")
			count(&d.unrecorded, tools[0] == "note" && a.recorded[message] == nil)
			count(&d.cutOff, a.told[message] != nil)
		}
	}
	for message, outcomes := range a.recorded {
		count(&d.doubled, len(outcomes) > 1)
		count(&d.running, outcomes[0] == "running")
		if strings.HasPrefix(message, hostPrefix) {
			ran, denied := a.received[message] != nil, outcomes[0] == "refused" || outcomes[0] == "unavailable"
			count(&d.misreported, ran && denied || !ran && outcomes[0] == "ok")
		}
	}
	for message, err := range a.told {
		ran, denied := a.received[message] != nil, err != nil && containsAny(err.Error(), []string{"was not sent", "did not run"})
		count(&d.misreported, ran && denied || !ran && err == nil)
		count(&d.recordLost, (err == nil || isToolError(err)) && (a.recorded[message] == nil || err == nil && a.recorded[message][0] != "ok"))
	}
	return d
}

func (j *jackfield) readAccounts(l *load) (accounts, error) {
	a := accounts{told: l.results, received: map[string][]string{}, recorded: map[string][]string{}}
	journal, err := os.ReadFile(j.t.journalPath())
	if err != nil {
		return a, err
	}
	for line := range strings.Lines(string(journal)) {
		tool, message, _ := strings.Cut(strings.TrimSpace(line), " ")
		a.received[message] = append(a.received[message], tool)
	}
	export, err := control.Fetch(j.t.ctx, http.MethodGet, j.url("/api/v1/calls/export?format=jsonl"), j.ownerKey, "")
	if err != nil {
		return a, err
	}
	for line := range bytes.Lines(export) {
		var call struct {
			Outcome   string
			RequestID string `json:"request_id"`
		}
		if err := json.Unmarshal(line, &call); err != nil {
			return a, err
		}
		a.recorded[call.RequestID] = append(a.recorded[call.RequestID], call.Outcome)
	}
	return a, nil
}

// claimAccountsAgree stops the load, and compares. Unless Jackfield was killed, nothing at all may be missing from its log.
func (j *jackfield) claimAccountsAgree(l *load, checkpoint string, killed bool) {
	t := j.t
	l.stop()
	var d discrepancies
	var readErr error
	awaitsTheDead := !killed || j.postgres == nil || !t.short // Other replicas give a silent one ten seconds.
	_ = t.eventually(func() error {                           // The last records take a moment, and so does a dead replica's being noticed.
		var a accounts
		a, readErr = j.readAccounts(l)
		d = a.compare()
		return unless(readErr == nil && (d.running == 0 || !awaitsTheDead) && (killed || d.recordLost == 0), "not yet")
	})
	t.must(readErr)
	answered, failed := l.counts()
	t.figure("Calls answered; failed; failed after reaching the server", "%d; %d; %d", answered, failed, d.cutOff)
	t.claim(d.changes > 0 && d.unrecorded == 0, "Every change that reached a server has its record", "%d of %d", d.changes-d.unrecorded, d.changes)
	t.claim(d.resent == 0, "No call reached a server twice", "%d did", d.resent)
	t.claim(d.doubled == 0, "No call is recorded twice", "%d are", d.doubled)
	t.claim(d.misreported == 0, "No record or answer is wrong about whether its call ran", "%d are", d.misreported)
	if awaitsTheDead {
		t.claim(d.running == 0, "No record stays `running`", "%d do", d.running)
	}
	if killed {
		t.figure("Answered calls whose outcome, or read-only record, was not yet written", "%d", d.recordLost)
	} else {
		t.claim(d.recordLost == 0, "Every answer and refusal has its record and outcome", "%d lack it", d.recordLost)
	}
	j.claimChainVerifies(checkpoint)
}

// checkpoint names the chain's last link, which no later fault may lose.
func (j *jackfield) checkpoint() string {
	var reply struct{ Checkpoint string }
	j.t.must(j.api(&reply, "GET /audit/checkpoint", ""))
	return reply.Checkpoint
}

func (j *jackfield) claimChainVerifies(checkpoint string) {
	var v struct {
		Intact  bool
		Damaged int
		Calls   struct {
			Rows, Links int
			TailProven  bool `json:"tail_proven"`
		}
	}
	j.t.must(j.api(&v, "GET /audit/verification?checkpoint="+url.QueryEscape(checkpoint), ""))
	j.t.claim(v.Intact && v.Calls.TailProven, "The chain verifies, against a checkpoint from before the last fault",
		"%d rows, %d links, %d findings", v.Calls.Rows, v.Calls.Links, v.Damaged)
}
