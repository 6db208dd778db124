package main

import (
	"fmt"
	"time"

	"github.com/jackfield-mcp/jackfield/bench/internal/control"
)

// cost is what one more of something takes.
type cost struct {
	what, unit string
	value      float64
}

func (s *site) record(what, unit string, value float64) {
	s.costs = append(s.costs, cost{what, unit, value})
}

// liveKiB returns the server's heap and stacks, once it has been quiet for long enough to collect its garbage.
func (s *site) liveKiB() (total float64) {
	select {
	case <-time.After(3500 * time.Millisecond):
	case <-s.ctx.Done():
	}
	metrics, _ := s.send("GET /metrics", "", control.Bearer(s.OwnerKey))
	for _, name := range []string{"go_memstats_heap_alloc_bytes", "go_memstats_stack_inuse_bytes"} {
		bytes, err := control.SumSeries(string(metrics), name)
		must(err)
		total += float64(bytes) / 1024
	}
	return total
}

// settle returns when the server has finished what it does in the background.
func (s *site) settle() {
	const pause = 20 * time.Millisecond
	for before := time.Duration(0); s.cpu()-before > pause/50; time.Sleep(pause) {
		before = s.cpu()
	}
}

// measureCrowd finds the costs from which a larger deployment can be worked out.
func (s *site) measureCrowd() {
	if !s.only.MatchString(s.face) {
		return
	}
	// spent records the CPU for each of the things that f does.
	spent := func(what string, f func() int) {
		s.settle()
		before := s.cpu()
		count := f()
		s.settle()
		s.record("CPU for "+what, "µs", float64((s.cpu()-before).Microseconds())/float64(count))
	}
	// held records the memory too, in the largest install on SQLite. Elsewhere it is the same, or lost in the noise.
	weighs, weight := s.scale == s.scales[len(s.scales)-1] && s.schema == nil, 0.0
	if weighs {
		s.dial(s.OwnerKey, "/agents/agent-0/mcp").call("server_0_lookup", "{}")
		weight = s.liveKiB()
	}
	held := func(what string, f func() int) {
		count := 0
		spent(what, func() int {
			count = f()
			return count
		})
		if weighs {
			before := weight
			weight = s.liveKiB()
			s.record("Memory for "+what, "KiB", (weight-before)/float64(count))
		}
	}

	held("a connection's first use, with its toolset", func() int {
		return len(each(s, connections, func(i int, _ dice) (_ struct{}) {
			h := s.dial(s.OwnerKey, fmt.Sprintf("/servers/server-%d/mcp", i))
			h.list()
			h.Close()
			return
		}))
	})
	present := amount{"hosts", members.usual / 3}
	var hosts []host
	held("a member's host that has listed, called and listens", func() int {
		hosts = each(s, present, func(i int, _ dice) host {
			h := s.dial(s.Members[i].Key, "/agents/agent-0/mcp")
			h.list()
			h.call("server_0_lookup", "{}")
			return h
		})
		for _, h := range hosts {
			_, err := h.Listen() // It ends with the server.
			must(err)
		}
		return len(hosts)
	})
	held("a toolset with a member's own account", func() int {
		return len(each(s, accounts, func(i int, _ dice) (_ struct{}) {
			h := s.dial(s.Members[i].Key, "/agents/personal/mcp")
			h.list()
			h.call(service+"_lookup", "{}")
			h.Disconnect()
			return
		}))
	})
	callAll := func() int {
		return len(each(s, present, func(i int, _ dice) []byte { return hosts[i].call("server_0_lookup", "{}") }))
	}
	spent("a call, from each host in turn", callAll)
	spent("each host, after a change to a connection that it does not use", func() int {
		s.changeSomething()
		return callAll()
	})
	spent("each host, after a change to its agent", func() int {
		s.api("PATCH /agents/agent-0", "%s", s.expand(`{"instructions":"$text"}`))
		s.api("POST /agents/agent-0/publish", "")
		return callAll()
	})

	began := time.Now()
	changes := each(s, amount{"changes", 100}, func(_ int, d dice) reply {
		return s.api("PATCH /projects/"+s.Things["project"], `{"description":%q}`, d.words(5))
	})
	s.record("Small changes through the one writer, among those hosts", "a second", float64(len(changes))/time.Since(began).Seconds())
	s.record("Disk for a call", "bytes", s.BytesPerCall)
	s.record("Time to fill the install", "s", s.FillTime.Seconds())
	if s.schema != nil {
		backends, err := s.schema.Backends(s.ctx)
		must(err)
		s.record("Connections to the database", "", float64(len(backends)))
	}
}
