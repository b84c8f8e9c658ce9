package projects

import (
	"maps"
	"slices"
	"strings"

	"gioui.org/io/key"
	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"quay/panels/settings"
	"quay/ui/kit"
)

// variableEditor edits environment variables, whose values are masked because most are secrets.
type variableEditor struct {
	rows []*variableRow
	// entry takes new variables as the text of a .env file. They leave it for a masked row as soon as they are whole.
	entry       kit.Field
	entryLength int
	err         error
}

type variableRow struct {
	name  string
	value kit.Field
	// saved is the value as given. A one-line field cannot hold its line breaks, so it stands unless edited.
	saved, savedAsShown string
	revealed            bool
	reveal, remove      kit.Button
}

func (r *variableRow) text() string {
	if r.value.Text() == r.savedAsShown {
		return r.saved
	}
	return r.value.Text()
}

// pressed reports whether a key was pressed with Ctrl, or Cmd, in the row's field.
func (r *variableRow) pressed(gtx layout.Context, name key.Name) bool {
	return kit.LastPress(gtx, key.Filter{Focus: r.value.Tag(), Name: name, Required: key.ModShortcut}).Name != ""
}

// add adds variables, in place of any of the same name.
func (e *variableEditor) add(variables map[string]string) {
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		row := &variableRow{name: name, saved: variables[name], savedAsShown: strings.ReplaceAll(variables[name], "\n", " ")}
		row.value.Mono = true
		row.value.SetText(row.savedAsShown)
		e.rows = append(slices.DeleteFunc(e.rows, func(r *variableRow) bool { return r.name == name }), row)
	}
}

func (e *variableEditor) takeEntry() error {
	variables, err := settings.ParseEnv(e.entry.Text())
	if err == nil {
		e.add(variables)
		e.entry.SetText("")
	}
	return err
}

func (e *variableEditor) values() (map[string]string, error) {
	e.err = nil
	if err := e.takeEntry(); err != nil {
		return nil, err
	}
	values := map[string]string{}
	for _, row := range e.rows {
		values[row.name] = row.text()
	}
	return values, nil
}

func (e *variableEditor) widget(k *kit.Kit) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		e.entry.Rows, e.entry.Mono = 2, true
		if e.entry.Changed(gtx) {
			e.err = nil
			text := e.entry.Text()
			if pasted := e.entry.Len() > e.entryLength+1; strings.HasSuffix(text, "\n") || pasted && strings.Contains(text, "=") {
				e.err = e.takeEntry()
			}
			e.entryLength = e.entry.Len()
		}
		e.rows = slices.DeleteFunc(e.rows, func(r *variableRow) bool {
			removed := r.remove.Clicked(gtx) || r.pressed(gtx, "D")
			if removed {
				e.entry.Focus(gtx)
			}
			return removed
		})
		var rows []layout.Widget
		for _, row := range e.rows {
			rows = append(rows, row.widget(gtx, k))
		}
		return kit.Column(6, append(rows, k.Field(&e.entry, "Type NAME=value and Enter, or paste a .env file"), k.Problem(e.err))...)(gtx)
	}
}

func (r *variableRow) widget(gtx layout.Context, k *kit.Kit) layout.Widget {
	r.revealed = r.revealed != (r.reveal.Clicked(gtx) || r.pressed(gtx, "R"))
	icon, does := icons.ActionVisibility, "Show the value"
	if r.value.Mask = '•'; r.revealed {
		r.value.Mask, icon, does = 0, icons.ActionVisibilityOff, "Mask the value"
	}
	return kit.Row(4,
		kit.Fit(kit.Width(190, k.Label(r.name).Mono().Layout)),
		kit.Grow(k.Field(&r.value, "")),
		kit.Fit(k.IconButton(r.reveal.Tabbed(), icon, does, kit.ShortcutWith("R")+" in its field")),
		kit.Fit(k.IconButton(r.remove.Tabbed(), icons.NavigationClose, "Remove "+r.name, kit.ShortcutWith("D")+" in its field")),
	)
}
