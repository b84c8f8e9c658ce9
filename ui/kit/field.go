package kit

import (
	"gioui.org/io/clipboard"
	"gioui.org/io/key"
	"gioui.org/layout"
	"gioui.org/widget"

	"quay/ui/fonts"
)

// Field is editable text. Text, SetText, Mask and the rest come from the Editor; its focus tag is Tag().
type Field struct {
	widget.Editor
	Rows int  // above 1, the field is this many lines tall and Enter breaks the line
	Mono bool // for commands, paths and flags

	changed, submitted bool
}

// Tag is what holds the keyboard's focus for the field.
func (f *Field) Tag() *widget.Editor { return &f.Editor }

// Focus gives the field the keyboard.
func (f *Field) Focus(gtx layout.Context) { gtx.Execute(key.FocusCmd{Tag: f.Tag()}) }

// SetSelected replaces the text and selects it, so that typing starts afresh.
func (f *Field) SetSelected(text string) {
	f.SetText(text)
	f.SetCaret(f.Len(), 0)
}

// Changed reports whether the text has changed since the last call.
func (f *Field) Changed(gtx layout.Context) bool {
	f.update(gtx)
	changed := f.changed
	f.changed = false
	return changed
}

// Submitted reports whether Enter was pressed in a one-line field. Ask before laying the field out;
// if nobody does, Enter confirms the Modal around it.
func (f *Field) Submitted(gtx layout.Context) bool {
	f.update(gtx)
	submitted := f.submitted
	f.submitted = false
	return submitted
}

func (f *Field) update(gtx layout.Context) {
	f.SingleLine, f.Submit = f.Rows <= 1, f.Rows <= 1
	// Hands that live in a terminal paste with Shift.
	if LastPress(gtx, key.Filter{Focus: f.Tag(), Name: "V", Required: key.ModCtrl | key.ModShift}).Name != "" {
		gtx.Execute(clipboard.ReadCmd{Tag: f.Tag()})
	}
	for {
		e, ok := f.Update(gtx)
		if !ok {
			return
		}
		switch e.(type) {
		case widget.ChangeEvent:
			f.changed = true
		case widget.SubmitEvent:
			f.submitted = true
		}
	}
}

// Field draws f in a box as wide as there is room, with hint in it while it is empty.
func (k *Kit) Field(f *Field, hint string) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		box := Box{Fill: k.Background, Edge: k.Outline, Radius: controlRadius}
		if gtx.Focused(f.Tag()) {
			box.Edge = k.Accent
		}
		if f.Rows > 1 {
			return k.Boxed(box, Pad(8, 6, k.BareField(f, hint)))(gtx)
		}
		return k.Boxed(box, Height(ControlHeight, Pad(8, 0, k.BareField(f, hint))))(gtx)
	}
}

// BareField is Field without the box.
func (k *Kit) BareField(f *Field, hint string) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		k.submitted = f.Submitted(gtx) || k.submitted
		label := k.Label(hint).In(k.Faint).Lines(max(1, f.Rows))
		if f.Mono {
			label = label.Mono()
		}
		gtx.Constraints.Min.X, gtx.Constraints.Min.Y = gtx.Constraints.Max.X, 0
		if f.Rows > 1 {
			k.enterBreaksLine = k.enterBreaksLine || gtx.Focused(f.Tag())
			gtx.Constraints.Max.Y = min(gtx.Constraints.Max.Y, f.Rows*k.Fonts.Measure(gtx, label.style, "M").Size.Y)
			gtx.Constraints.Min.Y = gtx.Constraints.Max.Y
		}
		if f.Len() == 0 {
			Inset(layout.Inset{Left: 2}, label.Layout)(gtx) // clear of the caret
		}
		// Gio blends an editor's letters in linear light, which thins dark ones.
		if !k.Theme.Dark {
			label.style.Weight = fonts.Medium
		}
		return k.Fonts.Editor(gtx, &f.Editor, label.In(k.Text).style, k.TextSelection)
	}
}

// Labelled puts a caption above a control.
func (k *Kit) Labelled(caption string, control layout.Widget) layout.Widget {
	return Column(5, k.Label(caption).Small().Muted().Layout, control)
}
