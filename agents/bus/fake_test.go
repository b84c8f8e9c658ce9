package bus

import (
	"context"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"quay/agents/status"
)

// These tests run on synctest's clock, with the real timings.

// cli models what the real CLIs do with their input: pastes go into a box, Enter
// submits it, and a dialog drops pastes and takes Enter for yes.
type cli struct {
	*Mailbox
	input chan []byte

	mu        sync.Mutex
	state     status.State
	box       string
	received  string
	prompts   []string
	approvals int
	dialog    bool
	lag       time.Duration
	// loading is how long a prompt that has left the box takes to begin its turn.
	loading time.Duration
	// enterIsNewline makes a CLI that never submits.
	enterIsNewline bool
	// lineBreaks is how many Enters only make the box taller. Such a box has a footer.
	lineBreaks int
	footer     string
	noPastes   bool
	label      string
	// onPrompt runs a turn; by default the turn stays open until finish.
	onPrompt func(c *cli, prompt string)
}

type rig struct {
	*testing.T
	*Bus
}

func withBus(t *testing.T, test func(rig)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) { test(rig{t, New(DefaultTiming, func() {})}) })
}

func (r rig) agent(name string, configure ...func(*cli, *Peer)) *cli {
	c := &cli{input: make(chan []byte, 1024), state: status.State{Status: status.Idle}, label: "> "}
	peer := Peer{Party: Party{ID: "id-" + name, Name: name}, Project: "p", Replies: true}
	for _, change := range configure {
		change(c, &peer)
	}
	c.Mailbox = r.Join(peer, c, c.state)
	ctx := r.Context()
	go func() {
		for {
			select {
			case data := <-c.input:
				time.Sleep(c.lag)
				c.read(string(data))
			case <-ctx.Done():
				return
			}
		}
	}()
	r.Cleanup(func() { c.Leave("exited") })
	return c
}

func in(s status.Status) func(*cli, *Peer) { return func(c *cli, _ *Peer) { c.state.Status = s } }

func listener(c *cli, p *Peer) { p.Replies, c.state.Status = false, status.Unknown }

func echoing(c *cli, _ *Peer) { c.onPrompt = func(c *cli, prompt string) { c.finish("re " + prompt) } }

func (c *cli) Screen() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.dialog {
		return []string{"Allow this?"}
	}
	recent := c.prompts[max(0, len(c.prompts)-3):]
	return strings.Split(strings.Join(recent, "\n")+"\n"+c.label+c.box+c.footer, "\n")
}

func (c *cli) TakesPastes() bool { return !c.noPastes }

func (c *cli) Send(data []byte) error {
	c.input <- data
	return nil
}

func (c *cli) read(data string) {
	for data != "" {
		c.mu.Lock()
		key, submitted := data[:1], false
		if rest, ok := strings.CutPrefix(data, pasteStart); ok {
			text, _, _ := strings.Cut(rest, pasteEnd)
			key = pasteStart + text + pasteEnd
		}
		data, c.received = data[len(key):], c.received+key
		switch {
		case c.dialog && key == "\r":
			c.approvals++
		case c.dialog:
		case key == "\x7f":
			c.box = c.box[:max(0, len(c.box)-1)]
		case key == "\r" && c.lineBreaks > 0:
			c.box, c.lineBreaks = c.box+"\n", c.lineBreaks-1
		case key == "\r" && !c.enterIsNewline:
			c.prompts, c.box, submitted = append(c.prompts, c.box), "", true
		default:
			c.box += strings.TrimSuffix(strings.TrimPrefix(key, pasteStart), pasteEnd)
		}
		c.mu.Unlock()
		c.ScreenChanged()
		if submitted && c.state.Status != status.Unknown {
			time.Sleep(c.loading)
			c.become(status.Working)
			if c.onPrompt != nil {
				c.onPrompt(c, c.lastPrompt())
			}
		}
	}
}

func (c *cli) change(change func()) {
	c.mu.Lock()
	change()
	state := c.state
	c.mu.Unlock()
	c.Observe(state)
}

func (c *cli) become(s status.Status) {
	c.change(func() {
		if s == status.Working && c.state.Status != status.Waiting {
			c.state.Turns++
		}
		c.state.Status, c.state.Finished = s, false
	})
}

func (c *cli) done() { c.change(func() { c.state.Status, c.state.Finished = status.Idle, true }) }

func (c *cli) finish(answer string) {
	c.Answered(status.Answer{Prompts: []string{c.lastPrompt()}, Text: answer})
	c.done()
}

func (c *cli) lastPrompt() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.prompts[len(c.prompts)-1]
}

// press is the user at the keyboard.
func (c *cli) press(effect Effect, bytes string) {
	c.Keys(func() error { return c.Send([]byte(bytes)) }, time.Time{}, Keystroke{effect, bytes})
}

func (c *cli) party() Party { return c.peer.Party }

// pass lets an hour go by, which is past every wait of the bus.
func pass() { after(time.Hour) }

func moment() { after(300 * time.Millisecond) }

// after also orders what the test reads next after what the CLIs wrote.
func after(pause time.Duration) {
	time.Sleep(pause)
	synctest.Wait()
}

func (r rig) post(from Party, to *cli, text string) int {
	r.Helper()
	result, err := r.Send(r.Context(), from, to.peer.ID, text, false)
	if err != nil {
		r.Fatal(err)
	}
	return result.Number
}

// ask sends and waits in the background.
func (r rig) ask(from Party, to *cli, text string) <-chan Result {
	results := make(chan Result, 1)
	go func() {
		result, err := r.Send(context.Background(), from, to.peer.ID, text, true)
		if err != nil {
			r.Error(err)
		}
		results <- result
	}()
	moment()
	return results
}

func (r rig) wantPrompts(c *cli, want ...string) {
	r.Helper()
	synctest.Wait()
	c.mu.Lock()
	defer c.mu.Unlock()
	if strings.Join(c.prompts, "|") != strings.Join(want, "|") || c.approvals > 0 {
		r.Fatalf("prompts %q with %d approvals, want %q with none", c.prompts, c.approvals, want)
	}
}

func (r rig) wantHeld(c *cli, why string) {
	r.Helper()
	if queue := c.Queue(); len(queue) == 0 || !strings.Contains(queue[0].Note, why) {
		r.Fatalf("queue %+v, want it held because %q", queue, why)
	}
}

func (r rig) wantSentence(result Result, stage Stage, words string) {
	r.Helper()
	if result.Stage != stage || !strings.Contains(result.Sentence(), words) {
		r.Fatalf("got %s: %q; want %s with %q", result.Stage, result.Sentence(), stage, words)
	}
}
