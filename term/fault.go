package term

import (
	"fmt"
	"log/slog"
	"runtime/debug"

	"quay/term/token"
)

const faultNotice = "[A bug in Quay lost this terminal's text. The program is still running.]\r\n"

// unlock must be deferred directly. If the code under the lock panicked, its state cannot be
// trusted, so the terminal starts afresh: the fault ends neither Quay nor this pane's program.
func (t *Terminal) unlock() {
	defer t.mu.Unlock()
	cause := recover()
	if cause == nil {
		return
	}
	if t.fault == nil {
		t.fault = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		slog.Error("a terminal lost its text", "error", t.fault)
	}
	broken, size := t.e, t.size.wanted
	e := newEmulator(Options{
		Cols: size.cols, Rows: size.rows, HistoryLines: broken.history.Limit(),
		Palette: broken.palette, Version: broken.version,
	})
	// The program will not ask for its modes again.
	e.modes.Modes, e.main.flags = broken.modes.Modes, broken.screen.flags
	e.pause, e.frameEnded = broken.pause, broken.frameEnded
	t.e, t.parser, t.view = e, token.Parser{}, viewport{}
	t.parser.Feed(e, []byte(faultNotice))
	t.outdateFollowers()
}
