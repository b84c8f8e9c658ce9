//go:build !nowindow

package desktop

import (
	"runtime"

	"github.com/ebitengine/purego/objc"
)

// deliverImmediately is the NSNotificationSuspensionBehavior that also reaches an application that is not in front.
const deliverImmediately = 4

// watchScheme follows the Appearance of System Settings. Notice of a change comes through the main thread's run loop.
func watchScheme(tell func(light bool)) error {
	changed, selector := make(chan struct{}, 1), objc.RegisterName("schemeChanged:")
	observer, err := objc.RegisterClass("QuaySchemeObserver", objc.GetClass("NSObject"), nil, nil, []objc.MethodDef{{
		Cmd: selector,
		Fn: func(objc.ID, objc.SEL, objc.ID) {
			select {
			case changed <- struct{}{}:
			default:
			}
		},
	}})
	if err != nil {
		return err
	}
	inPool(func() {
		send(class("NSDistributedNotificationCenter"), "defaultCenter").Send(objc.RegisterName("addObserver:selector:name:object:suspensionBehavior:"),
			send(objc.ID(observer), "new"), selector, nsString("AppleInterfaceThemeChangedNotification"), objc.ID(0), deliverImmediately)
	})
	for ; ; <-changed {
		var style objc.ID
		// The key is "Dark" or is not there.
		inPool(func() {
			style = send(send(class("NSUserDefaults"), "standardUserDefaults"), "stringForKey:", nsString("AppleInterfaceStyle"))
		})
		tell(style == 0)
	}
}

// inPool runs work in an autorelease pool, which belongs to one thread.
func inPool(work func()) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer send(send(class("NSAutoreleasePool"), "new"), "drain")
	work()
}

func class(name string) objc.ID { return objc.ID(objc.GetClass(name)) }

func send(to objc.ID, selector string, args ...any) objc.ID {
	return to.Send(objc.RegisterName(selector), args...)
}

func nsString(text string) objc.ID { return send(class("NSString"), "stringWithUTF8String:", text) }
