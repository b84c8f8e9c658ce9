package term

import (
	"errors"
	"time"
)

// Origin is the terminal that a mirror shows, which is on another machine. Its methods never block.
type Origin interface {
	// Send passes on the user's input, or says why it cannot. What is refused is never sent later.
	Send(Input) error
	// Watched says whether anything looks at the mirror.
	Watched(bool)
	// FetchHistory asks for a checkpoint with the history, and reports whether one may come.
	FetchHistory() bool
	// Place names one of the origin's folders as the mirror's machine knows it.
	Place(dir string) string
}

// Input is something that the user did to a mirror. The origin encodes it, as only its modes are current.
type Input struct {
	Key                   *KeyEvent
	Mouse                 *MouseEvent
	Text, Paste, Raw      string
	Focused               *bool
	Cols, Rows            int
	CellWidth, CellHeight int
	Palette               *Palette
	ClearHistory          bool
	// HeldFor is how long the input that follows was held back.
	HeldFor time.Duration
}

// Apply does to the terminal what the user did to a mirror of it.
func (t *Terminal) Apply(in Input) (err error) {
	t.Resize(in.Cols, in.Rows)
	if in.CellWidth > 0 {
		t.SetCellSize(in.CellWidth, in.CellHeight)
	}
	if in.Palette != nil {
		t.SetPalette(*in.Palette)
	}
	if in.Focused != nil {
		t.SetFocused(*in.Focused)
	}
	if in.ClearHistory {
		t.ClearHistory()
	}
	if in.HeldFor > 0 {
		t.ExpectHeldInput(time.Now().Add(-in.HeldFor))
	}
	if in.Mouse != nil {
		t.Mouse(*in.Mouse)
	}
	if in.Key != nil {
		err = t.Key(*in.Key)
	}
	return errors.Join(err, t.Text(in.Text), t.Paste(in.Paste), t.Type([]byte(in.Raw)))
}

// mirrored is what a mirror knows of its history. The terminal's lock guards it.
type mirrored struct {
	// partial is set while the origin has history that the mirror lacks.
	partial bool
	// waiting is done once that has come.
	waiting []func()
	// fetches counts the times that it came.
	fetches int
}

// maxWaiting is more turns of a wheel than fit into the wait for the history.
const maxWaiting = 256

// NewMirror returns a terminal that shows another. It answers no query and raises no event, whatever it is given.
func NewMirror(o Options, origin Origin) *Terminal {
	t := New(o)
	t.origin, t.e.modes.cursorVisible = origin, false
	return t
}

// Outlook is how the mirror is being shown, for an origin that has yet to hear of it.
func (t *Terminal) Outlook() (in Input) {
	t.locked(func() {
		in = Input{Focused: new(t.e.focused), Palette: new(t.e.palette)}
		// Until it has been drawn, a mirror has no size of its own.
		if t.e.cellWidth > 0 {
			in.Cols, in.Rows, in.CellWidth, in.CellHeight = t.size.wanted.cols, t.size.wanted.rows, t.e.cellWidth, t.e.cellHeight
		}
	})
	return in
}

// Take gives a mirror the next of its origin's updates.
func (t *Terminal) Take(u Update) {
	if !u.IsCheckpoint() {
		_, _ = t.Write(u.Data)
		return
	}
	o := Options{Cols: u.Cols, Rows: u.Rows}
	t.locked(func() { o.Palette, o.HistoryLines = t.e.palette, t.e.history.Limit() })
	fresh := New(o)
	fresh.Restore(u.Data)
	var waiting []func()
	t.update(func() {
		t.replaceEmulator(fresh, u.WithHistory)
		t.written += uint64(len(u.Data))
		if m := &t.mirrored; u.WithHistory && m.partial {
			waiting, *m = m.waiting, mirrored{fetches: m.fetches + 1}
		} else {
			m.partial = !u.WithHistory
		}
	})
	for _, redo := range waiting {
		redo()
	}
}

// replaceEmulator leaves a user who has scrolled up with the text that they were reading.
func (t *Terminal) replaceEmulator(fresh *Terminal, withHistory bool) {
	was, old, e := *t.viewport(), t.e, fresh.e
	e.focused, e.cellWidth, e.cellHeight = old.focused, old.cellWidth, old.cellHeight
	e.pause, e.frameEnded = old.pause, old.frameEnded
	t.e, t.parser = e, fresh.parser
	t.view = viewport{switches: e.switches, clearedRows: e.clearedRows, search: search{query: was.search.query, fold: was.search.fold}}
	switch {
	case !was.scrolled || e.onAltScreen():
	case withHistory:
		t.scrollToRow(e.screenTop() - (old.screenTop() - was.top))
	case e.cols == old.cols:
		e.history, t.view.selection, t.view.search = old.history, was.selection, was.search
		t.scrollToRow(was.top)
	}
	t.frame.note(e, time.Now())
}

// awaitsHistory reports whether the terminal is a mirror that has gone to fetch its history. It will then call redo.
// One that is scrolled up keeps the history that it has, so that the text does not jump under the user.
func (t *Terminal) awaitsHistory(redo func()) bool {
	if t.origin == nil {
		return false
	}
	var lacks bool
	t.locked(func() { lacks = t.mirrored.partial && !t.e.onAltScreen() && !t.viewport().scrolled })
	if !lacks || !t.origin.FetchHistory() {
		return false
	}
	t.locked(func() {
		if m := &t.mirrored; m.partial && len(m.waiting) < maxWaiting {
			m.waiting = append(m.waiting, redo)
		}
		lacks = t.mirrored.partial
	})
	return lacks
}

// fetchHistory is for a search, which must cover all of it. HistoryFetches tells when to search again.
func (t *Terminal) fetchHistory() {
	t.locked(func() {
		if t.mirrored.partial && !t.e.onAltScreen() {
			t.origin.FetchHistory()
		}
	})
}

// HistoryFetches counts the times that a mirror's history has come. A search is out of date after each.
func (t *Terminal) HistoryFetches() (count int) {
	t.locked(func() { count = t.mirrored.fetches })
	return count
}

// forward is for what is no loss if the origin cannot be reached.
func (t *Terminal) forward(in Input) {
	if t.origin != nil {
		_ = t.origin.Send(in) // Outlook makes up for it.
	}
}

// forwardTyping is userInput for a mirror.
func (t *Terminal) forwardTyping(event InputEvent) error {
	var in Input
	switch event.Kind {
	case InputKey:
	case InputText:
		in.Text = event.Text
	case InputPaste:
		in.Paste = event.Text
	case InputRaw:
		in.Raw = event.Text
	}
	t.locked(func() { t.mirrored.waiting = nil })
	t.returnToBottom()
	if event.Kind == InputKey {
		return nil // Key has sent it.
	}
	return t.origin.Send(in)
}
