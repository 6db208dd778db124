package main

import (
	"context"
	"fmt"
	"log"
	"path/filepath"

	"github.com/jackfield-mcp/jackfield/bench/internal/child"
)

// build compiles the programs that the chosen gateways need, and finds nginx.
func (b *bench) build(ctx context.Context) error {
	if b.uses(nginxName) {
		if _, err := child.FindNginx(); err != nil {
			return fmt.Errorf("%w: install it, or leave it out of -gateways", err)
		}
	}
	packages := []string{"bench/cmd/upstream", "bench/cmd/plainproxy"}
	if b.uses(sdkName) {
		packages = append(packages, "bench/cmd/sdkgateway")
	}
	if b.uses(jackfieldName) && b.jackfieldBinary == "" {
		packages = append(packages, "cmd/jackfield")
		b.jackfieldBinary = b.binary("jackfield")
	}

	log.Print("building")
	return child.Build(ctx, b.binary(""), packages...)
}

func (b *bench) binary(name string) string {
	return filepath.Join(b.dir, "bin", name)
}
