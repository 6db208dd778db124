package main

import (
	"context"
	"fmt"
	"maps"
	"strings"
	"sync"
	"time"

	"github.com/jackfield-mcp/jackfield/bench/internal/mcpload"
)

const (
	loadHosts  = 16
	retryPause = 20 * time.Millisecond
)

// loadTools are called in turn. Only echo is read-only.
var loadTools = [...]string{"up_note", "local_note", "up_echo", "up_note", "local_note", "local_echo"}

// load is old and new hosts that call without pause, and never repeat a call. Each call has a message of its own.
type load struct {
	t       *trial
	stop    func()
	working sync.WaitGroup

	mu       sync.Mutex
	results  map[string]error // by message; nil for a correct answer
	answered int
	slowest  float64 // in milliseconds
	lastErr  error   // of a call, or of connecting
}

func (f fleet) startLoad() *load {
	t := f.replicas[0].t
	hosts := f.hosts(loadHosts / 2)
	ctx, cancel := context.WithCancel(t.ctx)
	l := &load{t: t, results: map[string]error{}}
	l.stop = func() {
		cancel()
		l.working.Wait()
	}
	t.undo = append(t.undo, func() error {
		l.stop()
		return nil
	})
	for n, host := range hosts {
		l.working.Go(func() { l.work(ctx, host, n) })
	}
	return l
}

// work connects again after any failure but a tool error, as a host does when it has lost its server.
func (l *load) work(ctx context.Context, host mcpload.Host, n int) {
	for sent := 0; ctx.Err() == nil; time.Sleep(retryPause) {
		session, err := mcpload.Dial(host)
		if err != nil {
			l.mu.Lock()
			l.lastErr = err
			l.mu.Unlock()
			continue
		}
		for ; ctx.Err() == nil && (err == nil || isToolError(err)); sent++ {
			message, began := fmt.Sprintf("%s%d-%d", hostPrefix, n, sent), time.Now()
			err = session.Echo(loadTools[(n+sent)%len(loadTools)], message)
			if l.note(message, err, millisSince(began)); err != nil {
				time.Sleep(retryPause)
			}
		}
		session.Disconnect()
	}
}

func isToolError(err error) bool { return strings.HasPrefix(err.Error(), "tool error") }

func (l *load) note(message string, err error, millis float64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.slowest = max(l.slowest, millis)
	if l.results[message] = err; err == nil {
		l.answered++
	} else {
		l.lastErr = err
	}
}

func (l *load) counts() (answered, failed int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.answered, len(l.results) - l.answered
}

// awaitAnswers returns once that many more calls have been answered.
func (l *load) awaitAnswers(more int) error {
	before, _ := l.counts()
	return l.t.eventually(func() error {
		l.mu.Lock()
		defer l.mu.Unlock()
		return unless(l.answered >= before+more, "only %d calls were answered; the last failure is: %v", l.answered-before, l.lastErr)
	})
}

// awaitFailures returns once that many more calls have failed.
func (l *load) awaitFailures(more int) error {
	_, before := l.counts()
	return l.t.eventually(func() error {
		_, failed := l.counts()
		return unless(failed >= before+more, "only %d calls were refused", failed-before)
	})
}

// claimFailuresSay checks that every call that has failed was told one of the reasons.
func (l *load) claimFailuresSay(title string, reasons ...string) {
	l.mu.Lock()
	others := maps.Clone(l.results)
	l.mu.Unlock()
	maps.DeleteFunc(others, func(_ string, err error) bool { return err == nil || containsAny(err.Error(), reasons) })
	for _, err := range others {
		l.t.claim(false, title, "%d others, such as: %v", len(others), err)
		return
	}
	_, failed := l.counts()
	l.t.claim(true, title, "%d failed", failed)
}

func containsAny(text string, parts []string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}
