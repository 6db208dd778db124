package upstream

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/confine"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

const (
	// exitGrace is how long a child gets after its input closes, and again after SIGTERM.
	exitGrace = time.Second
	// drainGrace is how long a dead child's output may take to end.
	drainGrace = 250 * time.Millisecond
)

// process is a stdio server and its pipes.
type process struct {
	session *Session
	cmd     *exec.Cmd
	stdin   *os.File
	writes  chan write
	output  *outputLog
	exited  chan struct{}
}

type write struct {
	line []byte
	done chan error
}

func startProcess(s *Session, e Endpoint) error {
	// exec's own pipes would tie Wait to grandchildren that hold them open.
	var ours, theirs [3]*os.File
	var errs [3]error
	theirs[0], ours[0], errs[0] = os.Pipe()
	ours[1], theirs[1], errs[1] = os.Pipe()
	ours[2], theirs[2], errs[2] = os.Pipe()
	var cmd *exec.Cmd
	var wait func() error
	err := errors.Join(errs[:]...)
	if err == nil {
		cmd, wait, err = launch(e, theirs)
	}
	closeAll(theirs[:])
	if err != nil {
		closeAll(ours[:])
		return startFailure(err, s.options.Redact)
	}

	p := &process{
		session: s, cmd: cmd, stdin: ours[0], writes: make(chan write), exited: make(chan struct{}),
		output: &outputLog{logger: s.options.Logger, redact: s.options.Redact},
	}
	link := &duplex{session: s, write: p.write, release: p.stop, lastWords: p.output.tail}
	s.link = link
	var reading sync.WaitGroup
	reading.Go(func() { p.readMessages(link, ours[1]) })
	reading.Go(func() { p.output.readFrom(s.life, ours[2]) })
	go p.writeLines()
	go p.await(wait, &reading, ours[:])
	return nil
}

func closeAll(files []*os.File) {
	for _, f := range files {
		_ = f.Close()
	}
}

func startFailure(err error, redact func(string) string) *Failure {
	failure := &Failure{Reason: "its command could not be started", Detail: redact(err.Error())}
	switch {
	case errors.Is(err, errNoDirectory):
		return &Failure{Reason: "its working directory was not found"}
	case errors.Is(err, confine.ErrUnavailable):
		failure.Reason = "it asks for a sandbox, and none can be made"
	case errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist):
		failure.Reason = "its command or working directory was not found"
	}
	return failure
}

// await ends the session, and all that the child started, when the child exits.
func (p *process) await(wait func() error, reading *sync.WaitGroup, pipes []*os.File) {
	_ = wait() // ProcessState says how it ended.
	killGroup(p.cmd.Process)
	unblock := time.AfterFunc(drainGrace, func() { closeAll(pipes) })
	reading.Wait()
	unblock.Stop()
	closeAll(pipes)
	p.session.end(&Failure{
		Reason: fmt.Sprintf("its process ended (%s)", p.cmd.ProcessState), Detail: p.output.tail(), MayHaveRun: true, dialect: true,
	})
	close(p.exited)
}

// stop asks the child to leave, less politely each time.
func (p *process) stop() {
	_ = p.stdin.Close()
	for _, insist := range []func(*os.Process){terminateGroup, killGroup} {
		select {
		case <-p.exited:
			return
		case <-time.After(exitGrace):
			insist(p.cmd.Process)
		}
	}
	<-p.exited
}

func (p *process) readMessages(link *duplex, stdout io.ReadCloser) {
	s := p.session
	source := &pacedReader{ReadCloser: stdout, ctx: s.life, pace: &s.pace}
	lines := bufio.NewReaderSize(source, 64<<10)
	for {
		source.free = s.pace.freeBytes(s.dialer.Limits.Bytes)
		line, err := wire.ReadLine(lines, s.dialer.Limits.Bytes)
		if errors.Is(err, wire.ErrTooLarge) {
			s.pace.overran()
		}
		switch {
		case err != nil && !errors.Is(err, wire.ErrTooLarge):
			go p.stop() // With its output closed, it can answer nothing.
			return
		case len(line) == 0:
			s.pace.spend(s.life, blankCost, 0)
		case link.dispatch(line, err):
		case err != nil:
			// Its id was not in the part that was kept, so whoever waits for it must be told another way.
			s.end(FailureOf(err))
		default:
			p.output.noise(line)
		}
	}
}

// write hands a message to the one goroutine that may block on a child that has stopped reading.
func (p *process) write(ctx context.Context, message []byte) error {
	w := write{append(message, '\n'), make(chan error, 1)}
	select {
	case p.writes <- w:
	case <-ctx.Done():
		return &Failure{Reason: "it is not reading its input"}
	case <-p.session.Done():
		return unsent(p.session.Failure())
	}
	select {
	case err := <-w.done:
		if err != nil {
			p.stop()
			return unsent(p.session.Failure())
		}
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (p *process) writeLines() {
	for {
		select {
		case w := <-p.writes:
			_, err := p.stdin.Write(w.line)
			w.done <- err
		case <-p.exited:
			return
		}
	}
}
