// Package relay hands a window's input to its widgets in the order in which it happened.
//
// Gio gives each widget all of a frame's events that match its filters, so when several keys arrive
// within one frame, who gets them depends on who asks first. "ls, Enter, Alt+2" could press Enter in the
// second pane, and a Tab between two words is lost. A Relay takes all input itself and replays it
// through a router of its own, laying the window out again (without drawing it) after each press.
package relay

import (
	"bytes"
	"image"
	"io"
	"math"
	"runtime"
	"time"

	"gioui.org/io/clipboard"
	"gioui.org/io/event"
	"gioui.org/io/input"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/io/transfer"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"
)

// maxPasses bounds the layouts that follow one press: a dialog closes, the focus moves, its new
// holder hears of it.
const maxPasses = 4

// AnyModifier lets a key filter match whatever is held.
const AnyModifier = key.ModCtrl | key.ModCommand | key.ModShift | key.ModAlt | key.ModSuper

const textMIME = "application/text"

// pastePatience is far longer than a program that holds the clipboard takes to answer.
const pastePatience = 2 * time.Second

// Relay stands between a window and everything in it. Its zero value is ready.
type Relay struct {
	router  input.Router
	ops     op.Ops
	drawing op.CallOp // the last layout, in ops
	caret   caretTracker
	hand    Hand
	acts    int

	holds int           // calls of Hold that are not yet released
	held  []event.Event // what was typed meanwhile
	// released is set until the widgets are laid out after a Release. Its work may have closed a dialog,
	// and a key that met the old layout would be lost.
	released bool
	escaped  bool // Esc was pressed during a Hold

	// pasteTag is new for each read of the clipboard. An empty clipboard never answers, and Gio ignores
	// a read for a tag that is still waiting.
	pasteTag *int
	pasteAt  time.Time // of the last read, while it is unanswered

	started bool
	queued  bool // the router holds events that no layout has seen
	pressed bool // and a press is among them
	wake    bool
	wakeAt  time.Time
}

// Hand is what the user last did with the pointer and the keyboard.
type Hand struct {
	// At is where the pointer is, in the window.
	At image.Point
	// Clicked is set if the last press was a button's and not a key's, and Moved if the pointer has moved since.
	Clicked, Moved bool
}

// Hand is as of the input that the present layout is for.
func (r *Relay) Hand() Hand { return r.hand }

// Acts grows with each press of a key or a button, and each turn of the wheel.
func (r *Relay) Acts() int { return r.acts }

// Escaped reports whether Esc has been pressed and held back since the last call.
func (r *Relay) Escaped() (escaped bool) {
	escaped, r.escaped = r.escaped, false
	return escaped
}

const midFrameKey = "relay.midFrame"

var midFrameValues = map[string]any{midFrameKey: true}

// MidFrame reports whether more of the frame's input follows this layout. The window made that
// input before it heard what the layout publishes, so offsets in it count from the last frame's text.
func MidFrame(gtx layout.Context) bool { return gtx.Values[midFrameKey] != nil }

// HasInput reports whether the layout under way follows something that the user did.
func (r *Relay) HasInput() bool { return r.queued }

// Hold keeps what is typed from now on from the widgets, until as many calls of Release.
func (r *Relay) Hold() { r.holds++ }

// HasHeld reports whether anything that was typed is being kept from the widgets.
func (r *Relay) HasHeld() bool { return len(r.held) > 0 }

// Release ends a Hold. What was typed meanwhile is replayed in the next frame, or else dropped.
func (r *Relay) Release(replay bool) {
	r.holds--
	r.released = true
	if !replay {
		r.held = nil
	}
}

// Frame lays out content, as often as this frame's input needs, and draws the last layout.
func (r *Relay) Frame(gtx layout.Context, content func(layout.Context)) {
	if !r.started {
		r.started, r.pasteTag = true, new(int)
		gtx.Execute(key.FocusCmd{Tag: r})
	}
	midFrame := gtx
	midFrame.Values = midFrameValues
	if held := r.held; r.holds == 0 && r.released {
		r.held, r.released = nil, false
		r.settle(midFrame, content)
		believed := r.caret.believed
		for _, e := range held {
			if edit, ok := e.(key.EditEvent); ok {
				r.caret.believed = edit.Range
			}
			r.replay(midFrame, e, content)
		}
		r.caret.believed = believed
	}
	everywhere := pointer.ScrollRange{Min: math.MinInt32, Max: math.MaxInt32}
	filters := []event.Filter{
		key.FocusFilter{Target: r},
		key.Filter{Optional: AnyModifier},
		key.Filter{Name: key.NameTab, Optional: AnyModifier},
		transfer.TargetFilter{Target: r.pasteTag, Type: textMIME},
		pointer.Filter{
			Target: r, ScrollX: everywhere, ScrollY: everywhere,
			Kinds: pointer.Press | pointer.Release | pointer.Move | pointer.Drag | pointer.Scroll | pointer.Leave | pointer.Cancel,
		},
	}
	for {
		e, ok := gtx.Event(filters...)
		if !ok {
			break
		}
		switch e.(type) {
		case key.Event:
			r.abandonPaste(gtx.Now)
		case transfer.DataEvent:
			r.pasteAt = time.Time{}
		}
		r.replay(midFrame, e, content)
	}
	r.settle(gtx, content)
	r.publish(gtx)
}

// Point moves the pointer and lays content out, before a Frame. While another program drags something,
// the window hears nothing of the pointer.
func (r *Relay) Point(gtx layout.Context, at image.Point, content func(layout.Context)) {
	gtx.Values = midFrameValues
	r.replay(gtx, pointer.Event{Kind: pointer.Move, Source: pointer.Mouse, Position: layout.FPt(at)}, content)
	r.settle(gtx, content)
}

// abandonPaste ends the wait for a clipboard that has not answered, with data of a type that no widget
// takes. The widget that asked could otherwise not ask again, and would get the next widget's paste.
func (r *Relay) abandonPaste(now time.Time) {
	if !r.pasteAt.IsZero() && now.Sub(r.pasteAt) > pastePatience {
		r.pasteAt = time.Time{}
		r.router.Queue(transfer.DataEvent{Type: "application/x-nothing", Open: func() io.ReadCloser { return io.NopCloser(bytes.NewReader(nil)) }})
		r.queued = true
	}
}

func (r *Relay) replay(gtx layout.Context, e event.Event, content func(layout.Context)) {
	switch typed := e.(type) {
	case key.Event:
		if typed.State != key.Press && len(r.held) == 0 {
			break
		}
		isTab := typed.Name == key.NameTab && typed.Modifiers&^key.ModShift == 0
		if r.pressed || isTab && r.queued {
			r.settle(gtx, content)
		}
		if typed.State == key.Press {
			r.hand.Clicked, r.hand.Moved = false, false
			r.acts++
		}
		if r.holds > 0 {
			r.held, r.escaped = append(r.held, e), r.escaped || typed.Name == key.NameEscape && typed.State == key.Press
			return
		}
		r.pressed = true
		if isTab {
			r.tab(gtx, typed)
			return
		}
	case pointer.Event:
		if typed.Kind == pointer.Press {
			if r.pressed {
				r.settle(gtx, content)
			}
			r.pressed, r.hand = true, Hand{At: typed.Position.Round(), Clicked: true}
		} else if at := typed.Position.Round(); typed.Kind == pointer.Move && at != r.hand.At {
			r.hand.At, r.hand.Moved = at, true
		}
		if typed.Kind == pointer.Press || typed.Kind == pointer.Scroll {
			r.acts++
		}
		// A router works out for itself which moves are drags, and a click acts on its release.
		if typed.Kind == pointer.Drag {
			typed.Kind = pointer.Move
		}
		r.pressed = r.pressed || typed.Kind == pointer.Release
		if typed.Kind == pointer.Scroll {
			typed.Scroll = typed.Scroll.Mul(pixelsPerScrollUnit(runtime.GOOS, gtx.Metric))
		}
		typed.Priority = pointer.Shared
		e = typed
	case key.EditEvent, key.SelectionEvent:
		if r.holds > 0 {
			r.held = append(r.held, e)
			return
		}
		e = r.caret.translate(e)
	}
	r.router.Queue(e)
	r.queued = true
}

// tab moves the focus unless the widget that has it takes Tab itself, as a terminal does.
func (r *Relay) tab(gtx layout.Context, e key.Event) {
	r.queued = true
	r.router.Queue(input.SystemEvent{Event: e})
	if _, taken := r.router.WakeupTime(); taken {
		return
	}
	direction := key.FocusForward
	if e.Modifiers.Contain(key.ModShift) {
		direction = key.FocusBackward
	}
	r.router.MoveFocus(direction)
	r.router.RevealFocus(image.Rectangle{Max: gtx.Constraints.Max})
}

// settle lays content out until it stops asking for another frame at once.
func (r *Relay) settle(gtx layout.Context, content func(layout.Context)) {
	gtx.Ops, gtx.Source = &r.ops, r.router.Source()
	for range maxPasses {
		r.ops.Reset()
		recording := op.Record(&r.ops)
		content(gtx)
		r.drawing = recording.Stop()
		r.drawing.Add(&r.ops)
		r.router.Frame(&r.ops)
		r.wakeAt, r.wake = r.router.WakeupTime()
		if !r.wake || !r.wakeAt.IsZero() {
			break
		}
	}
	r.queued, r.pressed = false, false
	r.caret.actual = r.router.EditorState().Selection.Range
}

// publish draws the last layout, and asks of the window what the widgets asked of the router.
func (r *Relay) publish(gtx layout.Context) {
	r.drawing.Add(gtx.Ops)
	defer clip.Rect{Max: gtx.Constraints.Max}.Push(gtx.Ops).Pop()
	event.Op(gtx.Ops, r)
	r.router.Cursor().Add(gtx.Ops)
	hint, _ := r.router.TextInputHint()
	key.InputHintOp{Tag: r, Hint: hint}.Add(gtx.Ops)

	if r.wake {
		gtx.Execute(op.InvalidateCmd{At: r.wakeAt})
	}
	if mime, data, ok := r.router.WriteClipboard(); ok {
		gtx.Execute(clipboard.WriteCmd{Type: mime, Data: io.NopCloser(bytes.NewReader(data))})
	}
	if r.router.ClipboardRequested() {
		r.pasteTag, r.pasteAt = new(int), gtx.Now
		gtx.Execute(clipboard.ReadCmd{Tag: r.pasteTag})
	}
	if state := r.router.TextInputState(); state != input.TextInputKeep {
		gtx.Execute(key.SoftKeyboardCmd{Show: state == input.TextInputOpen})
	}
	r.caret.publish(gtx, r, r.router.EditorState())
}
