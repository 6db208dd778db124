// Package channel puts agents in chat services.
//
// A message is a row before it is acknowledged, and all that is to be said is a
// row before it is sent. One replica at a time listens, starts the runs and posts.
package channel

import "github.com/jackfield-mcp/jackfield/internal/egress"

// Options configure Channels.
type Options struct {
	Services []Service
	HTTP     *egress.Client
}

// Channels holds the operations on channels and on members' chat accounts.
type Channels struct{ Options }
