// Command upstream is a very cheap MCP server to put behind a gateway under
// test. It serves Streamable HTTP at /mcp, its counters at /count and a stand-in
// model at /v1, or with -stdio talks over its standard streams.
package main

import (
	"flag"
	"log"
	"net/http"
	"os"

	"github.com/jackfield-mcp/jackfield/bench/internal/loopback"
)

func main() {
	s := &server{}
	addr := flag.String("addr", "127.0.0.1:9000", "loopback address to listen on")
	fillers := flag.Int("tools", 0, "number of filler tools besides echo, note and blob")
	sse := flag.Bool("sse", false, "answer as an SSE stream instead of JSON")
	stdio := flag.Bool("stdio", false, "serve standard input and output instead of HTTP")
	oauth := flag.Bool("oauth", false, "demand an access token, and issue it to any client")
	tally := flag.String("tally", "", "append a byte to this `file` for each call; with -stdio it stands in for /count")
	journal := flag.String("journal", "", "append the tool and the message of each call to this `file`, on receiving it")
	faulty := flag.Bool("faulty", false, "also list the tool "+misbehaveTool+", and one whose schema is huge")
	flag.BoolVar(&s.endlessList, "endless-list", false, "give every page of the tool list a new cursor")
	flag.DurationVar(&s.delay, "delay", 0, "wait this long before answering a tools/call")
	flag.BoolVar(&s.legacy, "legacy", false, "refuse the stateless "+statelessVersion+" revision")
	flag.BoolVar(&s.modern, "modern", false, "refuse every revision but "+statelessVersion)
	flag.Parse()

	if s.legacy && s.modern {
		log.Fatal("-legacy and -modern leave no revision to serve")
	}
	s.toolList = toolList(*fillers, *faulty)
	s.tally, s.journal = appendTo(*tally), appendTo(*journal)

	if *stdio {
		if err := serveStdio(s, os.Stdin, os.Stdout); err != nil {
			log.Fatal(err)
		}
		return
	}
	if err := loopback.CheckAddr(*addr); err != nil {
		log.Fatal(err)
	}
	handler := newHTTPHandler(s, *sse)
	if *oauth {
		handler = requireToken(handler)
	}
	log.Fatal(http.ListenAndServe(*addr, handler))
}

// appendTo returns nil for an empty path.
func appendTo(path string) *os.File {
	if path == "" {
		return nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		log.Fatal(err)
	}
	return file
}
