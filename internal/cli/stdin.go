package cli

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/jackfield-mcp/jackfield/internal/plaintext"
)

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// readInput returns all of standard input, decoded as its byte order mark says.
func readInput(cmd *cobra.Command) ([]byte, error) {
	return io.ReadAll(plaintext.Reader(cmd.InOrStdin()))
}

// readSecret refuses an empty one: a failed command in a pipe must not clear a credential.
func readSecret(cmd *cobra.Command, what string) (string, error) {
	read := readInput
	if isTerminal(cmd.InOrStdin()) {
		cmd.PrintErrf("Enter the %s (it is not shown): ", what)
		defer cmd.PrintErrln()
		read = readUnseen
	}
	content, err := read(cmd)
	text := strings.TrimSpace(string(content))
	if err == nil && text == "" {
		err = fmt.Errorf("standard input has no %s", what)
	}
	return text, err
}

// readSecretLine reads one of several secrets from a pipe, and leaves the other lines for the rest.
func readSecretLine(cmd *cobra.Command, what string) (string, error) {
	content, err := readInput(cmd)
	if err != nil {
		return "", err
	}
	line, rest, _ := strings.Cut(strings.TrimSpace(string(content)), "\n")
	cmd.SetIn(strings.NewReader(line))
	defer cmd.SetIn(strings.NewReader(rest))
	return readSecret(cmd, what)
}

// readUnseen reads a line with no echo, and restores the terminal even when interrupted.
func readUnseen(cmd *cobra.Command) ([]byte, error) {
	fd := int(cmd.InOrStdin().(*os.File).Fd())
	state, err := term.GetState(fd)
	if err != nil {
		return nil, err
	}
	ctx, release := signal.NotifyContext(cmd.Context(), os.Interrupt)
	defer release()
	var line []byte
	done := make(chan error, 1)
	go func() {
		var err error
		line, err = term.ReadPassword(fd)
		done <- err
	}()
	select {
	case err := <-done:
		return line, err
	case <-ctx.Done():
		_ = term.Restore(fd, state)
		return nil, errReported
	}
}

func agrees(cmd *cobra.Command, question string) bool {
	cmd.PrintErr(question + " [y/N] ")
	line, _ := bufio.NewReader(cmd.InOrStdin()).ReadString('\n')
	answer := strings.ToLower(strings.TrimSpace(line))
	return answer == "y" || answer == "yes"
}

func readText(v *invocation, text string) (any, error) {
	if text != "-" {
		return text, nil
	}
	content, err := readInput(v.cmd)
	return string(content), err
}

func readToolArguments(v *invocation, text string) (any, error) {
	if text == "-" {
		return readInput(v.cmd)
	}
	return []byte(text), nil
}

func readFile(v *invocation, path string) (any, error) {
	var content []byte
	var err error
	if path == "-" {
		path = "standard input"
		content, err = readInput(v.cmd)
	} else {
		content, err = os.ReadFile(path)
	}
	if err == nil && len(content) == 0 {
		err = fmt.Errorf("%s is empty", path)
	}
	return content, err
}
