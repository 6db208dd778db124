package main

import (
	"context"
	"fmt"

	"github.com/jackfield-mcp/jackfield/bench/internal/child"
	"github.com/jackfield-mcp/jackfield/bench/internal/loopback"
)

// nginxSite takes the upstream's address, then nginx's own. Replies are not buffered, as MCP's streams require.
const nginxSite = `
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
`

func (r *rig) startNginx(ctx context.Context, up *upstream) (gateway, error) {
	addr, err := loopback.FreeAddr()
	if err != nil {
		return gateway{}, err
	}
	nginx, err := child.Nginx(r.workDir, fmt.Sprintf(nginxSite, up.addr, addr))
	if err != nil {
		return gateway{}, err
	}
	p, err := r.start(nginx)
	if err != nil {
		return gateway{}, err
	}
	return gateway{url: mcpURL(addr), process: p}, p.AwaitListening(ctx, addr)
}
