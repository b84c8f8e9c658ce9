package ui

import (
	"fmt"

	"gioui.org/io/key"
	"gioui.org/layout"

	"quay/panels/settings"
	"quay/ui/keys"
	"quay/ui/kit"
	"quay/ui/relay"
)

// openKeys lists every command with its id and its key. Choosing one asks for another key.
func (w *Window) openKeys() {
	var choices []choice
	for _, c := range w.commands.all {
		choices = append(choices, choice{kit.Entry{Title: c.title, Detail: c.id, Hint: w.shortcut(c.id)}, act(func() {
			d := &rebindDialog{w: w, command: c, chord: w.commands.keys.Chord(c.id)}
			d.modal = kit.Modal{Title: c.title, Confirm: "Save", Width: 440}
			w.openDialog(d)
		})})
	}
	w.openPicker("Choose a command to give it another key", choices)
}

// rebindDialog takes the next chord pressed as a command's key.
type rebindDialog struct {
	w       *Window
	modal   kit.Modal
	command *command
	chord   keys.Chord

	none, usual kit.Button
}

// listen takes any key that the dialog itself has left.
func (d *rebindDialog) listen(gtx layout.Context) {
	pressed := kit.LastPress(gtx, key.Filter{Optional: relay.AnyModifier})
	chord := keys.Chord{Name: pressed.Name, Modifiers: pressed.Modifiers}
	switch chord.Name {
	case "", key.NameCtrl, key.NameShift, key.NameAlt, key.NameSuper, key.NameCommand:
	default:
		if chord == (keys.Chord{Name: key.NameDeleteBackward}) {
			chord = keys.Chord{}
		}
		if _, d.modal.Err = keys.Parse(chord.String()); d.modal.Err == nil {
			d.chord = chord
		}
		kit.Refresh(gtx)
	}
}

func (d *rebindDialog) layout(gtx layout.Context) {
	w, k := d.w, d.w.kit
	if d.none.Clicked(gtx) {
		d.chord = keys.Chord{}
	}
	if d.usual.Clicked(gtx) {
		d.chord = w.commands.usualChord(d.command.id)
	}
	d.modal.Footer = kit.Flow(8, k.Button(&d.none, "No key"), k.Button(&d.usual, "Default"))
	shown, holder := k.Keycap(d.chord.String()), w.commands.byID[w.commands.keys.Command(d.chord)]
	if d.chord == (keys.Chord{}) {
		shown = k.Label("No key").Layout
	}
	var taken layout.Widget
	if holder != nil && holder != d.command {
		taken = k.Label(fmt.Sprintf("Saving takes it from “%s”.", holder.title)).Small().In(k.Warning).Wrap().Layout
	}
	body := kit.Column(10, k.Label("Press the new key, or Backspace for none.").Muted().Wrap().Layout, kit.Align(layout.W, shown), taken)
	if w.form(gtx, d, &d.modal, body) {
		id, chord := d.command.id, d.chord.String()
		w.saveSettings(d, &d.modal, func(s *settings.Settings) {
			if holder != nil {
				delete(s.Keys, holder.id)
			}
			s.Keys[id] = chord
		})
	}
	d.listen(gtx)
}
