package platform

import (
	"sync"
	"time"
)

// How long after one frame the next may follow, if it is only for what can wait.
const (
	gapInFront = time.Second / 30
	gapBehind  = time.Second / 10
)

// sharedFrames joins the requests that can wait, so that the frames do not multiply with the panes that ask for them.
type sharedFrames struct {
	invalidate func()
	timer      *time.Timer

	mu      sync.Mutex
	due     time.Time
	inFront bool
	hidden  bool
	waiting bool
}

func newSharedFrames(invalidate func()) *sharedFrames {
	s := &sharedFrames{invalidate: invalidate, timer: time.AfterFunc(time.Hour, invalidate)}
	s.timer.Stop()
	return s
}

// request may be called from any goroutine. A hidden window needs no frame before the one that shows it again.
func (s *sharedFrames) request(mayBeEcho bool) {
	s.mu.Lock()
	urgent := mayBeEcho && s.inFront && !s.hidden
	if !urgent && !s.hidden && !s.waiting {
		s.waiting = true
		s.timer.Reset(time.Until(s.due))
	}
	s.mu.Unlock()
	if urgent {
		s.invalidate()
	}
}

// began answers every request so far, whatever the frame is for.
func (s *sharedFrames) began(inFront, hidden bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	gap := gapBehind
	if inFront {
		gap = gapInFront
	}
	s.timer.Stop()
	s.due, s.inFront, s.hidden, s.waiting = time.Now().Add(gap), inFront, hidden, false
}
