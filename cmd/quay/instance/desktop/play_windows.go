package desktop

import (
	"errors"
	"unsafe"

	"golang.org/x/sys/windows"
)

var playSound = windows.NewLazySystemDLL("winmm.dll").NewProc("PlaySoundW")

func play(path string) error {
	const noDefault, fileName = 0x2, 0x20000 // SND_NODEFAULT, SND_FILENAME
	name, err := windows.UTF16PtrFromString(path)
	if err = errors.Join(err, playSound.Find()); err != nil {
		return err
	}
	if played, _, _ := playSound.Call(uintptr(unsafe.Pointer(name)), 0, noDefault|fileName); played == 0 {
		return errors.New("Windows has no device to play it on")
	}
	return nil
}
