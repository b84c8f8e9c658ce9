package term

import (
	"image/color"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"quay/term/cell"
	"quay/term/token"
)

// A checkpoint keeps the screens, and the newest of the history that fits within these limits.
const (
	checkpointLines = 10_000
	checkpointBytes = 4_000_000 - 1024 // which leaves room for a file's header
	// settingsBytes is more than everything but text can take: titles, colours, tabs and the cursors' links.
	settingsBytes = 200 << 10
)

// Checkpoint returns the terminal's state as output which Restore replays into a new terminal
// of this size. written is how many bytes Write had taken by then. The output is escape
// sequences, so any later version of Quay can read it.
func (t *Terminal) Checkpoint() (data []byte, cols, rows int, written uint64) {
	finish := func() []byte { return nil }
	t.locked(func() { cols, rows, written, finish = t.e.cols, t.e.rows, t.written, t.beginCheckpoint(true) })
	return finish(), cols, rows, written
}

// beginCheckpoint does the part of the work that needs the lock.
func (t *Terminal) beginCheckpoint(withHistory bool) (finish func() []byte) {
	var past savedLines
	if withHistory {
		past = t.e.copyHistory()
	}
	var prologue script
	prologue.prepare(t.e)
	pending := t.parser.AppendPending(nil)
	present := fitScreens(t.e, checkpointBytes-settingsBytes-len(pending))
	present.settings(t.e)
	present.out = append(present.out, pending...)
	return func() []byte { return append(past.appendTo(prologue.out, len(present.out)), present.out...) }
}

// LastStatus returns the last report about the program itself, restored ones included.
func (t *Terminal) LastStatus() (StatusEvent, bool) {
	t.mu.Lock()
	defer t.unlock()
	return parseStatus(t.e.status)
}

// Retire forgets a program that is gone for good, all but its text on the main screen,
// and puts the cursor under that text for the next program.
func (t *Terminal) Retire() {
	t.update(func() {
		e := t.e
		t.parser = token.Parser{}
		t.outdateFollowers()
		e.forgetProgram()
		e.title, e.status = "", ""
		if used := e.main.usedRows(e.rows); used > 0 {
			e.y = used - 1
			e.main.Row(e.y).Wrapped = false
			e.index()
		}
	})
}

// savedLines is a copy of the history, which is turned into a script without the lock.
type savedLines []cell.Encoded

func (e *emulator) copyHistory() savedLines {
	lines, size := e.history.Size()
	saved := make(savedLines, 0, min(lines, checkpointLines))
	data := make([]byte, 0, min(size, checkpointBytes))
	for line := range e.history.Lines() {
		if lines <= checkpointLines && size <= checkpointBytes {
			data = append(data, line.Encoded...)
			row := cell.Row{Wrapped: line.Wrapped, Prompt: line.Prompt}
			saved = append(saved, cell.Encoded{Row: row, Line: data[len(data)-len(line.Encoded):]})
		}
		lines, size = lines-1, size-len(line.Encoded)
	}
	return saved
}

// appendTo appends the lines as a script, and leaves room for so many more bytes.
func (lines savedLines) appendTo(out []byte, room int) []byte {
	allowed := max(checkpointBytes-len(out)-room, 0)
	for i := range lines {
		room += len(lines[i].Line)*3/2 + 8 // a guess: a sequence is longer than its marker
	}
	s := script{out: slices.Grow(out, room)}
	starts := make([]int, len(lines)+1)
	starts[0] = len(out)
	for i := range lines {
		s.line(&lines[i])
		s.out = append(s.out, "\r\n"...)
		starts[i+1] = len(s.out)
	}
	first, _ := slices.BinarySearch(starts, len(s.out)-allowed)
	return slices.Delete(s.out, starts[0], starts[first])
}

// prepare comes first: saving a mode means setting it, which is harmless on an empty screen.
func (s *script) prepare(e *emulator) {
	for _, mode := range slices.Sorted(maps.Keys(e.savedModes)) {
		s.mode("?", mode, e.savedModes[mode])
		s.printf("\x1b[?%ds\x1b[?%dl", mode, mode)
	}
	// With mode 2027 off, no two cells merge: line joins what was joined.
	s.printf("\x1b[?7h\x1b[?2027l")
}

// fitScreens writes the screens in about so many bytes at most. They give up their links and styles rather than
// take more than half of those from the history.
func fitScreens(e *emulator, bytes int) script {
	for omit := omitNothing; ; omit++ {
		s := script{omit: omit, limit: bytes}
		if omit < omitStyles {
			s.limit /= 2
		}
		if s.screens(e); len(s.out) < s.limit || omit == omitMarks {
			s.omit = omitNothing
			return s
		}
	}
}

func (s *script) screens(e *emulator) {
	s.screen(e, &e.main)
	if e.alt.Grid != nil {
		s.printf("\x1b[?47h\x1b[H")
		s.screen(e, &e.alt)
		s.mode("?", 47, e.onAltScreen())
	}
}

func (s *script) screen(e *emulator, screen *screen) {
	for y := range e.rows {
		if y > 0 {
			s.printf("\r\n")
		}
		if len(s.out) < s.limit {
			screen.Encode(y, false, &e.departing)
			s.line(&e.departing)
		}
	}
	s.cursor(screen.saved, 0, 0)
	s.printf("\x1b7")
	s.cursor(cursor{}, 0, 0)
	for i, flags := range append(slices.Clone(screen.kitty), screen.flags) {
		s.printf("\x1b[%c%du", "=>"[min(i, 1)], flags)
	}
}

func (s *script) settings(e *emulator) {
	s.printf("\x1b[3g")
	for x, stop := range e.tabs[:e.cols] {
		if stop {
			s.printf("\x1b[%dG\x1bH", x+1)
		}
	}
	for _, title := range e.titles {
		s.printf("\x1b]2;%s\a\x1b[22t", title)
	}
	s.printf("\x1b]2;%s\a\x1b]7501;%s\a", e.title, e.status)
	if e.directory != "" {
		s.printf("\x1b]7;file:///%s\a", url.PathEscape(strings.TrimPrefix(e.directory, "/")))
	}
	s.colors(e.colors, e.palette.colors())
	s.modes(e)
	s.printf("\x1b[%d;%dr", e.top+1, e.bottom)
	if e.modes.sideMargins {
		s.printf("\x1b[%d;%ds", e.left+1, e.right)
	}
	s.cursor(e.cursor, e.left, e.top)
	s.out = append(s.out, []string{2: "\x1bN", 3: "\x1bO"}[e.charsets.once]...)
	s.detail(lastPrintedDetail, e.afterSpecial, e.lastPrinted)
}

func (s *script) modes(e *emulator) {
	m := &e.modes
	for mode := range lastPrivateFlag + 1 {
		if flag := e.privateFlag(mode); flag != nil {
			s.mode("?", mode, *flag)
		}
	}
	s.mode("", 4, m.insert)
	s.mode("", 20, m.NewLine)
	s.printf("\x1b[?%d;%dh\x1b[>4;%dm\x1b[%d q", m.Mouse, m.MouseFormat, m.ModifyOtherKeys, m.cursorStyle())
}

// colors writes only the program's changes, so that the rest follow the theme.
func (s *script) colors(now, theme Colors) {
	set := func(name string, c, themed color.NRGBA) {
		if c != themed {
			s.printf("\x1b]%s;#%02x%02x%02x\a", name, c.R, c.G, c.B)
		}
	}
	set("10", now.Foreground, theme.Foreground)
	set("11", now.Background, theme.Background)
	set("12", now.Cursor, theme.Cursor)
	for i, c := range now.Indexed {
		set("4;"+strconv.Itoa(i), c, theme.Indexed[i])
	}
}
