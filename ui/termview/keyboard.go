package termview

import (
	"errors"
	"unicode"
	"unicode/utf8"

	"gioui.org/io/key"
	"gioui.org/layout"

	"quay/term"
	"quay/term/input"
	"quay/ui/kit"
	"quay/ui/platform"
)

var namedKeys = map[key.Name]input.Key{
	key.NameReturn: input.Enter, key.NameEnter: input.KeypadEnter, key.NameTab: input.Tab, key.NameSpace: ' ',
	key.NameEscape: input.Escape, key.NameDeleteBackward: input.Backspace, key.NameDeleteForward: input.Delete,
	key.NameUpArrow: input.Up, key.NameDownArrow: input.Down, key.NameLeftArrow: input.Left, key.NameRightArrow: input.Right,
	key.NameHome: input.Home, key.NameEnd: input.End, key.NamePageUp: input.PageUp, key.NamePageDown: input.PageDown,
	key.NameF1: input.F1, key.NameF2: input.F2, key.NameF3: input.F3, key.NameF4: input.F4,
	key.NameF5: input.F5, key.NameF6: input.F6, key.NameF7: input.F7, key.NameF8: input.F8,
	key.NameF9: input.F9, key.NameF10: input.F10, key.NameF11: input.F11, key.NameF12: input.F12,
}

func (v *View) updateKeyboard(gtx layout.Context) {
	for {
		e, ok := kit.NextTyped(gtx, v)
		if !ok {
			break
		}
		switch e := e.(type) {
		case key.FocusEvent:
			v.commitText(gtx)
			v.setFocused(e.Focus)
		case key.Event:
			v.commitText(gtx)
			v.sendHeldAltGr()
			v.handleKey(gtx, e)
		case key.EditEvent:
			v.altGr = nil
			v.ime.Edit(e)
		case key.CompositionEvent:
			v.ime.Compose(key.Range(e))
			v.commitText(gtx)
		case key.SelectionEvent:
			v.ime.Select(key.Range(e))
			v.commitText(gtx)
		}
	}
	v.commitText(gtx)
	v.sendHeldAltGr()
}

func (v *View) setFocused(focused bool) {
	if focused == v.focused {
		return
	}
	v.focused, v.altGr, v.ime, v.mouse.linking = focused, nil, composition{}, false
	v.Terminal.SetFocused(focused)
}

func (v *View) handleKey(gtx layout.Context, e key.Event) {
	if e.Name == linkKey() {
		v.mouse.linking = e.State == key.Press
	}
	translated, ok := translateKey(e)
	switch {
	case !ok:
	case translated.Release:
		v.sendKey(translated)
	case translated.Key == input.Insert && translated.Mods == input.Shift:
		v.Paste(gtx)
	case v.paste.asking():
		v.answerPaste(gtx, translated)
	case v.ime.Composing():
		v.ime.hold(translated, gtx.Now)
	case system == "windows" && translated.Key < input.Enter && translated.Mods&^input.Shift == input.Ctrl|input.Alt:
		held := translated
		v.altGr = &held
	default:
		v.sendKey(translated)
	}
}

func translateKey(e key.Event) (translated input.KeyEvent, ok bool) {
	translated = input.KeyEvent{Mods: translateMods(e.Modifiers), Release: e.State == key.Release}
	if platform.IsInsert(e.Name) {
		translated.Key, ok = input.Insert, true
	} else if translated.Key, ok = namedKeys[e.Name]; !ok {
		r, size := utf8.DecodeRuneInString(string(e.Name))
		translated.Key, ok = input.Key(unicode.ToLower(r)), size == len(e.Name) && r < utf8.RuneSelf
	}
	// On a Mac, Option with a character is a layer of the layout, and its text comes separately.
	option := system == "darwin" && translated.Key < input.Enter && translated.Mods&^input.Shift == input.Alt
	return translated, ok && !option && !e.Modifiers.Contain(key.ModCommand)
}

func translateMods(held key.Modifiers) (mods input.Mods) {
	for _, pair := range [...]struct {
		from key.Modifiers
		to   input.Mods
	}{{key.ModShift, input.Shift}, {key.ModAlt, input.Alt}, {key.ModCtrl, input.Ctrl}, {key.ModSuper, input.Super}} {
		if held.Contain(pair.from) {
			mods |= pair.to
		}
	}
	return mods
}

func (v *View) sendHeldAltGr() {
	if held := v.altGr; held != nil {
		v.altGr = nil
		v.sendKey(*held)
	}
}

func (v *View) sendKey(e input.KeyEvent) {
	if v.paste.holds(typing{key: e}) {
		return
	}
	if err := v.Terminal.Key(e); !e.Release && !e.IsText() {
		v.sent(err)
	}
}

func (v *View) sendText(text string) {
	if !v.paste.holds(typing{text: text}) {
		v.sent(v.Terminal.Text(text))
	}
}

// sent notes that input went to the program, or tells the user why it did not.
func (v *View) sent(err error) {
	v.pacer.typed = err == nil
	if !errors.Is(err, term.ErrClosed) { // the pane already says that its program has ended
		v.kit.Report(err)
	}
}
