package term

import (
	"bytes"
	"encoding/hex"
	"fmt"

	"quay/term/cell"
	"quay/term/token"
)

// No reply repeats text that the program chose, such as the title or the clipboard:
// a reply is input, and a file shown with cat could then type a command.

// primaryAttributes names a VT220 with colour and clipboard writes.
const primaryAttributes = "\x1b[?62;22;52c"

// maxTitleStack is xterm's limit.
const maxTitleStack = 10

func (e *emulator) reply(format string, args ...any) {
	e.replies = fmt.Appendf(e.replies, format, args...)
}

func (e *emulator) reportStatus(s *token.Sequence) {
	col, row := e.position()
	switch private := s.Prefix == '?'; {
	case s.Param(0) == 5 && !private:
		e.reply("\x1b[0n")
	case s.Param(0) == 6 && !private:
		e.reply("\x1b[%d;%dR", row+1, col+1)
	case s.Param(0) == 6:
		e.reply("\x1b[?%d;%dR", row+1, col+1)
	case s.Param(0) == 996 && private:
		e.reportScheme()
	}
}

func (e *emulator) reportScheme() {
	scheme := 2
	if e.palette.dark() {
		scheme = 1
	}
	e.reply("\x1b[?997;%dn", scheme)
}

func (e *emulator) reportIdentity(s *token.Sequence) {
	switch {
	case s.Param(0) != 0:
	case s.Final == 'q':
		e.reply("\x1bP>|%s\x1b\\", bytes.TrimSpace([]byte("Quay "+e.version)))
	case s.Prefix == '>':
		e.reply("\x1b[>1;10;0c")
	default:
		e.reply("\x1bP!|00000000\x1b\\")
	}
}

func (e *emulator) reportMode(s *token.Sequence) {
	const unknown, set, reset = 0, 1, 2
	mode, prefix := s.Param(0), ""
	var on, known bool
	if s.Prefix == '?' {
		on, known = e.privateMode(mode)
		prefix = "?"
	} else if flag := e.modes.ansiFlag(mode); flag != nil {
		on, known = *flag, true
	}
	state := unknown
	if on {
		state = set
	} else if known {
		state = reset
	}
	e.reply("\x1b[%s%d;%d$y", prefix, mode, state)
}

// windowOperation answers questions about sizes and keeps the title stack.
// A program may not move or resize the window.
func (e *emulator) windowOperation(s *token.Sequence) {
	const iconOnly = 1
	switch s.Param(0) {
	case 14:
		e.reply("\x1b[4;%d;%dt", e.rows*e.cellHeight, e.cols*e.cellWidth)
	case 16:
		e.reply("\x1b[6;%d;%dt", e.cellHeight, e.cellWidth)
	case 18:
		e.reply("\x1b[8;%d;%dt", e.rows, e.cols)
	case 22:
		if s.Param(1) != iconOnly && len(e.titles) < maxTitleStack {
			e.titles = append(e.titles, e.title)
		}
	case 23:
		if last := len(e.titles) - 1; s.Param(1) != iconOnly && last >= 0 {
			e.setTitle(e.titles[last])
			e.titles = e.titles[:last]
		}
	}
}

// DCS implements token.Handler.
func (e *emulator) DCS(s *token.Sequence, data []byte) {
	switch {
	case s.Prefix != 0 || s.Final != 'q':
	case s.Intermediate == '$':
		e.reportSetting(string(data))
	case s.Intermediate == '+' && len(data) <= maxOSCBytes:
		for name := range bytes.SplitSeq(data, []byte(";")) {
			e.reportCapability(name)
		}
	}
}

// reportSetting is DECRQSS.
func (e *emulator) reportSetting(name string) {
	switch name {
	case "m":
		e.reply("\x1bP1$r%sm\x1b\\", appendSGR(nil, &e.pen))
	case "r":
		e.reply("\x1bP1$r%d;%dr\x1b\\", e.top+1, e.bottom)
	case "s":
		e.reply("\x1bP1$r%d;%ds\x1b\\", e.left+1, e.right)
	case " q":
		e.reply("\x1bP1$r%d q\x1b\\", e.modes.cursorStyle())
	case `"p`:
		e.reply("\x1bP1$r62;1\"p\x1b\\")
	case `"q`:
		e.reply("\x1bP1$r%d\"q\x1b\\", bit(e.pen.Has(cell.Protected)))
	default:
		e.reply("\x1bP0$r\x1b\\")
	}
}

// reportCapability is XTGETTCAP, for what xterm-256color's terminfo entry does not say.
func (e *emulator) reportCapability(hexName []byte) {
	name, err := hex.AppendDecode(nil, hexName)
	value := ""
	switch string(name) {
	case "TN", "name":
		value = "xterm-256color"
	case "Co", "colors":
		value = "256"
	case "RGB":
		value = "8/8/8"
	case "Smulx":
		value = "\x1b[4:%p1%dm"
	case "Ms":
		value = "\x1b]52;%p1%s;%p2%s\a"
	}
	if err != nil || value == "" {
		e.reply("\x1bP0+r\x1b\\")
		return
	}
	e.reply("\x1bP1+r%X=%X\x1b\\", name, value)
}
