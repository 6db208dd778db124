package cli

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/signal"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/spf13/cobra"

	"github.com/jackfield-mcp/jackfield/internal/model"
	"github.com/jackfield-mcp/jackfield/internal/run"
)

func chatCommand() *cobra.Command {
	var c chat
	cmd := &cobra.Command{
		Use: "chat AGENT [MESSAGE]", Short: "Talk to an agent", Args: cobra.RangeArgs(1, 2), RunE: c.run,
		Long: "Talk to an agent. With a message, or with one piped in, it prints the reply and ends; the status is 1 unless the run completes.\n" +
			"Otherwise it takes a message on each line, until Ctrl-D. Ctrl-C cancels a run.\n" +
			"Replies go to standard output, and all else to standard error.",
		Example: "  jackfield chat support\n  jackfield chat support --continue 'And last week?'\n  git diff | jackfield chat reviewer",
		ValidArgsFunction: func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return nil, cobra.ShellCompDirectiveNoFileComp
			}
			return input{offer: agents.offer}.complete(cmd, args, typed)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&c.turn.ConversationID, "conversation", "", "Go on with the conversation that has this `ID`. Without a message, its open run comes first.")
	flags.BoolVarP(&c.continues, "continue", "c", false, "Go on with your latest conversation with this agent.")
	flags.StringVar(&c.turn.ProjectID, "project", "", "Begin the conversation in this `PROJECT`, by name or id.")
	flags.BoolVar(&c.turn.Draft, "draft", false, "Test the agent's draft.")
	flags.BoolVar(&c.showsReasoning, "reasoning", false, "Show the model's reasoning too.")
	flags.BoolVarP(&c.isInteractive, "interactive", "i", false, "Read messages and answers line by line, even if standard input is no terminal.")
	cmd.MarkFlagsMutuallyExclusive("conversation", "continue", "project")
	return cmd
}

// chat is one use of `jackfield chat`.
type chat struct {
	*invocation
	agent                                    string
	turn                                     run.Turn
	continues, showsReasoning, isInteractive bool

	lines <-chan string // of standard input, if it is interactive
}

func (c *chat) run(cmd *cobra.Command, args []string) (err error) {
	if c.invocation, err = newInvocation(cmd, args, true); err != nil {
		return err
	}
	if c.agent = args[0]; strings.Trim(c.agent, ".") == "" {
		return fmt.Errorf("AGENT must be a name, not %q", c.agent)
	}
	if c.isInteractive = c.isInteractive || isTerminal(cmd.InOrStdin()); c.isInteractive {
		c.lines = linesOf(cmd.InOrStdin())
	}
	if err := c.findConversation(); err != nil {
		return c.explained(err)
	}
	switch {
	case len(args) == 2:
		return c.say(args[1])
	case !c.isInteractive:
		message, err := readInput(cmd)
		if err != nil {
			return err
		}
		return c.say(string(message))
	}
	return c.converse()
}

func linesOf(in io.Reader) <-chan string {
	lines := make(chan string)
	go func() {
		defer close(lines)
		for reader := bufio.NewReader(in); ; {
			line, err := reader.ReadString('\n')
			if line == "" && err != nil {
				return
			}
			lines <- strings.TrimRight(line, "\r\n")
		}
	}()
	return lines
}

// ask returns io.EOF once standard input has ended.
func (c *chat) ask(ctx context.Context, prompt string) (string, error) {
	c.cmd.PrintErr(printable(prompt))
	select {
	case line, ok := <-c.lines:
		if ok {
			return line, nil
		}
		c.cmd.PrintErrln()
		return "", io.EOF
	case <-ctx.Done():
		c.cmd.PrintErrln()
		return "", ctx.Err()
	}
}

func (c *chat) findConversation() (err error) {
	if c.turn.ProjectID != "" {
		c.turn.ProjectID, err = projects.idOf(c.invocation, c.turn.ProjectID)
	}
	if !c.continues {
		return err
	}
	var page struct{ Items []run.Conversation }
	reply, err := c.client.send(c.cmd.Context(), request{method: http.MethodGet, path: "/conversations", query: url.Values{"agent": {c.agent}}})
	if err = cmp.Or(err, json.Unmarshal(reply, &page)); err != nil {
		return err
	}
	for _, found := range page.Items {
		if found.IsTest == c.turn.Draft && !isUnattended[found.Surface] {
			c.turn.ConversationID = found.ID
			return nil
		}
	}
	return fmt.Errorf("you have no conversation with %s to go on with", c.agent)
}

func (c *chat) converse() error {
	err := c.finishOpenRun()
	for err == nil || errors.Is(err, errReported) {
		var message string
		if message, err = c.ask(c.cmd.Context(), "> "); err != nil || strings.TrimSpace(message) == "" {
			continue
		}
		if err = c.say(message); err != nil && c.turn.ConversationID != "" && !errors.Is(err, errReported) {
			printNote(c.cmd, "%s", err)
			err = nil
		}
	}
	if !errors.Is(err, io.EOF) {
		return err
	}
	if c.turn.ConversationID != "" {
		printNote(c.cmd, "To go on later: %s", c.resumption())
	}
	return nil
}

func (c *chat) resumption() string {
	return "jackfield chat " + shellWord(c.agent) + " --conversation " + shellWord(c.turn.ConversationID)
}

func (c *chat) finishOpenRun() error {
	if c.turn.ConversationID == "" {
		return nil
	}
	var (
		conversation run.Conversation
		latest       run.Run
	)
	err := c.client.get(c.cmd.Context(), "/conversations/"+url.PathEscape(c.turn.ConversationID), &conversation)
	if err == nil {
		latest, err = c.runFrom(c.cmd.Context(), atOnce(http.MethodGet, runPath(conversation.LastRunID)), nil)
	}
	if err != nil || latest.Status.Ended() {
		return c.explained(err)
	}
	return c.seeThrough(func(context.Context) (run.Run, error) { return latest, nil })
}

func (c *chat) say(message string) error {
	c.turn.Input = message
	return c.seeThrough(func(ctx context.Context) (run.Run, error) {
		return c.runFrom(ctx, atOnce(http.MethodPost, "/agents/"+url.PathEscape(c.agent)+"/runs"), c.turn)
	})
}

// seeThrough shows a run until it ends. Ctrl-C cancels it; one that comes while it is being started is heeded once its id is known.
func (c *chat) seeThrough(start func(context.Context) (run.Run, error)) error {
	ctx, release := signal.NotifyContext(c.cmd.Context(), os.Interrupt)
	defer release()
	context.AfterFunc(ctx, release) // A second Ctrl-C ends the program.
	r, err := start(context.WithoutCancel(ctx))
	if err != nil {
		return c.explained(err)
	}
	c.turn.ConversationID, c.turn.ProjectID = r.ConversationID, ""
	shown := &shownRun{chat: c, Run: r, printed: map[model.Kind][]byte{}}
	for err = shown.follow(ctx); err == nil && shown.Status == run.Waiting; err = shown.follow(ctx) {
		if err = c.answer(ctx, shown.Run); err != nil {
			break
		}
	}
	shown.endLine()
	if ctx.Err() != nil {
		shown.Run, err = c.runFrom(context.WithoutCancel(ctx), request{method: http.MethodPost, path: runPath(r.ID) + "/cancel"}, nil)
	}
	if err != nil {
		return c.explained(err)
	}
	printNote(c.cmd, "%s", summaryOfRun(shown.Run))
	if shown.Status != run.Completed {
		return errReported
	}
	return nil
}

func runPath(id string) string { return "/runs/" + url.PathEscape(id) }

func atOnce(method, path string) request {
	return request{method: method, path: path, query: url.Values{"no_wait": {"true"}}}
}

// runFrom makes a request that is answered with a run.
func (c *chat) runFrom(ctx context.Context, asked request, body any) (r run.Run, err error) {
	if body != nil {
		if asked.content, err = json.Marshal(body); err != nil {
			return r, err
		}
	}
	reply, err := c.client.send(ctx, asked)
	if err == nil {
		err = json.Unmarshal(reply, &r)
	}
	return r, err
}

func (c *chat) explained(err error) error {
	if problem, ok := errors.AsType[*huma.ErrorModel](err); ok {
		c.labels = map[string]string{"input": "MESSAGE", "conversation_id": "--conversation", "project_id": "--project", "draft": "--draft"}
		return c.explain(problem)
	}
	return err
}
