package winkeys

import (
	"runtime"
	"slices"
	"testing"
	"unsafe"

	"gioui.org/app"
	"golang.org/x/sys/windows"
)

func TestWhatReachesGio(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	const messageOnly, scClose = ^uintptr(2), 0xf060
	window, _, err := user32.NewProc("CreateWindowExW").Call(0, uintptr(unsafe.Pointer(windows.StringToUTF16Ptr("STATIC"))), 0, 0, 0, 0, 0, 0, messageOnly, 0, 0, 0)
	if window == 0 {
		t.Fatal(err)
	}
	defer user32.NewProc("DestroyWindow").Call(window)
	var got []message
	setWindowLong.Call(window, gwlpWndProc, windows.NewCallback(func(_, kind, w, l uintptr) uintptr {
		got = append(got, message{uint32(kind), w, l})
		return 0
	}))
	Patch(app.Win32ViewEvent{HWND: window})

	for _, m := range []message{
		{wmChar, 'é', 0}, {wmChar, 0xd83d, 0}, {wmChar, 0xde42, 0},
		{wmSysCommand, scKeyMenu, 0}, {wmSysCommand, scKeyMenu, '1'}, {wmSysCommand, scKeyMenu, ' '}, {wmSysCommand, scClose, 0},
	} {
		user32.NewProc("SendMessageW").Call(window, uintptr(m.kind), m.w, m.l)
	}
	want := []message{{wmChar, 'é', 0}, {wmUniChar, '🙂', 0}, {wmSysCommand, scKeyMenu, ' '}, {wmSysCommand, scClose, 0}}
	if !slices.Equal(got, want) {
		t.Errorf("Gio got %x, want %x", got, want)
	}
}
