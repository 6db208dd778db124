package app

import (
	"context"
	"net/url"
	"os"
	"reflect"
	"slices"

	"github.com/jackfield-mcp/jackfield/internal/config"
	"github.com/jackfield-mcp/jackfield/internal/connection"
	"github.com/jackfield-mcp/jackfield/internal/rule"
	"github.com/jackfield-mcp/jackfield/internal/upstream"
)

func loadServers(path string) (config.File, error) {
	if path == "" {
		return config.File{}, nil
	}
	return config.Load(path, os.LookupEnv)
}

// followServers connects the servers in the operator's file, now and whenever it changes.
func (a *App) followServers(ctx context.Context, current config.File) error {
	if err := a.applyServers(ctx, current); err != nil || a.settings.Config == "" {
		return err
	}
	a.inBackground(func(watching context.Context) {
		config.Watch(watching, a.settings.Config, os.LookupEnv, func(file config.File, err error) {
			if err == nil && !reflect.DeepEqual(file, current) {
				if err = a.applyServers(watching, file); err == nil {
					current = file
					a.logger.Info("the servers file was reloaded", "servers", len(a.Connections.Deployed()))
				}
			}
			if err != nil {
				a.logger.Error("the servers file was not reloaded; the running servers stay", "error", err)
			}
		})
	})
	return nil
}

func (a *App) applyServers(ctx context.Context, file config.File) error {
	a.declareSandboxes(ctx, file.Sandboxes)
	var specs []connection.Spec
	for _, server := range file.Servers {
		if u, err := url.Parse(server.URL); server.URL != "" && (err != nil || !a.guard.Ceiling().Allows(u)) {
			a.logger.Warn("a server is left out", "file", a.settings.Config, "problem", "the host of "+server.Name+" is outside --host-ceiling")
		} else {
			specs = append(specs, a.specOf(server))
		}
	}
	running := a.Connections.Deployed()
	for _, problem := range file.Problems {
		i := slices.IndexFunc(running, func(c *connection.Connection) bool { return c.Name == problem.Name })
		if i < 0 || problem.Withdraw {
			a.logger.Warn("a server is left out", "file", a.settings.Config, "problem", problem.Error())
			continue
		}
		a.logger.Warn("a server keeps running as it was", "file", a.settings.Config, "problem", problem.Error())
		specs = slices.Insert(specs, min(i, len(specs)), running[i].Spec())
	}
	return a.Connections.Deploy(ctx, a.Install.OrgID, specs)
}

func (a *App) specOf(s config.Server) connection.Spec {
	return connection.Spec{
		Name: s.Name, AllowedTools: s.AllowedTools, BlockedTools: s.BlockedTools, OnChange: s.OnChange, Approval: rule.Level(s.Approval),
		Access: connection.Access{
			Endpoint: upstream.Endpoint{URL: s.URL, Headers: s.Headers, Command: s.Command, Args: s.Args, Env: s.Env, Dir: s.Dir, Sandbox: a.confinementOf(s)},
			Shared:   s.Shared, Permitted: connection.Permitting(s.Sampling, s.Elicitation, s.Roots), Secrets: s.Secrets,
		},
	}
}
