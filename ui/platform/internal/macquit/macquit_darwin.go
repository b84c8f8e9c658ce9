package macquit

import (
	"log/slog"

	"github.com/ebitengine/purego/objc"
)

// terminateLater is NSTerminateLater. Cancelling would also cancel the user's logout.
const terminateLater = 2

// Patch is called once, before app.Main. It makes Cmd+Q close the window that has the keyboard. Any other
// request to quit, as from the Dock or a logout, calls quit, which must not block and must lead to the process's exit.
func Patch(quit func()) {
	// Gio's Quit item has no target, so AppKit offers its action to the focused view before the application.
	addMethod("GioView", "terminate:", "v@:@", objc.NewIMP(func(view objc.ID, _ objc.SEL, sender objc.ID) {
		view.Send(objc.RegisterName("window")).Send(objc.RegisterName("performClose:"), sender)
	}))
	addMethod("GioAppDelegate", "applicationShouldTerminate:", "Q@:@", objc.NewIMP(func(objc.ID, objc.SEL, objc.ID) uint {
		quit()
		return terminateLater
	}))
}

// addMethod takes types in Objective-C's encoding. It fails if a later Gio lacks the class or has the method.
func addMethod(class, selector, types string, method objc.IMP) {
	if found := objc.GetClass(class); found == 0 || !found.AddMethod(objc.RegisterName(selector), method, types) {
		slog.Warn("quitting from macOS may count as a crash", "class", class, "method", selector)
	}
}
