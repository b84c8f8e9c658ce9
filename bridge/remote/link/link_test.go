package link_test

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"quay/bridge/remote/link"
	"quay/bridge/remote/link/linktest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// connect returns both ends of one connection.
func connect(t testing.TB) (pair *linktest.Pair, client, host *link.Conn) {
	hosts := make(chan *link.Conn, 1)
	pair = linktest.NewPair(t, func(conn *link.Conn) { hosts <- conn })
	return pair, must(pair.Dial(t.Context())), <-hosts
}

func TestEitherEndOpensAStreamAndHalfClosesIt(t *testing.T) {
	_, client, host := connect(t)
	data := make([]byte, 1<<20)
	rand.NewChaCha8([32]byte{}).Read(data)
	for _, ends := range [][2]*link.Conn{{client, host}, {host, client}} {
		opened := must(ends[0].Open("echo it"))
		accepted := must(ends[1].Accept())
		go func() { accepted.Write(must(io.ReadAll(accepted))); accepted.Close() }()
		must(opened.Write(data))
		opened.CloseWrite()
		if back := must(io.ReadAll(opened)); accepted.Purpose != "echo it" || !bytes.Equal(back, data) {
			t.Errorf("the stream for %q gave back %d bytes", accepted.Purpose, len(back))
		}
	}
	for _, purpose := range []string{".goodbye", strings.Repeat("x", link.MaxPurpose+1)} {
		if _, err := client.Open(purpose); err == nil {
			t.Errorf("%.20q was taken as a purpose", purpose)
		}
	}
}

func TestClosingStopsTheOtherEndsWritesAndKeepsWhatItHasToRead(t *testing.T) {
	_, client, host := connect(t)
	near := must(client.Open("log"))
	far := must(host.Accept())
	read := make(chan error)
	go func() { _, err := near.Read(make([]byte, 1)); read <- err }()
	must(near.Write([]byte("last words")))
	near.Close()
	if err := <-read; !errors.Is(err, net.ErrClosed) {
		t.Errorf("a read under way gave %v", err)
	}
	var err error
	for err == nil {
		_, err = far.Write(make([]byte, 32<<10))
	}
	if said := must(io.ReadAll(far)); !errors.Is(err, io.ErrClosedPipe) || string(said) != "last words" {
		t.Errorf("writing gave %v, and reading %q", err, said)
	}
}

func TestACutIsNotTheEndOfAStream(t *testing.T) {
	pair, client, _ := connect(t)
	stream := must(client.Open("file"))
	stream.SetReadDeadline(time.Now())
	if _, err := stream.Read(make([]byte, 1)); !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("a deadline gave %v", err)
	}
	stream.SetReadDeadline(time.Time{})
	pair.Cut()
	if _, err := io.ReadAll(stream); !errors.Is(err, link.ErrLost) {
		t.Errorf("reading gave %v", err)
	}
}

func TestClosedStreamsDoNotCountTowardsTheLimit(t *testing.T) {
	_, client, host := connect(t)
	for range link.MaxStreams {
		near := must(client.Open("brief"))
		must(host.Accept()).Close()
		must(io.ReadAll(near))
		near.Close()
	}
}

// flood has the host write without end on some streams, and counts what the client has read.
func flood(client, host *link.Conn, streams int) *atomic.Int64 {
	read := new(atomic.Int64)
	for range streams {
		near, far := must(client.Open("flood")), must(host.Accept())
		go io.Copy(far, rand.NewChaCha8([32]byte{}))
		go func() {
			for buffer := make([]byte, 32<<10); ; {
				n, err := near.Read(buffer)
				if read.Add(int64(n)); err != nil {
					return
				}
			}
		}()
	}
	return read
}

func echo(client, host *link.Conn) (press func()) {
	near, far := must(client.Open("keys")), must(host.Accept())
	go io.Copy(far, far)
	return func() {
		must(near.Write([]byte("k")))
		must(near.Read(make([]byte, 1)))
	}
}

func TestAnEchoOvertakesFloods(t *testing.T) {
	t.Parallel()
	pair, client, host := connect(t)
	pair.Slow(10*time.Millisecond, 1<<20)
	press, read := echo(client, host), flood(client, host, 16)
	var ahead []int64
	for range 9 {
		before := read.Load()
		press()
		ahead = append(ahead, read.Load()-before)
	}
	// Unpaced, each flood would have its whole window of 256 KiB on the way.
	if slices.Sort(ahead); ahead[4] > 512<<10 || read.Load() == 0 {
		t.Errorf("the echoes waited behind %v bytes", ahead)
	}
}

func TestStreamsThatNobodyReadsHoldUpNoOther(t *testing.T) {
	t.Parallel()
	_, client, host := connect(t)
	for range 20 {
		must(client.Open("unread"))
		go io.Copy(must(host.Accept()), rand.NewChaCha8([32]byte{}))
	}
	for read := flood(client, host, 1); read.Load() < 8<<20; {
		time.Sleep(time.Millisecond)
	}
}

// BenchmarkEcho reports an echo's time as a ratio to the path's round trip, and how much of the path floods then use.
func BenchmarkEcho(b *testing.B) {
	const roundTrip, rate = 80 * time.Millisecond, 1_250_000
	for name, streams := range map[string]int{"idle": 0, "one flood": 1, "eight floods": 8} {
		b.Run(name, func(b *testing.B) {
			pair, client, host := connect(b)
			pair.Slow(roundTrip, rate)
			press, read := echo(client, host), flood(client, host, streams)
			for b.Loop() {
				press()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(roundTrip), "x-round-trip")
			b.ReportMetric(float64(read.Load())/b.Elapsed().Seconds()/rate, "of-path")
		})
	}
}

type watchedLink struct {
	*link.Link
	pair   *linktest.Pair
	states chan link.State
	hosts  chan *link.Conn
}

func startLink(t *testing.T) *watchedLink {
	w := &watchedLink{states: make(chan link.State, 1000), hosts: make(chan *link.Conn, 1000)}
	w.pair = linktest.NewPair(t, func(conn *link.Conn) { w.hosts <- conn })
	w.Link = link.Start(link.Config{Host: "far", Dial: w.pair.Dial, Serve: func(*link.Conn) {}, Changed: func(s link.State) { w.states <- s }})
	t.Cleanup(w.Close)
	return w
}

func (w *watchedLink) await(phase link.Phase) link.State {
	for {
		if state := <-w.states; state.Phase == phase && (phase != link.Online || state.RoundTrip > 0) {
			return state
		}
	}
}

func TestALinkComesBackByItself(t *testing.T) {
	t.Parallel()
	w := startLink(t)
	w.await(link.Online)
	w.pair.Down()
	if state := w.await(link.Offline); state.Why != "The connection was lost." || state.Stopped {
		t.Errorf("after the cut it was %+v", state)
	}
	if state := w.await(link.Offline); !strings.Contains(state.Why, "no route") {
		t.Errorf("after a failed attempt it was %+v", state)
	}
	w.pair.Slow(30*time.Millisecond, 0)
	w.pair.Up()
	if state := w.await(link.Online); state.RoundTrip < 30*time.Millisecond {
		t.Errorf("it measured %v", state.RoundTrip)
	}
}

func TestWakingFindsADeadConnection(t *testing.T) {
	t.Parallel()
	w := startLink(t)
	w.await(link.Online)
	w.pair.Stall()
	w.Retry()
	if state := w.await(link.Offline); state.Why != "The host stopped answering." {
		t.Errorf("it was %+v", state)
	}
	w.pair.Up()
	w.await(link.Online)
}

func TestALinkWaitsForTheUserAfterAQuit(t *testing.T) {
	t.Parallel()
	w := startLink(t)
	w.await(link.Online)
	(<-w.hosts).Goodbye()
	if state := w.await(link.Offline); !state.Stopped || !strings.Contains(state.Why, "quit") {
		t.Errorf("it was %+v", state)
	}
	w.Retry()
	w.await(link.Online)
}
