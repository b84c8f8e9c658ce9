package termview

import (
	"io"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"quay/term"
)

// pacedScreen stands for a window, on a clock that moves only while everything waits.
type pacedScreen struct {
	*term.Terminal
	pacer    *pacer
	snapshot term.Snapshot
	asked    atomic.Int64
}

func paced(t *testing.T, test func(*pacedScreen)) {
	t.Helper()
	synctest.Test(t, func(*testing.T) {
		s := &pacedScreen{Terminal: term.New(term.Options{Cols: 20, Rows: 4})}
		s.pacer = watch(s.Terminal, func() { s.asked.Add(1) })
		defer s.pacer.stop()
		s.frame()
		time.Sleep(time.Second)
		test(s)
	})
}

func (s *pacedScreen) frame() {
	s.asked.Store(0)
	s.pacer.frameBegan()
	s.pacer.refresh(s.Terminal, &s.snapshot, time.Now())
}

func (s *pacedScreen) print(text string) { _, _ = io.WriteString(s, text) }

// run writes this many times each millisecond, and counts the frames asked for.
func (s *pacedScreen) run(span time.Duration, writes int) (frames int) {
	for range span / time.Millisecond {
		for range writes {
			s.print("line\r\n")
		}
		time.Sleep(time.Millisecond)
		if synctest.Wait(); s.asked.Load() > 0 {
			frames++
			s.frame()
		}
	}
	return frames
}

func TestASmallWriteAsksAtOnceAndOnlyOnce(t *testing.T) {
	paced(t, func(s *pacedScreen) {
		s.print("a")
		time.Sleep(gather)
		if synctest.Wait(); s.asked.Load() != 1 {
			t.Error("no frame was asked for at once")
		}
		s.print("b")
		if time.Sleep(time.Hour); s.asked.Load() != 1 {
			t.Errorf("a window that draws nothing was asked %d times", s.asked.Load())
		}
	})
}

func TestAFloodIsPacedAndItsEndIsShownPromptly(t *testing.T) {
	paced(t, func(s *pacedScreen) {
		if frames := s.run(time.Second, 1); frames < 100 {
			t.Errorf("steady output got %d frames in a second", frames)
		}
		if frames := s.run(time.Second+5*time.Millisecond, 10); frames < 19 || frames > 24 {
			t.Errorf("a flood got %d frames in a second", frames)
		}
		s.print("end")
		if s.run(2*outputGap, 0); s.snapshot.Rows[3].Cells[0].Rune != 'e' {
			t.Error("the flood's end is not shown")
		}
		if frames := s.run(time.Second, 0); frames != 0 {
			t.Errorf("silence got %d frames", frames)
		}
	})
}

func TestAShortFloodGetsOneFrameAtItsEnd(t *testing.T) {
	paced(t, func(s *pacedScreen) {
		if during, after := s.run(floodGap/2, 30), s.run(2*outputGap, 0); during != 0 || after != 1 {
			t.Errorf("it got %d frames, and %d after its end", during, after)
		}
	})
}

func TestAFloodThatStallsStaysPaced(t *testing.T) {
	paced(t, func(s *pacedScreen) {
		s.print("$ ")
		s.frame()
		frames := 0
		for range 50 {
			s.print(strings.Repeat("flood\r\n", floodBytes/6))
			frames += s.run(20*time.Millisecond, 0)
		}
		if frames < 15 || frames > 22 {
			t.Errorf("it got %d frames in a second", frames)
		}
	})
}

func TestAQuickEchoIsInTheKeysOwnFrame(t *testing.T) {
	for delay, inFrame := range map[time.Duration]bool{echoWait / 2: true, 2 * echoWait: false} {
		paced(t, func(s *pacedScreen) {
			time.AfterFunc(delay, func() { s.print("x") })
			s.pacer.typed = true
			s.frame()
			if shown := s.snapshot.Rows[0].Cells[0].Rune == 'x'; shown != inFrame {
				t.Errorf("an echo after %v: in the frame is %v", delay, shown)
			}
			time.Sleep(delay + gather)
			if synctest.Wait(); (s.asked.Load() > 0) == inFrame {
				t.Errorf("an echo after %v asked for %d more frames", delay, s.asked.Load())
			}
		})
	}
}
