package taskform

import (
	"strconv"
	"strings"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/layout"

	"quay/ui/kit"
	"quay/ui/shell"
)

// menu is a list that drops down inside the form, so that the task stays in view.
type menu struct {
	picker     kit.Picker
	hint, none string
	choices    []shell.Choice
	// byNumber, if set, takes a query that is a number, whether or not the list has it.
	byNumber func(int)
	focused  bool
}

func (f *Form) openMenu(hint, none string, choices []shell.Choice) {
	f.menu = &menu{hint: hint, none: none, choices: choices}
	for _, c := range choices {
		f.menu.picker.Entries = append(f.menu.picker.Entries, c.Entry)
	}
}

func (f *Form) updateMenu(gtx layout.Context) {
	if m := f.menu; m != nil {
		escaped := pressed(gtx, nil, 0, key.NameEscape) != ""
		// The key that starts the task does nothing while a choice is half made.
		pressed(gtx, nil, key.ModShortcut, key.NameReturn, key.NameEnter)
		number, _ := strconv.Atoi(strings.TrimPrefix(kit.Trimmed(&m.picker.Query), "#")) // Anything else is 0.
		if number > 0 && m.byNumber != nil && pressed(gtx, m.picker.Query.Tag(), 0, key.NameReturn, key.NameEnter) != "" {
			f.chosen = shell.Act(func() { m.byNumber(number) })
		} else if i, picked := m.picker.Picked(gtx); picked {
			f.chosen = m.choices[i].Run
		} else if escaped {
			f.chosen = func(layout.Context) {}
		}
	}
	if run := f.chosen; run != nil {
		f.menu, f.chosen, f.err = nil, nil, nil
		f.box.field.Focus(gtx)
		run(gtx)
		kit.Refresh(gtx)
	}
}

func (f *Form) layoutMenu(gtx layout.Context) layout.Dimensions {
	m, k := f.menu, f.w.Kit()
	if m == nil {
		return layout.Dimensions{}
	}
	if !m.focused {
		m.focused = true
		m.picker.Query.Focus(gtx)
	}
	return dropDown(k, kit.MaxHeight(240, k.Picker(&m.picker, m.hint, m.none)))(gtx)
}

func dropDown(k *kit.Kit, list layout.Widget) layout.Widget {
	return kit.Wide(k.Boxed(kit.Box{Fill: k.Surface, Edge: k.Border, Radius: 6}, list))
}

// pressed returns the last of these keys that was pressed while focus had the keyboard, or any control if it is nil.
// Unlike kit.Pressed it leaves a field the text that is typed.
func pressed(gtx layout.Context, focus event.Tag, modifiers key.Modifiers, names ...key.Name) key.Name {
	var filters []event.Filter
	for _, name := range names {
		filters = append(filters, key.Filter{Focus: focus, Name: name, Required: modifiers})
	}
	return kit.LastPress(gtx, filters...).Name
}
