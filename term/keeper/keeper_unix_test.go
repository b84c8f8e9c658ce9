//go:build unix

package keeper

import (
	"bytes"
	"math/rand/v2"
	"net"
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

func openRing(t *testing.T, file *os.File) *ring {
	t.Helper()
	r, err := mapRing(file)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// Readers come and go, some killed just after a read, while the ring wraps and is freed.
func TestRingLosesAndRepeatsNothing(t *testing.T) {
	file, err := newRingFile()
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	random := rand.New(rand.NewPCG(3, 4))
	source := make([]byte, 1<<20+7)
	for i := range source {
		source[i] = byte(1 + random.IntN(255))
	}
	var written, taken []byte
	read := func(buffer []byte) (int, error) {
		n := copy(buffer[:1+random.IntN(len(buffer))], source[len(written)%len(source):])
		written = append(written, buffer[:n]...)
		return n, nil
	}
	r, buffer, forgotten := openRing(t, file), make([]byte, window), 0
	for len(written) < 3*RingSize {
		switch random.IntN(100) {
		case 0:
			read(r.span(r.filled.Load(), window)) // and no more
			r.unmap()
			r = openRing(t, file)
		case 1:
			forgotten = max(forgotten, len(taken)-random.IntN(RingSize/2))
			r.forget(uint64(forgotten))
		case 2:
			if from := max(forgotten, len(taken)-RingSize/4); !bytes.Equal(r.replay(uint64(from)), taken[from:]) {
				t.Fatalf("the replay from %d of %d differs", from, len(taken))
			}
		default:
			r.fill(read)
			taken = append(taken, buffer[:r.take(buffer)]...)
		}
	}
	for r.unseen() > 0 {
		taken = append(taken, buffer[:r.take(buffer)]...)
	}
	if r.unmap(); !bytes.Equal(taken, written) {
		t.Errorf("%d bytes were written, and the %d taken differ", len(written), len(taken))
	}
}

func wirePair(t *testing.T) (ends [2]*wire) {
	t.Helper()
	descriptors, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err != nil {
		t.Fatal(err)
	}
	for i, fd := range descriptors {
		file := os.NewFile(uintptr(fd), "pair")
		connection, err := net.FileConn(file)
		if file.Close(); err != nil {
			t.Fatal(err)
		}
		ends[i] = &wire{UnixConn: connection.(*net.UnixConn)}
		t.Cleanup(func() { connection.Close() })
	}
	return ends
}

func FuzzReceive(f *testing.F) {
	f.Add([]byte("\x00\x00\x00\x10{\"kind\":\"start\"}"))
	f.Add([]byte("\x00\x00\x00\x0f{\"kind\":\"note\"}\xff\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, stream []byte) {
		ends := wirePair(t)
		go func() {
			ends[0].Write(stream)
			ends[0].Close()
		}()
		for {
			m, err := ends[1].receive()
			if err != nil {
				return
			}
			if fileCount[m.Kind] > 0 {
				t.Fatalf("a %s message was taken without its descriptors", m.Kind)
			}
		}
	})
}
