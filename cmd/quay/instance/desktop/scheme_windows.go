package desktop

import (
	"runtime"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

// watchScheme follows the "app mode" of Windows' colour settings.
func watchScheme(tell func(light bool)) error {
	// A request for notice ends with the thread that made it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	key, err := registry.OpenKey(registry.CURRENT_USER, `Software\Microsoft\Windows\CurrentVersion\Themes\Personalize`, registry.QUERY_VALUE|registry.NOTIFY)
	if err != nil {
		return err
	}
	defer key.Close()
	changed, err := windows.CreateEvent(nil, 0, 0, nil)
	if err != nil {
		return err
	}
	defer windows.CloseHandle(changed)
	for {
		// Asking comes before reading, so that no change falls between them.
		if err := windows.RegNotifyChangeKeyValue(windows.Handle(key), false, windows.REG_NOTIFY_CHANGE_LAST_SET, changed, true); err != nil {
			return err
		}
		light, _, err := key.GetIntegerValue("AppsUseLightTheme")
		tell(light != 0 || err != nil) // Windows is light until the value is first set.
		if _, err := windows.WaitForSingleObject(changed, windows.INFINITE); err != nil {
			return err
		}
	}
}
