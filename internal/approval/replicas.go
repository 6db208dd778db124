package approval

import "context"

const (
	decidedMessage  = "approval.decided"  // the payload is its id
	repeatedMessage = "approval.repeated" // likewise
	trialsMessage   = "approval.trials"   // they are about to be read
)

func (s *Approvals) answerReplicas() {
	s.Node.Handle(decidedMessage, func(_ context.Context, id []byte) ([]byte, error) {
		s.wake(string(id))
		return nil, nil
	})
	s.Node.Handle(repeatedMessage, func(_ context.Context, id []byte) ([]byte, error) {
		s.supersede(string(id), nil)
		return nil, nil
	})
	s.Node.Handle(trialsMessage, func(ctx context.Context, _ []byte) ([]byte, error) { return nil, s.saveTrials(ctx) })
}
