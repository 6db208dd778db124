package testkit

import "context"

// StopWithin is Stop, with the end of ctx for a second signal.
func (j *Jackfield) StopWithin(ctx context.Context) error {
	stopping := j.app
	j.app = nil
	return stopping.Stop(ctx)
}
