package child

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
)

const module = "github.com/jackfield-mcp/jackfield/"

// Build compiles commands of this module, such as cmd/jackfield, into a new directory.
func Build(ctx context.Context, dir string, commands ...string) error {
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	args := []string{"build", "-o", dir}
	for _, command := range commands {
		args = append(args, module+command)
	}
	if output, err := exec.CommandContext(ctx, "go", args...).CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, output)
	}
	return nil
}

// Environment is this process's, without Jackfield's settings: the user's own could point at a real database.
func Environment() []string {
	return slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "JACKFIELD_") })
}
