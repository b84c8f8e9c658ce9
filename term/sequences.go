package term

import "quay/term/token"

// Escape implements token.Handler.
func (e *emulator) Escape(s *token.Sequence) {
	e.lastPrinted = 0
	switch s.Intermediate {
	case 0:
		e.plainEscape(s.Final)
	case '(', ')', '*', '+':
		e.charsets.designate(s.Intermediate-'(', s.Final)
	case '#':
		if s.Final == '8' {
			e.alignmentTest()
		}
	}
}

func (e *emulator) plainEscape(final byte) {
	switch final {
	case '6': // DECBI
		e.backIndex()
	case '7': // DECSC
		e.screen.saved = e.cursor
	case '8': // DECRC
		e.restoreCursor()
	case '9': // DECFI
		e.forwardIndex()
	case '=', '>': // DECKPAM, DECKPNM
		e.modes.AppKeypad = final == '='
	case 'D': // IND
		e.index()
	case 'E': // NEL
		e.index()
		e.carriageReturn()
	case 'H': // HTS
		e.tabs[e.x] = true
	case 'M': // RI
		e.reverseIndex()
	case 'N', 'O': // SS2, SS3
		e.charsets.once = final - 'N' + 2
	case 'Z': // DECID
		e.reply(primaryAttributes)
	case 'c': // RIS
		e.reset()
	case 'n', 'o': // LS2, LS3
		e.charsets.active = final - 'n' + 2
	}
}

// CSI implements token.Handler.
func (e *emulator) CSI(s *token.Sequence) {
	switch {
	case s.Intermediate != 0:
		e.intermediateCSI(s)
	case s.Prefix == '=' && s.Final == 'y':
		e.restoreDetail(s)
		return
	case s.Prefix != 0:
		e.prefixedCSI(s)
	case s.Final == 'm':
		applySGR(&e.pen, s)
	case e.movementCSI(s):
		e.afterSpecial = false // or the next character would have to read its new neighbour
	case !e.editingCSI(s):
		e.settingCSI(s)
	}
	e.lastPrinted = 0
}

func (e *emulator) movementCSI(s *token.Sequence) bool {
	switch n := s.Count(0); s.Final {
	case 'H', 'f': // CUP, HVP
		e.setRow(n - 1)
		e.setColumn(s.Count(1) - 1)
	case 'A': // CUU
		e.moveUp(n)
	case 'B': // CUD
		e.moveDown(n)
	case 'C': // CUF
		e.moveRight(n)
	case 'D': // CUB
		e.moveLeft(n)
	case 'E': // CNL
		e.moveDown(n)
		e.carriageReturn()
	case 'F': // CPL
		e.moveUp(n)
		e.carriageReturn()
	case 'G', '`': // CHA, HPA
		e.setColumn(n - 1)
	case 'I': // CHT
		e.tabForward(n)
	case 'Z': // CBT
		e.tabBackward(n)
	case 'a': // HPR
		col, _ := e.position()
		e.setColumn(col + n)
	case 'd': // VPA
		e.setRow(n - 1)
	case 'e': // VPR
		_, row := e.position()
		e.setRow(row + n)
	default:
		return false
	}
	return true
}

func (e *emulator) editingCSI(s *token.Sequence) bool {
	switch n := s.Count(0); s.Final {
	case 'K': // EL
		e.eraseInLine(s.Param(0), false)
	case 'J': // ED
		e.eraseInDisplay(s.Param(0), false)
	case 'X': // ECH
		e.pendingWrap = false
		e.erase(e.x, min(e.x+n, e.cols), e.y, false)
	case '@': // ICH
		e.shiftCharacters(n)
	case 'P': // DCH
		e.shiftCharacters(-n)
	case 'L': // IL
		e.shiftLines(n)
	case 'M': // DL
		e.shiftLines(-n)
	case 'S': // SU
		e.scrollUp(n)
	case 'T', '^': // SD; with more parameters it starts highlight mouse tracking
		if len(s.Params()) <= 1 {
			e.shiftRows(e.top, n)
		}
	case 'b': // REP
		e.repeat(n)
	default:
		return false
	}
	return true
}

func (e *emulator) settingCSI(s *token.Sequence) {
	switch s.Final {
	case 'c': // DA1
		if s.Param(0) == 0 {
			e.reply(primaryAttributes)
		}
	case 'g': // TBC
		e.clearTabs(s.Param(0))
	case 'h', 'l': // SM, RM
		for _, mode := range s.Params() {
			if flag := e.modes.ansiFlag(mode); flag != nil {
				*flag = s.Final == 'h'
			}
		}
	case 'n': // DSR
		e.reportStatus(s)
	case 'r': // DECSTBM
		e.setMargins(&e.top, &e.bottom, e.rows, s)
	case 's': // DECSLRM, or else SCOSC
		if e.modes.sideMargins {
			e.setMargins(&e.left, &e.right, e.cols, s)
		} else {
			e.screen.saved = e.cursor
		}
	case 't': // XTWINOPS
		e.windowOperation(s)
	case 'u': // SCORC
		e.restoreCursor()
	}
}

func (e *emulator) prefixedCSI(s *token.Sequence) {
	switch string([]byte{s.Prefix, s.Final}) {
	case "?h", "?l": // DECSET, DECRST
		for _, mode := range s.Params() {
			e.setPrivateMode(mode, s.Final == 'h')
		}
	case "?s": // XTSAVE
		e.savePrivateModes(s.Params())
	case "?r": // XTRESTORE
		e.restorePrivateModes(s.Params())
	case "?J": // DECSED
		e.eraseInDisplay(s.Param(0), true)
	case "?K": // DECSEL
		e.eraseInLine(s.Param(0), true)
	case "?n": // DSR
		e.reportStatus(s)
	case "?W": // DECST8C
		if s.Param(0) == 5 {
			e.tabs = nil
			e.growTabs()
		}
	case ">c", "=c", ">q": // DA2, DA3, XTVERSION
		e.reportIdentity(s)
	case ">m", ">n", "?m": // XTMODKEYS, XTQMODKEYS
		e.modifyOtherKeys(s)
	case "?u", ">u", "<u", "=u":
		e.kittyKeyboard(s)
	}
}

func (e *emulator) intermediateCSI(s *token.Sequence) {
	name := string([]byte{s.Intermediate, s.Final})
	if name == "$p" { // DECRQM
		e.reportMode(s)
	}
	if s.Prefix != 0 {
		return
	}
	switch n := s.Count(0); name {
	case " @": // SL
		e.shiftColumns(e.left, -n)
	case " A": // SR
		e.shiftColumns(e.left, n)
	case "'}": // DECIC
		e.shiftColumns(e.x, n)
	case "'~": // DECDC
		e.shiftColumns(e.x, -n)
	case " q": // DECSCUSR
		e.modes.setCursorStyle(s.Param(0))
	case "!p": // DECSTR
		e.softReset()
	case "\"q": // DECSCA
		protect(&e.pen, s.Param(0) == 1)
	}
}
