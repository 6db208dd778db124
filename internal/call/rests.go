package call

import (
	"context"

	"github.com/jackfield-mcp/jackfield/internal/overflow"
)

// pageWanted names a part of the rest of a capped result.
type pageWanted struct {
	Reader        overflow.Reader
	ID            string
	Offset, Limit int
}

// page is such a part. Size is that of the whole rest, and 0 if there is no such rest.
type page struct {
	ConnectionID, Tool, Text string
	Next, Size, Lost         int
}

func (p *Path) pageHere(_ context.Context, wanted pageWanted) (page, error) {
	rest, _ := p.rests.Get(wanted.Reader, wanted.ID)
	found := page{ConnectionID: rest.ConnectionID, Tool: rest.Tool, Size: len(rest.Text), Lost: rest.Lost}
	if wanted.Offset < found.Size {
		found.Text, found.Next = rest.Page(wanted.Offset, wanted.Limit)
	}
	return found, nil
}

// findPage asks every replica, since a rest moves when its own stops. It asks twice, in case it moved just then.
func (p *Path) findPage(ctx context.Context, wanted pageWanted) page {
	ctx, cancel := context.WithTimeout(ctx, peerPatience)
	defer cancel()
	for range 2 {
		if found, _ := p.pageHere(ctx, wanted); found.Size > 0 {
			return found
		}
		others := p.Node.Others()
		answers := make(chan page, len(others))
		for _, replica := range others {
			go func() {
				found, _ := ask[page](ctx, p.Node, replica, askPage, wanted) // What a lost replica had is lost.
				answers <- found
			}()
		}
		for range others {
			if found := <-answers; found.Size > 0 {
				return found
			}
		}
	}
	return page{}
}

// BequeathRests gives the rests of capped results to the replicas that stay.
func (p *Path) BequeathRests(ctx context.Context) {
	if !p.Seats.HasHeir() {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, peerPatience)
	defer cancel()
	for _, rest := range p.rests.All() {
		if _, err := ask[bool](ctx, p.Node, p.Node.Home(rest.MemberID), askKeepRest, rest); err != nil {
			p.Logger.Warn("the rests of capped results could not be handed to another replica", "error", err)
			return
		}
	}
}

func (p *Path) inheritRest(_ context.Context, rest overflow.Kept) (bool, error) {
	p.rests.Put(rest)
	return true, nil
}
