package main

import (
	"bufio"
	"errors"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/jackfield-mcp/jackfield/bench/internal/child"
)

// stream is a host's open stream of events: an old host's GET, or a new host's subscriptions/listen.
type stream struct {
	net.Conn
	lines *bufio.Reader
}

// openStream alternates between the two kinds, by n. It returns once Jackfield has begun the stream.
func (j *jackfield) openStream(n int) (*stream, error) {
	const listen = "subscriptions/listen"
	method, header := http.MethodPost, statelessHeader(listen, "")
	var body io.Reader = strings.NewReader(statelessMessage(listen, `"notifications":{"toolsListChanged":true},`, ""))
	if n%2 == 0 {
		session, err := j.openSession()
		if err != nil {
			return nil, err
		}
		method, header, body = http.MethodGet, session, nil
	}
	request, err := j.request(j.t.ctx, method, defaultEndpoint, header, body)
	if err != nil {
		return nil, err
	}
	conn, err := net.DialTimeout("tcp", j.addr, child.Patience)
	if err != nil {
		return nil, err
	}
	s := &stream{conn, bufio.NewReaderSize(conn, 512)}
	if err := errors.Join(request.Write(conn), s.await("text/event-stream")); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return s, nil
}

// await reads until a line holds the text.
func (s *stream) await(text string) error {
	if err := s.SetDeadline(time.Now().Add(child.Patience)); err != nil {
		return err
	}
	for {
		if line, err := s.lines.ReadString('\n'); err != nil || strings.Contains(line, text) {
			return err
		}
	}
}

// holdStreams opens the streams, tells them all of a change and drops them. Then it stops Jackfield under as many.
func (t *trial) holdStreams() {
	const maxKiBEach = 100
	up := overHTTP(t)
	j := t.deploy(deployment{servers: map[string]server{"up": up}})
	t.must(j.echoes("up"))
	before := j.mustVitals()

	streams := make([]*stream, t.size(300, 10_000))
	closeAll := func() {
		for _, s := range streams {
			if s != nil {
				_ = s.Close()
			}
		}
	}
	defer closeAll()
	openAll := func() {
		var opening errgroup.Group
		opening.SetLimit(16)
		for n := range streams {
			opening.Go(func() (err error) {
				streams[n], err = j.openStream(n)
				return err
			})
		}
		t.must(opening.Wait())
	}
	began := time.Now()
	openAll()
	t.figure("Streams opened, half of old hosts and half of new", "%d in %.1f s", len(streams), time.Since(began).Seconds())
	t.claimNoError("A call works meanwhile", j.echoes("up"))

	began = time.Now()
	j.servers["second"] = up
	j.writeServers()
	heard := 0
	for heard < len(streams) && streams[heard].await("notifications/tools/list_changed") == nil {
		heard++
	}
	t.claim(heard == len(streams), "Every stream hears of a new server", "%d, %.1f s after the file's edit", heard, time.Since(began).Seconds())
	if !t.short {
		held := j.mustVitals()
		each := (held.peakMiB - before.residentMiB) * 1024 / float64(len(streams))
		t.claim(each <= maxKiBEach, "Peak resident memory is within 100 KiB a stream", "%.0f MiB; %.0f KiB each", held.peakMiB, each)
	}
	closeAll()
	j.claimSettles(before)

	openAll()
	began = time.Now()
	err := j.Stop()
	t.claimNoError("SIGTERM ends the process, with as many open again", err)
	t.figure("It takes", "%.1f s", time.Since(began).Seconds())
}
