package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/jackfield-mcp/jackfield/bench/internal/child"
	"github.com/jackfield-mcp/jackfield/bench/internal/loopback"
)

// nginxConfig takes the upstream's address, then nginx's own. Without a master,
// the process that we start and measure is the one worker. Replies are not
// buffered, as MCP's streams require.
const nginxConfig = `
daemon off;
master_process off;
worker_processes 1;
pid nginx.pid;
lock_file nginx.lock;
error_log stderr;
events { worker_connections 1024; }
http {
	access_log off;
	client_body_temp_path body;
	proxy_temp_path proxy;
	fastcgi_temp_path fastcgi;
	uwsgi_temp_path uwsgi;
	scgi_temp_path scgi;
	keepalive_requests 100000000;
	upstream mcp {
		server %s;
		keepalive 256;
		keepalive_requests 100000000;
	}
	server {
		listen %s;
		location / {
			proxy_pass http://mcp;
			proxy_http_version 1.1;
			proxy_set_header Connection "";
			proxy_buffering off;
			proxy_buffer_size 32k;
			proxy_buffers 8 32k;
		}
	}
}
`

func (r *rig) startNginx(ctx context.Context, up *upstream) (gateway, error) {
	binary, err := child.FindNginx()
	if err != nil {
		return gateway{}, err
	}
	addr, err := loopback.FreeAddr()
	if err != nil {
		return gateway{}, err
	}
	config := filepath.Join(r.workDir, "nginx.conf")
	if err := os.WriteFile(config, fmt.Appendf(nil, nginxConfig, up.addr, addr), 0o600); err != nil {
		return gateway{}, err
	}
	p, err := r.start(exec.Command(binary, "-p", r.workDir, "-c", config, "-e", "stderr"))
	if err != nil {
		return gateway{}, err
	}
	return gateway{url: mcpURL(addr), process: p}, p.AwaitListening(ctx, addr)
}
