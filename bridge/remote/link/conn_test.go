package link

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func frame(kind byte, flags uint16, stream, length uint32, body string) []byte {
	header := binary.BigEndian.AppendUint16([]byte{0, kind}, flags)
	return append(binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(header, stream), length), body...)
}

func opening(stream uint32, purpose string) []byte {
	return frame(dataFrame, synFlag, stream, uint32(1+len(purpose)), string(rune(len(purpose)))+purpose)
}

func TestAnIdleLinkIsQuietAndASilentOneEnds(t *testing.T) {
	near, far := net.Pipe()
	conn := newClient(near, 20*time.Millisecond)
	defer conn.Close()
	// Each heartbeat is one write of one header. The far end answers a few, and then only listens.
	buffer := make([]byte, 100)
	for beats := 0; ; beats++ {
		n, err := far.Read(buffer)
		if err != nil {
			break
		} else if n != headerBytes || buffer[1] != pingFrame {
			t.Fatalf("an idle link sent % x", buffer[:n])
		} else if beats < 5 {
			far.Write(frame(pingFrame, 2, 0, binary.BigEndian.Uint32(buffer[8:]), ""))
		}
	}
	if !errors.Is(conn.Err(), errSilent) {
		t.Errorf("it ended with %v", conn.Err())
	}
	// ssh wraps each in up to 64 bytes, and each has a TCP packet and an acknowledgement over IPv6.
	if perSecond := 2 * (headerBytes + 64 + 2*72) / heartbeat.Seconds(); perSecond >= 100 {
		t.Errorf("heartbeats cost %v bytes a second", perSecond)
	}
}

func TestAKeyIsOnePacket(t *testing.T) {
	near, far := net.Pipe()
	conn := Host(near)
	defer conn.Close()
	go func() {
		stream, _ := conn.Open("keys")
		stream.Write([]byte("k"))
	}()
	buffer := make([]byte, 100)
	var sizes []int
	for range 3 {
		n, _ := far.Read(buffer)
		sizes = append(sizes, n)
	}
	if want := []int{headerBytes, headerBytes + 1 + len("keys"), headerBytes + 1}; !slices.Equal(sizes, want) {
		t.Errorf("the writes were of %v bytes, not %v", sizes, want)
	}
}

func TestAHostThatFloodsIsHungUpOn(t *testing.T) {
	for name, test := range map[string]struct {
		frame  func(n uint32) []byte
		listen bool
		most   uint32
	}{
		"pings whose answers it does not read": {func(n uint32) []byte { return frame(pingFrame, synFlag, 0, n, "") }, false, maxUnanswered + 1},
		"streams":                              {func(n uint32) []byte { return opening(2*n+2, "x") }, true, 1 << 20},
		"data past the window": {func(n uint32) []byte {
			return frame(dataFrame, uint16(1-min(n, 1))*synFlag, 2, 1024, strings.Repeat("x", 1024))
		}, true, 300},
	} {
		t.Run(name, func(t *testing.T) {
			near, far := net.Pipe()
			conn := Client(near)
			defer conn.Close()
			if test.listen {
				go io.Copy(io.Discard, far)
			}
			for n := uint32(0); ; n++ {
				if _, err := far.Write(test.frame(n)); err != nil {
					return
				} else if n > test.most {
					t.Fatalf("it took %d", n)
				}
			}
		})
	}
}

func FuzzConn(f *testing.F) {
	f.Add(opening(2, "output"))
	f.Add(slices.Concat(opening(2, ".stop 1"), opening(4, ".goodbye")))
	f.Add(slices.Concat(frame(pingFrame, synFlag, 0, 7, ""), frame(dataFrame, 4, 1, 2, "x\x03"), frame(1, 8, 3, 1<<31, "")))
	f.Add(frame(dataFrame, synFlag, 2, 1<<32-1, "\xff"))
	f.Fuzz(func(t *testing.T, said []byte) {
		near, far := net.Pipe()
		conn := Client(near)
		defer conn.Close()
		go io.Copy(io.Discard, far)
		go func() { far.Write(said); far.Close() }()
		var output bytes.Buffer
		command := Command{Input: func() io.Reader { return strings.NewReader("") }, Output: &output, Errors: io.Discard}
		if status, _ := command.Run(conn); status < 0 || status > 255 || output.Len() > len(said) {
			t.Errorf("it gave status %d and %d bytes", status, output.Len())
		}
		for stream, err := conn.Accept(); err == nil; stream, err = conn.Accept() {
			if len(stream.Purpose) > MaxPurpose || strings.HasPrefix(stream.Purpose, ".") {
				t.Errorf("it accepted %q", stream.Purpose)
			}
		}
	})
}

// path is a queue that drains at a rate, for the pacer alone.
type path struct {
	roundTrip time.Duration
	rate      int
	mu        sync.Mutex
	free      time.Time
}

func (p *path) queue(adding int) time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	queue := max(time.Until(p.free), 0) + time.Duration(adding)*time.Second/time.Duration(p.rate)
	p.free = time.Now().Add(queue)
	return queue
}

func (p *path) Write(data []byte) (int, error) { p.queue(len(data)); return len(data), nil }

func (p *path) ping() (time.Duration, error) {
	took := p.queue(0) + p.roundTrip
	time.Sleep(took)
	return took, nil
}

func TestThePacerFillsAPathAndNotItsQueue(t *testing.T) {
	for _, p := range []*path{
		{roundTrip: 2 * time.Millisecond, rate: 12e6}, {roundTrip: 30 * time.Millisecond, rate: 4e6},
		{roundTrip: 250 * time.Millisecond, rate: 3e6}, {roundTrip: 150 * time.Millisecond, rate: 2e5},
	} {
		synctest.Test(t, func(t *testing.T) {
			pacer, data := newPacer(p.ping, nil), make([]byte, 1<<20)
			var sent int
			var longest time.Duration
			for began := time.Now(); time.Since(began) < 14*time.Second; {
				n, _ := pacer.write(p, data)
				synctest.Wait()
				if time.Since(began) > 4*time.Second {
					sent, longest = sent+n, max(longest, p.queue(0))
				}
			}
			allowed := 3*queueTarget + 2*minPiece*time.Second/time.Duration(p.rate)
			if used := float64(sent) / 10 / float64(p.rate); used < 0.9 || longest > allowed {
				t.Errorf("at %v and %d bytes a second it used %.2f, with a queue of up to %v", p.roundTrip, p.rate, used, longest)
			}
			time.Sleep(time.Minute)
		})
	}
}

func TestWakingIsNoticed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var slept, wakes atomic.Int64
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		go watchForWaking(ctx, func() time.Time { return time.Now().Add(time.Duration(slept.Load())) }, func() { wakes.Add(1) })
		time.Sleep(time.Minute)
		before := wakes.Load()
		slept.Store(int64(time.Hour))
		time.Sleep(2 * time.Second)
		if before != 0 || wakes.Load() != 1 {
			t.Errorf("it woke %d times before the sleep, and %d in all", before, wakes.Load())
		}
	})
}
