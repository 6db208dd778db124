package cluster

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
)

type answerer = func(ctx context.Context, payload []byte) ([]byte, error)

// Handle has answer called for the messages of a name.
func (n *Node) Handle(name string, answer func(ctx context.Context, payload []byte) ([]byte, error)) {
	n.link.answerers.Store(name, answer)
}

func (n *Node) answer(ctx context.Context, name string, payload []byte) ([]byte, error) {
	answer, ok := n.link.answerers.Load(name)
	if !ok {
		return nil, fmt.Errorf("this replica does not answer %q", name)
	}
	return answer.(answerer)(ctx, payload)
}

// Ask sends a message to a replica, which may be this one, and returns its answer. Of another's error only the text arrives.
func (n *Node) Ask(ctx context.Context, id, name string, payload []byte) ([]byte, error) {
	if id == n.ID {
		return n.answer(ctx, name, payload)
	}
	return n.askPeer(ctx, n.peer(id), name, payload)
}

func (n *Node) askPeer(ctx context.Context, p *peer, name string, payload []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "/"+name, bytes.NewReader(payload))
	if err != nil {
		return nil, err
	}
	response, err := n.roundTrip(request, p, n.link.transport)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		return nil, errors.New(string(answer))
	}
	return answer, err
}

// Tell sends a message to every other replica, in the background. It may be lost.
func (n *Node) Tell(name string, payload []byte) {
	if len(n.peers()) > 0 {
		go n.AskOthers(n.life, name, payload)
	}
}

func (n *Node) serveMessage(w http.ResponseWriter, r *http.Request) {
	payload, err := io.ReadAll(r.Body)
	if err == nil {
		payload, err = n.answer(r.Context(), strings.TrimPrefix(r.URL.Path, "/"), payload)
	}
	if err != nil {
		w.WriteHeader(http.StatusInternalServerError)
		payload = []byte(err.Error())
	}
	_, _ = w.Write(payload)
}
