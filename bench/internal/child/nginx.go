package child

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// nginxFrame keeps nginx in one directory and, with no master, in the one process that we start and measure.
const nginxFrame = `
daemon off;
master_process off;
pid nginx.pid;
lock_file nginx.lock;
events { worker_connections 1024; }
http {
	access_log off;
	client_body_temp_path body;
	proxy_temp_path proxy;
	fastcgi_temp_path fastcgi;
	uwsgi_temp_path uwsgi;
	scgi_temp_path scgi;
	%s
}
`

// FindNginx returns the path of nginx.
func FindNginx() (string, error) {
	// Debian installs it outside an ordinary user's PATH.
	for _, name := range []string{"nginx", "/usr/sbin/nginx"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("nginx is not installed")
}

// Nginx returns the command that serves a site, with its files in dir.
func Nginx(dir, site string) (*exec.Cmd, error) {
	nginx, err := FindNginx()
	if err != nil {
		return nil, err
	}
	config := filepath.Join(dir, "nginx.conf")
	return exec.Command(nginx, "-p", dir, "-c", config, "-e", "stderr"), os.WriteFile(config, fmt.Appendf(nil, nginxFrame, site), 0o600)
}
