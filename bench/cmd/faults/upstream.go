package main

import (
	"os/exec"
	"path/filepath"
)

// transport starts bench/cmd/upstream, or has Jackfield start it, and returns its entry.
type transport func(t *trial, args ...string) server

func overHTTP(t *trial, args ...string) server { return serverAt(t.startUpstream(args...)) }

func overStdio(t *trial, args ...string) server {
	return server{"command": t.upstream, "args": append([]string{"-stdio"}, args...)}
}

func serverAt(addr string) server { return server{"url": "http://" + addr + "/mcp"} }

func (t *trial) startUpstream(args ...string) (addr string) {
	addr = t.freeAddr()
	t.must(t.start(exec.Command(t.upstream, append([]string{"-addr", addr}, args...)...)).AwaitListening(t.ctx, addr))
	return addr
}

func (t *trial) journalPath() string { return filepath.Join(t.dir, "journal") }

// witnessed returns a deployment with two servers that keep one journal: "up", a new one over HTTP at addr, and "local",
// an old one over stdio. Both take a moment to answer, so that a fault finds calls between them and Jackfield.
func (t *trial) witnessed(database *postgres) (d deployment, addr string) {
	args := []string{"-journal", t.journalPath(), "-delay", "10ms"}
	addr = t.startUpstream(args...)
	return deployment{
		servers:  map[string]server{"up": serverAt(addr), "local": overStdio(t, append(args, "-legacy")...)},
		postgres: database, flags: []string{"--allowed-hosts", addr},
	}, addr
}
