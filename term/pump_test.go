package term

import (
	"errors"
	"io"
	"log"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"quay/term/input"
)

// pipePTY is a program that the test plays.
type pipePTY struct {
	*io.PipeReader
	*io.PipeWriter
	output *io.PipeWriter
	input  *io.PipeReader

	mu    sync.Mutex
	sizes []dimensions
}

func (p *pipePTY) Resize(cols, rows int) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.sizes = append(p.sizes, dimensions{cols, rows})
	return nil
}

func (p *pipePTY) told() []dimensions {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.sizes)
}

func (p *pipePTY) print(output string) {
	io.WriteString(p.output, escaped(output))
	synctest.Wait()
}

// runOnPipes must be called in a synctest bubble.
func runOnPipes(t *testing.T, terminal *Terminal) (*pipePTY, <-chan error) {
	p, result := new(pipePTY), make(chan error, 1)
	p.PipeReader, p.output = io.Pipe()
	p.input, p.PipeWriter = io.Pipe()
	go func() { result <- terminal.Run(p) }()
	t.Cleanup(func() {
		p.output.Close()
		p.input.Close()
	})
	synctest.Wait()
	return p, result
}

func TestDraggingADividerTellsTheProgramTwice(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		terminal := New(Options{})
		program, _ := runOnPipes(t, terminal)
		for cols := 81; cols <= 130; cols++ {
			terminal.Resize(cols, 24)
			expect(t, "the width shown", snapshotOf(terminal).Cols, cols)
			time.Sleep(20 * time.Millisecond)
		}
		time.Sleep(time.Second)
		if want := []dimensions{{80, 24}, {81, 24}, {130, 24}}; !slices.Equal(program.told(), want) {
			t.Errorf("the program was told %v, want %v", program.told(), want)
		}
	})
}

func TestASizeThatTheProgramNeverHearsOfCropsNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		terminal := New(Options{})
		program, _ := runOnPipes(t, terminal)
		program.print("^[?1049hfull screen")
		for _, cols := range []int{20, 4, 20} {
			terminal.Resize(cols, 24)
		}
		time.Sleep(time.Second)
		expect(t, "the screen", joined(terminal.Screen()), "full screen")
	})
}

func TestCtrlCOvertakesAPasteAndClosesIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		terminal := New(Options{})
		program, _ := runOnPipes(t, terminal)
		program.print("^[?2004h")
		terminal.Paste(strings.Repeat("x", 1<<20))
		terminal.Paste(strings.Repeat("y", 1<<20))
		program.print("still printing")
		expect(t, "the screen while the paste waits", joined(terminal.Screen()), "still printing")
		terminal.Key(KeyEvent{Key: 'c', Mods: input.Ctrl})
		want := input.PasteStart + strings.Repeat("x", writeBytes-len(input.PasteStart)) + input.PasteEnd + "\x03"
		got := make([]byte, len(want))
		io.ReadFull(program.input, got)
		expect(t, "what the program reads", string(got), want)
	})
}

func TestCtrlCCutsNoMessageShort(t *testing.T) {
	terminal, message := New(Options{}), string(BracketedPaste(strings.Repeat("x", 10*writeBytes)))
	terminal.Send([]byte(message))
	terminal.Send([]byte("\r"))
	terminal.Key(KeyEvent{Key: 'c', Mods: input.Ctrl})
	expect(t, "whether all of it comes first", string(terminal.TakeInput()) == message+"\r\x03", true)
}

func TestInputFromBeforeRunIsDeliveredAndAfterItRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		terminal := New(Options{})
		terminal.Text("early")
		program, result := runOnPipes(t, terminal)
		got := make([]byte, 5)
		io.ReadFull(program.input, got)
		expect(t, "what the program reads", string(got), "early")

		program.print("^[?1003h")
		program.output.Close()
		expect(t, "Run's error", <-result, nil)
		expect(t, "the error for late input", errors.Is(terminal.Text("late"), ErrClosed), true)
		expect(t, "a click's being taken", terminal.Mouse(MouseEvent{Button: input.LeftButton}), false)
	})
}

func TestAFaultStaysInItsPane(t *testing.T) {
	log.SetOutput(io.Discard)
	defer log.SetOutput(os.Stderr)
	for name, trip := range map[string]func(*Terminal, *pipePTY){
		"in output":     func(_ *Terminal, program *pipePTY) { program.print("x") },
		"in a resize":   func(terminal *Terminal, _ *pipePTY) { terminal.Resize(90, 5) },
		"in a snapshot": func(terminal *Terminal, _ *pipePTY) { snapshotOf(terminal) },
	} {
		synctest.Test(t, func(t *testing.T) {
			terminal := New(Options{})
			program, result := runOnPipes(t, terminal)
			program.print("^[?2004h")
			terminal.locked(func() { terminal.e.main.Grid = nil })
			trip(terminal, program)
			program.print("goes on")
			expect(t, "the view after a fault "+name, snapshotOf(terminal).text(), strings.TrimSpace(faultNotice)+"|goes on")
			expect(t, "bracketed paste", terminal.Modes().BracketedPaste, true)
			program.output.Close()
			expect(t, "Run's error", <-result, nil)
		})
	}
}

func TestAPanicInACallbackEndsTheRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		program, result := runOnPipes(t, New(Options{OnEvent: func(Event) { panic("planted") }}))
		program.print("\a")
		if err := <-result; err == nil || !strings.Contains(err.Error(), "planted") {
			t.Errorf("Run returned %v", err)
		}
	})
}
