package shell

import (
	"slices"

	"gioui.org/layout"

	"quay/ui/kit"
)

// Choice is one row of a menu, and what choosing it does.
type Choice struct {
	kit.Entry
	Run func(gtx layout.Context)
}

// menu is a list of choices that typing narrows. The choices stay as they were when it opened, so that
// nothing moves under the selection.
type menu struct {
	w       Host
	modal   kit.Modal
	picker  kit.Picker
	hint    string
	choices []Choice
	// Finds is as in Feature, and found is what it last gave.
	Finds func(query string) (choices []Choice, current bool)
	found []Choice
}

// OpenPicker is OpenMenu for a long list, which is searched more than pointed at.
func OpenPicker(w Host, hint string, choices []Choice) *menu {
	m := &menu{w: w, hint: hint, choices: choices}
	m.modal = kit.Modal{Width: 580, Focus: m.picker.Query.Tag()}
	for _, c := range choices {
		m.picker.Entries = append(m.picker.Entries, c.Entry)
	}
	w.OpenDialog(m)
	return m
}

func (m *menu) Layout(gtx layout.Context) {
	w := m.w
	if i, picked := m.picker.Picked(gtx); picked {
		w.CloseDialog(m)
		slices.Concat(m.choices, m.found)[i].Run(gtx)
		return
	}
	if m.Finds != nil {
		found, current := m.Finds(m.picker.Query.Text())
		if current && m.picker.Searching {
			kit.Refresh(gtx) // An Enter may be waiting.
		}
		m.found, m.picker.Found, m.picker.Searching = found, nil, !current
		for _, c := range found {
			m.picker.Found = append(m.picker.Found, c.Entry)
		}
	}
	if w.Kit().Popup(gtx, &m.modal, w.Kit().Picker(&m.picker, m.hint, "Nothing matches. Try fewer letters.")) == kit.Cancelled {
		w.CloseDialog(m)
	}
}

func CommandChoices(w Host, wanted func(*Command) bool) []Choice {
	var choices []Choice
	for _, c := range w.Commands().All {
		if wanted(c) && c.Available() {
			choices = append(choices, Choice{kit.Entry{Title: c.Title, Hint: w.Shortcut(c.ID)}, func(gtx layout.Context) { w.Run(gtx, c.ID) }})
		}
	}
	return choices
}
