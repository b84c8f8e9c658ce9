package taskform

import (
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
}

func (f *Form) openMenu(gtx layout.Context, hint, none string, choices []shell.Choice) {
	f.menu = &menu{hint: hint, none: none, choices: choices}
	for _, c := range choices {
		f.menu.picker.Entries = append(f.menu.picker.Entries, c.Entry)
	}
	f.menu.picker.Query.Focus(gtx)
}

func (f *Form) updateMenu(gtx layout.Context) {
	m := f.menu
	if m == nil {
		return
	}
	// The key that starts the task waits too: a choice is half made.
	escaped := kit.LastPress(gtx, key.Filter{Name: key.NameEscape}).Name != ""
	kit.LastPress(gtx, key.Filter{Name: key.NameReturn, Required: key.ModShortcut}, key.Filter{Name: key.NameEnter, Required: key.ModShortcut})
	if i, picked := m.picker.Picked(gtx); picked || escaped {
		f.menu, f.err = nil, nil
		f.box.field.Focus(gtx)
		if picked {
			m.choices[i].Run(gtx)
		}
		kit.Refresh(gtx)
	}
}

func (f *Form) layoutMenu() layout.Widget {
	if f.menu == nil {
		return nil
	}
	k := f.w.Kit()
	return dropDown(k, kit.MaxHeight(270, k.Picker(&f.menu.picker, f.menu.hint, f.menu.none)))
}

func dropDown(k *kit.Kit, list layout.Widget) layout.Widget {
	return kit.Wide(k.Boxed(kit.Box{Fill: k.Surface, Edge: k.Border, Radius: 6}, list))
}
