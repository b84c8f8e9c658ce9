package winkeys

import (
	"unicode/utf16"

	"gioui.org/app"
	"golang.org/x/sys/windows"
)

const (
	wmChar       = 0x0102
	wmUniChar    = 0x0109
	wmSysCommand = 0x0112
	scKeyMenu    = 0xf100
	gwlpWndProc  = ^uintptr(3) // -4
)

var (
	user32         = windows.NewLazySystemDLL("user32.dll")
	getWindowLong  = user32.NewProc("GetWindowLongPtrW")
	setWindowLong  = user32.NewProc("SetWindowLongPtrW")
	callWindowProc = user32.NewProc("CallWindowProcW")
)

// Patch takes effect for as long as the event's window lasts.
func Patch(e app.ViewEvent) {
	view, ok := e.(app.Win32ViewEvent)
	if !ok || !view.Valid() {
		return
	}
	gio, _, _ := getWindowLong.Call(view.HWND, gwlpWndProc)
	if gio == 0 {
		return
	}
	var keys keyboard
	// Go never frees a callback and allows 2,000, which is that many openings of the window.
	_, _, _ = setWindowLong.Call(view.HWND, gwlpWndProc, windows.NewCallback(func(window, kind, w, l uintptr) (result uintptr) {
		if m, pass := keys.patch(message{uint32(kind), w, l}); pass {
			result, _, _ = callWindowProc.Call(gio, window, uintptr(m.kind), m.w, m.l)
		}
		return result
	}))
}

type message struct {
	kind uint32
	w, l uintptr
}

type keyboard struct {
	// firstHalf is a surrogate that waits for its other half.
	firstHalf rune
}

func (k *keyboard) patch(m message) (_ message, pass bool) {
	switch unit := rune(m.w); {
	// Alt is the terminal's. Alone it would select the window's menu, which takes the next key,
	// and with a character ring the bell. Alt+Space still opens that menu.
	case m.kind == wmSysCommand && m.w&0xfff0 == scKeyMenu:
		return m, m.l == ' '
	// Gio drops both halves of a character such as an emoji.
	case m.kind == wmChar && utf16.IsSurrogate(unit) && unit < 0xdc00:
		k.firstHalf = unit
		return m, false
	case m.kind == wmChar && utf16.IsSurrogate(unit):
		whole := utf16.DecodeRune(k.firstHalf, unit)
		k.firstHalf = 0
		return message{wmUniChar, uintptr(whole), m.l}, true
	}
	return m, true
}
