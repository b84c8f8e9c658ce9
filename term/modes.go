package term

import (
	"quay/term/input"
	"quay/term/token"
)

// Modes is what the program has asked for that its user interface needs to know.
type Modes struct {
	input.Modes
	AltScreen bool
}

// CursorShape is how the cursor is drawn.
type CursorShape uint8

// The shapes, in the order of DECSCUSR.
const (
	CursorBlock CursorShape = iota
	CursorUnderline
	CursorBar
)

// modes leaves Modes.Kitty unset: each screen has flags of its own.
type modes struct {
	input.Modes
	autoWrap, reverseWrap, insert bool
	reverseWrapAny                bool // into a row that did not wrap too
	reverseVideo                  bool
	sideMargins                   bool // DECLRMM
	columnSwitch                  bool // DECCOLM is allowed
	graphemes                     bool
	synchronized                  bool
	cursorVisible, cursorBlinks   bool
	cursorShape                   CursorShape
}

// maxKittyStack bounds a screen's stack of keyboard flags; the oldest are dropped.
const maxKittyStack = 16

func defaultModes() modes {
	return modes{Modes: input.Modes{AlternateScroll: true}, autoWrap: true, graphemes: true, cursorVisible: true}
}

func (e *emulator) publicModes() Modes {
	m := Modes{e.modes.Modes, e.onAltScreen()}
	m.Kitty = e.screen.flags
	return m
}

func (m *modes) ansiFlag(mode int) *bool {
	switch mode {
	case 4:
		return &m.insert
	case 20:
		return &m.NewLine
	}
	return nil
}

// lastPrivateFlag is the highest mode that privateFlag knows.
const lastPrivateFlag = 2031

// privateFlag returns the variable of a private mode that is a plain switch.
func (e *emulator) privateFlag(mode int) *bool {
	switch m := &e.modes; mode {
	case 1:
		return &m.AppCursor
	case 5:
		return &m.reverseVideo
	case 6:
		return &e.origin
	case 7:
		return &m.autoWrap
	case 12:
		return &m.cursorBlinks
	case 25:
		return &m.cursorVisible
	case 40:
		return &m.columnSwitch
	case 45:
		return &m.reverseWrap
	case 66:
		return &m.AppKeypad
	case 67:
		return &m.BackspaceIsBS
	case 69:
		return &m.sideMargins
	case 1004:
		return &m.FocusReports
	case 1007:
		return &m.AlternateScroll
	case 1045:
		return &m.reverseWrapAny
	case 2004:
		return &m.BracketedPaste
	case 2026:
		return &m.synchronized
	case 2027:
		return &m.graphemes
	case 2031:
		return &m.SchemeReports
	}
	return nil
}

// privateMode returns whether a private mode is set, and whether it is known at all.
func (e *emulator) privateMode(mode int) (set, known bool) {
	switch mode {
	case 9, 1000, 1002, 1003:
		return int(e.modes.Mouse) == mode, true
	case 1005, 1006, 1015, 1016:
		return int(e.modes.MouseFormat) == mode, true
	case 47, 1047, 1049:
		return e.onAltScreen(), true
	}
	flag := e.privateFlag(mode)
	return flag != nil && *flag, flag != nil
}

func (e *emulator) setPrivateMode(mode int, set bool) {
	if flag := e.privateFlag(mode); flag != nil {
		changed := *flag != set
		*flag = set
		e.flagSet(mode, set, changed)
		return
	}
	switch mode {
	case 3: // DECCOLM has its side effects, but the width is the pane's
		if e.modes.columnSwitch {
			e.resetMargins()
			e.home()
			e.eraseRows(0, e.rows, false)
		}
	case 9, 1000, 1002, 1003:
		if e.modes.Mouse = input.TrackNothing; set {
			e.modes.Mouse = input.Tracking(mode)
		}
	case 1005, 1006, 1015, 1016:
		if set {
			e.modes.MouseFormat = input.MouseFormat(mode)
		} else if int(e.modes.MouseFormat) == mode {
			e.modes.MouseFormat = input.FormatBytes
		}
	case 47, 1047, 1048, 1049:
		e.setScreenMode(mode, set)
	}
}

// flagSet does what a plain switch does besides being stored.
func (e *emulator) flagSet(mode int, set, changed bool) {
	switch {
	case mode == 6:
		e.home()
	case mode == 7 && changed:
		e.pendingWrap = false
	case mode == 69 && !set:
		e.left, e.right = 0, e.cols
	case mode == 2026 && changed && set:
		e.frames++
	case mode == 2026 && changed:
		e.frameEnded()
	}
}

func (e *emulator) setScreenMode(mode int, set bool) {
	withCursor := mode == 1048 || mode == 1049
	if withCursor && set {
		e.screen.saved = e.cursor
	}
	if mode == 1047 && !set && e.onAltScreen() {
		e.eraseRows(0, e.rows, false)
	}
	if mode != 1048 {
		e.useAltScreen(set)
	}
	if mode == 1049 && set {
		e.eraseRows(0, e.rows, false)
	}
	if withCursor && !set {
		e.restoreCursor()
	}
}

func (e *emulator) savePrivateModes(list []int) {
	if e.savedModes == nil {
		e.savedModes = map[int]bool{}
	}
	for _, mode := range list {
		if set, known := e.privateMode(mode); known {
			e.savedModes[mode] = set
		}
	}
}

func (e *emulator) restorePrivateModes(list []int) {
	for _, mode := range list {
		now, _ := e.privateMode(mode)
		if set, saved := e.savedModes[mode]; saved && set != now {
			e.setPrivateMode(mode, set)
		}
	}
}

// setCursorStyle is DECSCUSR. The default is steady, because nothing animates while idle.
func (m *modes) setCursorStyle(style int) {
	if style <= 6 {
		m.cursorShape, m.cursorBlinks = CursorShape(max(style-1, 0)/2), style%2 == 1
	}
}

func (m *modes) cursorStyle() int {
	if m.cursorBlinks {
		return 2*int(m.cursorShape) + 1
	}
	return 2*int(m.cursorShape) + 2
}

func (e *emulator) modifyOtherKeys(s *token.Sequence) {
	const resource = 4
	switch {
	case s.Param(0) != resource && len(s.Params()) > 0:
	case s.Prefix == '?':
		e.reply("\x1b[>%d;%dm", resource, e.modes.ModifyOtherKeys)
	case s.Final == 'm':
		e.modes.ModifyOtherKeys = uint8(min(s.Param(1), 2))
	default:
		e.modes.ModifyOtherKeys = 0
	}
}

func (e *emulator) kittyKeyboard(s *token.Sequence) {
	screen, flags := e.screen, input.KittyFlags(s.Param(0))&input.KittyHonoured
	switch s.Prefix {
	case '?':
		e.reply("\x1b[?%du", screen.flags)
	case '>':
		screen.kitty = append(screen.kitty[max(len(screen.kitty)-maxKittyStack+1, 0):], screen.flags)
		screen.flags = flags
	case '<':
		depth := len(screen.kitty) - s.Count(0)
		if screen.flags = 0; depth >= 0 {
			screen.flags = screen.kitty[depth]
		}
		screen.kitty = screen.kitty[:max(depth, 0)]
	case '=':
		switch s.Count(1) {
		case 1:
			screen.flags = flags
		case 2:
			screen.flags |= flags
		case 3:
			screen.flags &^= flags
		}
	}
}
