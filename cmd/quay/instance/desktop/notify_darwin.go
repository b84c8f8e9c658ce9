package desktop

import (
	"log/slog"
	"runtime"
	"sync"

	"github.com/ebitengine/purego/objc"
	"github.com/gen2brain/beeep"

	"quay/panels/attention"
)

func init() { beeep.AppName = "Quay" }

type service struct {
	listening sync.Once
	// panels has the panel of the latest notification with each title, which begins with a panel's name.
	// beeep lets a notification carry nothing else of Quay's.
	panels sync.Map
}

func (s *service) notify(note attention.Notification, onClick func(string)) {
	s.listening.Do(func() { s.listen(onClick) })
	s.panels.Store(note.Title, note.Panel)
	if err := beeep.Notify(note.Title, note.Body, ""); err != nil {
		slog.Debug("no desktop notification", "error", err)
	}
}

// listen becomes the delegate of the centre that beeep delivers to. Outside an application
// bundle a notification is sent in Terminal's name, and so a click goes there.
func (s *service) listen(onClick func(string)) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	named := objc.RegisterName
	class := func(name string) objc.ID { return objc.ID(objc.GetClass(name)) }
	pool := class("NSAutoreleasePool").Send(named("new"))
	defer pool.Send(named("drain"))
	if class("NSBundle").Send(named("mainBundle")).Send(named("bundleIdentifier")) == 0 {
		return
	}
	clicked := func(_ objc.ID, _ objc.SEL, _, note objc.ID) {
		if panel, ours := s.panels.Load(objc.Send[string](note.Send(named("title")), named("UTF8String"))); ours {
			go onClick(panel.(string)) //nolint:errcheck // The map holds nothing else.
		}
	}
	delegate, err := objc.RegisterClass("QuayNotificationDelegate", objc.GetClass("NSObject"), nil, nil,
		[]objc.MethodDef{{Cmd: named("userNotificationCenter:didActivateNotification:"), Fn: clicked}})
	if err != nil {
		slog.Debug("a click on a notification will lead nowhere", "error", err)
		return
	}
	// The centre does not retain its delegate, so that is never released.
	class("NSUserNotificationCenter").Send(named("defaultUserNotificationCenter")).Send(named("setDelegate:"), objc.ID(delegate).Send(named("new")))
}
