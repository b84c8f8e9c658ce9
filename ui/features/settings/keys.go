package settings

import (
	"fmt"

	"gioui.org/io/key"
	"gioui.org/layout"

	"quay/panels/settings"
	"quay/ui/keys"
	"quay/ui/kit"
	"quay/ui/relay"
	"quay/ui/shell"
)

// openKeys lists every command with its id and its key. Choosing one asks for another key.
func openKeys(w shell.Host) {
	var choices []shell.Choice
	for _, c := range w.Commands().All {
		choices = append(choices, shell.Choice{Entry: kit.Entry{Title: c.Title, Detail: c.ID, Hint: w.Shortcut(c.ID)}, Run: shell.Act(func() {
			d := &rebindDialog{w: w, command: c, chord: w.Commands().Keys.Chord(c.ID)}
			d.modal = kit.Modal{Title: c.Title, Confirm: "Save", Width: 440}
			w.OpenDialog(d)
		})})
	}
	shell.OpenPicker(w, "Choose a command to give it another key", choices)
}

// rebindDialog takes the next chord pressed as a command's key.
type rebindDialog struct {
	w       shell.Host
	modal   kit.Modal
	command *shell.Command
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

func (d *rebindDialog) Layout(gtx layout.Context) {
	w, k := d.w, d.w.Kit()
	if d.none.Clicked(gtx) {
		d.chord = keys.Chord{}
	}
	if d.usual.Clicked(gtx) {
		d.chord = w.Commands().UsualChord(d.command.ID)
	}
	d.modal.Footer = kit.Flow(8, k.Button(&d.none, "No key"), k.Button(&d.usual, "Default"))
	shown, holder := k.Keycap(d.chord.String()), w.Commands().ByID[w.Commands().Keys.Command(d.chord)]
	if d.chord == (keys.Chord{}) {
		shown = k.Label("No key").Layout
	}
	var taken layout.Widget
	if holder != nil && holder != d.command {
		taken = k.Label(fmt.Sprintf("Saving takes it from “%s”.", holder.Title)).Small().In(k.Warning).Wrap().Layout
	}
	body := kit.Column(10, k.Label("Press the new key, or Backspace for none.").Muted().Wrap().Layout, kit.Align(layout.W, shown), taken)
	if w.Form(gtx, d, &d.modal, body) {
		id, chord := d.command.ID, d.chord.String()
		shell.SaveSettings(w, d, &d.modal, func(s *settings.Settings) {
			if holder != nil {
				delete(s.Keys, holder.ID)
			}
			s.Keys[id] = chord
		})
	}
	d.listen(gtx)
}
