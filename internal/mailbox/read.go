package mailbox

import (
	"context"
	"errors"
	"io"
	"math"
	"slices"
	"time"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapclient"

	"github.com/jackfield-mcp/jackfield/internal/fault"
)

const (
	// maxMessageBytes is how much of a message is fetched.
	maxMessageBytes = 10 << 20
	// maxBatchBytes ends a batch early.
	maxBatchBytes = 30 << 20
)

// Position is how far a folder has been read. The zero value is nowhere yet.
type Position struct {
	Validity int64 `db:"uid_validity"`
	LastUID  int64 `db:"last_uid"`
}

// Batch is the mail after one position, up to the next.
type Batch struct {
	Messages []Message
	Position Position
	HasMore  bool
	// WasRenumbered says that the old position meant nothing any more, so reading begins again with what comes next.
	WasRenumbered bool
}

// Read returns up to most messages, oldest first. From no position, it returns none and the folder's end.
// It returns a whole batch or an error, and takes no further message once half of ctx's time is gone.
func (s *Session) Read(ctx context.Context, folder string, from Position, most int) (Batch, error) {
	deadline, hasDeadline := ctx.Deadline()
	enough := time.Until(deadline) / 2

	// EXAMINE, unlike SELECT, lets the server change no flag.
	state, err := s.client.Select(folder, &imap.SelectOptions{ReadOnly: true}).Wait()
	if said, ok := errors.AsType[*imap.Error](err); ok && said.Type == imap.StatusResponseTypeNo {
		return Batch{}, fault.New(fault.Conflict, "the mail server has no such folder, or does not open it")
	} else if err != nil || state.UIDValidity == 0 {
		return Batch{}, errBadReply
	}
	if int64(state.UIDValidity) != from.Validity {
		end, err := s.end(state)
		return Batch{Position: Position{int64(state.UIDValidity), end}, WasRenumbered: from.Validity != 0}, err
	}
	batch := Batch{Position: from}
	if state.NumMessages == 0 || from.LastUID >= math.MaxUint32 || state.UIDNext != 0 && int64(state.UIDNext) <= from.LastUID+1 {
		return batch, nil
	}
	uids, err := s.list(imap.UIDSet{{Start: imap.UID(from.LastUID + 1)}}) // Up to *.
	var size int64
	for _, uid := range uids {
		if len(batch.Messages) == most || size > maxBatchBytes || hasDeadline && time.Until(deadline) < enough {
			batch.HasMore = true
			break
		}
		message, fetched, err := s.fetch(uid)
		if err != nil {
			return Batch{}, err
		}
		batch.Messages, batch.Position.LastUID, size = append(batch.Messages, message), int64(uid), size+fetched
	}
	return batch, err
}

// end returns the highest UID so far. Before IMAP4rev2, a server need not say which comes next.
func (s *Session) end(state *imap.SelectData) (int64, error) {
	if state.UIDNext != 0 || state.NumMessages == 0 {
		return max(int64(state.UIDNext)-1, 0), nil
	}
	last, err := s.list(imap.SeqSetNum(state.NumMessages))
	if len(last) != 1 {
		return 0, errBadReply
	}
	return int64(last[0]), err
}

// list returns UIDs in order. The library leaves out the last message, which a range up to * names even if it is below the start.
func (s *Session) list(set imap.NumSet) (uids []imap.UID, err error) {
	command := s.client.Fetch(set, &imap.FetchOptions{UID: true})
	for listed := command.Next(); listed != nil; listed = command.Next() {
		for item := listed.Next(); item != nil; item = listed.Next() {
			if found, ok := item.(imapclient.FetchItemDataUID); ok {
				uids = append(uids, found.UID)
			}
		}
	}
	if command.Close() != nil {
		return nil, errBadReply
	}
	slices.Sort(uids)
	return slices.Compact(uids), nil
}

// fetch parses a message as it arrives, so attachments take no memory. One that has just been deleted fails, and is not listed next time.
func (s *Session) fetch(uid imap.UID) (message Message, size int64, err error) {
	err = errBadReply
	whole := &imap.FetchItemBodySection{Peek: true, Partial: &imap.SectionPartial{Size: maxMessageBytes}}
	command := s.client.Fetch(imap.UIDSetNum(uid), &imap.FetchOptions{UID: true, BodySection: []*imap.FetchItemBodySection{whole}})
	for fetched := command.Next(); fetched != nil; fetched = command.Next() {
		for item := fetched.Next(); item != nil; item = fetched.Next() {
			if body, ok := item.(imapclient.FetchItemDataBodySection); ok && body.Literal != nil {
				size, err = body.Literal.Size(), nil
				message = Parse(io.LimitReader(body.Literal, maxMessageBytes))
				message.IsPartial = message.IsPartial || size >= maxMessageBytes
			}
		}
	}
	if command.Close() != nil {
		err = errBadReply
	}
	return message, size, err
}
