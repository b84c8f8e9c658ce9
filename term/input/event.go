// Package input turns keys, pointer events and pastes into the bytes that a
// terminal program expects. It holds no state and knows no window.
package input

import "unicode"

// Mods is a set of modifier keys. The values are those of the xterm and kitty protocols.
type Mods uint8

// The modifiers.
const (
	Shift Mods = 1 << iota
	Alt
	Ctrl
	Super
)

// Key is one of the named keys below, or the character on a key (letters in lower case).
type Key rune

// The named keys lie above Unicode, so no character is mistaken for one.
const (
	Enter Key = unicode.MaxRune + 1 + iota
	Tab
	Backspace
	Escape
	Up
	Down
	Right
	Left
	Home
	End
	Insert
	Delete
	PageUp
	PageDown
	KeypadEnter
	F1
	F2
	F3
	F4
	F5
	F6
	F7
	F8
	F9
	F10
	F11
	F12
)

// KeyEvent is a key going down, repeating or coming up.
type KeyEvent struct {
	Key     Key
	Mods    Mods
	Release bool
	Repeat  bool
}

// IsText reports whether the key just types its character. The window system
// delivers such text separately, after dead keys and input methods have had their say.
func (e KeyEvent) IsText() bool { return e.Key < Enter && e.Mods&^Shift == 0 }

// Button is a mouse button, or a notch of the wheel.
type Button uint8

// The buttons.
const (
	NoButton Button = iota
	LeftButton
	MiddleButton
	RightButton
	WheelUp
	WheelDown
	WheelLeft
	WheelRight
)

// Action is what the mouse did.
type Action uint8

// The actions. A notch of the wheel is a Press.
const (
	Press Action = iota
	Release
	Move
)

// MouseEvent is something the mouse did over the terminal.
type MouseEvent struct {
	Action   Action
	Button   Button // for Move, the button that is held
	Mods     Mods
	Col, Row int // from 0
	X, Y     int // pixels from the first cell's corner
}

// Tracking says which mouse events a program asked for. The values are the mode numbers.
type Tracking uint16

// The kinds of tracking.
const (
	TrackNothing Tracking = 0
	TrackPresses Tracking = 9
	TrackClicks  Tracking = 1000
	TrackDrags   Tracking = 1002
	TrackMotion  Tracking = 1003
)

// MouseFormat says how mouse events are written. The values are the mode numbers.
type MouseFormat uint16

// The formats.
const (
	FormatBytes  MouseFormat = 0
	FormatUTF8   MouseFormat = 1005
	FormatSGR    MouseFormat = 1006
	FormatURXVT  MouseFormat = 1015
	FormatPixels MouseFormat = 1016
)

// KittyFlags are the enhancements of the kitty keyboard protocol.
type KittyFlags uint8

// The flags that are honoured. The others need key codes, which Gio does not give.
const (
	KittyDisambiguate KittyFlags = 1 << iota
	KittyEventTypes

	KittyHonoured = KittyDisambiguate | KittyEventTypes
)

// Modes is what a program has asked for that changes its input.
type Modes struct {
	AppCursor       bool // DECCKM
	AppKeypad       bool // DECKPAM
	BackspaceIsBS   bool // DECBKM
	NewLine         bool // LNM: Enter sends CR LF
	BracketedPaste  bool
	FocusReports    bool
	SchemeReports   bool // mode 2031
	AlternateScroll bool // on the alternate screen the wheel sends arrow keys
	ModifyOtherKeys uint8
	Kitty           KittyFlags
	Mouse           Tracking
	MouseFormat     MouseFormat
}
