package markdown

import "time"

const (
	shortestPause = 40 * time.Millisecond
	pausePerByte  = 10 * time.Microsecond
	longestPause  = time.Second
)

// Pause is how long to let a text of so many bytes grow before laying it out again. That is done whole each time, so a longer one waits longer.
func Pause(length int) time.Duration {
	return min(longestPause, shortestPause+time.Duration(length)*pausePerByte)
}
