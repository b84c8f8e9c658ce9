package term

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// mirrorLink joins a mirror to its origin, and carries updates when the test says so.
type mirrorLink struct {
	origin, mirror   *Terminal
	follower         *Follower
	offline, history bool
}

func newMirrorLink(o Options) *mirrorLink {
	l := &mirrorLink{origin: New(o)}
	l.mirror, l.follower = NewMirror(Options{OnEvent: func(e Event) { panic(e) }}, l), l.origin.Follow()
	return l
}

func (l *mirrorLink) Watched(bool)            {}
func (l *mirrorLink) Place(dir string) string { return "far:" + dir }
func (l *mirrorLink) FetchHistory() bool      { l.history = !l.offline; return l.history }

func (l *mirrorLink) Send(in Input) error {
	if l.offline {
		return errors.New("offline")
	}
	return l.origin.Apply(in)
}

func (l *mirrorLink) carry() Update {
	u := l.follower.Next(l.history)
	l.history = false
	l.mirror.Take(u)
	return u
}

func TestAMirrorShowsWhatItsOriginDoesHoweverOftenItSkips(t *testing.T) {
	pieces := []string{
		"text ", "界", "\r\n", "\x1b[31;1m", "\x1b[m", "\x1b[?1049h", "\x1b[?1049l", "\x1b[3;9H", "\x1b[2;6r", "\x1b[r", "\x1b[K",
		"\x1b[2L", "\x1b[6n", "\a", "\x1b]52;c;aGk=\a", strings.Repeat("a long line of a log\r\n", 2000),
	}
	for seed := range uint64(8) {
		random, l := rand.New(rand.NewPCG(seed, 0)), newMirrorLink(Options{Cols: 30, Rows: 8})
		for step := range 150 {
			piece := pieces[random.IntN(len(pieces))]
			cut := random.IntN(len(piece))
			l.origin.Write([]byte(piece[:cut]))
			if random.IntN(10) == 0 {
				l.mirror.Resize(20+random.IntN(20), 6+random.IntN(6))
			}
			l.carry()
			l.origin.Write([]byte(piece[cut:]))
			l.carry()
			if got, want := l.mirror.Screen(), l.origin.Screen(); !slices.Equal(got, want) || l.mirror.Cursor() != l.origin.Cursor() {
				t.Fatalf("seed %d, step %d: the mirror shows %q, and its origin %q", seed, step, got, want)
			}
		}
		if replies := l.mirror.TakeInput(); len(replies) > 0 {
			t.Fatalf("the mirror answered %q", replies)
		}
	}
}

func TestAMirrorFetchesTheHistoryOnlyToScrollOrFind(t *testing.T) {
	l := newMirrorLink(Options{Cols: 40, Rows: 5})
	flood := func() {
		for i := range 5000 {
			fmt.Fprintf(l.origin, "line %d.\r\n", i)
		}
		if u := l.carry(); !u.IsCheckpoint() || len(u.Data) > 2000 {
			t.Fatalf("a flood cost %d bytes", len(u.Data))
		}
	}
	flood()
	if found := l.mirror.Find("line 17."); found.Count != 0 || !l.history {
		t.Fatalf("found %v before the history came", found)
	}
	if l.carry(); l.mirror.HistoryFetches() != 1 || l.mirror.Find("line 17.").Count != 1 {
		t.Fatal("the history was not searched")
	}
	var before, after Snapshot
	l.mirror.Snapshot(&before)
	flood()
	if l.mirror.Snapshot(&after); before.Rows[0].Hash != after.Rows[0].Hash {
		t.Error("a skip took away the text that the user had scrolled to")
	}
	l.mirror.ScrollTo(1)
	flood()
	l.mirror.ScrollBy(-7)
	l.carry()
	if l.mirror.Snapshot(&after); after.Scroll.Total-after.Scroll.Top-after.Scroll.Visible != 7 || after.Scroll.Total < 5000 {
		t.Errorf("after scrolling up by 7 the viewport is %+v", after.Scroll)
	}
}

func TestAMirrorsInputIsEncodedByItsOriginAndNeverKept(t *testing.T) {
	l := newMirrorLink(Options{})
	l.origin.Write([]byte("\x1b[?2004h"))
	l.mirror.Paste("hi")
	l.offline = true
	if l.mirror.Text("lost") == nil {
		t.Error("typing offline gave no error")
	}
	l.offline = false
	l.mirror.Text("x")
	if got := string(l.origin.TakeInput()); got != "\x1b[200~hi\x1b[201~x" {
		t.Errorf("the program got %q", got)
	}
}
