package ui

import (
	"strings"
	"time"

	"gioui.org/io/event"
	"gioui.org/io/input"
	"gioui.org/io/key"
	"gioui.org/layout"

	"quay/ui/kit"
)

func (o *offscreen) press(name key.Name, modifiers key.Modifiers) {
	var e event.Event = key.Event{Name: name, Modifiers: modifiers}
	if name == key.NameTab {
		e = input.SystemEvent{Event: e}
	}
	o.draw()
	o.router.Queue(e)
	o.draw()
}

// typeText types as a keyboard does, with Tab and Enter as keys.
func (o *offscreen) typeText(text string) {
	for _, r := range text {
		if name, isKey := map[rune]key.Name{'\t': key.NameTab, '\n': key.NameReturn, ' ': key.NameSpace}[r]; isKey {
			o.press(name, 0)
		}
		if r >= ' ' {
			o.draw()
			replaced := o.router.EditorState().Selection.Range
			caret := min(replaced.Start, replaced.End) + 1
			o.router.Queue(key.EditEvent{Range: replaced, Text: string(r)}, key.SelectionEvent{Start: caret, End: caret})
			o.draw()
		}
	}
}

// drawUntil draws until done, and until all that the user asked for has ended.
func (o *offscreen) drawUntil(done func() bool) {
	o.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(time.Millisecond) {
		if o.draw(); len(o.waits) == 0 && done() {
			return
		} else if time.Now().After(deadline) {
			o.t.Fatalf("gave up waiting, in the dialog %T", o.dialog)
		}
	}
}

func (o *offscreen) confirmUntil(done func() bool) {
	o.t.Helper()
	o.press(key.NameReturn, key.ModShortcut)
	o.drawUntil(done)
}

func (o *offscreen) waitForText(panel, text string) {
	o.t.Helper()
	for deadline := time.Now().Add(time.Minute); !strings.Contains(strings.Join(o.snapshot.Panel(panel).Terminal.Screen(), "\n"), text); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			o.t.Fatalf("the panel never shows %q", text)
		}
	}
}

func (o *offscreen) focused(tag event.Tag) (has bool) {
	o.drawWith(func(gtx layout.Context) {
		o.input.Frame(gtx, func(gtx layout.Context) {
			o.layout(gtx)
			has = gtx.Focused(tag)
		})
	})
	return has
}

// tabTo presses Tab until tag has the keyboard.
func (o *offscreen) tabTo(tag event.Tag) {
	o.t.Helper()
	for range 40 {
		if o.press(key.NameTab, 0); o.focused(tag) {
			return
		}
	}
	o.t.Fatalf("Tab never reaches the %T", tag)
}

func (o *offscreen) activate(b *kit.Button) {
	o.t.Helper()
	o.tabTo(b)
	o.press(key.NameReturn, 0)
}
