//go:build unix

package keeper

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"
	"time"

	"quay/term"
	"quay/term/pty"
)

func startWithRing(t *testing.T, script string) *Program {
	t.Helper()
	p, err := startHere("test", pty.Command{Path: "/bin/sh", Args: []string{"sh", "-c", script}, Env: []string{"PATH=/usr/bin:/bin"}}, 80, 24)
	if err != nil {
		t.Fatal(err)
	}
	file, err := newRingFile()
	if err != nil {
		t.Fatal(err)
	}
	p.client, p.ring = &Client{}, openRing(t, file)
	p.ahead.prepare()
	t.Cleanup(func() { p.Close() })
	return p
}

// stall reads one byte, and returns it when reading ahead has gone as far as it may.
func stall(t *testing.T, p *Program) string {
	t.Helper()
	first := make([]byte, 1)
	if _, err := p.Read(first); err != nil {
		t.Fatal(err)
	}
	await(t, "reading to run ahead", func() bool { return p.ring.unseen() >= mostAhead-1 })
	return string(first)
}

func await(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %q", what)
		}
	}
}

func TestReadingAheadIsBoundedAndLosesNothing(t *testing.T) {
	const lines = 300_000
	p := startWithRing(t, fmt.Sprint("seq ", lines))
	var got, want strings.Builder
	got.WriteString(stall(t, p))
	for buffer := make([]byte, 1000); ; {
		if ahead := p.ring.unseen(); ahead > mostAhead+window {
			t.Fatalf("%d bytes were read ahead", ahead)
		}
		n, err := p.Read(buffer)
		if got.Write(buffer[:n]); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
	}
	for i := range lines {
		fmt.Fprintf(&want, "%d\r\n", i+1)
	}
	if got.String() != want.String() {
		t.Errorf("the %d bytes read differ from the %d written", got.Len(), want.Len())
	}
}

func TestAJobsModesAreUndoneThoughItEndedBeforeTheyWereParsed(t *testing.T) {
	p := startWithRing(t, `set -m; echo started; sh -c 'seq 5000; printf "\033[?1003h"; exec cat'; printf '\033[?2004hprompt'; exec cat`)
	terminal, stalled, goOn := term.New(term.Options{}), make(chan struct{}), make(chan struct{})
	release := sync.OnceFunc(func() { close(goOn) })
	defer release()
	stall := sync.OnceFunc(func() { close(stalled); <-goOn })
	terminal.Watch(func() {
		if p.Seen() > 0 {
			stall()
		}
	})
	go terminal.Run(p)
	<-stalled
	awaitFilled := func(text string) {
		await(t, text, func() bool { return bytes.Contains(p.ring.span(0, p.ring.filled.Load()), []byte(text)) })
	}
	awaitFilled("?1003h")
	io.WriteString(p, "\x04")
	awaitFilled("prompt")
	release()
	await(t, "the prompt's modes", func() bool { return terminal.Modes().BracketedPaste })
	if tracking := terminal.Modes().Mouse; tracking != 0 {
		t.Errorf("the prompt has the job's mouse tracking, %v", tracking)
	}
}

func TestCloseEndsAProgramThatIsHeldBack(t *testing.T) {
	p := startWithRing(t, "yes")
	stall(t, p)
	if err := p.Close(); err != nil {
		t.Fatal(err)
	}
	if _, err := io.Copy(io.Discard, p); err != nil {
		t.Errorf("the output ended with %v", err)
	}
}
