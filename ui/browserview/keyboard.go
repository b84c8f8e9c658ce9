package browserview

import (
	"runtime"
	"strings"

	"gioui.org/io/key"
	"gioui.org/layout"

	"quay/panels/browser"
	"quay/ui/kit"
)

// namedKeys are those whose name in a page differs from Gio's. F1 to F12 agree.
var namedKeys = map[key.Name]string{
	key.NameReturn: "Enter", key.NameEnter: "Enter", key.NameTab: "Tab", key.NameEscape: "Escape", key.NameSpace: " ",
	key.NameDeleteBackward: "Backspace", key.NameDeleteForward: "Delete", key.NameHome: "Home", key.NameEnd: "End",
	key.NameUpArrow: "ArrowUp", key.NameDownArrow: "ArrowDown", key.NameLeftArrow: "ArrowLeft", key.NameRightArrow: "ArrowRight",
	key.NamePageUp: "PageUp", key.NamePageDown: "PageDown",
	key.NameCtrl: "Control", key.NameShift: "Shift", key.NameAlt: "Alt", key.NameCommand: "Meta", key.NameSuper: "Meta",
}

// macCommands are the editing keys that on a Mac belong to the system and not to Chrome, by the held keys
// and the key's name. Shift makes a move select.
var macCommands = map[browser.Modifiers]map[string]string{
	browser.Meta: {
		"a": "selectAll", "c": "copy", "x": "cut", "z": "undo", "Z": "redo", "Backspace": "deleteToBeginningOfLine",
		"ArrowLeft": "moveToLeftEndOfLine", "ArrowRight": "moveToRightEndOfLine", "ArrowUp": "moveToBeginningOfDocument", "ArrowDown": "moveToEndOfDocument",
	},
	browser.Alt: {"ArrowLeft": "moveWordLeft", "ArrowRight": "moveWordRight", "Backspace": "deleteWordBackward"},
}

type keyboard struct {
	ime kit.Composition
	// unfinished is the composed text that the page is showing.
	unfinished string
}

func (v *View) updateKeyboard(gtx layout.Context) {
	ime := &v.keyboard.ime
	for {
		e, ok := kit.NextTyped(gtx, v)
		if !ok {
			break
		}
		switch e := e.(type) {
		case key.FocusEvent:
			v.sendText(gtx)
			*ime = kit.Composition{}
		case key.Event:
			v.sendText(gtx)
			if !ime.Composing() {
				v.handleKey(gtx, e)
			}
		case key.EditEvent:
			ime.Edit(e)
		case key.CompositionEvent:
			ime.Compose(key.Range(e))
			v.sendText(gtx)
		case key.SelectionEvent:
			ime.Select(key.Range(e))
			v.sendText(gtx)
		}
	}
	v.sendText(gtx)
	if v.Focused(gtx) {
		// The page does not say where its caret is. The last click is near it.
		ime.Publish(gtx, v, key.Caret{Pos: v.mouse.pressedAt.Add(layout.FPt(v.corner)), Ascent: float32(gtx.Dp(10)), Descent: float32(gtx.Dp(10))})
	}
}

func (v *View) sendText(gtx layout.Context) {
	k := &v.keyboard
	final := k.ime.Take()
	unfinished, _ := k.ime.Unfinished()
	switch {
	case final == "":
		if unfinished != k.unfinished {
			v.Panel.Compose(unfinished)
		}
	case v.region.choosing:
	case v.menu.shown != nil && !v.menu.shown.Suggests:
		v.menu.seek(final, gtx.Now)
	case k.unfinished != "":
		v.Panel.Commit(final)
	default:
		v.Panel.Type(final)
	}
	k.unfinished = unfinished
}

func (v *View) handleKey(gtx layout.Context, e key.Event) {
	if v.menu.shown != nil && v.menuKey(e) || v.choiceKey(e) {
		return
	}
	if e.Name == "V" && e.Modifiers&^key.ModShift == key.ModShortcut {
		if e.State == key.Press {
			v.Paste(gtx)
		}
		return
	}
	if translated, ok := translateKey(e, runtime.GOOS); ok {
		v.Panel.Key(translated)
	}
}

// translateKey leaves out keys that type: their text arrives by itself, in the user's layout.
func translateKey(e key.Event, goos string) (browser.Key, bool) {
	k := browser.Key{Name: namedKeys[e.Name], Modifiers: modifiers(e.Modifiers), Released: e.State == key.Release}
	if k.Name == "" {
		k.Name = string(e.Name)
	}
	held := k.Modifiers &^ browser.Shift
	if len([]rune(k.Name)) == 1 {
		altGr, option := goos == "windows" && held == browser.Ctrl|browser.Alt, goos == "darwin" && held == browser.Alt
		if held == 0 || altGr || option {
			return k, false
		}
		if held == k.Modifiers {
			k.Name = strings.ToLower(k.Name)
		}
	}
	if goos == "darwin" {
		k.Command = macCommands[held][k.Name]
		if held != k.Modifiers && strings.HasPrefix(k.Command, "move") {
			k.Command += "AndModifySelection"
		}
	}
	return k, true
}

func modifiers(held key.Modifiers) (m browser.Modifiers) {
	for _, pair := range [...]struct {
		from key.Modifiers
		to   browser.Modifiers
	}{{key.ModShift, browser.Shift}, {key.ModAlt, browser.Alt}, {key.ModCtrl, browser.Ctrl}, {key.ModCommand, browser.Meta}, {key.ModSuper, browser.Meta}} {
		if held.Contain(pair.from) {
			m |= pair.to
		}
	}
	return m
}
