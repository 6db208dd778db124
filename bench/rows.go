package main

import (
	"context"

	"github.com/jackfield-mcp/jackfield/bench/internal/mcpload"
)

const latencyRow = "latency"

// target bounds one of Jackfield's figures from above. An aim of 0 is none.
type target struct{ must, aim float64 }

// speedRow is one kind of work. Its target is a multiple of the plain proxy's
// CPU per call or, in the latency row, of the median latency that it adds.
type speedRow struct {
	name, title  string
	target       target
	work         mcpload.Work // Tool is the upstream's name for it
	hostRevision string       // the session revision if empty
	upstream     upstreamSpec

	// Only an MCP gateway can serve every such row, so their yardstick is the
	// plain proxy's small call, measured in the same rounds.
	bridged bool
	// In the crowded row the yardstick is Jackfield itself, with one connection and one member.
	crowded bool
	// replicas is how many processes share PostgreSQL, or 0 for one on SQLite. The clients talk to one, which relayed keeps from being their seat.
	replicas int
	relayed  bool
	// setUp switches on an optional feature.
	setUp func(*jackfield, context.Context) error
}

var (
	smallCall    = mcpload.Work{Method: mcpload.CallTool, Tool: "echo", Workers: 32}
	recordedCall = mcpload.Work{Method: mcpload.CallTool, Tool: "note", Workers: 32}
	smallTarget  = target{must: 0.85, aim: 0.6}
	smallRow     = speedRow{name: "small", title: "Small read-only call, 32 clients", target: smallTarget, work: smallCall}
)

var speedRows = []speedRow{
	smallRow,
	{
		name: "recorded", title: "Small call recorded before it is sent, 32 clients",
		target: target{must: 1.1, aim: 0.8},
		work:   recordedCall,
	},
	{
		// blob is not marked read-only, so these calls too are recorded first.
		name: "large", title: "256 KiB result, recorded before it is sent, 8 clients",
		target: target{must: 3, aim: 1.5},
		work:   mcpload.Work{Method: mcpload.CallTool, Tool: "blob", Bytes: 256 << 10, Workers: 8},
	},
	{
		name: "list", title: "`tools/list`, 500 tools, 8 clients",
		target:   target{must: 0.5, aim: 0.25},
		work:     mcpload.Work{Method: mcpload.ListTools, MinTools: 500, Workers: 8},
		upstream: upstreamSpec{fillers: 500 - len(basicTools)},
	},
	{
		name: latencyRow, title: "Added median latency, one client",
		target: target{must: 1, aim: 0.6},
		work:   mcpload.Work{Method: mcpload.CallTool, Tool: "echo", Workers: 1},
	},
	eraPair("old-old", mcpload.SessionRevision, mcpload.SessionRevision),
	eraPair("old-new", mcpload.SessionRevision, mcpload.StatelessRevision),
	eraPair("new-old", mcpload.StatelessRevision, mcpload.SessionRevision),
	eraPair("new-new", mcpload.StatelessRevision, mcpload.StatelessRevision),
	bridgedRow("sse", "Upstream that answers as SSE", upstreamSpec{onlyRevision: mcpload.SessionRevision, sse: true}),
	bridgedRow("stdio", "Stdio upstream", upstreamSpec{onlyRevision: mcpload.SessionRevision, stdio: true}),
	bridgedRow("oauth", "Small call with OAuth tokens on both sides", upstreamSpec{oauth: true}),
	{
		name: "captured", title: "Small read-only call with its content captured", target: target{must: 2, aim: 1.2},
		work: smallCall, setUp: (*jackfield).captureContent,
	},
	{name: "ruled", title: "Small read-only call that a rule's condition allows", target: target{must: 1, aim: 0.7}, work: smallCall, setUp: (*jackfield).addRule},
	{name: "limited", title: "Small read-only call under a rate limit and a quota", target: smallTarget, work: smallCall, setUp: (*jackfield).limitCalls},
	{name: "searched", title: "Small read-only call through tool search, under a result cap", target: smallTarget, work: smallCall, setUp: (*jackfield).saveContext},
	{name: "filtered", title: "Small read-only call with every data filter on", target: target{must: 2, aim: 1}, work: smallCall, setUp: (*jackfield).filterEverything},
	{name: "labelled", title: "Small read-only call of a labelled tool", target: smallTarget, work: smallCall, setUp: (*jackfield).labelPrivate},
	{name: "crowded", title: "Small call among 1,000 connections and 10,000 members", target: target{must: 1.1, aim: 1}, work: smallCall, crowded: true},
	{name: "postgres", title: "Small read-only call, on PostgreSQL", target: unbounded, work: smallCall, replicas: 1},
	{name: "postgres-recorded", title: "Small call recorded before it is sent, on PostgreSQL", target: unbounded, work: recordedCall, replicas: 1},
	{
		name: "landed", title: "Three replicas, a stateless call served where it lands", target: unbounded, work: smallCall, replicas: 3,
		hostRevision: mcpload.StatelessRevision, upstream: upstreamSpec{onlyRevision: mcpload.StatelessRevision}, bridged: true,
	},
	{name: "relayed", title: "Three replicas, a session's call relayed to its seat", target: unbounded, work: smallCall, replicas: 3, relayed: true, bridged: true},
}

func bridgedRow(name, title string, upstream upstreamSpec) speedRow {
	return speedRow{name: name, title: title, target: smallTarget, work: smallCall, upstream: upstream, bridged: true}
}

func eraPair(name, host, upstream string) speedRow {
	r := bridgedRow(name, "Host "+host+", upstream "+upstream, upstreamSpec{onlyRevision: upstream})
	r.hostRevision = host
	return r
}

// footprintRows measure Jackfield alone.
var footprintRows = []struct {
	name    string
	measure func(*bench, context.Context) ([]footprint, error)
}{
	{"memory", (*bench).measureMemory},
	{"restart", (*bench).measureRestart},
	{"runs", (*bench).measureRuns},
}

var (
	idleMiBTarget       = target{must: 60}
	sessionsMiBTarget   = target{must: 20}
	restartMillisTarget = target{must: 300}
)

func rowNames() []string {
	var names []string
	for _, r := range speedRows {
		names = append(names, r.name)
	}
	for _, r := range footprintRows {
		names = append(names, r.name)
	}
	return names
}
