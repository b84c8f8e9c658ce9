package attach

import (
	"fmt"

	"github.com/clipperhouse/displaywidth"

	"quay/panels/api"
	"quay/term"
)

// painter remembers what the other terminal shows.
type painter struct {
	snapshot term.Snapshot
	redraw   term.Redraw
	lastRow  string
}

// frame is empty if nothing has changed.
func (p *painter) frame(terminal *term.Terminal, size api.Size, left, right string) (frame []byte) {
	// The last column stays empty, as some terminals scroll when it is filled.
	right = displaywidth.TruncateString(right, size.Columns/2, "")
	room := size.Columns - displaywidth.String(right) - 2
	left = displaywidth.TruncateString(left, room, "…")
	if row := fmt.Sprintf("\x1b[%dH\x1b[K\x1b[7m%s%*s %s\x1b[m", size.Rows, left, room-displaywidth.String(left), "", right); row != p.lastRow {
		p.lastRow, frame = row, []byte("\x1b7"+row+"\x1b8")
	}
	terminal.Snapshot(&p.snapshot)
	if frame = p.redraw.Append(frame, &p.snapshot, size.Columns, size.Rows-1); len(frame) == 0 {
		return nil
	}
	return fmt.Appendf(nil, "\x1b[?2026h%s\x1b[?2026l", frame)
}
