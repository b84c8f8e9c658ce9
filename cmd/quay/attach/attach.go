// Package attach is `quay attach`: it shows a panel in the terminal that it runs in, or a list of the agents.
package attach

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/charmbracelet/x/term"

	"quay/bridge/control"
	"quay/panels/api"
	"quay/panels/settings"
)

// These set and reset every mode that an attachment may change: the alternate screen, wrapping,
// bracketed paste, the mouse, the cursor and its keys.
const (
	enter = "\x1b[?1049h\x1b[?7l\x1b[?2004h\x1b[?1006h\x1b[?1000h"
	leave = "\x1b[?2026l\x1b[m\x1b[?1l\x1b[?1003l\x1b[?1002l\x1b[?1000l\x1b[?1006l\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l"
)

// screen is the terminal that the command runs in.
type screen struct {
	folders settings.Dirs
	out     *os.File
	// input is closed when the terminal is.
	input   chan []action
	resized <-chan struct{}
}

// Run shows a panel, or with no reference lets the user choose among the agents.
func Run(folders settings.Dirs, reference string) error {
	// What Quay refuses is said before the screen is taken over.
	var references []string
	if reference != "" {
		references = []string{reference}
	}
	ids, err := control.Resolve.Call(folders, references)
	if err != nil {
		return err
	}
	if !term.IsTerminal(os.Stdin.Fd()) || !term.IsTerminal(os.Stdout.Fd()) {
		return errors.New("`quay attach` needs a terminal. Over ssh, pass -t. In a script, use `quay read` and `quay type`.")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer stop()
	before, err := term.MakeRaw(os.Stdin.Fd())
	if err != nil {
		return err
	}
	defer term.Restore(os.Stdin.Fd(), before) //nolint:errcheck // A terminal that is gone needs none.
	s := &screen{folders: folders, out: os.Stdout, input: make(chan []action), resized: watchSize(ctx)}
	s.print(enter)
	defer s.print(leave)
	go s.read()
	if len(ids) > 0 {
		err = s.show(ctx, ids[0], "Ctrl+] leaves")
	} else {
		err = s.browse(ctx)
	}
	if ctx.Err() != nil {
		return nil
	}
	return err
}

func (s *screen) print(text string) { _, _ = s.out.WriteString(text) } // The end of the input tells of a terminal that is gone.

func (s *screen) size() api.Size {
	columns, rows, err := term.GetSize(s.out.Fd())
	if err != nil || columns == 0 || rows == 0 {
		return api.Size{Columns: 80, Rows: 24} // A serial line or a bare PTY has none.
	}
	return api.Size{Columns: columns, Rows: rows}
}

func (s *screen) read() {
	defer close(s.input)
	var keys decoder
	for buffer := make([]byte, 32<<10); ; {
		n, err := os.Stdin.Read(buffer)
		if err != nil {
			return
		}
		s.input <- keys.take(buffer[:n])
	}
}

// show returns nil when the user leaves the panel.
func (s *screen) show(ctx context.Context, id, hint string) error {
	ctx, cancel := context.WithCancel(ctx)
	key, ended, drawn := rand.Text(), make(chan error, 1), make(chan struct{}, 1)
	go func() {
		var former api.Size
		_, err := control.Attach.Call(ctx, s.folders, func() api.Attachment {
			return api.Attachment{Key: key, Panel: id, Size: s.size(), Former: former, Session: session(), Leave: hint}
		}, func(frame api.Frame) error {
			former = frame.Former
			_, err := s.out.Write(frame.Output)
			select {
			case drawn <- struct{}{}:
			default:
			}
			return err
		})
		ended <- err
		close(ended)
	}()
	defer func() {
		cancel()
		for range ended { // Nothing may be drawn once this has returned.
		}
	}()
	// Keys wait for the first frame. Those typed while Quay restarts are refused, and never sent again.
	for input := (chan []action)(nil); ; {
		var done []api.AttachedInput
		leaves := false
		select {
		case err := <-ended:
			return err
		case <-drawn:
			input = s.input
		case <-s.resized:
			done = append(done, api.AttachedInput{Size: new(s.size())})
		case actions, open := <-input:
			leaves = !open
			for _, a := range actions {
				if leaves = a.leave || a.clicksRow(s.size().Rows-1); leaves {
					break
				}
				done = append(done, a.AttachedInput)
			}
		}
		if len(done) > 0 {
			if _, err := control.AttachInput.Call(s.folders, control.AttachedInput{Key: key, Done: done}); err != nil {
				s.print("\a")
			}
		}
		if leaves {
			return nil
		}
	}
}
